"""The evidence for heavy tails, skew and uneven spread, each with the other two allowed for."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import special

from ..data.design import Design
from ..fitting.full.likelihood import GAMMA, SKEW
from ..fitting.full.maxima import Maxima
from ..numerics.arrays import Array
from ..numerics.ranks import Ranking
from .default import DefaultModel

_MONOTONE = 0.7  # With this rank correlation, the spread is said to grow or fall with a column.
_MIDDLE = 0.05, 0.95  # The spread's range is taken between these quantiles over the rows.


def pvalues(maxima: Maxima) -> dict[str, Array]:
    """Return each sample's p-values, from the likelihood ratios of the default model.

    The spread has none if it cannot vary, and the tails have none if df is fixed.
    """
    ratio = maxima.likelihood_ratio
    found = {"skew": special.chdtrc(1, ratio(SKEW))}
    if slopes := len(maxima.likelihood.spread) - 1:
        found["spread"] = special.chdtrc(slopes, ratio(maxima.slopes))
    if maxima.bounds.low[0, GAMMA] < maxima.bounds.high[0, GAMMA]:  # Half the fits have gamma = 0.
        found["tails"] = np.where(maxima.gamma > 0, special.chdtrc(1, ratio(GAMMA)) / 2, 1)
    return found


class Trend(NamedTuple):
    """How the spread varies: with which term and column, which way, and by what factor."""

    term: str
    column: Array
    verb: str
    factor: float


def trend(model: DefaultModel) -> Trend:
    """Find the column that the fitted sigma follows most closely, in rank."""
    terms = _terms(model.design)
    scales = model.rows[1]
    sigma, found = Ranking(scales).centred(), []
    for term, columns in terms.items():
        for ranking in (model.rankings[j] for j in columns):
            ranks = ranking.centred()
            bend = Ranking(np.abs(ranks)).centred()
            along, closeness = ranks @ sigma, max(abs(ranks @ sigma), abs(bend @ sigma))
            verb = "differs"
            if len(columns) == 1 and len(ranking.values) > 2:
                verb = "changes" if abs(along) < _MONOTONE else "grows" if along > 0 else "falls"
            found.append((float(closeness), term, ranking.sample, verb))
    best = max(found, key=lambda each: each[0])
    low, high = np.quantile(scales, _MIDDLE)
    return Trend(*best[1:], high / low if high > low * 1.001 else scales.max() / scales.min())


def _terms(design: Design) -> dict[str, list[int]]:
    if design.scale is None:
        return design.predictor_terms
    return {":".join(term): columns for term, columns in design.scale.terms.items()}
