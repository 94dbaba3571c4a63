r"""The t log-likelihood with its gradient and curvature, in one pass over the data.

With :math:`z` a residual over sigma, :math:`d = 1/(1 + \gamma z^2)` and :math:`t = z^2 d`, write

.. math:: \sum \log(1 + \gamma z^2) = \gamma \sum t + \gamma^2 G, \qquad
          G = \tfrac12 \sum t^2 + \gamma K.

Then, with no division by gamma left,

.. math:: \ell = n \log(c/\sigma) - \tfrac12 (1 + \gamma)(\textstyle\sum t + \gamma G), \quad
          \ell_\gamma = n (\log c)' + \tfrac12 (G - \sum t), \quad
          \ell_{\gamma\gamma} = n (\log c)'' - K + \tfrac12 \sum t^2.

Near the corner :math:`K = \sum t^3 (1/3 + \gamma t/4 + \dots)` is summed as a series. Elsewhere
it follows from the logarithm of a product of :data:`~.workspace.BLOCK` factors.

A row of leverage 1 is left out of the count n, but its residual stays in the sums. So it adds
nothing at the fit, where that residual is 0, and still bounds the coefficient that rests on it.
"""

import numpy as np

from ...laws.normaliser import log_normaliser
from ...numerics.arrays import Array
from .compilation import kernel
from .products import add_products
from .workspace import BLOCK, GAMMA, SIGMA, Observations, Workspace, subtract_fit

SERIES_GAMMA = 3e-4  # Below this gamma, K is summed row by row,
_SERIES_TERM = 0.02  # and by its series in rows where gamma t is below this.
_FAR = 1e150  # Beyond this z, nothing but the logarithm can tell the difference.
_OVERFLOW = 1e290  # A larger product of factors may have overflowed, so its logarithms are summed.
NEWTON, REWEIGHTED = 2.0, 0.5
"""Choices of ``bend``: the true curvature, and one that is positive like that of IRLS."""

kernel(log_normaliser)


@kernel
def terms(residual: float, precision: float, gamma: float) -> tuple[float, float, float, float]:
    """Return z, 1 + gamma z^2, d and t for one row."""
    z = residual * precision
    z = z if z < _FAR else _FAR
    z = z if z > -_FAR else -_FAR
    square = z * z
    factor = 1 + gamma * square
    d = 1 / factor
    return z, factor, d, square * d


@kernel
def log_factor(residual: float, sigma: float, gamma: float) -> float:
    """Return log(1 + gamma z^2), however large z is."""
    z = residual / sigma
    if abs(z) < _FAR:
        return np.log1p(gamma * z * z)
    return np.log(gamma) + 2 * (np.log(abs(residual)) - np.log(sigma))


@kernel
def series(values: Array, centre: float, sigma: float, gamma: float) -> float:
    """Return the sum K over these rows, for a gamma near zero."""
    total, far, precision = 0.0, 0, 1 / sigma
    for i in range(len(values)):
        t = terms(values[i] - centre, precision, gamma)[3]
        v = gamma * t
        tail = 1 / 6 + v * (1 / 7 + v * (1 / 8 + v * (1 / 9 + v / 10)))
        term = t * t * t * (1 / 3 + v * (1 / 4 + v * (1 / 5 + v * tail)))
        total += term if v < _SERIES_TERM else 0.0
        far += v >= _SERIES_TERM
    for i in range(len(values) if far else 0):
        v = gamma * terms(values[i] - centre, precision, gamma)[3]
        if v >= _SERIES_TERM:
            logarithm = log_factor(values[i] - centre, sigma, gamma)
            total += (logarithm - v - 0.5 * v * v) / (gamma * gamma * gamma)
    return total


@kernel
def from_logarithms(logarithms: float, sum_t: float, sum_tt: float, gamma: float) -> float:
    """Return the sum K from that of log(1 + gamma z^2), for a gamma away from zero."""
    return ((logarithms / gamma - sum_t) / gamma - 0.5 * sum_tt) / gamma


@kernel
def evaluate(data: Observations, point: Array, bend: float, work: Workspace) -> float:
    """Return the log-likelihood at a point, and leave its derivatives in the workspace.

    In the curvature for the coefficients a row has the weight ``d (1 - bend + bend d)``.
    """
    y, columns, constant, n = data
    p, sigma, gamma = len(columns), point[SIGMA], point[GAMMA]
    precision = 1 / sigma
    gradient, curvature, block = work.gradient, work.curvature, work.block
    residuals, scores, ds, ts, weights = block[0], block[1], block[2], block[3], block[4]
    for j in range(len(gradient)):
        gradient[j] = 0.0
        for k in range(j + 1):
            curvature[j, k] = 0.0
    sum_t = sum_tt = sum_td = logarithms = remainder = 0.0

    for first in range(0, len(y), BLOCK):
        values = y[first : first + BLOCK]
        size, product, centre = len(values), 1.0, 0.0
        if constant:
            centre = point[0]
            score = weight = with_sigma = with_t = 0.0
            for i in range(size):
                z, factor, d, t = terms(values[i] - centre, precision, gamma)
                product *= factor
                sum_t += t
                sum_tt += t * t
                sum_td += t * d
                score += z * d
                weight += d * d
                with_sigma += z * d * d
                with_t += z * d * t
            gradient[0] += score
            curvature[0, 0] += weight
            curvature[SIGMA, 0] += with_sigma
            curvature[GAMMA, 0] += with_t
        else:
            subtract_fit(values, columns, first, point, residuals)
            values = residuals[:size]
            for i in range(size):
                z, factor, d, t = terms(values[i], precision, gamma)
                product *= factor
                sum_t += t
                sum_tt += t * t
                sum_td += t * d
                scores[i] = z * d
                ds[i] = d
                ts[i] = t
                weights[i] = d * (1 - bend + bend * d)
            for j in range(p):
                column = columns[j][first : first + size]
                score = with_sigma = with_t = 0.0
                for i in range(size):
                    pull, d = scores[i] * column[i], ds[i]
                    score += pull
                    with_sigma += pull * d
                    with_t += pull * ts[i]
                gradient[j] += score
                curvature[SIGMA, j] += with_sigma
                curvature[GAMMA, j] += with_t
            add_products(curvature, columns, columns, first, weights[:size], True, block[5:])
        if gamma < SERIES_GAMMA:
            remainder += series(values, centre, sigma, gamma)
        elif product < _OVERFLOW:
            logarithms += np.log(product)
        else:
            for i in range(size):
                logarithms += log_factor(values[i] - centre, sigma, gamma)

    if gamma >= SERIES_GAMMA:
        remainder = from_logarithms(logarithms, sum_t, sum_tt, gamma)
    if constant:  # The same weight as above, since d = d^2 + gamma t d.
        curvature[0, 0] += (1 - bend) * gamma * sum_td
    for j in range(p):
        gradient[j] *= 1 + gamma
        curvature[GAMMA, j] -= curvature[SIGMA, j]
        curvature[SIGMA, j] *= 2 * (1 + gamma)
        for k in range(j + 1):
            curvature[j, k] *= 1 + gamma
    excess = 0.5 * sum_tt + gamma * remainder
    log_c, slope_c, curvature_c = log_normaliser(gamma)
    gradient[SIGMA] = (1 + gamma) * sum_t - n
    gradient[GAMMA] = n * slope_c + 0.5 * (excess - sum_t)
    curvature[SIGMA, SIGMA] = 2 * (1 + gamma) * sum_td
    curvature[GAMMA, SIGMA] = sum_tt - sum_td
    curvature[GAMMA, GAMMA] = remainder - 0.5 * sum_tt - n * curvature_c
    return n * (log_c - np.log(sigma)) - 0.5 * (1 + gamma) * (sum_t + gamma * excess)
