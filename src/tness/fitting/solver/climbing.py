"""The ascent from one start to a local maximum: Newton's method with a backtracking line search."""

import math
from typing import NamedTuple

from ...numerics.arrays import Array
from ..basis import EPSILON, ROUNDINGS
from .compilation import kernel
from .constraints import NOTHING, Constraint, eliminate, impose
from .likelihood import NEWTON, evaluate
from .newton import GAMMA_OFFSET, propose
from .workspace import EXTRA, GAMMA, LOGLIK, SIGMA, Observations, Workspace, copy

# How a climb ends.
MAXIMUM = 0  # At a local maximum.
KNOWN = 1  # Close to one that was found before.
SPIKE = 2  # On the way to sigma = 0.
STALLED = 3  # With no step that gains, or out of passes.

_MAX_PASSES = 300  # A climb takes about five, and one into a spike a few dozen.
_SIGMA_CAP = 1.0  # The longest step in log sigma: a longer one could pass over a maximum.
_BACKTRACK = 0.35  # A step that loses height is cut to this share,
_SHORTEST = 1e-12  # until it would no longer change the point.
SUM_ERROR = 1e-13  # The rounding error in a log-likelihood, for each unit of its size.
# A climb has converged when its next step is small. The error left is about that step's square.
_TOLERANCE = 4e-10  # The gain for each row below which a step is small,
_TOLERANCE_ROWS = 100  # counting no more rows than this, so that large samples lose no digits.
_LAST_STEP = 1e-4  # The length below which it is small.
_SADDLE_GAIN = 1e-5  # A damped step that gains less than this is stuck at a saddle.
# The squared distance at which Newton's own step, or a damped one, is heading for a known maximum.
_NEAR, _NEAR_IF_DAMPED = 0.02, 2e-4


class Limits(NamedTuple):
    """Where a climb stops."""

    floor: float  # A smaller sigma is a spike.
    ceiling: float  # The largest gamma.
    ceiling_is_spike: bool  # Otherwise the ceiling is an ordinary bound.
    known: int  # How many of the workspace's maxima need not be found again.


@kernel
def distance(point: Array, other: Array) -> float:
    """Return a squared distance between two points that is free of units."""
    total = ((point[SIGMA] - other[SIGMA]) / other[SIGMA]) ** 2
    for j in range(len(point) - EXTRA):
        total += ((point[j] - other[j]) / other[SIGMA]) ** 2
    gap = (point[GAMMA] - other[GAMMA]) / (other[GAMMA] + GAMMA_OFFSET)
    return total + gap * gap


@kernel
def climb(
    data: Observations, point: Array, limits: Limits, constraint: Constraint | None, work: Workspace
) -> int:
    """Move ``point`` uphill in the free parameters, and say how the climb ended.

    ``MAXIMUM`` is returned only where the gradient vanishes and the Hessian is negative definite,
    or gamma is at a bound with the slope pointing outwards. The last step is too short to need
    another pass, so the derivatives left in the workspace are those just before it.
    """
    p, n = len(point) - EXTRA, len(data.y)
    trial, step = work.trial, work.step
    copy(point, trial)
    point[LOGLIK] = -math.inf
    fraction, slack, target, gain = 1.0, 0.0, 0.0, 0.0
    for passes in range(_MAX_PASSES):
        if constraint is not None and constraint.solved_for != NOTHING:
            impose(constraint, trial)
        trial[LOGLIK] = evaluate(data, trial, NEWTON, work)
        converged = newton = False
        if trial[LOGLIK] > point[LOGLIK] - slack:
            copy(trial, point)
            if point[SIGMA] < limits.floor:
                return SPIKE
            if constraint is not None and constraint.solved_for != NOTHING:
                eliminate(constraint, point, work)
            noise = 0.0  # The rounding error in a standardised residual.
            for j in range(p):
                noise += 2 * EPSILON * abs(point[j]) / point[SIGMA]
            slack = SUM_ERROR * (n + abs(point[LOGLIK])) + n * noise
            tolerance = min(n, _TOLERANCE_ROWS) * _TOLERANCE + n * noise * noise
            for attempt in range(2):
                gain, target, newton = propose(work, point[GAMMA], limits.ceiling, attempt > 0)
                if newton or gain > _SADDLE_GAIN + tolerance:
                    break
            if math.isnan(gain):
                return STALLED
            if limits.ceiling_is_spike and point[GAMMA] >= limits.ceiling == target:
                return SPIKE
            longest = max(abs(step[SIGMA]), abs(step[GAMMA]))
            converged = newton and gain < tolerance and longest < _LAST_STEP + ROUNDINGS * noise
            fraction = _SIGMA_CAP / max(longest, _SIGMA_CAP)
        elif passes == 0 or fraction < _SHORTEST:
            return STALLED
        else:
            fraction *= _BACKTRACK

        for j in range(p):
            trial[j] = point[j] + fraction * step[j] * point[SIGMA]
        trial[SIGMA] = point[SIGMA] * math.exp(fraction * step[SIGMA])
        trial[GAMMA] = target
        if fraction < 1:
            growth = (point[GAMMA] + GAMMA_OFFSET) * math.expm1(fraction * step[GAMMA])
            trial[GAMMA] = point[GAMMA] + growth
        if converged:
            copy(trial, point)
            point[LOGLIK] += 0.5 * gain
            return MAXIMUM
        for k in range(limits.known):
            known = work.maxima[k]
            near = distance(trial, known) < (_NEAR if newton else _NEAR_IF_DAMPED)
            if near and point[LOGLIK] <= known[LOGLIK] + slack:
                return KNOWN
    return STALLED
