"""Newton's method within bounds, for many problems at once.

The t fit climbs wholly in compiled code. Here the function to maximise may hold a user's estimand,
so Python calls it between the compiled steps, and the problems share the cost of each call.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, Indices, Mask
from ..solver import bounded
from .likelihood import Derivatives

#: Takes the indices of some problems and a point for each.
Objective = Callable[[Indices, Array], Derivatives]

_MOST_STEPS = 150  # A climb takes about five.


class Bounds(NamedTuple):
    """For each parameter, its least and greatest value, and its longest step.

    The first two have a row for each problem. Where they are equal, the parameter is held.
    """

    low: Array
    high: Array
    stride: Array

    def take(self, which: Indices | Mask) -> "Bounds":
        """Return the bounds of some of the problems."""
        return Bounds(self.low[which], self.high[which], self.stride)


class Summit(NamedTuple):
    """Where some climbs ended, the function there, and whether each point is a maximum."""

    points: Array
    at: Derivatives
    reached: Mask
    gain: Array  #: What one more step from a maximum should add; 0 elsewhere.


def newton_steps(
    points: Array, curvatures: Array, sides: Array, bounds: Bounds
) -> tuple[Array, Mask]:
    """Solve for several right-hand sides, in the parameters that are not pressed against a bound.

    Each problem has its sides as the rows of a matrix, with its gradient first. The second result
    says whether the function is concave in those parameters.
    """
    count, size = points.shape
    steps, concave = np.full(sides.shape, np.nan), np.zeros(count, bool)
    known, states = (np.zeros(count), sides, curvatures), np.full((count, 3), np.inf)
    out = states, steps, concave, bounded.allocate(size)
    bounded.judge_trials(True, np.arange(count), points, *known, points, *known, *bounds, *out)
    return steps, concave


def advance(points: Array, steps: Array, bounds: Bounds, shares: Array) -> Array:
    """Take a share of each step, once that is cut to its stride and to the first bound."""
    moved = np.empty_like(points)
    bounded.advance(points, np.ascontiguousarray(steps), *bounds, shares, moved)
    return moved


def climb(
    objective: Objective,
    starts: Array,
    bounds: Bounds,
    tolerance: Array | float,
    known: Derivatives | None = None,
    most_steps: int = _MOST_STEPS,
) -> Summit:
    """Maximise from each start, until a step would gain less than the tolerance.

    ``known`` is the objective at the starts, if that is at hand.
    """
    (count, size), active = starts.shape, np.arange(len(starts))
    trials = np.minimum(np.maximum(starts, bounds.low), bounds.high, order="C")
    at = new = objective(active, trials) if known is None else known
    points, states, concave = trials.copy(), np.zeros((count, 3)), np.zeros(count, bool)
    states[:, bounded.TOLERANCE] = tolerance
    kept = points, at.value, at.gradient[:, None], at.curvature, *bounds
    out = states, np.empty((count, 1, size)), concave, bounded.allocate(size)
    for turn in range(most_steps + 1):
        tried = active, trials, new.value, new.gradient[:, None], new.curvature
        count = bounded.judge_trials(turn == 0, *tried, *kept, *out)
        if not count or turn == most_steps:
            break
        active, trials = active[:count], trials[:count]
        new = objective(active, trials)
    reached = concave & (states[:, bounded.FRACTION] < 0)
    return Summit(points, at, reached, np.where(reached, states[:, bounded.GAIN], 0))
