"""Newton's method within bounds, for many problems at once.

The t fit climbs in compiled code. Here the function to maximise may hold a user's estimand, so the
steps are taken in NumPy, and the problems share the cost of each call.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, Booleans, Indices
from .likelihood import Derivatives

#: Takes the indices of some problems and a point for each.
Objective = Callable[[Indices, Array], Derivatives]
#: Takes some problems and their free parameters; gives their steps, and whether each is concave.
Step = Callable[[Booleans | slice, Booleans], tuple[Array, Booleans]]

_MOST_STEPS = 150  # A climb takes about five.
_BACKTRACK, _SHORTEST = 0.3, 1e-9  # A step that loses height is cut, until it is this short.
_FLATTEST = 1e-10  # The least eigenvalue that is used, in a curvature with a unit diagonal.
_SUM_ERROR = 1e-13  # The rounding error in a log-likelihood, for each unit of its size.
_BOUND_PASSES = 3  # One for each of skew and gamma to be held at its bound, and one to solve.


class Bounds(NamedTuple):
    """For each parameter, its least and greatest value, and its longest step.

    The first two have a row for each problem. Where they are equal, the parameter is held.
    """

    low: Array
    high: Array
    stride: Array

    def take(self, which: Indices | Booleans) -> "Bounds":
        """Return the bounds of some of the problems."""
        return Bounds(self.low[which], self.high[which], self.stride)


class Summit(NamedTuple):
    """Where some climbs ended, the function there, and whether each point is a maximum."""

    points: Array
    at: Derivatives
    reached: Booleans
    gain: Array  #: What one more step from a maximum should add; 0 elsewhere.


def solve(curvature: Array, right: Array, free: Booleans) -> tuple[Array, Booleans]:
    """Solve in the free parameters, and say whether the curvature there is positive definite.

    If it is not, its eigenvalues are taken without their signs, so that a step still leads uphill.
    Each problem has its right-hand sides as the rows of a matrix.
    """
    size = np.sqrt(np.abs(np.diagonal(curvature, axis1=1, axis2=2)))
    unit = free / np.where(size > 0, size, 1)
    scaled = curvature * unit[:, :, None] * unit[:, None, :]
    np.einsum("bii->bi", scaled)[...] += ~free + _FLATTEST
    right, unit = (right * unit[:, None]).mT, unit[:, None]
    try:
        np.linalg.cholesky(scaled)
    except np.linalg.LinAlgError:
        values, vectors = np.linalg.eigh(scaled)
        step = vectors @ (vectors.mT @ right / np.maximum(np.abs(values), _FLATTEST)[..., None])
        return step.mT * unit, values[:, 0] > 0
    return np.linalg.solve(scaled, right).mT * unit, np.ones(len(free), bool)


def bounded_step(
    points: Array, gradient: Array, bounds: Bounds, step_in: Step
) -> tuple[Array, Booleans]:
    """Return what ``step_in`` gives for the parameters that are not pressed against a bound."""
    lowest, highest = points <= bounds.low, points >= bounds.high
    free = ~(lowest & (gradient <= 0) | highest & (gradient >= 0))
    step, concave = step_in(slice(None), free)
    for _ in range(_BOUND_PASSES):
        outward = lowest & (step < 0) | highest & (step > 0)
        if not outward.any():
            break
        again, free = outward.any(axis=1), free & ~outward
        step[again], concave[again] = step_in(again, free[again])
    return step, concave


def newton_step(points: Array, at: Derivatives, bounds: Bounds) -> tuple[Array, Booleans]:
    """Return Newton's step within the bounds, and whether the function is concave there."""

    def step_in(which: Booleans | slice, free: Booleans) -> tuple[Array, Booleans]:
        steps, concave = solve(at.curvature[which], at.gradient[which, None], free)
        return steps[:, 0], concave

    return bounded_step(points, at.gradient, bounds, step_in)


def advance(points: Array, step: Array, bounds: Bounds, fraction: Array | float = 1.0) -> Array:
    """Take a fraction of each step, once that is cut to its stride and to the first bound."""
    with np.errstate(divide="ignore", invalid="ignore"):
        edge = np.where(step > 0, bounds.high, bounds.low)
        room = np.where(step == 0, np.inf, (edge - points) / step)
        length = np.minimum(room, bounds.stride / np.abs(step)).min(axis=1, initial=1)
    length = (length * fraction)[:, None]
    return np.where(room <= length, edge, points + length * step)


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
    points, active = np.clip(starts, bounds.low, bounds.high), np.arange(len(starts))
    at = objective(active, points) if known is None else known
    reached, fraction = np.zeros(len(points), bool), np.ones(len(points))
    active, gain = active[is_finite(at)], np.zeros(len(points))
    tolerance = tolerance + gain
    for _ in range(most_steps):
        here, box = points[active], bounds.take(active)
        local = at.take(active)
        step, concave = newton_step(here, local, box)
        slack = _SUM_ERROR * (1 + np.abs(local.value))
        gain[active], least = np.vecdot(step, local.gradient) / 2, tolerance[active]
        done = gain[active] < least + slack
        reached[active] = done & concave
        if not (going := ~done & (fraction[active] > _SHORTEST)).any():
            break
        trial = advance(here, step, box, fraction[active])[going]
        active = active[going]
        new = objective(active, trial)
        better = is_finite(new) & (new.value >= (local.value - slack)[going])
        points[active[better]] = trial[better]
        for old, values in zip(at, new, strict=True):
            old[active[better]] = values[better]
        # If a step that had to be cut gains next to nothing, the derivatives are at their limit.
        stalled = (fraction[active] < 1) & (new.value < (local.value + least)[going])
        fraction[active] = np.where(better, ~stalled, fraction[active] * _BACKTRACK)
    return Summit(points, at, reached, np.where(reached, gain, 0))


def is_finite(at: Derivatives) -> Booleans:
    """Say at which points a function and all its derivatives are finite."""
    derivatives = np.isfinite(at.gradient).all(axis=1) & np.isfinite(at.curvature).all(axis=(1, 2))
    return np.isfinite(at.value) & derivatives
