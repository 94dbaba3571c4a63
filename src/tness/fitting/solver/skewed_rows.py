r"""The skewed t log-likelihood with its gradient and curvature, in one pass over the data.

A standardised residual is :math:`z = T + \lambda(S - 1)`, with :math:`S = \sqrt{1 + T^2}` and T a t
variable. With :math:`J = dT/dz = 1/(1 + \lambda T/S)`, a row adds

.. math:: -\frac{1 + \gamma}{2\gamma}\log(1 + \gamma T^2) + w \log(c J/\sigma),

where w is how much the row counts. The derivatives are taken in T and carried over by the chain
rule. Those in gamma alone are as in :mod:`.likelihood`.
"""

import numpy as np

from ...laws.normaliser import log_normaliser
from ...numerics.arrays import Array, Indices, aligned
from .compilation import entry, kernel
from .likelihood import SERIES_GAMMA, from_logarithms, log_factor, series, terms
from .products import TILE, add_products
from .workspace import subtract_fit

SKEW, GAMMA = -2, -1
_BLOCK = 512  # Rows taken together: their columns stay in the cache while all points use them.
# The rows of the scratch space. Three from `_BY_LOCATION` have the slope in the location, and minus
# its derivatives in skew and gamma; three more the same for log sigma. Three from `_SECOND` have
# minus the second derivatives: location-location, location-scale and scale-scale.
_RESIDUAL, _PRECISION, _T, _J = range(4)
_BY_LOCATION, _BY_SCALE, _SECOND, _WEIGHTED = range(4, 14, 3)
_FAR = 1e100  # Beyond this z, nothing but the logarithm can tell the difference.
_UNCLIPPED = 1e190  # A larger product of factors may hold such a z, so its logarithms are summed.


@kernel
def _unskewed(z: float, skew: float) -> float:
    """Return T, by the form of the quadratic's root that does not cancel."""
    u, rest = z + skew, 1 - skew * skew
    root = skew * np.sqrt(u * u + rest)
    same = u * skew > 0
    return (z * (u + skew) if same else u - root) / (u + root if same else rest)


def allocate() -> Array:
    """Return the scratch space for :func:`skewed_rows`."""
    return aligned(_WEIGHTED + TILE, _BLOCK)


@kernel
def _block(counts: Array, point: Array, work: Array, gradient: Array, curvature: Array) -> float:
    """Fill the rows' terms, add the derivatives in skew and gamma alone, and return the rows' sum.

    That sum is without the terms in c and sigma.
    """
    size, skew, gamma = len(counts), point[SKEW], point[GAMMA]
    residuals, precisions = work[_RESIDUAL], work[_PRECISION]
    product = 1.0
    sum_t = sum_tt = by_skew = skew_skew = skew_gamma = 0.0
    for i in range(size):
        precision, w = precisions[i], counts[i]
        z = residuals[i] * precision
        z = z if z < _FAR else _FAR
        z = z if z > -_FAR else -_FAR
        T = _unskewed(z, skew)
        _, factor, d, t = terms(T, 1.0, gamma)
        S = np.sqrt(1 + T * T)
        cosine = 1 / S
        s, k = T * cosine, cosine * cosine * cosine
        J = 1 / (1 + skew * s)
        bend = skew * k * J
        F_T = -(1 + gamma) * T * d - w * bend
        F_TT = (1 + gamma) * d * (1 - 2 * d) + w * bend * (3 * s * cosine + bend)
        F_Tl, F_Tg = -w * k * J * J, T * d * (t * (1 + gamma) - 1)
        T_l = (1 - S) * J
        T_zl = -J * (bend * T_l + s * J)
        T_ll = (1 - S) * T_zl - s * T_l * J
        f_z, f_zz = F_T * J, (F_TT - F_T * bend) * J * J
        f_zl, f_zg = (F_TT * T_l + F_Tl) * J + F_T * T_zl, F_Tg * J
        mixed = f_z + z * f_zz
        work[_T, i], work[_J, i] = T, J
        work[_BY_LOCATION, i] = -f_z * precision
        work[_BY_LOCATION + 1, i], work[_BY_LOCATION + 2, i] = f_zl * precision, f_zg * precision
        work[_BY_SCALE, i] = -f_z * z - w
        work[_BY_SCALE + 1, i], work[_BY_SCALE + 2, i] = f_zl * z, f_zg * z
        work[_SECOND, i] = -f_zz * precision * precision
        work[_SECOND + 1, i], work[_SECOND + 2, i] = -mixed * precision, -mixed * z
        product *= factor
        sum_t += t
        sum_tt += t * t
        by_skew += F_T * T_l - w * s * J
        skew_skew -= (F_TT * T_l + 2 * F_Tl) * T_l + F_T * T_ll + w * s * s * J * J
        skew_gamma -= F_Tg * T_l

    values = work[_T, :size]
    if gamma < SERIES_GAMMA:
        remainder = series(values, 0.0, 1.0, gamma)
    else:
        logarithms = np.log(product) if product < _UNCLIPPED else 0.0
        for i in range(0 if product < _UNCLIPPED else size):
            z = abs(residuals[i] * precisions[i])
            logarithms += log_factor(values[i] * max(z / _FAR, 1.0), 1.0, gamma)
        remainder = from_logarithms(logarithms, sum_t, sum_tt, gamma)
    excess = 0.5 * sum_tt + gamma * remainder
    gradient[SKEW] += by_skew
    gradient[GAMMA] += 0.5 * (excess - sum_t)
    curvature[SKEW, SKEW] += skew_skew
    curvature[GAMMA, SKEW] += skew_gamma
    curvature[GAMMA, GAMMA] += remainder - 0.5 * sum_tt
    total = -0.5 * (1 + gamma) * (sum_t + gamma * excess)
    for i in range(size if skew else 0):
        total += counts[i] * np.log(work[_J, i])
    return total


@entry
def skewed_rows(
    samples: Array,
    which: Indices,
    points: Array,
    location: Array,
    spread: Array,
    counts: Array,
    penalty: Array,
    complete: bool,
    work: Array,
    values: Array,
    gradients: Array,
    curvatures: Array,
) -> None:
    """Evaluate each point on the sample that ``which`` names, into three arrays of zeros.

    A point has the coordinates of the median in the columns ``location``, those of log sigma in
    ``spread``, the skew and gamma. Half the square of each, times its ``penalty``, is taken off.
    Unless a curvature is to be ``complete``, it gets only its rows and columns for skew and gamma.
    """
    p = len(location)
    for first in range(0, len(counts), _BLOCK):
        weights = counts[first : first + _BLOCK]
        size, precisions = len(weights), work[_PRECISION]
        for k in range(len(points)):
            point, gradient, curvature = points[k], gradients[k], curvatures[k]
            y = samples[which[k]][first : first + size]
            subtract_fit(y, location, first, point, work[_RESIDUAL])
            for i in range(size):
                precisions[i] = 0.0
            subtract_fit(precisions[:size], spread, first, point[p:], precisions)
            total = count = 0.0
            for i in range(size):
                total += weights[i] * precisions[i]
                count += weights[i]
            for i in range(size):
                precisions[i] = np.exp(precisions[i])
            log_c, slope_c, curvature_c = log_normaliser(point[GAMMA])
            values[k] += total + count * log_c + _block(weights, point, work, gradient, curvature)
            gradient[GAMMA] += count * slope_c
            curvature[GAMMA, GAMMA] -= count * curvature_c

            for j in range(len(point) + SKEW):
                column = (location[j] if j < p else spread[j - p])[first:]
                rows = work[_BY_LOCATION if j < p else _BY_SCALE :]
                slope = with_skew = with_gamma = 0.0
                for i in range(size):
                    slope += rows[0, i] * column[i]
                    with_skew += rows[1, i] * column[i]
                    with_gamma += rows[2, i] * column[i]
                gradient[j] += slope
                curvature[SKEW, j] += with_skew
                curvature[GAMMA, j] += with_gamma
            for part in range(3 if complete else 0):
                left, right = spread if part else location, spread if part == 2 else location
                out = curvature[p if part else 0 :, p if part == 2 else 0 :]
                second = work[_SECOND + part][:size]
                add_products(out, left, right, first, second, part != 1, work[_WEIGHTED:])
    for k in range(len(points)):
        for j in range(len(penalty)):
            values[k] -= penalty[j] * points[k, j] * points[k, j] / 2
            gradients[k, j] -= penalty[j] * points[k, j]
            curvatures[k, j, j] += penalty[j]
            for m in range(j):
                curvatures[k, m, j] = curvatures[k, j, m]
