"""The default model of one fit."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..data.design import Design
from ..fitting import Solution
from ..fitting.coefficients import Coefficients
from ..fitting.full import stated
from ..fitting.full.default import default_cutoff, default_fit
from ..fitting.full.rounding import even_offsets, grid_step
from ..fitting.full.wald import Wald
from ..laws.skewed import unskewed
from ..numerics.arrays import Array, Indices, Values
from ..numerics.ranks import Ranking, rank_columns
from .full import FullModel


class DefaultModel(FullModel):
    """The model behind the answers that name no rule."""

    def __init__(self, design: Design, solution: Solution, df: float | None) -> None:
        super().__init__(design, solution, df)
        self.columns, start = self._spread_columns(design.fitted_rows), stated.start_of(solution)
        self.step = grid_step(design.y, solution.sigma / float(np.median(design.roots)))
        if self.step:
            counted = solution.reduced[0] if solution.reduced else slice(None)
            offsets = np.zeros(solution.n)
            offsets[counted] = even_offsets(design.y[counted], solution.residuals[counted])
            start = start._replace(residuals=start.residuals + self.step * design.roots * offsets)
        self._residuals, tied = start.residuals[0], 0 if self.step else self._tied
        Z = self.columns if design.scale else self.rankings
        self.maxima = default_fit(solution.basis, start, Z, self._gamma, tied)
        self.description = self._describe(skewed=True)

    @cached_property
    def rankings(self) -> list[Ranking]:
        """Those of the columns along which the spread may vary."""
        return rank_columns(self.columns)

    def cutoff(self, level: float) -> float:
        """Twice the drop in log-likelihood at the ends of an interval."""
        return default_cutoff(self.maxima, level)

    @property
    def wild(self) -> Indices:
        """The positions, among the fitted rows, of those whose residuals were drawn in."""
        return np.flatnonzero(self.maxima.start.residuals[0] != self._residuals)

    def shifted_residuals(self, shift: Values) -> Array:
        """The residuals plus a shift, with skew and spread taken out; none for leverage 1."""
        residuals, scales = self.rows
        return unskewed((residuals + shift) / scales, self.skew)[self.maxima.likelihood.counts > 0]

    @cached_property
    def t_residuals(self) -> Array:
        """Those with no shift, which follow a t law."""
        return self.shifted_residuals(0.0)

    @cached_property
    def coefficients(self) -> Coefficients:
        """The coefficients of the median."""
        wald = Wald(self.maxima)
        return Coefficients(self.maxima.coef[0], wald.root[0], wald, self.description)
