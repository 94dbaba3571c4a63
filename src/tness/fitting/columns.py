"""Compiled steps towards a design's basis. In NumPy they would take longer than a small fit."""

from functools import partial

from ..numerics.arrays import Array
from ..numerics.compilation import compile_cached

_compiled = partial(compile_cached, fastmath={"nnan", "nsz", "contract"})  # A design is finite.


@_compiled
def standardise(columns: Array, out: Array) -> int:
    """Put each column between -1 and 1, and return the first that is a constant but 0, or -1.

    Beside such a column, every other is measured from its entry nearest zero. That removes an
    offset such as a calendar year and, unlike the mean, costs no entry any digits. The rows of
    ``out`` receive the origins, the units, the origins in those units, and the constant's
    reciprocal in its place.
    """
    constant = -1
    for j in range(len(columns)):
        column = columns[j]
        low = high = column[0]
        for i in range(len(column)):
            low = column[i] if column[i] < low else low
            high = column[i] if column[i] > high else high
        out[0, j], out[1, j], out[3, j] = low, high, 0.0
        if constant < 0 and low == high and low != 0:
            constant, out[3, j] = j, 1 / low
    for j in range(len(columns)):
        column, low, high = columns[j], out[0, j], out[1, j]
        origin = min(max(low, 0.0), high) if constant >= 0 and j != constant else 0.0
        unit = max(high - origin, origin - low)
        unit = unit if unit else 1.0
        out[0, j], out[1, j], out[2, j] = origin, unit, abs(origin) / unit
        for i in range(len(column)):
            column[i] = (column[i] - origin) / unit
    return constant


@_compiled
def invert(lower: Array, errors: Array, limits: Array, inverse: Array, bounds: Array) -> int:
    """Invert the transpose of a QR factor into an array of zeros, a basis column in each row.

    ``errors`` has two kinds of error in the design's columns, and ``bounds`` receives the sum of
    each in those of the basis. Returns the first column with a bound past its limit, or -1.
    """
    for j in range(len(lower)):
        row, pivot = inverse[j], lower[j, j]
        if abs(pivot) <= errors[0, j]:
            return j
        for k in range(j):
            share, earlier = lower[j, k] / pivot, inverse[k]
            for m in range(k + 1):
                row[m] -= share * earlier[m]
        row[j] = 1 / pivot
        for kind in range(2):
            bound = 0.0
            for m in range(j + 1):
                bound += errors[kind, m] * abs(row[m])
            if bound > limits[kind]:
                return j
            bounds[kind, j] = bound
    return -1
