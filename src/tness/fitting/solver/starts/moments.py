"""The normal fit of a sample, and the start that its moments or quartiles give the t fit."""

import math

import numpy as np

from ....numerics.arrays import Array
from ..compilation import kernel
from ..workspace import (
    ESTIMATED,
    GAMMA,
    LOGLIK,
    SIGMA,
    Observations,
    Workspace,
    copy,
    dot,
    subtract_fit,
)
from .clusters import TIE

FLAT = 1e-8
"""A kurtosis this close to 3 leaves the corner to be decided by the curvature."""
_NORMAL_ENTROPY = 0.5 * math.log(2 * math.pi * math.e)
_STRETCHED = 2  # A plain basis has columns of mean square 1, and a stretched one far more.
_STRETCHED_ROUNDS = 5  # Each round of projection gains about three digits in a stretched basis.

# Rough fits to the t family, which affect only the length of the first climb.
_LEAST_EXCESS = 1e-3  # The excess kurtosis that is assumed if there is none: just off the corner.
_KURTOSIS_BEND = 2.5  # The excess is 6 gamma near the corner; this keeps the start below 0.4.
_QUARTILE, _QUARTILE_SLOPE = 0.6745, 0.33  # The upper quartile over sigma is linear in gamma.
_HEAVY = 0.45  # Half the interquartile range is below so many standard deviations once df < 3,
_HEAVY_GAMMA = 0.35  # and the start is then here;
_HEAVIER = 0.3  # or below so many once df < 2,
_HEAVIER_GAMMA = 0.7  # and the start is then here.


@kernel
def least_squares_point(columns: Array, y: Array, point: Array, residuals: Array) -> float:
    """Put least squares in ``point``, and return the kurtosis of its residuals.

    ``fitting.least_squares`` does the same in NumPy, for callers that must not wait for the solver.
    """
    p, n = len(columns), len(y)
    stretched = p > 1 and dot(columns[0], columns[0]) > _STRETCHED * n
    for again in range(_STRETCHED_ROUNDS if stretched else min(p, 2)):
        for j in range(p):  # Later rounds remove what rounding left in the first.
            step = dot(columns[j], residuals if again else y) / dot(columns[j], columns[j])
            point[j] = point[j] + step if again else step
        subtract_fit(y, columns, 0, point, residuals)
    unit = 1e-300  # Powers are taken in this unit, so that they cannot overflow.
    for i in range(n):
        unit += abs(residuals[i])
    scale, second, fourth = 1 / unit, 0.0, 0.0
    for i in range(n):
        z = residuals[i] * scale
        second += z * z
        fourth += z * z * z * z
    point[SIGMA], point[GAMMA] = unit * math.sqrt(second / n), 0.0
    point[LOGLIK] = -n * (np.log(point[SIGMA]) + _NORMAL_ENTROPY)
    return n * fourth / (second * second)


@kernel
def first_start(
    data: Observations, normal: Array, kurtosis: float, gamma: float, work: Workspace
) -> int:
    """Write one start, from the moments or from the quartiles of a sorted sample, and return 1."""
    y, n, start = data.y, len(data.y), work.starts[0]
    copy(normal, start)
    excess = kurtosis - 3 if kurtosis > 3 + FLAT else _LEAST_EXCESS
    start[GAMMA] = gamma if gamma != ESTIMATED else excess / (6 + _KURTOSIS_BEND * excess)
    start[SIGMA] = normal[SIGMA] / (1 + start[GAMMA] * (1 + start[GAMMA]))
    spread = normal[SIGMA]
    if data.constant:
        quartiles = 0.5 * (y[n - 1 - n // 4] - y[n // 4])
        if 0 < quartiles < _HEAVY * spread:
            if gamma == ESTIMATED:
                start[GAMMA] = _HEAVY_GAMMA if quartiles > _HEAVIER * spread else _HEAVIER_GAMMA
            start[0], spread = y[n // 2], quartiles
            start[SIGMA] = quartiles / (_QUARTILE + _QUARTILE_SLOPE * start[GAMMA])
    work.floors[0] = TIE * spread
    return 1
