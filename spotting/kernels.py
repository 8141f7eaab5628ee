"""The decorator that compiles the numeric kernels."""

import functools
import hashlib
import re
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import threadpoolctl
from numba.core import event

ROOT = Path(__file__).parents[1]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with numba, on first use. There is no `fastmath`, because pruned cells are infinite.

    A compiled kernel holds copies of the kernels and constants that it imports, but numba notices only changes
    to its own file. It keeps them by name, so the name is given a hash of all those sources.
    """
    function.__qualname__ += "_" + _version(Path(function.__code__.co_filename)).hex()[:12]
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def one_thread() -> AbstractContextManager[object]:
    """Within it, NumPy multiplies matrices in this thread. On a busy machine its pool is many times slower."""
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
    """Within it, this thread's kernels come from numba's cache, or raise NotCompiledError."""
    return cast(AbstractContextManager[object], event.install_listener("numba:compile", _Refusal()))


@functools.cache
def _version(file: Path) -> bytes:
    source = file.read_text(encoding="utf-8")
    modules = re.findall(r"^from (spotting[\w.]*) import", source, re.MULTILINE)
    paths = [ROOT.joinpath(*module.split(".")) for module in modules]
    files = [path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in paths]
    return hashlib.sha256(source.encode() + b"".join(map(_version, files))).digest()


@kernel
def norm(dx: float, dy: float) -> float:
    """For kernels. A power compiles to one instruction, where `math.sqrt` and `hypot` call the C library."""
    return float((dx * dx + dy * dy) ** 0.5)
