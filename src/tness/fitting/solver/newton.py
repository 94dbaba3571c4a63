"""One Newton step, safe where the likelihood is not concave.

Gamma is eliminated last, so its step is Newton's for the profile likelihood. That step is capped
and kept within bounds, and the other parameters then take the best step given it.
"""

import math

from .compilation import kernel
from .factors import DAMPINGS, factorise, more_damping, reduce, substitute
from .workspace import EXTRA, GAMMA, Workspace

GAMMA_OFFSET = 0.25
"""Steps are taken in log(gamma + this), in which the profile likelihood is close to a parabola."""
_GAMMA_CAP = 0.5  # The longest such step: a longer one could pass over a maximum.
_SADDLE_STEP = 0.5  # The length of a step off a saddle, in units of sigma.


@kernel
def propose(
    work: Workspace, gamma: float, ceiling: float, saddle: bool
) -> tuple[float, float, bool]:
    """Leave a step in the workspace, for the free parameters.

    ``saddle`` asks for the direction of negative curvature, if there is one, in place of a damped
    step. Returns twice the gain that the step should bring, the gamma at which it ends, and
    whether it is Newton's own step to a maximum within 0 <= gamma <= ceiling.
    """
    factor, reduced, step = work.factor, work.reduced, work.step
    last = len(factor) - EXTRA + 1  # The coordinates and sigma come before gamma.
    damping, failed = 0.0, 0
    for _ in range(DAMPINGS):
        failed = factorise(work.curvature, work.free, factor, last + 1, damping, last)
        reduce(factor, work.free, work.gradient, reduced, min(failed, last) + 1)
        if failed >= last:
            break
        if saddle:
            change = -_SADDLE_STEP if reduced[failed] < 0 else _SADDLE_STEP
            for j in range(last + 1):
                reduced[j], step[j] = 0.0, change if j == failed else 0.0
            substitute(factor, reduced, step, failed, change)
            return 1.0, gamma, False
        damping = more_damping(factor, failed, damping)
    if failed < last:
        return math.nan, gamma, False

    gain = 0.0
    for j in range(last):
        gain += reduced[j] * reduced[j] / factor[j, j]
    newton, target, change = damping == 0, gamma, 0.0
    span = gamma + GAMMA_OFFSET
    slope = reduced[GAMMA]
    if work.free[GAMMA] and not (gamma == 0 and slope < 0) and not (gamma >= ceiling and slope > 0):
        bending = factor[GAMMA, GAMMA] * span - slope
        if abs(slope) < _GAMMA_CAP * bending:
            change = slope / bending
        else:
            change, newton = math.copysign(_GAMMA_CAP, slope), False
        target = gamma + span * math.expm1(change)
        if not 0 <= target <= ceiling:
            target, newton = 0.0 if target < 0 else ceiling, False
            change = math.log1p((target - gamma) / span)
        gain += slope * span * change
    substitute(factor, reduced, step, last, span * change)
    step[GAMMA] = change
    return gain, target, newton
