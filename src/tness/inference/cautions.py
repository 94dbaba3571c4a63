"""What even the default model cannot follow: a missed curve, dependence and odd shapes."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from ..fitting.full.likelihood import SKEW
from ..laws import StudentT
from ..numerics.arrays import Array, Values
from ..numerics.ranks import Ranking, rank_columns
from .default import DefaultModel

#: Each check speaks in fewer than one in a hundred samples from the model.
_ERRORS, _KURTOSIS_ERRORS, _COUNT_LEVEL = 3.0, 2.75, 0.001
_CURVE_LEVEL, _SPANNED = 0.001, 1e-6  # A bend is in the design if this share of it is left over.
_LEAST_ROWS = 20  # With fewer, these statistics are too far from normal for those limits.
LAGS, _DECAY = 10, 0.8  # The sizes of returns are weakly correlated, but over many days.
_SORTED = 0.9  # With this share of steps in one direction, the rows were sorted by size.
#: The default intervals were checked up to about this skew; see the study ``default-coverage``.
STRONG_SKEW = 0.7
_LEVELS = np.array([0.025, 0.25, 0.75, 0.975])


def autocorrelations(values: Array) -> Array:
    """Those of the normal scores and of the normal scores of the sizes, at each lag."""
    found = []
    for series in values, np.abs(values):
        scores = _normal_scores(series)
        products = [scores[lag:] @ scores[:-lag] for lag in range(1, LAGS + 1)]
        found.append(np.array(products) / (scores @ scores or 1))
    return np.array(found)


def curvature(model: DefaultModel) -> str:
    """A sentence if the residuals bend along a predictor or the fitted values; or an empty string.

    It is a score test, on their normal scores, for a square or a cube of the rank.
    """
    design, counted = model.design, model.maxima.likelihood.counts > 0
    residuals, scales = model.rows
    rankings = (
        rank_columns(design.predictors(design.fitted_rows)) if design.scale else model.rankings
    )
    along = {
        term: rankings[own[0]] for term, own in design.predictor_terms.items() if len(own) == 1
    }
    along = {term: ranking for term, ranking in along.items() if len(ranking.values) > 2}
    if counted.sum() < _LEAST_ROWS or not along:
        return ""
    if len(along) > 1:
        along["the fitted values"] = Ranking(design.X @ model.maxima.coef[0])
    unit = scales.mean() / scales
    X, scores = model.maxima.likelihood.location * unit, _normal_scores(residuals / scales)
    found, weights = [], unit * design.roots
    for ranks in (ranking.centred() for ranking in along.values()):
        square = ranks * ranks * weights
        found += [(X @ bend, bend @ bend, bend @ scores) for bend in (square, square * ranks)]
    overlaps, squares, products = map(np.array, zip(*found, strict=True))
    slopes = np.linalg.solve(X @ X.T, overlaps.T).T
    left = np.maximum(squares - np.vecdot(slopes, overlaps), _SPANNED**2 * squares)
    ratios = np.abs(products - slopes @ (X @ scores)) / np.sqrt(left)
    if 2 * len(ratios) * special.ndtr(-ratios.max()) > _CURVE_LEVEL:
        return ""
    name = list(along)[ratios.argmax() // 2]
    return (
        f"The formula misses a curve: the residuals bend along {name}. The default model may then "
        "follow the rows of least spread, and miss the others. Add a square or a spline, or "
        "transform the response."
    )


def _normal_scores(values: Array) -> Array:
    ranking = Ranking(values)
    scores = ranking.by_row(ranking.scores)
    return scores - scores.mean()


def dependence(model: DefaultModel) -> str:
    """A sentence if the rows in their given order look dependent, and otherwise an empty string."""
    values, design = model.t_residuals, model.design
    n = len(values)
    by_response = _share_rising(design.y) == 1 and all(_share_rising(x) < 1 for x in design.X.T)
    if n < _LEAST_ROWS or by_response or _share_rising(values) >= _SORTED:
        return ""
    own, sizes = autocorrelations(values)
    weights = _DECAY ** np.arange(LAGS)
    if own[0] * math.sqrt(n) > _ERRORS:
        sign = f"neighbouring residuals have correlation {own[0]:.2f}"
        sign += ", which a missing curve or variable can also cause" * design.varies
    elif sizes @ weights * math.sqrt(n / (weights @ weights)) > _ERRORS:
        sign = "large residuals come in clusters, as those of daily returns do"
    else:
        return ""
    return (
        f"In their given order the rows look dependent: {sign}. If they are, every interval here "
        "is too short, and every p-value too small."
    )


def _share_rising(values: Array) -> float:
    """The share of the changes from row to row that go the commoner way; 0 if there are none."""
    signs = np.sign(np.diff(values))
    changes = np.count_nonzero(signs)
    return (changes + abs(signs.sum())) / (2 * changes) if changes else 0.0


def misfit(model: DefaultModel) -> str:
    """A sentence about a shape that the default model misses, or an empty string."""
    values = model.t_residuals
    if abs(model.skew) - math.sqrt(model.maxima.covariance[0, SKEW, SKEW]) > STRONG_SKEW:
        return (
            "The errors are more lopsided than the default intervals were checked for, as a hard "
            "limit or a second peak can make them. Any estimate may be off, the centre too. Look "
            "at the plot; a transformation may help."
        )
    return ("" if model.gamma else _light_tails(values)) or _counts(model, values)


def _light_tails(residuals: Array) -> str:
    """The kurtosis against its exact mean and variance in one normal sample, on a log scale."""
    n = len(residuals)
    if n < _LEAST_ROWS:
        return ""
    squares = (residuals / np.abs(residuals).max()) ** 2
    kurtosis = n * float(squares @ squares) / float(squares.sum()) ** 2
    mean = 3 * (n - 1) / (n + 1)
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    if math.log(kurtosis / mean) > -_KURTOSIS_ERRORS * math.sqrt(variance) / mean:
        return ""
    return (
        f"The tails are lighter than normal (kurtosis {kurtosis:.2f}, against 3), which no model "
        "here can follow: all will put extreme quantiles too far out."
    )


def _below(values: Array, points: Values) -> Array:
    return np.count_nonzero(values < np.reshape(points, (-1, 1)), axis=1)


def _counts(model: DefaultModel, values: Array) -> str:
    """The numbers of rows below four fitted quantiles, against their binomial laws.

    A rounded value may have lain up to half a step either way, and gets the benefit of the doubt.
    """
    design, points = model.design, StudentT(model.gamma).ppf(_LEVELS)
    steps = np.diff(np.sort(design.y))
    half: Values = steps[steps > 0].min() / 2 if steps.any() and not steps.all() else 0.0
    half = half * design.roots
    least = below = most = _below(values, points)
    if np.any(half):
        least, most = (_below(model.shifted_residuals(shift), points) for shift in (half, -half))
    n = np.count_nonzero(model.maxima.likelihood.counts)
    tails = np.minimum(special.bdtr(most, n, _LEVELS), special.bdtrc(least - 1, n, _LEVELS))
    if 2 * tails[worst := tails.argmin()] > _COUNT_LEVEL:
        return ""
    return (
        f"Even the default model misses the errors' shape: {below[worst] / n:.1%} of the rows lie "
        f"below its {_LEVELS[worst]:.1%} quantile. Its quantiles are less sure than they seem."
    )
