"""How the solver is compiled.

A *kernel* is a plain Python function, which can be called and debugged as one. An *entry* is
compiled, together with all the kernels that it calls. With ``NUMBA_DISABLE_JIT=1`` nothing is.
"""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from ...numerics.compilation import DISABLED, compile_cached

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise, but infinities and NaN keep their meaning.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
# These drop reference counts and an unused wrapper, and change no result. Numba does not promise to
# keep them, so they are passed only to the releases that are known to have them.
if numba.version_info.short <= (0, 68):
    _OPTIONS |= {"_nrt": False, "no_cfunc_wrapper": True}

_PACKAGE = Path(__file__).parents[2]
#: Every file whose code or constants are compiled in. A test keeps this list complete.
SOURCES = sorted(Path(__file__).parent.rglob("*.py")) + [
    _PACKAGE / f"{name}.py"
    for name in (
        "laws/normaliser",
        "numerics/arrays",
        "data/arrays",
        "fitting/basis",
        "fitting/errors",
    )
]
_STAMP = hashlib.sha256(
    b"".join(path.read_bytes() for path in SOURCES) + f"{numba.__version__} {sys.version}".encode()
).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Let compiled code call a function.

    It is inlined, so that an entry is one piece of machine code. Otherwise the process that
    compiles and those that load the cache would call differently optimised copies, which add in
    different orders, and the first fit would differ from all later ones in its last digits.
    """
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def serial_kernel(function: Function) -> Function:
    """Declare a kernel whose sums keep their order, and so are not vectorised."""
    return register_jitable(forceinline=True, **_OPTIONS | {"fastmath": {"contract"}})(function)


def outer_kernel(function: Function) -> Function:
    """Declare a kernel that calls many others, and is itself called from one place.

    It is merged into its caller before any machine code is made. Otherwise all that it calls would
    be optimised once more, which takes seconds.
    """
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def entry(function: Callable[..., Any], allocates: bool = False) -> Any:
    """Compile a function that Python calls, and cache it on disk with all that it calls.

    Numba would check only the function's own file for changes, and so could run stale code. It
    files the cache under the function's name, so that name is stamped with all that goes into it.
    Only if it ``allocates`` may it, or an outer kernel that it calls, make new arrays.
    """
    function.__qualname__ += f"_{_STAMP}"
    options = {key: value for key, value in _OPTIONS.items() if key != "_nrt" or not allocates}
    return compile_cached(function, **options)


def is_ready(function: Any) -> bool:
    """Say whether an entry can run without being compiled first."""
    if DISABLED or function.signatures:
        return True
    folder = function.stats.cache_path
    return folder is not None and any(Path(folder).glob(f"*{function.__name__}_{_STAMP}*"))
