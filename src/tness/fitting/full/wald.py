r"""F tests for the coefficients of the default model, allowing for its estimated spread.

Take the design's rows, each over its sigma, in orthonormal columns U. Let :math:`d_j` be
uncorrelated changes in the rows' log variances, each the size of one standard error, and

.. math:: P_j = U'\operatorname{diag}(d_j)\,U, \qquad
          \Lambda = \sum_j U'\operatorname{diag}(d_j^2)\,U - P_j^2.

The P say how the covariance of the estimates varies, and so give the denominator's degrees of
freedom, as in Satterthwaite's and Welch's methods. :math:`\Lambda` is the variance that estimated
weights add to the estimates themselves. With one common variance, :math:`\Lambda = 0` and the F
test is the classical one.
"""

import numpy as np

from ...numerics.arrays import Array
from .default import TUNING, Tuning
from .likelihood import SKEW
from .maxima import Maxima

_MOST_DIRECTIONS = 24  # With more, so many random combinations give the sums over j to about 1%.
_CACHED_VALUES = 2**16  # The rows are summed in blocks of about so many values.


def _standard_changes(fits: Maxima, covariance: Array) -> Array:
    """Return uncorrelated changes in the coordinates of log sigma; the first is the common one.

    Penalised slopes vary less than the inverse curvature says. Heavy tails multiply the variance of
    log sigma by 1 + 3 gamma, but make the coefficients less sensitive to it, so that factor is
    taken out of the slopes' variances, and out of the penalty's share in them.
    """
    common = covariance[:, :1] / np.sqrt(covariance[:, :1, :1])
    values, vectors = np.linalg.eigh((covariance - common.mT @ common)[:, 1:, 1:])
    values /= 1 + 3 * fits.gamma[:, None]
    values *= 1 - fits.likelihood.penalty[fits.slopes] * values
    slopes = (vectors * np.sqrt(values.clip(0))[:, None]).mT
    if (count := values.shape[1]) > _MOST_DIRECTIONS:
        signs = np.random.default_rng(0).choice([-1, 1], (_MOST_DIRECTIONS, count))
        slopes = signs @ slopes / np.sqrt(_MOST_DIRECTIONS)
    return np.concatenate([common, np.pad(slopes, [(0, 0), (0, 0), (1, 0)])], axis=1)


def _products(U: Array, changes: Array, spread: Array) -> Array:
    """Return each P, and then the sum of the like for the squared changes, for each sample."""
    (count, p, n), directions = U.shape, changes.shape[1]
    lower, step = np.zeros((count, p, p, directions + 1)), _CACHED_VALUES // max(p, directions)
    for first in range(0, n, step):
        rows, d = U[..., first : first + step], changes @ spread[:, first : first + step]
        d = np.concatenate([d, np.einsum("bji,bji->bi", d, d)[:, None]], axis=1).mT
        for a in range(p):
            lower[:, a, : a + 1] += (rows[:, : a + 1] * rows[:, a, None]) @ d
    lower = np.moveaxis(lower, -1, 1)
    return np.ascontiguousarray(np.where(np.tri(p, dtype=bool), lower, lower.mT))


class Wald:
    """The covariance of each sample's coefficients, and the reference law of tests about them."""

    def __init__(self, fits: Maxima, tuning: Tuning = TUNING) -> None:
        self.fits, self.tuning = fits, tuning
        likelihood, reached = fits.likelihood, fits.summit.reached[:, None, None]
        size = len(likelihood.penalty) + SKEW
        covariance = np.where(reached, fits.covariance_given_gamma[:, :size, :size], np.eye(size))
        p = likelihood.p
        self._root = np.linalg.cholesky(covariance[:, :p, :p])
        changes = 2 * _standard_changes(fits, covariance[:, p:, p:])
        scales = np.where(reached[:, 0], fits.rows[1] / fits.start.sigma[:, None], 1)
        U = likelihood.location / scales[:, None]
        self._whitening = np.linalg.inv(np.linalg.cholesky(U @ U.mT))
        products = _products(self._whitening @ U, changes, likelihood.spread)
        self._P = products[:, :-1]
        self._added = products[:, -1] - np.sum(self._P @ self._P, axis=1)

    @property
    def root(self) -> Array:
        """For each sample, R such that R R' is the covariance of the coefficients.

        The observed information already holds half of the added variance.
        """
        fits = self.fits
        values, vectors = np.linalg.eigh(self._added + np.eye(self._added.shape[1]))
        widening = (vectors * np.sqrt(values)[:, None]) @ vectors.mT
        root = self._whitening.mT @ widening @ np.linalg.solve(self._whitening.mT, self._root)
        size = fits.start.sigma * np.sqrt(1 + self.tuning.shape_cost / fits.counted)
        return fits.basis.to_coef @ root * size[:, None, None]

    def _directions(self, matrix: Array) -> Array:
        """Return the combinations in U's coordinates, by sample, each of length 1."""
        rows = matrix @ self.fits.basis.to_coef
        found = self._whitening @ (rows / np.abs(rows).max(axis=1, keepdims=True)).T
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    def degrees(self, matrix: Array) -> Array:
        """Return the degrees of freedom of the t ratio of each combination, by sample."""
        directions = self._directions(matrix)[:, None]
        return 2 / np.sum(np.sum(directions * (self._P @ directions), axis=2) ** 2, axis=1)

    def reference(self, matrix: Array) -> tuple[Array, Array]:
        """Return the denominator's degrees of freedom for a joint test, and a divisor for F.

        They match the first two moments of the statistic, to first order.
        """
        count, Q = len(matrix), np.linalg.qr(self._directions(matrix)).Q[:, None]
        P = Q.mT @ self._P @ Q
        traces, squares = np.sum(np.einsum("bjii->bj", P) ** 2, 1), np.sum(P**2, (1, 2, 3))
        degrees = 2 * count * (count + 2) / (traces + 2 * squares)
        return degrees, 1 + squares / count - 2 / degrees
