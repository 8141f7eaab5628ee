"""The types of the arrays that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Codes = NDArray[np.int8]
Bools = NDArray[np.bool_]
Image = NDArray[Any]
Records = NDArray[Any]  # a structured array, with named fields: `rows["x"]` in Python, and `rows[i].x` in a kernel
Record = Any  # one row of Records
