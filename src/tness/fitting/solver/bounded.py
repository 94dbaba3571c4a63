"""The steps of Newton's method within bounds, for functions that the caller evaluates.

Each array has a row for each problem. Where ``low`` equals ``high``, the parameter is held.
"""

import math
from functools import partial

import numpy as np

from ...numerics.arrays import Array, Indices, Mask
from .climbing import SUM_ERROR
from .compilation import entry, kernel, outer_kernel
from .factors import factorise, reduce, substitute
from .workspace import copy, dot

TOLERANCE, FRACTION, GAIN = range(3)
"""The columns of a climb's state: the gain at which it stops, the share of its step that is to be
tried, and the gain that the whole step should bring."""
_BACKTRACK, _SHORTEST = 0.3, 1e-9  # A step that loses height is cut, until it is this short.
_FLATTEST = 1e-10  # The least eigenvalue that is used, in a curvature with a unit diagonal.
_LARGEST = 1e100  # An entry of such a curvature is cut to this, so that it stays finite.
_BOUND_PASSES = 4  # Enough for every parameter that has a bound to be held at it.


def allocate(size: int) -> Array:
    """Return the scratch space for problems with so many parameters."""
    return np.empty((2 * size + 2, size))


@kernel
def _solve_unsigned(values: Array, vectors: Array, step: Array, right: Array) -> None:
    """Replace a right-hand side by its solution, with the sizes of these eigenvalues."""
    for j in range(len(step)):
        right[j], step[j] = step[j], 0.0
    for k in range(len(step)):
        share = 0.0
        for j in range(len(step)):
            share += vectors[j, k] * right[j]
        for j in range(len(step)):
            step[j] += vectors[j, k] * share / max(abs(values[k]), _FLATTEST)


@outer_kernel
def _solve(
    point: Array, curvature: Array, sides: Array, low: Array, high: Array, steps: Array, work: Array
) -> bool:
    """Solve for each of the ``sides``, in the parameters that are not pressed against a bound.

    The first side is the gradient. Returns whether the curvature there is positive definite. If it
    is not, its eigenvalues are taken without their signs, so that the step still leads uphill.
    """
    size, concave = len(point), True
    unit, free, scaled, factor = work[0], work[1], work[2 : 2 + size], work[2 + size :]
    for j in range(size):
        unit[j] = 1 / math.sqrt(abs(curvature[j, j])) if curvature[j, j] else 1.0
        pressed = point[j] <= low[j] if sides[0, j] < 0 else point[j] >= high[j]
        free[j] = not (pressed or (sides[0, j] == 0 and point[j] <= low[j]))
        for k in range(j + 1):
            scaled[j, k] = min(max(curvature[j, k] * unit[j] * unit[k], -_LARGEST), _LARGEST)
    values, vectors = unit, work.T  # Until there are eigenvalues and eigenvectors.
    for _ in range(_BOUND_PASSES):
        concave, outward = factorise(scaled, free, factor, size, _FLATTEST, size) == size, False
        if not concave:
            for j in range(size):
                for k in range(j + 1):
                    factor[j, k] = factor[k, j] = scaled[j, k] if free[j] and free[k] else 0.0
                factor[j, j] += _FLATTEST if free[j] else 1.0
            values, vectors = np.linalg.eigh(factor)
        for side in range(len(sides)):
            step = steps[side]
            for j in range(size):
                step[j] = sides[side, j] * unit[j] if free[j] else 0.0
            if concave:
                reduce(factor, free, step, step, size)
                substitute(factor, step, step, size, 0.0)
            else:
                _solve_unsigned(values, vectors, step, factor[0])
            for j in range(size):
                step[j] *= unit[j] * free[j]
        for j in range(size):
            if (point[j] <= low[j] and steps[0, j] < 0) or (
                point[j] >= high[j] and steps[0, j] > 0
            ):
                free[j], outward = 0.0, True
        if not outward:
            break
    return concave


@kernel
def _advance(
    point: Array, step: Array, low: Array, high: Array, stride: Array, fraction: float, out: Array
) -> None:
    """Take a fraction of a step, once that is cut to its stride and to the first bound."""
    length = 1.0
    for j in range(len(point)):
        room = ((high[j] if step[j] > 0 else low[j]) - point[j]) / step[j] if step[j] else math.inf
        out[j], length = room, min(length, room, stride[j] / abs(step[j]))
    length *= fraction
    for j in range(len(point)):
        edge = high[j] if step[j] > 0 else low[j]
        out[j] = edge if out[j] <= length else point[j] + length * step[j]


@entry
def advance(
    points: Array, steps: Array, low: Array, high: Array, stride: Array, shares: Array, out: Array
) -> None:
    """Take a share of each step, within its bounds."""
    for k in range(len(points)):
        _advance(points[k], steps[k], low[k], high[k], stride, shares[k], out[k])


@partial(entry, allocates=True)
def judge_trials(
    first: bool,
    active: Indices,
    trials: Array,
    new_values: Array,
    new_sides: Array,
    new_curvatures: Array,
    points: Array,
    values: Array,
    sides: Array,
    curvatures: Array,
    low: Array,
    high: Array,
    stride: Array,
    states: Array,
    steps: Array,
    concave: Mask,
    work: Array,
) -> int:
    """Move each ``active`` problem to its trial point if that is no lower, and plan its next.

    The new values, gradients (the first of the sides) and curvatures are those at the trials. The
    problems that go on, and their next trials, are moved to the front, and their number returned.
    One that has converged is left with a fraction of -1.
    """
    count = 0
    for k in range(len(active)):
        a = active[k]
        state, size = states[a], points.shape[1]
        check = 0 * new_values[k]  # NaN unless everything is finite.
        for j in range(size):
            check += 0 * new_sides[k, 0, j]
            for m in range(j + 1):
                check += 0 * new_curvatures[k, j, m]
        if first and check != 0:
            continue
        rise = new_values[k] - values[a]
        if first or (check == 0 and rise >= -SUM_ERROR * (1 + abs(values[a]))):
            # If a cut step gains next to nothing, the derivatives are at their limit.
            state[FRACTION] = first or state[FRACTION] == 1 or rise >= state[TOLERANCE]
            values[a] = new_values[k]
            for j in range(size):
                points[a, j], sides[a, 0, j] = trials[k, j], new_sides[k, 0, j]
                copy(new_curvatures[k, j], curvatures[a, j])
            concave[a] = _solve(points[a], curvatures[a], sides[a], low[a], high[a], steps[a], work)
            state[GAIN] = dot(steps[a, 0], sides[a, 0]) / 2
        else:
            state[FRACTION] *= _BACKTRACK
        if state[GAIN] < state[TOLERANCE] + SUM_ERROR * (1 + abs(values[a])):
            state[FRACTION] = -1.0
        if state[FRACTION] > _SHORTEST:
            _advance(
                points[a], steps[a, 0], low[a], high[a], stride, state[FRACTION], trials[count]
            )
            active[count] = a
            count += 1
    return count
