"""Compiling numeric kernels with numba. Importing this module costs half a second: do it late."""

import inspect
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.extending import intrinsic, is_jitted

from intension.runtime import cache

__all__ = ["bare", "bare_kernel", "inlined", "kernel", "popcount"]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code for later runs."""
    dispatcher = numba.njit(function, nogil=True, error_model="numpy")
    dispatcher._cache = _MachineCodeCache(function)
    return cast(Function, dispatcher)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that only kernels call. Without Python wrappers it compiles sooner."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, error_model="numpy", **options))


def bare_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `kernel`, for code that makes no arrays and so need not count references to them."""
    dispatcher = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)
    dispatcher._cache = _MachineCodeCache(function)
    return cast(Function, dispatcher)


def bare[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that only bare kernels call."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(function, error_model="numpy", **options))


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_: Any, word: Any) -> Any:
    """Count the set bits of an integer, inside a kernel."""
    return word(word), lambda context, builder, signature, words: builder.ctpop(*words)


class _MachineCodeCache:
    """Stands in for numba's disk cache, which trusts damaged files and misses changed callees."""

    cache_path = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = cache.load("kernel", self._key(signature, context.codegen()))
        if content is None:
            return None
        rtsys.initialize(context)  # Ready-made code needs the allocator, but not the compiler.
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:
            key = self._key(signature, compiled.codegen)
            cache.store("kernel", key, serialize.dumps(compiled._reduce()))

    def _key(self, signature: Any, codegen: Any) -> str:
        versions = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple())
        name = (self._function.__module__, self._function.__qualname__, str(signature))
        sources = _sources(self._function, {Path(__file__)})
        return cache.content_key((name, versions), sorted(sources))


def _sources(function: Callable[..., Any], found: set[Path]) -> set[Path]:
    """Add the file of `function`, and the files of the kernels that it can reach, to `found`."""
    if (path := Path(inspect.getfile(function))) not in found:
        found.add(path)
        for callee in filter(is_jitted, list(function.__globals__.values())):
            _sources(callee.py_func, found)
    return found
