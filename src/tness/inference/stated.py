"""The stated model of a fit with skew or a scale formula."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..data.design import Design, Rows
from ..estimands import median
from ..fitting import Maximum, Solution, default_cutoff
from ..fitting.basis import orthogonalise
from ..fitting.errors import FitError, naming_columns
from ..fitting.full import stated
from ..fitting.full.likelihood import GAMMA, SKEW
from ..fitting.full.maxima import Maxima
from ..numerics.arrays import Array
from .full import FullEstimates, FullModel


class StatedModel(FullModel):
    """The maximum-likelihood fit with skew, a scale formula or both."""

    others: tuple[Maximum, ...] = ()
    label = "stated fit"

    def __init__(self, design: Design, solution: Solution, df: float | None, skew: bool) -> None:
        super().__init__(design, solution, df)
        self._Z = Z = design.scale.X if design.scale else design.X[:, :0]
        model = stated.stated_model(solution, Z, skew, self._gamma)
        terms = len(model.likelihood.spread)
        if design.scale and terms != Z.shape[1]:
            with naming_columns(design.scale):
                orthogonalise(Z, len(Z))
            raise FitError(
                "the scale formula needs a constant"
                if terms > Z.shape[1]
                else "a term of the scale formula rests only on rows that every fit passes through"
            )
        self.shapes, self.skewed = terms - 1 + skew, skew
        self.maxima = stated.stated_fit(model, solution, self._tied)
        self.maximum = _maximum(self.maxima)

    @cached_property
    def description(self) -> str:
        """The model in words."""
        return self._describe(self.skewed)

    def _spread_columns(self, rows: Rows) -> Array:
        return rows.X[:, :0] if rows.Z is None else rows.Z

    def cutoff(self, level: float) -> float:
        """Twice the drop in log-likelihood at the ends of an interval."""
        part = self.solution.informative
        return default_cutoff(level, part.n, part.p)

    @cached_property
    def narrow(self) -> Maximum:
        """The fit with symmetric normal errors and the same scale formula."""
        return _maximum(self._normal)

    def _errors(self, change: Array, block: slice) -> Array:
        return np.sqrt(np.vecdot(change @ self.maxima.covariance[0, block, block], change))

    @cached_property
    def se(self) -> Array:
        """The standard errors of the coefficients."""
        return self._coef_estimates.se

    @cached_property
    def _coef_estimates(self) -> FullEstimates:
        p = self.solution.p
        Z = np.tile(self._Z[0], (p, 1))
        return self.estimates(median(), Rows(np.eye(p), np.zeros(p), Z=Z))

    def conf_int(self, level: float) -> Array:
        """Profile intervals for the coefficients."""
        return self._coef_estimates.interval(level)

    @property
    def shape_se(self) -> Array:
        """The standard errors of the mean of log sigma, the skew and gamma."""
        return np.sqrt(self.maxima.covariance[0].diagonal()[[self.solution.p, SKEW, GAMMA]])

    @property
    def sigma_se(self) -> float:
        """The standard error of the geometric mean of sigma."""
        return self.maximum.sigma * float(self.shape_se[0])

    @property
    def gamma_se(self) -> float:
        """The standard error of gamma."""
        return float(self.shape_se[-1])

    def scale_coefficients(self) -> tuple[Array, Array]:
        """The coefficients of log sigma in the scale formula's columns, and their errors."""
        assert self.design.scale is not None
        maxima, block = self.maxima, slice(self.solution.p, SKEW)
        basis = orthogonalise(self.design.scale.X, self.solution.n)
        change = basis.to_coef @ basis.project(maxima.spread(self.design.scale.X))
        point = maxima.points[0, block].copy()
        point[0] += math.log(maxima.start.sigma[0])
        return change @ point, self._errors(change, block)

    def profile(self, gammas: Array) -> Array:
        """The profile log-likelihood of gamma, less its maximum."""
        held = [self.maxima.holding(GAMMA, gamma) for gamma in gammas]
        heights = [each.height[0] if each.summit.reached[0] else np.nan for each in held]
        return np.array(heights) - self.maximum.loglik


def _maximum(maxima: Maxima) -> Maximum:
    return Maximum(
        maxima.coef[0], *(float(x[0]) for x in (maxima.sigma, maxima.gamma, maxima.height))
    )
