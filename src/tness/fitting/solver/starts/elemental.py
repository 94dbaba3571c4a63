"""Starts for regression: exact fits to p rows, the best of them refined on the rows nearby.

Least squares is pulled to a cluster of bad leverage points, but a fit through p good rows is not.
"""

import math

from ....numerics.arrays import Array
from ..choice import HEAVY_GAMMA
from ..climbing import distance
from ..compilation import kernel, outer_kernel
from ..factors import LEAST_DAMPING, factorise, reduce, substitute
from ..likelihood import REWEIGHTED, evaluate
from ..workspace import EXTRA, GAMMA, MAX_STARTS, SIGMA, Observations, Workspace, copy, subtract_fit
from .clusters import SPARE_GAMMA, TIE, rival_width
from .subsets import GOLDEN, ROUNDS, Subsets, choose_rows

_SHARES, _HALF = 3, 1  # Subsets are ranked by how closely they fit 3/4, 1/2 and 1/4 of the rows.
_CLOSER = 1 - 1e-9  # Rounding must not decide between subsets that fit equally well.
_REFINEMENTS = 3  # Steps of IRLS under Cauchy errors, which make up for a subset's own noise.
_START_SIGMA = 0.7  # As a share of the largest residual among the rows that a start rests on.
_CROWDED = 10  # With df < 2 and fewer rows than this per coefficient, maxima lie close together.
_LENIENCE = 1.1  # A start is not quite the densest band, as a run of a sorted sample is.
_APART = 4  # The squared distance, two sigmas, beyond which a start lies apart from the best fit.
_MOST_ROWS = 0.75  # The largest share of the rows on which a blind start rests.
_FEW_VALUES, _BISECTIONS = 48, 8  # With more, an order statistic is bracketed before it is sought.


@kernel
def _order_statistic(values: Array, rank: int) -> float:
    """Return the absolute value with ``rank`` others below it. This reorders ``values``."""
    total = 0.0
    for i in range(len(values)):
        values[i] = abs(values[i])
        total += values[i]
    # Counting is far quicker than moving, so a few counts first narrow the candidates.
    floor, ceiling, under, high = 0.0, 2 * total / (len(values) - rank), 0, len(values)
    for _ in range(_BISECTIONS if len(values) > _FEW_VALUES and 0 < ceiling < math.inf else 0):
        middle, below = (floor + ceiling) / 2, 0
        for i in range(len(values)):
            below += values[i] < middle
        floor, ceiling, under = (floor, middle, under) if below > rank else (middle, ceiling, below)
        high = 0
    for i in range(0 if high else len(values)):
        if min(values[i] - floor, ceiling - values[i]) >= 0:  # One branch, which is seldom taken.
            values[high], values[i] = values[i], values[high]
            high += 1
    low, rank = 0, rank - under
    while high - low > 1:
        pivot, below, equal = values[(low + high) // 2], low, 0
        for i in range(low, high):  # A partition without branches.
            value = values[i]
            values[i] = values[below]
            values[below] = value
            below += value < pivot
            equal += value == pivot
        if rank < below:
            high = below
        elif rank < below + equal or not equal:
            return pivot
        else:
            low = below
            for i in range(below, high):
                if values[i] == pivot:
                    values[i], values[low] = values[low], pivot
                    low += 1
    return values[low]


@outer_kernel
def subset_starts(
    data: Observations,
    subsets: Subsets,
    turn: int,
    best: Array,
    pilot_y: Array,
    residuals: Array,
    work: Workspace,
) -> int:
    """Write the starts of one round into the workspace, and return their number.

    ``best`` is the best maximum so far; its log-likelihood is ``-inf`` if there is none.
    ``pilot_y`` receives the responses of the pilot rows, and ``residuals`` is scratch space.
    """
    p, n = subsets.columns.shape
    pilot, residuals = Observations(pilot_y, subsets.columns, data.constant, n), residuals[:n]
    for i in range(n):
        pilot_y[i] = data.y[subsets.pilot[i]]
    starts, radii, trial = work.starts, work.radii, work.trial
    for share in range(_SHARES):
        radii[share] = math.inf
    first, last = _round(data.columns, subsets, turn, work.step)
    for subset in range(first, last):
        _exact_fit(data.columns, data.y, subsets, subset, trial)
        subtract_fit(pilot.y, pilot.columns, 0, trial, residuals)
        wide, middle, narrow = radii[0] * _CLOSER, radii[1] * _CLOSER, radii[2] * _CLOSER
        most = half = few = 0
        for i in range(n):
            size = abs(residuals[i])
            most, half, few = most + (size < wide), half + (size < middle), few + (size < narrow)
        for share in range(_SHARES):
            rank = _rank(n, p, share)
            if (most, half, few)[share] > rank:
                radii[share] = _order_statistic(residuals, rank)
                copy(trial, starts[share])

    count, tied = 0, TIE * min(radii[_HALF], best[SIGMA])
    for share in range(_SHARES):
        copy(starts[share], trial)
        trial[SIGMA], trial[GAMMA] = _START_SIGMA * radii[share], 1.0
        for _ in range(_REFINEMENTS if tied < radii[share] < math.inf else 0):
            evaluate(pilot, trial, REWEIGHTED, work)
            if factorise(work.curvature, work.free, work.factor, p, LEAST_DAMPING, p) == p:
                reduce(work.factor, work.free, work.gradient, work.reduced, p)
                substitute(work.factor, work.reduced, work.step, p, 0.0)
                for j in range(p):
                    trial[j] += trial[SIGMA] * work.step[j]
        subtract_fit(pilot.y, pilot.columns, 0, trial, residuals)
        rank = _rank(n, p, share)
        radius, fraction = _order_statistic(residuals, rank), (rank + 1) / n
        if not tied < radius < math.inf:
            continue
        trial[SIGMA], trial[GAMMA] = best[SIGMA], best[GAMMA]  # Compare the coordinates alone.
        widest = _LENIENCE * rival_width(fraction, best, distance(trial, best) > _APART)
        if 2 * radius > widest and not is_crowded(best, len(data.y)):
            continue
        _cover(trial, radius, fraction)
        copy(trial, starts[count])
        work.floors[count] = tied
        count += 1
    return count


@outer_kernel
def blind_starts(
    data: Observations,
    subsets: Subsets,
    turn: int,
    pilot_y: Array,
    residuals: Array,
    work: Workspace,
) -> int:
    """Write a start for each subset of one round, however it fits, and return their number.

    Each takes its sigma from a different number of the nearest rows. ``pilot_y`` is as
    :func:`subset_starts` leaves it.
    """
    p, n = subsets.columns.shape
    first, last = _round(data.columns, subsets, turn, work.step)
    count = 0
    for subset in range(first, min(last, first + MAX_STARTS)):
        start = work.starts[count]
        _exact_fit(data.columns, data.y, subsets, subset, start)
        subtract_fit(pilot_y, subsets.columns, 0, start, residuals)
        rank = p + int(_MOST_ROWS * (n - p) * (subset * GOLDEN % 1))
        radius = _order_statistic(residuals[:n], rank)
        _cover(start, radius, (rank + 1) / n)
        work.floors[count] = TIE * radius
        count += 0 < radius < math.inf
    return count


@kernel
def is_crowded(best: Array, n: int) -> bool:
    """Say whether a fit rests on so few rows that other maxima are likely to lie close to it."""
    p, gamma = len(best) - EXTRA, best[GAMMA]
    return bool(gamma > HEAVY_GAMMA and n < _CROWDED * p * (1 + gamma))


@kernel
def _round(columns: Array, subsets: Subsets, turn: int, scratch: Array) -> tuple[int, int]:
    """Return the range of the subsets of one round, which are drawn when first needed."""
    size = len(subsets.rows) // ROUNDS
    if subsets.rows[turn * size, 0] < 0:
        choose_rows(columns, subsets, turn * size, (turn + 1) * size, scratch)
    return turn * size, (turn + 1) * size


@kernel
def _exact_fit(columns: Array, y: Array, subsets: Subsets, subset: int, point: Array) -> None:
    """Set the coordinates of a point so that it passes through the rows of a subset."""
    p = len(columns)
    for j in range(p):
        point[j] = 0.0
    for taken in range(p):
        row = subsets.rows[subset, taken]
        miss = y[row]
        for j in range(p):
            miss -= columns[j, row] * point[j]
        for j in range(p):
            point[j] += miss * subsets.moves[subset * p + taken, j]


@kernel
def _cover(start: Array, radius: float, share: float) -> None:
    """Complete a start that is to rest on the share of the rows that lie within ``radius``."""
    start[SIGMA], start[GAMMA] = _START_SIGMA * radius, SPARE_GAMMA / share - 1


@kernel
def _rank(n: int, p: int, share: int) -> int:
    """Return the rank of the residual by which subsets are compared for this share."""
    return p + (n - p) * (_SHARES - share) // (_SHARES + 1)
