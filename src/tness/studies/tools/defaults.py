"""The default answers, and those of the t model, for a whole batch of samples at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from tness.estimands import Estimand
from tness.fitting import default_cutoff, fit_many, likelihood_ratio
from tness.fitting.basis import orthogonalise
from tness.fitting.full import default
from tness.fitting.full.estimates import Estimates, Places, predictions
from tness.fitting.full.maxima import Start
from tness.fitting.full.wald import Wald
from tness.numerics.arrays import Array
from tness.numerics.ranks import rank_columns

LEVEL = 0.95
_DESIGN_SEED = 12


class Setting(NamedTuple):
    """A design, and errors that are a law's, less its median, times a spread for each row.

    The law has the methods of SciPy's. All true coefficients of the median are 0.
    """

    name: str
    X: Array
    law: Any
    spread: Callable[[Array], Array] | None = None

    def sd(self, X: Array) -> Array:
        """The spread at some rows."""
        return self.spread(X) if self.spread else np.ones(len(X))

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """Samples, one in each row."""
        errors = self.law.rvs((count, len(self.X)), random_state=rng)
        return (errors - self.law.median()) * self.sd(self.X)

    def quantile(self, q: float, row: Array) -> float:
        """The true quantile at a row."""
        return float((self.law.ppf(q) - self.law.median()) * self.sd(row[None])[0])

    def chance(self, ends: Array, row: Array) -> Array:
        """The chance that a new observation at a row falls between each pair of ends."""
        return np.diff(self.law.cdf(ends / self.sd(row[None]) + self.law.median()))[:, 0]


def predictors(n: int, p: int, kind: str = "standard_normal") -> Array:
    """A constant, and fixed columns drawn by this method of NumPy's generator."""
    draws = getattr(np.random.default_rng([_DESIGN_SEED, n, p]), kind)(size=(n, p - 1))
    return np.column_stack([np.ones(n), draws])


def groups(*sizes: int) -> Array:
    """A constant, and indicators of all groups but the first."""
    X = np.repeat(np.eye(len(sizes)), sizes, axis=0)
    X[:, 0] = 1
    return X


def rising(factor: float, X: Array) -> Array:
    """A spread that is linear in the second column: 1 where that is 0, and the factor at 1."""
    return 1 + (factor - 1) * X[:, 1]


class Batch:
    """Both models, fitted to each sample. Answers are NaN for a sample that has no t fit."""

    def __init__(self, samples: Array, X: Array, tuning: default.Tuning = default.TUNING) -> None:
        self.samples, self.X, self.tuning = samples, X, tuning
        self.fits = fits = fit_many(samples, X, workers=1)
        coef, ok = fits.coef[fits.ok], fits.ok
        start = Start(coef, samples[ok] - coef @ X.T, fits.sigma[ok], fits.gamma[ok])
        model = default.default_model(orthogonalise(X, len(X)), rank_columns(X), tuning=tuning)
        self.maxima = default.default_fits(model, start)

    def by_sample(self, values: Array) -> Array:
        """Put values for the fitted samples in their places among all."""
        full = np.full((len(self.samples), *values.shape[1:]), np.nan)
        full[self.fits.ok] = values
        return full

    def _places(self, row: Array) -> Places:
        rows = np.tile(row, (len(self.maxima.points), 1))
        return Places(np.arange(len(rows)), rows, rows)

    def interval(self, estimand: Estimand, row: Array) -> Array:
        """The default interval for an estimand at a row."""
        cutoff = default.default_cutoff(self.maxima, LEVEL)
        return self.by_sample(Estimates(self.maxima, estimand, self._places(row)).interval(cutoff))

    def covers(self, estimand: Estimand, row: Array, truth: float) -> Array:
        """Whether that interval holds the truth. A missing one does not, if there is a fit."""
        low, high = self.interval(estimand, row).T
        return np.where(self.fits.ok, (low <= truth) & (truth <= high), np.nan)

    def prediction(self, row: Array) -> Array:
        """The default interval for a new observation at a row."""
        places = self._places(row)
        return self.by_sample(predictions(self.maxima, places, LEVEL, self.maxima.counted)[2])

    @cached_property
    def wald(self) -> Wald:
        """The covariance of the coefficients."""
        return Wald(self.maxima, self.tuning)

    def rejects(self, matrix: Array) -> Array:
        """Whether the default 5% test rejects ``matrix @ coef = 0``."""
        root, value = matrix @ self.wald.root, self.maxima.coef @ matrix.T
        distance = np.vecdot(value, np.linalg.solve(root @ root.mT, value[..., None])[..., 0])
        dfd, divisor = self.wald.reference(matrix)
        pvalue = special.fdtrc(len(matrix), dfd, distance / len(matrix) / divisor)
        return self.by_sample(pvalue <= 1 - LEVEL)

    def t_covers(self, estimand: Estimand, row: Array, truth: float) -> Array:
        """Whether the t model's profile interval holds the truth."""
        fits, (n, p) = self.fits, self.X.shape
        ratio = likelihood_ratio(
            self.samples, estimand, truth, self.X, at=row, fits=fits, workers=1
        )
        by_location, by_sigma, _ = estimand.gradient(fits.coef @ row, fits.sigma, fits.gamma)
        location = by_location**2 * n * (row @ np.linalg.solve(self.X.T @ self.X, row))
        share = by_sigma**2 / (2 * location + by_sigma**2)
        cutoff = np.interp(share, [0, 1], [default_cutoff(LEVEL, n, p, end) for end in (0, 1)])
        return np.where(fits.ok, ratio <= cutoff, np.nan)
