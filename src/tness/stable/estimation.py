r"""Maximum likelihood for a symmetric stable law, from independent observations.

The search runs in the location, log scale and :math:`\log(2 - \alpha)`. The normal law lies at
infinity in the last, so it is fitted apart, in closed form, and wins if no interior point beats it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize

from tness.data.arrays import as_arrays
from tness.fitting import default_cutoff
from tness.fitting.errors import ExactFitError, NoMaximumError
from tness.fitting.full.climbing import Bounds, climb
from tness.fitting.full.likelihood import Derivatives
from tness.numerics.arrays import Array, Indices

from ..numerics.progress import working
from .parameters import SMALLEST_ALPHA

LOC, SCALE, INDEX = range(3)
_NAMES = {"alpha": INDEX, "loc": LOC, "scale": SCALE}
_NEAREST = 1e-6  # The least 2 - alpha that is told from zero.
_Z_STEP, _INDEX_STEP = 2e-3, 3e-3  # For differences: their errors enter the likelihood squared.
_LOW = np.array([-np.inf, math.log(1e-9), math.log(_NEAREST)])  # A smaller scale is a spike.
_HIGHER = 1e-3  # In log-likelihood: far beyond the error of a climb.
_HIGH = np.array([np.inf, np.inf, math.log(2 - SMALLEST_ALPHA)])
_STRIDE, _TOLERANCE = np.array([np.inf, 1.0, 1.0]), 1e-7
# Below the first alpha an interior maximum may rival the normal fit. Below the second the location
# has many maxima, and climbs start from these quantiles.
_RIVAL, _ROUGH, _ROUGH_STARTS = 1.6, 0.8, [0.42, 0.46, 0.54, 0.58]
_LEAST_ROWS, _DOUBLINGS = 5, 40


class Maximum(NamedTuple):
    """A point, with -inf last at the normal law; its log-likelihood; and minus its Hessian."""

    point: Array
    loglik: float
    curvature: Array


class Surface:
    """The log-likelihood of standardised values; ``law`` makes the standard law from alpha."""

    def __init__(self, law: Callable[[float], Any], values: Array) -> None:
        self.law, self.values = law, values

    def _derivatives(self, point: Array) -> tuple[float, Array, Array]:
        n, precision = len(self.values), math.exp(-point[SCALE])
        z = (self.values - point[LOC]) * precision
        # At the end of alpha's range the three values of the index all lie within it.
        centre = min(point[INDEX], _HIGH[INDEX] - _INDEX_STEP)
        alphas = 2 - np.exp(centre + _INDEX_STEP * np.arange(-1, 2))
        peak = math.exp((math.lgamma(1 / alphas[1]) - math.lgamma(3 / alphas[1])) / 2)
        step = _Z_STEP * (peak + np.abs(z))
        places = z + step * np.arange(-1, 2)[:, None]
        logs = np.array([self.law(max(alpha, SMALLEST_ALPHA)).logpdf(places) for alpha in alphas])
        k = 1 if centre == point[INDEX] else 2
        sums, slopes = logs[:, 1].sum(axis=1), (logs[:, 2] - logs[:, 0]) / (2 * step)
        bend = (logs[k, 2] - 2 * logs[k, 1] + logs[k, 0]) / step / step
        moves = np.array([np.full(n, -precision), -z])  # Of z, with the location and log scale.
        gradients = slopes @ moves.T
        hessian = np.empty((3, 3))
        hessian[:INDEX, :INDEX] = (moves * bend) @ moves.T - np.array([[0, 1], [1, 0]]) * gradients[
            k, LOC
        ]
        hessian[SCALE, SCALE] -= gradients[k, SCALE]
        hessian[INDEX, :INDEX] = hessian[:INDEX, INDEX] = (gradients[2] - gradients[0]) / (
            2 * _INDEX_STEP
        )
        hessian[INDEX, INDEX] = (sums[2] - 2 * sums[1] + sums[0]) / _INDEX_STEP**2
        by_index = (sums[2] - sums[0]) / (2 * _INDEX_STEP)
        value = sums[1] if k == 1 else self.law(index(point)).logpdf(z).sum()
        return value - n * point[SCALE], np.append(gradients[k] - [0, n], by_index), -hessian

    def _objective(self, _: Indices, points: Array) -> Derivatives:
        with np.errstate(all="ignore"):
            return Derivatives(*map(np.array, zip(*map(self._derivatives, points), strict=True)))

    def normal(self, point: Array, held: int | None) -> Maximum:
        """Return the best normal law, with one parameter held as it is in the point."""
        loc = point[LOC] if held == LOC else self.values.mean()
        n, length = len(self.values), float(np.hypot.reduce(self.values - loc))
        scale = math.exp(point[SCALE]) if held == SCALE else length / math.sqrt(2 * n)
        half = length / scale / 2  # Its power would raise an error where this product is infinite.
        loglik = -n * math.log(scale * math.sqrt(4 * math.pi)) - half * half
        curvature = np.diag([n / 2 / scale / scale, 2 * n, np.nan])
        return Maximum(np.array([loc, math.log(scale), -np.inf]), loglik, curvature)

    def maximise(self, starts: Array, held: int | None = None) -> Maximum | None:
        """Return the best maximum from these starts, or None if every climb ends in a spike."""
        normal, found = self.normal(starts[0], held), []
        if held != INDEX or index(starts[0]) == 2:
            near = self.law(2 - _NEAREST).logpdf(
                (self.values - normal.point[LOC]) / math.exp(normal.point[SCALE])
            )
            if held == INDEX or near.sum() - len(near) * normal.point[SCALE] <= normal.loglik:
                found.append(normal)
        if not found or index(starts[0]) < _RIVAL:
            low, high, starts = (
                np.tile(_LOW, (len(starts), 1)),
                np.tile(_HIGH, (len(starts), 1)),
                starts.copy(),
            )
            if held != INDEX:
                starts[:, INDEX] = np.maximum(starts[:, INDEX], math.log(0.05))
            if held is not None:
                low[:, held] = high[:, held] = starts[:, held]
            points, at, *_ = climb(self._objective, starts, Bounds(low, high, _STRIDE), _TOLERANCE)
            found += [
                Maximum(*each)
                for each in zip(points, at.value, at.curvature, strict=True)
                if np.isfinite(each[1]) and (held == SCALE or each[0][SCALE] > _LOW[SCALE])
            ]
        return max(found, key=lambda each: each.loglik, default=None)


def index(point: Array) -> float:
    """Return the alpha of a point."""
    return SMALLEST_ALPHA if point[INDEX] >= _HIGH[INDEX] else 2 - math.exp(point[INDEX])


class StableFit:
    """What :meth:`SymmetricStable.fit` returns.

    Attributes
    ----------
    alpha : float
        The stable index, from 0.3 to 2. It is exactly 2 when the normal law is the maximum.
    loc : float
        The centre.
    scale : float
        The scale, in SciPy's convention.
    loglik : float
        The log-likelihood.
    n : int
        The number of observations.
    """

    @working("fitting")
    def __init__(self, law: Callable[..., Any], x: Any) -> None:
        values = as_arrays(x)[0]
        self._law, self.n = law, len(values)
        if self.n < _LEAST_ROWS:
            raise ValueError(f"a stable fit needs at least {_LEAST_ROWS} values, and got {self.n}")
        self._origin = float(np.median(values))
        distances = np.abs(values - self._origin)
        if not distances.any():
            raise ExactFitError
        self._unit = float(np.median(distances[distances > 0]))
        self._surface = Surface(law, (values - self._origin) / self._unit)
        if (best := self._surface.maximise(_starts(self._surface.values))) is None:
            raise NoMaximumError(
                "no local maximum: the likelihood climbs to scale 0. Tied values can cause this."
            )
        self._best = best
        self.alpha, self.loc, self.scale = (self._natural(best.point, j) for j in _NAMES.values())
        self.loglik = float(best.loglik - self.n * math.log(self._unit))

    def __repr__(self) -> str:
        return (
            f"<StableFit: n={self.n}, alpha={self.alpha:.4g}, loc={self.loc:.4g}, "
            f"scale={self.scale:.4g}, loglik={self.loglik:.3f}>"
        )

    def _natural(self, point: Array, j: int) -> float:
        if j == INDEX:
            return index(point)
        return float(
            self._origin + self._unit * point[j] if j == LOC else self._unit * np.exp(point[j])
        )

    @property
    def law(self) -> Any:
        """The fitted :class:`SymmetricStable`."""
        return self._law(self.alpha, self.loc, self.scale)

    @cached_property
    def _errors(self) -> Array:
        free = 2 + (SMALLEST_ALPHA < self.alpha < 2)
        errors = np.full(3, np.nan)
        errors[:free] = np.sqrt(np.linalg.inv(self._best.curvature[:free, :free]).diagonal())
        return errors * [self._unit, self.scale, 2 - self.alpha]

    @property
    def alpha_se(self) -> float:
        """The standard error of alpha. It is NaN at the ends of its range; use :meth:`interval`."""
        return float(self._errors[INDEX])

    @property
    def loc_se(self) -> float:
        """The standard error of the centre, from the observed information."""
        return float(self._errors[LOC])

    @property
    def scale_se(self) -> float:
        """The standard error of the scale."""
        return float(self._errors[SCALE])

    @working("finding intervals")
    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The profile-likelihood interval for ``"alpha"``, ``"loc"`` or ``"scale"``.

        That for alpha stops at 0.3 and at 2.
        """
        if name not in _NAMES:
            raise ValueError(f"name must be one of {', '.join(_NAMES)}; got {name!r}")
        floor = self._best.loglik - default_cutoff(level, self.n, 1) / 2
        return self._end(_NAMES[name], -1, floor), self._end(_NAMES[name], 1, floor)

    @working("finding intervals")
    def conf_int(self, level: float = 0.95) -> Array:
        """The intervals for alpha, the centre and the scale, one row (low, high) for each."""
        return np.array([self.interval(name, level) for name in _NAMES])

    def _end(self, j: int, side: int, floor: float) -> float:
        """Step outwards until the profile is below the floor, and then find where it crosses."""
        inside = self._best.point.copy()

        def place(x: float) -> Array:
            point = inside.copy()
            point[j] = x if j != INDEX else math.log(2 - x) if x < 2 else -math.inf
            return point

        def height(x: float) -> float:
            found = self._surface.maximise(place(x)[None], j)
            if found and found.loglik > self._best.loglik + _HIGHER:
                return -1.0  # The climb has left the fit's branch, for a peak on tied values.
            if found and found.loglik > floor:
                inside[:] = found.point
            return float(np.maximum(found.loglik - floor, -1e3)) if found else 1.0

        near = self.alpha if j == INDEX else float(inside[j])
        step = 2 / math.sqrt(self.n) * (self.scale / self._unit if j == LOC else 1)
        for _ in range(_DOUBLINGS):
            far = near + side * step
            far = min(max(far, SMALLEST_ALPHA), 2) if j == INDEX else far
            if far == near:
                return far
            if j == SCALE and far < _LOW[SCALE]:  # On tied values the profile rises to a spike.
                break
            if height(far) < 0:
                return self._natural(place(optimize.brentq(height, near, far, xtol=1e-7 * step)), j)
            near, step = far, 2 * step
        return 0.0 if (j, side) == (SCALE, -1) else side * math.inf


def _starts(values: Array) -> Array:
    """Start at the median, with an alpha read from the ratio of two ranges of quantiles."""
    low, lower, upper, high = np.quantile(values, [0.05, 0.25, 0.75, 0.95])
    ratio = (high - low) / (upper - lower) if upper > lower else np.inf
    # That ratio is 2.44 for the normal law, 6.31 for the Cauchy and 44.6 at alpha = 1/2.
    alpha = float(
        np.interp(np.log(ratio), np.log([2.44, 3.15, 6.31, 44.6, 700]), [2, 1.5, 1, 0.5, 0.31])
    )
    centres = [0.0, *np.quantile(values, _ROUGH_STARTS if alpha < _ROUGH else [])]
    return np.array([[centre, 0.0, math.log(max(2 - alpha, _NEAREST))] for centre in centres])
