"""Profile-likelihood intervals in the full model, for many samples, rows and ends at once."""

from collections.abc import Callable
from functools import cached_property
from itertools import combinations

import numpy as np

from ...numerics.arrays import Array, Indices
from .climbing import Bounds
from .ends import Search
from .likelihood import GAMMA, SKEW, Derivatives
from .maxima import Maxima

#: Takes the indices of some problems, and their median, log sigma, skew and gamma along the first
#: axis. The problems run along the second. The first two are as in a point.
Function = Callable[[Indices, Array], Array]

_LINEAR = 3.0  # Beyond so many standard errors, the scale of the search is logarithmic.
_FARTHEST = 1e14  # An end so many standard errors away counts as infinite.
_STEP = 1e-4  # For differences. The gradient's error is its square, and enters squared again.
_AXES = np.eye(4)
_PAIRS = np.array(list(combinations(range(4), 2)))
_STENCIL = _STEP * np.vstack([np.zeros(4), _AXES, -_AXES, _AXES[_PAIRS].sum(axis=1)])
_CHUNK_VALUES = 2**22  # Entries in the curvatures of the problems that are solved together.


def differentiate(function: Function, which: Indices, features: Array, limit: float) -> Derivatives:
    """Return a function's derivatives in the four features, with gamma kept from 0 to its limit."""
    centre = features.copy()
    centre[:, GAMMA] = np.maximum(np.minimum(centre[:, GAMMA], limit - 2 * _STEP), _STEP)
    places = np.concatenate([features[:, None], centre[:, None] + _STENCIL], axis=1)
    with np.errstate(all="ignore"):
        values = function(which, places.transpose(2, 0, 1))
        middle, above, below, both = values[:, 1:2], values[:, 2:6], values[:, 6:10], values[:, 10:]
        second = (above + below - 2 * middle)[:, None] * _AXES
        i, j = _PAIRS.T
        second[:, i, j] = second[:, j, i] = both - above[:, i] - above[:, j] + middle
        second /= _STEP**2
        gradient = (above - below) / (2 * _STEP) + np.matvec(second, features - centre)
    return Derivatives(values[:, 0], gradient, -second)


class Profile:
    """A function of the law at one row, in one sample, for each of several problems.

    ``owners`` are the samples, ``X`` the rows for the median, and ``terms`` those of the spread.
    The function exists for gamma below ``limit``.
    """

    def __init__(
        self,
        fits: Maxima,
        owners: Indices,
        X: Array,
        terms: Array,
        function: Function,
        limit: float = np.inf,
    ) -> None:
        self.fits, self.owners, self.function, self._limit = fits, owners, function, limit
        self._x, self._z = X @ fits.basis.to_coef, terms
        which, points = np.arange(len(owners)), fits.points[owners]
        self._top = differentiate(function, which, self._features(which, points), limit)
        self.value = self._top.value

    @cached_property
    def se(self) -> Array:
        """The standard errors."""
        slopes = self._top.gradient
        gradient = np.hstack([slopes[:, :1] * self._x, slopes[:, 1:2] * self._z, slopes[:, SKEW:]])
        size = np.abs(gradient).max(axis=1, keepdims=True)  # Extreme units must not overflow.
        with np.errstate(invalid="ignore"):
            gradient = np.where(size > 0, gradient / size, gradient)
            return size[:, 0] * np.sqrt(
                self.fits.quadratic(self.fits.covariance, self.owners, gradient)
            )

    def _features(self, which: Indices, points: Array) -> Array:
        p = self.fits.likelihood.p
        median = np.vecdot(self._x[which], points[:, :p])
        log_sigma = np.vecdot(self._z[which], points[:, p:SKEW])
        return np.column_stack([median, log_sigma, points[:, SKEW:]])

    def _maps(self, which: Indices) -> Array:
        """Return the derivatives of the features in the parameters."""
        p, maps = self.fits.likelihood.p, np.zeros((len(which), 4, self.fits.points.shape[1]))
        maps[:, 0, :p], maps[:, 1, p:SKEW] = self._x[which], self._z[which]
        maps[:, SKEW, SKEW] = maps[:, GAMMA, GAMMA] = 1
        return maps

    def ends(
        self, cutoff: float, bounds: Bounds, horizon: Array | None = None
    ) -> tuple[Array, Array]:
        """Return both ends for each problem, where twice the drop is the cut-off, and gamma there.

        An end that lies beyond the ``horizon``, a value for each side, counts as infinite.
        """
        ends = np.column_stack([np.where(np.isnan(self.se), np.nan, self.value)] * 2)
        gammas = np.zeros_like(ends)
        which, side = np.nonzero(np.column_stack([self.se > 0] * 2))
        step = max(_CHUNK_VALUES // self.fits.points.shape[1] ** 2, 2)
        for first in range(0, len(which), step):
            part = which[first : first + step], side[first : first + step]
            scales = (2 * part[1] - 1) * self.se[part[0]]
            reach = _FARTHEST if horizon is None else (horizon[part] - ends[part]) / scales
            far = np.broadcast_to(_LINEAR * np.arcsinh(reach / _LINEAR), scales.shape)
            u, gammas[part] = self._search(part[0], scales, far, np.sqrt(cutoff), bounds).run()
            ends[part] += scales * _LINEAR * np.sinh(np.where(u < far, u, np.inf) / _LINEAR)
        return ends, gammas

    def _search(
        self, which: Indices, scales: Array, far: Array, goal: float, bounds: Bounds
    ) -> Search:
        """Pose the search for some ends, each in units of its signed standard error."""
        maps, values, owners = self._maps(which), self.value[which], self.owners[which]

        def scaled(k: Indices, found: Derivatives) -> Derivatives:
            w = (found.value - values[k]) / scales[k] / _LINEAR
            root, own = np.hypot(1, w), maps[k]
            gradient = found.gradient / (root * scales[k])[:, None]
            curvature = found.curvature / (root * scales[k])[:, None, None]
            curvature += (gradient * (w / root / _LINEAR)[:, None])[:, :, None] * gradient[:, None]
            u = _LINEAR * np.arcsinh(w)
            return Derivatives(u, np.vecmat(gradient, own), own.mT @ curvature @ own)

        def distance(k: Indices, points: Array) -> Derivatives:
            features = self._features(which[k], points)
            return scaled(k, differentiate(self.function, which[k], features, self._limit))

        with np.errstate(all="ignore"):
            top = scaled(np.arange(len(which)), self._top.take(which))
        guess = _LINEAR * np.arcsinh(goal / _LINEAR)
        return Search(self.fits, owners, bounds.take(owners), distance, top, goal, guess, far)
