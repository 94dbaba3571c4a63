"""``tness.compare``: the test of a fit against a larger one."""

from __future__ import annotations

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..fitting.basis import orthogonalise
from ..fitting.coefficients import coordinates, nesting
from ..fitting.errors import FitError
from ..fitting.full.maxima import Model, Start
from ..fitting.full.stated import stated_fits, stated_model
from ..laws import SkewedT
from ..montecarlo import Runner
from ..numerics.arrays import Array
from ..numerics.progress import working
from ..report import phrase
from .normality import simulated
from .result import Fit

#: With so many rows for each parameter, the likelihood ratio's limit law serves.
ROWS_FOR_LIMIT = 200
_REPS, _FEWER_REPS, _WORK = 999, 199, 1e6  # The fewer, if n times the parameters squared is more.


class Comparison(NamedTuple):
    """The outcome of :func:`compare`.

    Attributes
    ----------
    statistic : float
        F, or twice the gain in log-likelihood.
    pvalue : float
        The chance of one at least as large if the smaller model is right.
    dfn : int
        How many more parameters the larger model has.
    dfd : float
        The denominator's degrees of freedom in an F test, and otherwise NaN.
    method : str
        ``"F"``, or for the likelihood ratio ``"simulation"`` or ``"chi-square"``.
    reps : int
        How many samples were simulated.
    """

    statistic: float
    pvalue: float
    dfn: int
    dfd: float
    method: str
    reps: int = 0

    def __str__(self) -> str:
        if self.method == "F":
            return (
                f"F({self.dfn}, {round(self.dfd, 1)}) = {self.statistic:.4g}, {phrase(self.pvalue)}"
            )
        # When no simulated sample is as extreme as the data, the p-value is only a bound.
        bound = self.method == "simulation" and self.pvalue < 1.5 / self.reps
        p = phrase(self.pvalue).replace("=", "<=" if bound else "=")
        return f"Likelihood ratio {self.statistic:.4g}, {p} by {self.method}"


@working("comparing the fits")
def compare(small: Any, large: Any) -> Comparison:
    """Test a fit against a larger one to the same rows.

    If they differ only in the terms of the location, this is the larger fit's F test of those
    terms, as in its ``anova()``. That holds for two fits of :func:`tness.stable.ols` too.

    If they differ in scale formula, skew or df, it is the likelihood ratio of the two stated
    models. Its law is simulated from the smaller fit, with a fixed seed, unless there are 200 rows
    for each parameter. This test assumes that the larger model is right.

    Examples
    --------
    >>> import tness
    >>> plant = tness.datasets.load("stackloss")
    >>> formulas = "loss ~ air", "loss ~ air + water + acid"
    >>> print(tness.compare(*(tness.fit(f, data=plant, df=float("inf")) for f in formulas)))
    F(2, 17) = 6.668, p = 0.0073
    """
    if type(small) is not type(large) or not hasattr(large, "f_test"):
        raise ValueError("compare takes two results of tness.fit, or two of tness.stable.ols")
    matrix, values = nesting(small.design, large.design)
    if isinstance(large, Fit) and (more := _more_shapes(small, large)):
        return _likelihood_ratio(small, large, len(matrix) + more)
    if not len(matrix):
        raise FitError("the two fits have the same model")
    test = large.f_test((matrix, values))
    return Comparison(test.statistic, test.pvalue, test.dfn, test.dfd, "F")


def _model(fit: Fit) -> Model:
    scale, df = fit.design.scale, fit.given_df
    Z = scale.X if scale else fit.design.X[:, :0]
    return stated_model(fit.solution, Z, fit.skewed, None if df is None else 1 / df)


def _more_shapes(small: Fit, large: Fit) -> int:
    """How many more parameters the larger fit has for its errors, once the two are seen to nest."""
    inner, outer = (
        fit.design.scale.X if fit.design.scale else np.ones((fit.n, 1)) for fit in (small, large)
    )
    coordinates(inner, orthogonalise(outer, len(outer)))
    if small.skewed > large.skewed or large.given_df not in (None, small.given_df):
        raise FitError("the first fit must be a special case of the second, in skew and df too")
    more = outer.shape[1] - inner.shape[1] + large.skewed - small.skewed
    return more + (large.given_df != small.given_df)


def _likelihood_ratio(small: Fit, large: Fit, count: int) -> Comparison:
    if small.solution.informative.n != large.solution.informative.n:
        raise FitError("the fits differ in their rows of leverage 1, so their likelihoods do too")
    statistic, models = max(2 * (large.loglik - small.loglik), 0), (_model(small), _model(large))
    size = len(models[1].likelihood.penalty)
    if ROWS_FOR_LIMIT * size <= large.n:
        pvalue = special.chdtrc(count, statistic)
        if small.given_df == math.inf and large.given_df is None:  # Half the fits have gamma = 0.
            pvalue = (
                pvalue + (special.chdtrc(count - 1, statistic) if count > 1 else statistic == 0)
            ) / 2
        return Comparison(statistic, float(pvalue), count, math.nan, "chi-square")
    scales = small.scales / small.sigma * small.design.roots
    task = partial(_null_ratios, models, SkewedT(small.gamma, small.skew, 0, scales))
    reps = _REPS if large.n * size**2 < _WORK else _FEWER_REPS
    draws = Runner().collect(task, reps, stream="compare", size=large.n * size)["ratio"]
    # Rounding must not rank ratios that are all zero, as they are at the corner.
    pvalue = simulated(round(statistic, 6), draws.round(6))
    return Comparison(statistic, float(pvalue), count, math.nan, "simulation", reps)


def _null_ratios(
    models: tuple[Model, Model], law: SkewedT, rng: np.random.Generator, count: int
) -> dict[str, Array]:
    """Simulate the likelihood ratio; NaN marks a sample on which either fit has no maximum."""
    errors, heights = law.rvs((count, *law.shape), rng=rng), []
    for model in models:
        coef = np.zeros((count, model.likelihood.p))
        found = stated_fits(model, Start(coef, errors, np.ones(count), np.full(count, law.gamma)))
        heights.append(np.where(found.summit.reached, found.height, np.nan))
    return {"ratio": np.maximum(2 * (heights[1] - heights[0]), 0)}
