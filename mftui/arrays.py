"""The two kinds of array that pick films out of a catalog."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


def distinct(rows: NDArray[np.integer[Any]]) -> Rows:
    """Sort rows and drop repeats. A plain np.unique would import numpy.ma, and slow a launch."""
    return np.unique(rows, return_counts=True)[0].astype(np.intp)
