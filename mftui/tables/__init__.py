"""Reading any file as rows of cells, and guessing what its columns hold.

archive.py lists the files, members.py reads each into a `Table`, guess.py makes its `Reading`, and
rows.py applies that reading.
"""
