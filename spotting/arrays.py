"""Array types, and the decorator that compiles the numeric kernels."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Image = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba, on first use. There is no `fastmath`, because pruned cells are infinite."""
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache(Path(function.__code__.co_filename).parent, usual))
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual


@functools.cache
def _cache(package: Path, root: str) -> Path:
    """A folder for each version of a package's kernels.

    numba notices only changes to a kernel's own file, and would keep stale copies of what it calls.
    """
    files = sorted({Path(__file__), *package.glob("*.py")})
    sources = [source for file in files if b"@kernel" in (source := file.read_bytes())]
    version = hashlib.sha256(b"".join(sources)).hexdigest()[:12]
    return Path(root or platformdirs.user_cache_path("handspot", appauthor=False)) / version


@kernel
def norm(dx: float, dy: float) -> float:
    """For kernels. A power compiles to one instruction, where `math.sqrt` and `hypot` call the C library."""
    return float((dx * dx + dy * dy) ** 0.5)
