"""Names for the arrays that every package passes around."""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from tomcom_tasks.model.code_cache import CheckedCache

# A state holds one value index for each aspect; a batch of states holds one in each row.
States = NDArray[np.int16]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Values closer than this are ties.
TIE = 1e-9

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile with numba and cache on disk. Sums may be reordered, for vector instructions."""
    return _compile(function, {"reassoc", "contract"})


def compiled_exactly(function: F) -> F:
    """The same with each operation as written, so that all processors give the same bits."""
    return _compile(function, set())


def _compile(function: F, liberties: set[str]) -> F:
    # The cache watches only the function's own file. So that a change to a callee in another
    # file is noticed, its code goes into the name under which the function is cached.
    names = (function.__globals__.get(name, name) for name in function.__code__.co_names)
    callees = [each.py_func for each in names if hasattr(each, "py_func")]
    if code := "".join(each.__qualname__ + inspect.getsource(each) for each in callees):
        function.__qualname__ += f"_{zlib.crc32(code.encode()):x}"
    dispatcher = numba.njit(function, nogil=True, fastmath=liberties)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher._cache = CheckedCache(function)
    return cast(F, dispatcher)
