"""The types of the package's arrays, and the lengths of their rows."""

import ctypes
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
#: A float when every argument was a scalar, and an array otherwise.
Values: TypeAlias = float | Array
#: An argument that certainly gives an array.
Several: TypeAlias = NDArray | Sequence[float]
#: The type of a result's fields, which is float or Array as its arguments were.
Figure = TypeVar("Figure", covariant=True)
#: Like Values, for the answer to a question of yes or no.
Indices: TypeAlias = NDArray[np.intp]
Booleans: TypeAlias = np.bool_ | NDArray[np.bool_]
#: An array of them, which picks rows or problems.
Mask: TypeAlias = NDArray[np.bool_]
#: The shape of an array of draws; None asks for one draw from each law.
Size: TypeAlias = int | tuple[int, ...] | None
#: What ``numpy.random.default_rng`` takes.
Seed: TypeAlias = (
    int
    | np.integer
    | Sequence[int]
    | np.random.SeedSequence
    | np.random.BitGenerator
    | np.random.Generator
    | None
)


def aligned(rows: int, columns: int) -> Array:
    """Return an empty matrix that starts on a cache line, which speeds wide vector loads."""
    memory = np.empty(rows * columns + 7)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(memory)) % 64  # type: ignore[arg-type]
    return np.ndarray((rows, columns), float, memory, start)


def lengths(rows: Array) -> Array:
    """Return Euclidean lengths along the last axis, without overflow or underflow."""
    return np.hypot.reduce(rows, axis=-1, initial=0.0)
