"""The LDL' factor of a curvature, which gives Newton's step in every model.

A factor holds L below its diagonal and D on it. ``free`` is 1 for a parameter that may move, and 0
for one that is held.
"""

from ...numerics.arrays import Array
from .compilation import kernel
from .workspace import short_dot

LEAST_DAMPING = 1e-9
"""This only keeps a pivot from being exactly zero."""
DAMPINGS = 60
"""Each damping at least doubles the last, so these span the range of a float's digits."""
_TINY_PIVOT = 1e-14  # A pivot below this share of its diagonal entry is rounding error.


@kernel
def factorise(
    curvature: Array, free: Array, factor: Array, size: int, damping: float, damped: int
) -> int:
    """Factor a lower triangle, with ``damping`` added to the first ``damped`` of its diagonal.

    Returns the first of the ``size`` parameters with a pivot that is not positive, or ``size`` if
    there is none.
    """
    for j in range(size):
        row, pivot = factor[j], curvature[j, j] + (damping if j < damped else 0.0)
        for k in range(j):  # The row holds LD until it is complete.
            entry = curvature[j, k] - short_dot(row, factor[k], k)
            row[k] = entry if free[j] and free[k] else 0.0
        for k in range(j):
            entry = row[k] / factor[k, k]
            pivot -= entry * row[k]
            row[k] = entry
        row[j] = pivot if free[j] else 1.0
        if free[j] and not pivot > _TINY_PIVOT * abs(curvature[j, j]):
            return j
    return size


@kernel
def more_damping(factor: Array, failed: int, damping: float) -> float:
    """Return enough to make the failed pivot positive, and at least double what was tried."""
    length = 1.0
    for k in range(failed):
        length += factor[failed, k] * factor[failed, k]
    return 2 * damping + 2 * abs(factor[failed, failed]) / length + LEAST_DAMPING


@kernel
def reduce(factor: Array, free: Array, right: Array, reduced: Array, size: int) -> None:
    """Multiply the first ``size`` entries of a right-hand side by the inverse of L."""
    for j in range(size):
        reduced[j] = right[j] - short_dot(factor[j], reduced, j) if free[j] else 0.0


@kernel
def substitute(factor: Array, reduced: Array, step: Array, size: int, change: float) -> None:
    """Solve for the step in the first ``size`` parameters, given a ``change`` in the next."""
    for j in range(size):
        step[j] = reduced[j] / factor[j, j] - (factor[size, j] * change if change else 0.0)
    for j in range(size - 1, 0, -1):
        last = step[j]
        for k in range(j):
            step[k] -= factor[j, k] * last
