"""Reading any file as rows of cells, and guessing what its columns hold.

archive.py lists the files, and members.py reads each into a `Table`. guess.py decides how to
interpret the table (a `Reading`), such as which column has each role: title, rating and so on.
rows.py applies those decisions.
"""
