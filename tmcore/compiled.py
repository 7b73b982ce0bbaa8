"""Decorators for functions that numba compiles. All release the interpreter lock."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit

# Reference counting would cost an atomic operation for each array and call.
_BARE = {"error_model": "numpy", "_nrt": False}


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on first use, and keep the machine code on disk if any folder for it can be written."""
    try:
        return njit(function, nogil=True, cache=True, **options)
    except RuntimeError:  # a read-only install and no writable home
        return njit(function, nogil=True, **options)


def kernel(function: Callable[..., Any]) -> Any:
    """Like `compiled`, for a hot loop that allocates nothing and does not check its divisions."""
    return compiled(function, **_BARE)


def inlined(function: Callable[..., Any]) -> Any:
    """A part of a kernel in the same file. Python cannot call it."""
    return njit(function, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, **_BARE)


def needs_compiling(function: Any) -> bool:
    """Whether a call will take seconds, because the machine code is neither in memory nor on disk."""
    folder, module = function.stats.cache_path, function.__module__.rpartition(".")[2]
    return not function.signatures and not (folder and any(Path(folder).glob(f"{module}.*")))
