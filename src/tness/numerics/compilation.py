"""Numba's compiler, with its cache on disk where that can be had."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from .progress import working

DISABLED = bool(vars(numba.config)["DISABLE_JIT"])


def compile_cached(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function at its first call, and keep the result for later processes.

    If no folder for the cache is writable, each process compiles the function anew.
    """
    if DISABLED:  # Compiled code overflows to infinity without a word, and its callers expect that.
        return np.errstate(all="ignore")(function)
    options = {"nogil": True, "error_model": "numpy", **options}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Numba has no narrower error for "no locator available".
        compiled = numba.njit(**options)(function)
    compiled.compile = working("compiling, which is needed only once")(compiled.compile)
    return compiled
