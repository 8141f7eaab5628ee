"""The decorators that compile the numeric kernels, and a few functions that kernels share."""

import functools
import hashlib
import re
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import threadpoolctl
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

ROOT = Path(__file__).parents[1]
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function with numba, on first use. There is no `fastmath`, because pruned cells are infinite.

    A compiled kernel holds copies of the kernels and constants that it imports, but numba notices only changes
    to its own file. It keeps them by name, so the name is given a hash of all those sources.
    """
    function.__qualname__ += "_" + _version(Path(function.__code__.co_filename)).hex()[:12]
    return cast(Function, numba.njit(nogil=True, cache=True, **OPTIONS)(function))


def subkernel(function: Function) -> Function:
    """Let kernels call a function. It compiles much sooner than a kernel does, but from Python it runs uncompiled."""
    return cast(Function, register_jitable(**OPTIONS)(function))


def one_thread() -> AbstractContextManager[object]:
    """Return a context in which NumPy multiplies matrices in the caller's thread.

    On a busy machine its pool of threads is many times slower.
    """
    if all(pool.num_threads == 1 for pool in _thread_pools().lib_controllers):
        return nullcontext()
    return cast(AbstractContextManager[object], _thread_pools().limit(limits=1))


@functools.cache
def _thread_pools() -> threadpoolctl.ThreadpoolController:
    return threadpoolctl.ThreadpoolController().select(user_api="blas")


class NotCompiledError(Exception):
    pass


class _Refusal(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, _: object) -> None:
        if threading.current_thread() is self._thread:
            raise NotCompiledError

    def on_end(self, _: object) -> None:
        pass


def without_compiling() -> AbstractContextManager[object]:
    """Return a context in which this thread's kernels come from numba's cache, or raise NotCompiledError."""
    return cast(AbstractContextManager[object], event.install_listener("numba:compile", _Refusal()))


@functools.cache
def _version(file: Path) -> bytes:
    source = file.read_text(encoding="utf-8")
    modules = re.findall(r"^from (spotting[\w.]*) import", source, re.MULTILINE)
    paths = [ROOT.joinpath(*module.split(".")) for module in modules]
    files = [path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in paths]
    return hashlib.sha256(source.encode() + b"".join(map(_version, files))).digest()


@subkernel
def norm(dx: float, dy: float) -> float:
    """Return a vector's length. A power compiles to one instruction, where `math.sqrt` calls the C library."""
    return float((dx * dx + dy * dy) ** 0.5)


# NumPy has the next four too, but numba takes from half a second to five to compile each of those, at a first start.


@subkernel
def copy_into(target: NDArray[Any], source: NDArray[Any]) -> None:
    for n in range(len(target)):
        target[n] = source[n]


@subkernel
def argmax(values: NDArray[Any]) -> int:
    best = 0
    for n in range(1, len(values)):
        if values[n] > values[best]:
            best = n
    return best


@subkernel
def bisect_left(rising: NDArray[Any], value: float) -> int:
    """Return how many of the rising numbers are below the value."""
    low = 0
    high = len(rising)
    while low < high:
        middle = (low + high) // 2
        if rising[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@subkernel
def bisect_right(rising: NDArray[Any], value: float) -> int:
    """Return how many of the rising numbers are at most the value."""
    count = bisect_left(rising, value)
    while count < len(rising) and rising[count] == value:
        count += 1
    return count
