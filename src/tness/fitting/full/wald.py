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

from collections.abc import Iterator

import numpy as np

from ...numerics.arrays import Array
from .default import TUNING, Tuning
from .likelihood import SKEW
from .maxima import Maxima

# If the sum of P_j^2 would take more than so many products, it is taken over so many random
# combinations of the changes, which are scaled to give each row its exact variance.
_MOST_PRODUCTS, _COMBINATIONS = 3e9, 12
_VALUES, _PAIRS = 2**17, 200  # So many values fit the cache, as so many pairs of columns at a time.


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
    return np.concatenate([common, np.pad(slopes, [(0, 0), (0, 0), (1, 0)])], axis=1)


def _squares(changes: Array) -> Array:
    return np.einsum("bji,bji->bi", changes, changes)


def _combined(changes: Array, signs: Array) -> Array:
    """Keep the common change, and replace the others by a few with the same sum of squares."""
    mixed = signs @ changes[:, 1:]
    mixed *= np.sqrt(_squares(changes[:, 1:]) / _squares(mixed).clip(1e-300))[:, None]
    return np.concatenate([changes[:, :1], mixed], axis=1)


class Wald:
    """The covariance of each sample's coefficients, and the reference law of tests about them."""

    def __init__(self, fits: Maxima, tuning: Tuning = TUNING) -> None:
        self.fits, self.tuning = fits, tuning
        likelihood, reached = fits.likelihood, fits.summit.reached[:, None]
        p, size = likelihood.p, len(likelihood.penalty) + SKEW
        covariance = fits.covariance_given_gamma[:, :size, :size]
        covariance = np.where(reached[..., None], covariance, np.eye(size))
        self._root = np.linalg.cholesky(covariance[:, :p, :p])
        self._changes = 2 * _standard_changes(fits, covariance[:, p:, p:])
        self._precisions = np.where(reached, fits.start.sigma[:, None] / fits.rows[1], 1)
        products = self._products(None)
        self._whitening = np.linalg.inv(np.linalg.cholesky(products[:, -1]))
        products = self._whitening[:, None] @ products[:, :-1] @ self._whitening.mT[:, None]
        self._added = products[:, -1] - np.sum(products[:, :-1] @ products[:, :-1], axis=1)

    def _blocks(self, combinations: Array | None, width: int) -> Iterator[tuple[Array, Array]]:
        """Yield, for some rows at a time, their columns over sigma and the spread's terms.

        The columns are the design's, or these combinations of them for each sample.
        """
        likelihood, step = self.fits.likelihood, _VALUES // min(width, _PAIRS)
        for first in range(0, len(likelihood.counts), step):
            part = np.s_[..., first : first + step]
            X = likelihood.location[part]
            X = X if combinations is None else combinations @ X
            yield X * self._precisions[part][:, None], likelihood.spread[part]

    def _products(self, combinations: Array | None) -> Array:
        """Return V'diag(d)V for such columns V, with d each change, their sum of squares and 1."""
        changes, (p, n) = self._changes, self.fits.likelihood.location.shape
        p, slopes = p if combinations is None else combinations.shape[1], changes.shape[1] - 1
        signs, count, directions, size = None, len(changes), 1 + slopes, p * (p + 1) // 2
        if slopes > _COMBINATIONS and n * p * p * slopes > _MOST_PRODUCTS:
            signs = np.random.default_rng(0).choice([-1.0, 1.0], (_COMBINATIONS, slopes))
            directions = 1 + _COMBINATIONS
        sums = np.zeros((count, size, directions + 2))
        for V, terms in self._blocks(combinations, size + 2 * directions):
            d = np.empty((count, directions + 2, terms.shape[1]))
            if signs is None:
                np.matmul(changes, terms, out=d[:, :-2])
            else:
                d[:, :-2] = _combined(changes @ terms, signs)
            d[:, -2], d[:, -1] = _squares(d[:, :-2]), 1
            pairs, done, filled = np.empty((count, min(size, _PAIRS + p), terms.shape[1])), 0, 0
            for a in range(p):
                np.multiply(V[:, : a + 1], V[:, a, None], out=pairs[:, filled : filled + a + 1])
                filled += a + 1
                if filled >= _PAIRS or a == p - 1:
                    sums[:, done : done + filled] += pairs[:, :filled] @ d.mT
                    done, filled = done + filled, 0
        places = np.zeros((p, p), np.intp)
        places[np.tril_indices(p)] = np.arange(size)
        return sums.mT.take(np.maximum(places, places.T), axis=-1)

    def _diagonals(self, combinations: Array) -> Array:
        """Return the diagonal of each P_j in these combinations, with j last."""
        blocks = self._blocks(combinations, combinations.shape[2] + self._changes.shape[2])
        return sum((V * V) @ terms.T for V, terms in blocks) @ self._changes.mT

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
        combinations = self._directions(matrix).mT @ self._whitening
        return 2 / np.sum(self._diagonals(combinations) ** 2, axis=2)

    def reference(self, matrix: Array) -> tuple[Array, Array]:
        """Return the denominator's degrees of freedom for a joint test, and a divisor for F.

        They match the first two moments of the statistic, to first order.
        """
        count, Q = len(matrix), np.linalg.qr(self._directions(matrix)).Q.mT @ self._whitening
        traces = np.sum(self._diagonals(Q).sum(axis=1) ** 2, axis=1)
        squares = np.sum(self._products(Q)[:, :-2] ** 2, axis=(1, 2, 3))
        degrees = 2 * count * (count + 2) / (traces + 2 * squares)
        return degrees, 1 + squares / count - 2 / degrees
