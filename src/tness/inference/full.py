"""Models with skew or a varying spread, as a fit's methods use them."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..data.design import Design, Rows
from ..estimands import Estimand
from ..fitting import Solution
from ..fitting.full import stated
from ..fitting.full.estimates import Estimates, Places, gamma_interval, predictions
from ..fitting.full.likelihood import GAMMA, SKEW
from ..fitting.full.maxima import Maxima
from ..fitting.prediction import Prediction
from ..numerics.arrays import Array
from .student import spread_in_words


class FullModel:
    """What the stated model and the default one share. Its maxima are a batch of one."""

    maxima: Maxima

    def __init__(self, design: Design, solution: Solution, df: float | None) -> None:
        self.design, self.solution, self.given_df = design, solution, df
        self._gamma = None if df is None else 1 / df

    @cached_property
    def _tied(self) -> int:
        return stated.tied_rows(self.design.y - self.design.offset, self.design.X)

    def cutoff(self, level: float) -> float:
        """Twice the drop in log-likelihood at the ends of an interval."""
        raise NotImplementedError

    def _spread_columns(self, rows: Rows) -> Array:
        return self.design.predictors(rows) if rows.Z is None else rows.Z

    def _places(self, rows: Rows) -> Places:
        weight = 1.0 if rows.weight is None else rows.weight
        Z = self._spread_columns(rows)
        return Places(np.zeros(len(Z), int), rows.X, Z, rows.offset, weight, rows.average)

    @property
    def gamma(self) -> float:
        """The reciprocal of the degrees of freedom."""
        return float(self.maxima.gamma[0])

    @property
    def df(self) -> float:
        """The degrees of freedom."""
        fixed = self.given_df is not None and self.gamma == self._gamma
        return float(self.given_df or 0) if fixed else 1 / self.gamma if self.gamma else math.inf

    @property
    def skew(self) -> float:
        """The skew."""
        return float(self.maxima.skew[0])

    @property
    def rows(self) -> tuple[Array, Array]:
        """The residual and the scale of each row, as if its weight were 1."""
        return self.maxima.rows[0][0], self.maxima.rows[1][0]

    @property
    def has_slopes(self) -> bool:
        """Whether sigma may differ between rows."""
        return len(self.maxima.likelihood.spread) > 1

    def _describe(self, skewed: bool) -> str:
        errors = "normal" if self.given_df == math.inf else "t"
        fixed = f" with df = {self.df:g}" if self.given_df not in (None, math.inf) else ""
        varying = None
        if self.has_slopes:
            names = (
                map(":".join, self.design.scale.terms) if self.design.scale else ["the predictors"]
            )
            varying = f"a spread that may vary with {', '.join(names)}"
        spread = spread_in_words(self.design, varying)
        if not skewed:
            return f"symmetric {errors} errors{fixed}, and {spread}"
        plain = not self.design.varies
        return f"skewed {errors} errors{fixed}" + ("" if plain else f", and {spread}")

    def df_interval(self, level: float) -> tuple[float, float]:
        """The profile interval for df. It starts at 0 if the profile never falls far enough."""
        if self.given_df is not None:
            return self.df, self.df
        low, high = gamma_interval(self.maxima, self.cutoff(level))[0].tolist()
        unbounded = high >= self.maxima.bounds.high[0, GAMMA]
        return 0.0 if unbounded else 1 / high, 1 / low if low else math.inf

    def estimates(self, estimand: Estimand, rows: Rows, narrow: bool = False) -> FullEstimates:
        """An estimand at complete rows, or with ``narrow`` under symmetric normal errors."""
        maxima = self._normal if narrow else self.maxima
        return FullEstimates(self, Estimates(maxima, estimand, self._places(rows)))

    @cached_property
    def _normal(self) -> Maxima:
        return self.maxima.holding(slice(SKEW, None))

    def predict(self, rows: Rows, level: float) -> Prediction:
        """Predictions at complete rows."""
        residual_df = self.solution.n - self.solution.p
        return Prediction(*predictions(self.maxima, self._places(rows), level, residual_df))


class FullEstimates:
    """An estimand at some rows, with the model's own cut-off for its intervals."""

    def __init__(self, model: FullModel, estimates: Estimates) -> None:
        self._model, self._estimates, self.value = model, estimates, estimates.value

    @property
    def se(self) -> Array:
        """The standard errors."""
        return self._estimates.se

    def interval(self, level: float) -> Array:
        """The profile intervals."""
        return self._estimates.interval(self._model.cutoff(level))
