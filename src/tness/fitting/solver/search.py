"""The search for the local maxima of each sample, in up to three phases.

1. One climb from least squares, unless the corner is a maximum already.
2. Climbs from rival starts that pass a screen. Most samples have none.
3. In regression, climbs from many unscreened starts, if the first two phases leave doubt.

The thresholds decide only how hard to look. The tests compare what is found with a brute-force
search from random starts.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...data.arrays import LARGEST
from ...numerics.arrays import Array
from ..basis import resolution
from ..errors import Status
from .choice import HEAVY_GAMMA, record
from .climbing import MAXIMUM, SPIKE, Limits, climb
from .compilation import entry, kernel, outer_kernel
from .starts.clusters import cluster_starts
from .starts.elemental import blind_starts, is_crowded, subset_starts
from .starts.moments import FLAT, first_start, least_squares_point
from .starts.subsets import ROUNDS, Indices, Subsets
from .workspace import (
    ESTIMATED,
    GAMMA,
    LOGLIK,
    SIGMA,
    Observations,
    Workspace,
    copy,
    spike_gamma,
    workspace,
)

_OK, _MISSING, _EXACT_FIT, _NO_MAXIMUM = map(int, Status)
# A maximum only rests on ties, blurred by rounding, if its sigma is below both of these multiples:
_BLUR = 256  # of the rounding error in a residual,
_COLLAPSE = 1e-6  # and of the normal fit's sigma.
_ROUNDS_IN_DOUBT, _ROUNDS_AFTER_FIND = 1, 2  # More rounds of subsets. One find often leads to more.
_HEADROOM = 0.7  # A climb starts at no more than this share of the gamma where the spike begins.
_MASKED = 2.5  # A lower kurtosis suggests two groups of rows, with least squares between them.
_RUGGED = 1.5  # Beyond this gamma, a crowded regression has many maxima with small basins.
_FAR_ABOVE = 9.0  # In log-likelihood. On normal data a climb to a spike seldom gains this much.
_BLIND_ROUNDS = 6  # Fewer if n is under five times p, which leaves room for few maxima.
_BLIND_WORK = 200_000  # Blind rounds times n p^2 is at most this, so large problems have none.
_FIRST, _CLUSTERS, _SUBSETS, _BLIND, _DONE = range(5)
kernel(resolution)


class Sample(NamedTuple):
    """One response, less its origin, with its normal fit."""

    data: Observations
    origin: float
    rounding: Array
    gamma: float  # Its fixed value, or ESTIMATED.
    normal: Array
    kurtosis: float


@entry
def search(
    samples: Array,
    columns: Array,
    rounding: Array,
    has_constant: bool,
    gamma: float,
    pilot: Indices,
    pilot_columns: Array,
    leverage: Array,
    central: Indices,
    pool: Indices,
    rows: Indices,
    moves: Array,
    vectors: Array,
    block: Array,
    chosen: Array,
    normal: Array,
    origins: Array,
    statuses: NDArray[np.int8],
    residuals: Array,
    pilot_y: Array,
) -> int:
    """Fit each row of ``samples``, which must be sorted if the design is a constant alone.

    Each gets its ``chosen`` point, its ``normal`` fit, the origin from which both measure the
    response, and a status. If there is no maximum, the chosen point is where a climb met a spike.
    Returns the number of maxima of the last sample, which are left in the workspace.
    The samples are overwritten; ``residuals`` and ``pilot_y`` are scratch space.
    """
    p, n = columns.shape
    work = workspace(vectors, block)
    subsets = Subsets(pilot, pilot_columns, leverage, central, pool, rows, moves)
    for j in range(len(rows)):
        rows[j, 0] = pool[0] = -1
    for j in range(len(work.free)):
        work.free[j] = 1.0
    work.free[GAMMA] = gamma == ESTIMATED
    count = 0
    for k in range(len(samples)):
        y = samples[k]
        data = Observations(y, columns, has_constant and p == 1, n)
        count, finite, origin = 0, 0, y[n // 2]
        for i in range(n):
            finite += abs(y[i]) <= LARGEST
        if finite < n:
            statuses[k] = _MISSING
            continue
        if not data.constant:  # The value nearest zero removes an offset and costs no row a digit.
            for i in range(n):
                origin = y[i] if abs(y[i]) < abs(origin) else origin
        origins[k] = origin = origin if has_constant else 0.0
        for i in range(n):
            y[i] -= origin
        kurtosis = least_squares_point(columns, y, normal[k], residuals)
        if not normal[k, SIGMA] > resolution(origin, normal[k], rounding):
            statuses[k] = _EXACT_FIT
            continue
        sample = Sample(data, origin, rounding, gamma, normal[k], kurtosis)
        count = _find_maxima(sample, subsets, chosen[k], pilot_y, residuals, work)
        statuses[k] = _OK if count else _NO_MAXIMUM
    return count


@outer_kernel
def _find_maxima(
    sample: Sample, subsets: Subsets, best: Array, pilot_y: Array, residuals: Array, work: Workspace
) -> int:
    """Leave the maxima in the workspace and the chosen one in ``best``; return their number.

    Each turn of the loop makes some starts, climbs from them, and decides what comes next. Kernels
    are inlined, so one place that climbs compiles much faster than one for each phase.
    """
    data, gamma = sample.data, sample.gamma
    p, n = data.columns.shape
    copy(sample.normal, best)
    corner = gamma == 0 or (gamma == ESTIMATED and sample.kurtosis < 3 - FLAT)
    if corner:
        copy(best, work.maxima[0])
    else:
        best[LOGLIK] = -math.inf
    phase, count, spike, turn, rounds = _FIRST, int(corner), -math.inf, 0, 1
    while phase != _DONE:
        starts, known = 0, count
        if phase == _CLUSTERS:
            starts = cluster_starts(data.y, sample.origin, best, work)
        elif phase == _SUBSETS:
            starts = subset_starts(data, subsets, turn, best, pilot_y, residuals, work)
        elif phase == _BLIND:
            starts = blind_starts(data, subsets, turn, pilot_y, residuals, work)
        elif not corner:
            starts = first_start(data, sample.normal, sample.kurtosis, gamma, work)
        count, height = _climb_all(sample, starts, count, best, work)
        spike = max(spike, height)

        if phase == _FIRST:
            unique = gamma == 0 or (data.constant and count > 0 and 0 < gamma <= 1)
            phase = _DONE if unique else _CLUSTERS if data.constant else _SUBSETS
            continue
        if phase == _SUBSETS:
            routine = 1 if best[GAMMA] > 1 else 0  # A fit with df < 1 always gets one rival start.
            if not count or (starts > routine and best[GAMMA] > HEAVY_GAMMA):
                rounds += _ROUNDS_IN_DOUBT  # No maximum yet, or a heavy one with rivals.
            elif count > known or (turn == 0 and (starts or sample.kurtosis < _MASKED)):
                rounds += _ROUNDS_AFTER_FIND  # A new maximum, or a first sign of one.
        turn += 1
        if turn >= min(rounds, ROUNDS):
            # Doubt remains if there is no maximum, if the fit is among many, or if a climb passed
            # far above it on the way to a spike, and so may have stepped over a better one.
            rugged = best[GAMMA] > _RUGGED and is_crowded(best, n)
            doubt = not count or rugged or spike > best[LOGLIK] + _FAR_ABOVE
            turn, rounds = 0, min(_BLIND_ROUNDS, 1 + n // p, _BLIND_WORK // (n * p * p))
            phase = _BLIND if phase == _SUBSETS and doubt and rounds else _DONE
    return count


@outer_kernel
def _climb_all(
    sample: Sample, starts: int, count: int, best: Array, work: Workspace
) -> tuple[int, float]:
    """Climb from the workspace's starts, and record the maxima after the ``count`` known ones.

    Returns their new number, and the highest log-likelihood at which a climb met a spike. While
    there is no maximum, ``best`` is the best guess at where the likelihood leads: the narrowest end
    of a climb, with a log-likelihood of ``-inf``. It sets the scale of later starts, and explains a
    refusal.
    """
    p, n = sample.data.columns.shape
    estimated, normal = sample.gamma == ESTIMATED, sample.normal
    ceiling = spike_gamma(n, p) if estimated else math.inf
    spike = -math.inf
    for k in range(starts):
        point = work.starts[k]
        point[GAMMA] = min(point[GAMMA], _HEADROOM * ceiling) if estimated else sample.gamma
        limits = Limits(work.floors[k], ceiling, estimated, count)
        outcome = climb(sample.data, point, limits, None, work)
        blur = _BLUR * resolution(sample.origin, point, sample.rounding)
        if outcome == MAXIMUM and point[SIGMA] > min(blur, _COLLAPSE * normal[SIGMA]):
            if estimated and point[GAMMA] < FLAT and sample.kurtosis < 3 + FLAT:
                copy(normal, point)
            count = record(point, n, work.maxima, count, best)
            continue
        if outcome == SPIKE:
            spike = max(spike, point[LOGLIK])
        if not count and point[SIGMA] < best[SIGMA]:
            copy(point, best[:GAMMA])
    return count, spike
