"""The solver's data: points, observations and scratch space.

A *point* is a vector of p + 3 numbers: p coordinates in the orthogonal basis of the design, and
then ``point[SIGMA]``, ``point[GAMMA]`` and ``point[LOGLIK]``. Gradients, steps and both axes of the
curvature are indexed in the same way, and leave their last entry unused.

The compiled code allocates nothing. Python hands it the arrays of :func:`allocate`, which
:func:`workspace` divides into named parts.
"""

from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, aligned
from .compilation import kernel, serial_kernel

SIGMA, GAMMA, LOGLIK = -3, -2, -1
EXTRA = 3
"""How many entries of a point follow its coordinates."""
ESTIMATED = -1.0
"""Stands for the fixed value of gamma when there is none."""
BLOCK = 128
"""Rows taken together: they stay in the fastest cache and share one logarithm."""
MAX_STARTS = 48  # More than the runs of any sorted sample give; blind starts stop here.
MAX_MAXIMA = 12  # Few samples have more than three.
_SHORT = 16  # An inner product with fewer terms is summed without vector code.
_VECTORS, _BLOCK_ROWS = 5, 11


class Observations(NamedTuple):
    """A response and the basis of its design."""

    y: Array
    columns: Array  # Of shape (p, n).
    constant: bool  # Whether the only column is 1.
    counted: int  # The rows that say something about the errors: all but those of leverage 1.


class Workspace(NamedTuple):
    """Scratch space for one thread. Derivatives are in (coordinates / sigma, log sigma, gamma)."""

    gradient: Array
    reduced: Array  # The gradient times the inverse of the factor L.
    step: Array  # Its entry for gamma is the change in log(gamma + offset).
    free: Array  # 1 for a parameter that may move, 0 for one that is held.
    trial: Array  # A point.
    curvature: Array  # Minus the Hessian, lower triangle.
    factor: Array  # Its LDL' factor.
    starts: Array  # Points.
    maxima: Array  # Points.
    floors: Array  # For each start, the sigma below which its climb has met a spike.
    radii: Array  # For each candidate start, the size of residual by which it is ranked.
    block: Array  # Five rows of terms for the likelihood, and four of weighted columns.


def allocate(p: int) -> tuple[Array, Array]:
    """Return the memory for a workspace with p coefficients."""
    size = p + EXTRA
    rows = _VECTORS + 2 * size + MAX_STARTS + MAX_MAXIMA
    return np.empty((rows, size)), aligned(_BLOCK_ROWS, BLOCK)


@kernel
def workspace(points: Array, block: Array) -> Workspace:
    """Divide the arrays from :func:`allocate`."""
    size = points.shape[1]
    factor, starts = _VECTORS + size, _VECTORS + 2 * size
    return Workspace(
        gradient=points[0],
        step=points[1],
        free=points[2],
        trial=points[3],
        reduced=points[4],
        curvature=points[_VECTORS:factor],
        factor=points[factor:starts],
        starts=points[starts : starts + MAX_STARTS],
        maxima=points[-MAX_MAXIMA:],
        floors=block[0],
        radii=block[1],
        block=block[2:],
    )


def found_maxima(points: Array, count: int) -> Array:
    """Return the ``maxima`` of a workspace, without the cost of dividing all of it in Python."""
    return points[-MAX_MAXIMA:][:count]


@kernel
def spike_gamma(n: int, p: int) -> float:
    """Return the gamma beyond which an exact fit to p of n rows makes the likelihood unbounded."""
    return (n - p) / p


@kernel
def copy(source: Array, target: Array) -> None:
    """Copy one vector over another."""
    for i in range(len(target)):
        target[i] = source[i]


@kernel
def dot(left: Array, right: Array) -> float:
    """Return an inner product, over the length of ``left``."""
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@serial_kernel
def _serial_dot(left: Array, right: Array, size: int) -> float:
    total = 0.0
    for i in range(size):
        total += left[i] * right[i]
    return total


@kernel
def short_dot(left: Array, right: Array, size: int) -> float:
    """Return an inner product over some entries. For a few, vector code would be slower."""
    return _serial_dot(left, right, size) if size < _SHORT else dot(left[:size], right)


@kernel
def subtract_fit(y: Array, columns: Array, first: int, point: Array, out: Array) -> None:
    """Write to ``out`` the residuals of the rows from ``first`` on, whose responses are ``y``."""
    size, odd = len(y), len(columns) % 2
    column, coordinate = columns[0][first:], point[0] if odd else 0.0
    for i in range(size):
        out[i] = y[i] - coordinate * column[i]
    for j in range(odd, len(columns), 2):  # Two at a time halve the loads and stores of ``out``.
        one, other, a, b = columns[j][first:], columns[j + 1][first:], point[j], point[j + 1]
        for i in range(size):
            out[i] -= a * one[i] + b * other[i]
