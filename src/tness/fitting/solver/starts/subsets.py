"""Subsets of p rows for the regression starts, and the pilot rows on which they are judged.

They come from a fixed sequence and depend on the design alone, so that the samples of a batch
share them and no choice of units changes them.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....numerics.arrays import Array, aligned
from ..compilation import kernel
from ..workspace import short_dot

Indices = NDArray[np.intp]

ROUNDS = 12
"""The subsets are drawn and used a round at a time, and most samples need only the first."""
GOLDEN = (math.sqrt(5) - 1) / 2
"""The fractional parts of its multiples spread evenly, with no period."""
_MANY = 12  # With this many coefficients, a subset drawn blindly is seldom free of outliers.
_PILOT_ROWS, _PILOT_ROWS_EACH = 400, 20  # In all, and for each coefficient: enough to rank subsets.
_POOL_ROWS_EACH = 50  # For each coefficient, so that even a rare category is in the pool.
# A round has enough subsets for about three to be free of outliers if this share of the rows is,
_CLEAN_SHARE, _CLEAN_SUBSETS, _SPARE_SUBSETS = 0.6, 3, 12
# but no more than this, or than this much work allows at p^3 for each, and no fewer than two.
_MOST_SUBSETS, _SUBSET_WORK = 150, 2e6
_DIRECTIONS, _POWER_STEPS = 20, 10  # Starts and steps of the search for the most skewed direction.
_MULTIPLIER, _MODULUS, _SEED_STRIDE = 48271, 2147483647, 7919  # Lehmer's generator; any prime.
_BLIND_MISSES, _POOL_MISSES_EACH = 4, 20  # Dependent rows drawn before the source is changed.
_INDEPENDENT = 1e-20  # A row with less of its squared length left is in the span of earlier ones.
_NONE = np.empty(0, np.intp)


class Subsets(NamedTuple):
    """The pilot rows of one design, and room for its subsets. It belongs to one thread."""

    pilot: Indices  # Evenly spread rows.
    columns: Array  # The basis on those rows.
    leverage: Array  # Rows drawn in proportion to it have every category equally often.
    central: Indices  # Rows away from any cluster in the design, if there are many coefficients.
    pool: Indices  # Rows drawn by leverage; the first is -1 until they are needed.
    rows: Indices  # One subset in each row; -1 until it is drawn.
    moves: Array  # For each row of each subset, the move that fits it and spares earlier ones.


NO_SUBSETS = Subsets(
    _NONE, np.empty((1, 0)), np.empty(0), _NONE, _NONE, np.empty((0, 1), np.intp), np.empty((0, 1))
)


@lru_cache(maxsize=4)
def _even_rows(n: int, size: int) -> Indices:
    pilot = np.arange(min(n, size))
    if n > size:  # Uneven strides, so that no period in the data is mistaken for the whole.
        edges = np.arange(size + 1) * n // size
        pilot = edges[:-1] + (pilot * GOLDEN % 1 * (edges[1:] - edges[:-1])).astype(np.intp)
    return pilot


def plan_subsets(columns: Array, leverage: Array) -> Subsets:
    """Choose the pilot, and allow more subsets as p grows, until their cost would dominate."""
    p, n = columns.shape
    pilot = _even_rows(n, max(_PILOT_ROWS, _PILOT_ROWS_EACH * p))
    on_pilot = columns
    if len(pilot) < n:
        on_pilot = columns.take(pilot, 1, aligned(p, len(pilot)), "clip")
    central = _NONE
    if p >= _MANY:
        central = pilot[_central(on_pilot / np.linalg.norm(columns, axis=1, keepdims=True))]
    wanted = _SPARE_SUBSETS + _CLEAN_SUBSETS / _CLEAN_SHARE ** min(p, _MANY)
    count = ROUNDS * int(max(min(wanted, _MOST_SUBSETS, _SUBSET_WORK / p**3), 2))
    rows, moves = np.empty((count, p), np.intp), np.empty((count * p, p))
    return Subsets(
        pilot, on_pilot, leverage, central, np.empty(_POOL_ROWS_EACH * p, np.intp), rows, moves
    )


def _central(columns: Array) -> Indices:
    """Return the lower half of the rows along the direction in which the design is most skewed.

    A cluster skews the design towards itself, however many other columns hide it.
    """
    centred = columns - columns.mean(axis=1, keepdims=True)
    heights = centred[:, :: centred.shape[1] // _DIRECTIONS + 1].T @ centred
    for _ in range(_POWER_STEPS):
        heights = (heights**2 @ centred.T) @ centred
        heights /= np.linalg.norm(heights, axis=1, keepdims=True) + 1e-300
    along = heights[np.vecdot(heights, heights**2).argmax()]
    return np.flatnonzero(along <= np.median(along))


@kernel
def _fill_pool(pool: Indices, leverage: Array, p: int) -> None:
    """Take rows at even steps of the cumulative leverage, which ends at p."""
    row, total = 0, leverage[0]
    for k in range(len(pool)):
        while total < (k + GOLDEN) * p / len(pool) and row + 1 < len(leverage):
            row += 1
            total += leverage[row]
        pool[k] = row


@kernel
def choose_rows(columns: Array, subsets: Subsets, first: int, last: int, squares: Array) -> None:
    """Fill these subsets with independent rows, so that dummy variables spoil none.

    After a few dependent rows the next comes from a pool, weighted by leverage. The last resort is
    to try each row. ``squares`` is scratch space for p numbers.
    """
    p, n = columns.shape
    pool, central, moves = subsets.pool, subsets.central, subsets.moves
    pool_misses = _POOL_MISSES_EACH * p
    state, misses, row = 1 + _SEED_STRIDE * first, 0, 0
    for subset in range(first, last):
        taken = 0
        while taken < p:
            state = state * _MULTIPLIER % _MODULUS
            if misses < _BLIND_MISSES:
                row = central[state % len(central)] if len(central) and subset % 2 else state % n
            elif misses < pool_misses:
                if pool[0] < 0:
                    _fill_pool(pool, subsets.leverage, p)
                row = pool[state % len(pool)]
            else:
                row = (row + 1) % n
            move = moves[subset * p + taken]
            for j in range(p):
                move[j] = columns[j, row]
            length = short_dot(move, move, p)
            for k in range(taken):
                earlier = moves[subset * p + k]
                overlap = short_dot(move, earlier, p) * squares[k]
                for j in range(p):
                    move[j] -= overlap * earlier[j]
            left = short_dot(move, move, p)
            misses += 1
            if left > _INDEPENDENT * (length + 1) or misses > pool_misses + n:
                squares[taken], unit = left, 1 / left
                for j in range(p):
                    move[j] *= unit
                subsets.rows[subset, taken] = row
                taken, misses = taken + 1, 0
