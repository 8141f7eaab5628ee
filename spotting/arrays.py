"""Array types, and the decorator that compiles the numeric kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Image = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba. There is no `fastmath`, because pruned cells are infinite.

    The cache goes beside the source or, where that isn't writable, into the user's cache folder.
    """
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
