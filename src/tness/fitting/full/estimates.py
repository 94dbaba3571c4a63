"""Estimands and predictions under the full model."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from ...estimands import Estimand, LinearEstimand, ProbabilityEstimand
from ...laws import SkewedT
from ...numerics.arrays import Array, Indices
from ..poles import breakdown
from .likelihood import GAMMA, SKEW
from .maxima import Maxima
from .profile import Profile

_SHORT_OF_LIMIT = 0.999  # An end that takes gamma this close to an estimand's pole is infinite.
_SKEW_REACH = 2.5  # Times the half-width of the skew's own Wald interval.
_NEGLIGIBLE = 20.0  # Odds that are this much smaller than the estimate, in logs, count as 0.


class Places(NamedTuple):
    """Rows at which to estimate, each in the sample that owns it."""

    owners: Indices
    X: Array
    Z: Array
    offset: Array | float = 0.0
    weight: Array | float = 1.0
    average: bool = False  #: Whether the place is the average of the fitted rows.

    def origins(self, fits: Maxima) -> tuple[Array, Array, Array]:
        """Return the start's location, the unit of the median, and the unit of sigma."""
        unit = fits.start.sigma[self.owners]
        location = np.vecdot(self.X, fits.start.coef[self.owners]) + self.offset
        return location, unit, unit / np.sqrt(self.weight)


class Estimates:
    """An estimand at several places. All is NaN where it does not exist."""

    def __init__(self, fits: Maxima, estimand: Estimand, places: Places) -> None:
        self.fits, self.estimand, self.places = fits, estimand, places
        location, self._unit, self._sigma = places.origins(fits)
        # A linear estimand is measured from the start, so that a large location costs no digits.
        linear = isinstance(estimand, LinearEstimand)
        self._shift = getattr(estimand, "loading", 0.0) * location
        self._location = 0 * location if linear else location
        self._odds = isinstance(estimand, ProbabilityEstimand)
        terms = fits.spread(places.Z, places.average)
        self._profile = Profile(
            fits, places.owners, places.X, terms, self._function, estimand.gamma_limit
        )

    def _function(self, which: Indices, features: Array) -> Array:
        median, log_sigma, skew, gamma = features
        location = self._location[which, None] + self._unit[which, None] * median
        sigma = self._sigma[which, None] * np.exp(log_sigma)
        exists = self.estimand.exists(gamma)
        if isinstance(self.estimand, ProbabilityEstimand):
            # Far out the log odds go as z squared, and on this scale they are nearer to linear.
            return np.arcsinh(self.estimand.log_odds(location, sigma, gamma, skew))
        values = self.estimand.with_skew(location, sigma, np.where(exists, gamma, 0), skew)
        return np.where(exists, values, np.nan)

    def _natural(self, values: Array) -> Array:
        with np.errstate(over="ignore"):
            return special.expit(np.sinh(values)) if self._odds else (values.T + self._shift).T

    @cached_property
    def value(self) -> Array:
        """The estimates."""
        return self._natural(self._profile.value)

    @property
    def se(self) -> Array:
        """Their standard errors, by the delta method."""
        if not self._odds:
            return self._profile.se
        scaled = self._profile.value
        return self._profile.se * np.cosh(scaled) * self.value * self._natural(-scaled)

    def interval(self, cutoff: float) -> Array:
        """Return both ends of each profile interval. An end may be infinite."""
        fits, estimand, limit = self.fits, self.estimand, self.estimand.gamma_limit
        low, high = fits.bounds.low.copy(), fits.bounds.high.copy()
        # Bounded data can have a second maximum at an extreme skew, and a climb must not jump to
        # it.
        reach = _SKEW_REACH * np.sqrt(cutoff * fits.covariance[:, SKEW, SKEW])
        reach = np.where(reach > 0, reach, np.inf)
        low[:, SKEW] = np.maximum(low[:, SKEW], fits.skew - reach)
        high[:, SKEW] = np.minimum(high[:, SKEW], fits.skew + reach)
        if not isinstance(estimand, LinearEstimand | ProbabilityEstimand) and len(self._sigma):
            last = min(high[0, GAMMA], _SHORT_OF_LIMIT * limit)
            with np.errstate(all="ignore"):
                pole = breakdown(estimand, self._location[0], self._sigma[0], fits.gamma[0], last)
            limit = min(limit, pole)
        cap = np.maximum(_SHORT_OF_LIMIT * limit, fits.gamma)
        capped = (cap < high[:, GAMMA])[self.places.owners, None]
        high[:, GAMMA] = np.minimum(high[:, GAMMA], cap)
        horizon = None
        if self._odds:
            log_odds = np.sinh(self._profile.value)[:, None]
            sides = np.hstack([np.minimum(log_odds, 0), np.maximum(log_odds, 0)])
            horizon = np.arcsinh(sides + _NEGLIGIBLE * np.array([-1, 1]))
        ends, gammas = self._profile.ends(cutoff, fits.bounds._replace(low=low, high=high), horizon)
        at_pole = capped & (gammas >= cap[self.places.owners, None])
        return self._natural(np.where(at_pole, [-np.inf, np.inf], ends))


def gamma_interval(fits: Maxima, cutoff: float) -> Array:
    """Return the ends of each sample's profile interval for gamma."""
    count = len(fits.points)
    X, terms = np.zeros((count, fits.likelihood.p)), np.zeros((count, len(fits.spread.terms)))
    profile = Profile(fits, np.arange(count), X, terms, lambda _, features: features[GAMMA])
    return profile.ends(cutoff, fits.bounds)[0].clip(
        fits.bounds.low[:, GAMMA:], fits.bounds.high[:, GAMMA:]
    )


def predictions(
    fits: Maxima, places: Places, level: float, residual_df: float
) -> tuple[Array, Array, Array]:
    r"""Return the median, its standard error and the ends of an interval for a new observation.

    As in the normal model, the error of the median adds to that of the observation, and the error
    of log sigma, with variance :math:`1/(2\nu)`, adds :math:`1/\nu` to gamma. Skew and df each
    count, if estimated, as half a coefficient does for one sigma. A fit by plain maximum likelihood
    also has its sigma corrected to the ``residual_df``.
    """
    p, owners = fits.likelihood.p, places.owners
    x, z = places.X @ fits.basis.to_coef, fits.spread(places.Z, places.average)
    points, gamma = fits.points[owners], fits.gamma[owners]
    origin, unit, sigma = places.origins(fits)
    median = origin + unit * np.vecdot(x, points[:, :p])
    covariance = fits.covariance_given_gamma
    se = unit * np.sqrt(fits.quadratic(covariance[:, :p, :p], owners, x))
    noise = fits.quadratic(covariance[:, p:SKEW, p:SKEW], owners, z)
    shapes = np.count_nonzero(fits.bounds.low[0, SKEW:] < fits.bounds.high[0, SKEW:])
    gamma = gamma + 2 * noise / (1 + 3 * gamma) + shapes / (2 * residual_df)
    with np.errstate(over="ignore"):
        sigma = np.hypot(sigma * np.exp(np.vecdot(z, points[:, p:SKEW])), se)
        law = SkewedT(np.nan_to_num(gamma)[:, None], points[:, SKEW, None])
        ends = law.ppf([(1 - level) / 2, (1 + level) / 2]) * np.sqrt(fits.counted / residual_df)
        return median, se, median[:, None] + sigma[:, None] * ends
