"""The model behind the default answers: tails, skew and uneven spread together.

It differs from a maximum-likelihood fit in these ways. A row of leverage h counts 1 - h, which for
normal errors gives restricted maximum likelihood. A wild residual is drawn in. And a quadratic
penalty holds skew and spread back where there are few rows to learn them from. Its share fades as
the rows grow.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...numerics.arrays import Array
from ...numerics.checks import confidence_level
from ...numerics.ranks import Ranking
from ..basis import Basis
from ..solver.choice import HEAVY_GAMMA
from .likelihood import SKEW
from .maxima import Maxima, Model, Start
from .spread import Spread
from .stated import gamma_ceiling


class Tuning(NamedTuple):
    """The constants that calibration/default_model.py chooses by simulation, and checks."""

    #: With so many rows for each of its terms, the slopes of log sigma are halved.
    spread_rows: float = 5.0
    #: It is up to so many times more if the slopes rest on a few far rows.
    far_rows: float = 2.5
    #: The like for skew, in rows for each coefficient.
    skew_rows: float = 3.0
    #: A further penalty on skew, times sqrt(n - p). It shortens the intervals for tail quantities,
    #: and its bias is a fixed, small share of the skew's standard error.
    skew_root: float = 0.5
    #: Estimating df and skew multiplies the coefficients' variance by 1 + this/(n - p).
    shape_cost: float = 3.0


TUNING = Tuning()
_ASKED = 0.5  # The terms of a scale formula were asked for, so half as many rows will do.
_WEAK = 1.0  # The least penalty: a standard deviation of 1 for each slope of log sigma.
#: A residual is wild if it is more than this many times the next largest. It is a convention: with
#: three degrees of freedom it is met in under 1% of samples.
WILD = 5.0
_MOST_WILD, _ROWS_FOR_WILD = 5, 6  # A few wild values may hide each other, but not a sixth of all.
_EXACT = 1e-9  # A row whose leverage is this close to 1 is not counted.


def default_model(
    basis: Basis,
    Z: Array | list[Ranking],
    *,
    gamma: float | None = None,
    tied: int = 0,
    tuning: Tuning = TUNING,
) -> Model:
    """Return the default model for a design.

    ``Z`` has the columns of a scale formula or, if the spread's terms are automatic, the rankings
    of the predictors. ``gamma`` is given if it is fixed. ``tied`` is as in :func:`gamma_ceiling`.
    """
    counts = 1 - basis.leverage()
    counts[counts < _EXACT] = 0
    if isinstance(Z, list):
        spread, rows = Spread.automatic(Z, counts > 0), tuning.spread_rows
    else:
        spread, rows = Spread.linear(Z, counts > 0), tuning.spread_rows * _ASKED
    n, left = int(np.count_nonzero(counts)), counts.sum()
    p = max(round(n - left), 1)
    gammas = (0.0, gamma_ceiling(n, p, tied)) if gamma is None else (gamma, gamma)
    model = Model.on(basis, spread, counts, True, gammas)
    penalty, slopes = model.likelihood.penalty, len(model.likelihood.spread) - 1
    # Slopes that rest on a few far rows need more of a penalty. Mardia's kurtosis measures that.
    squares = np.einsum("ji,ji->i", spread.terms[1:], spread.terms[1:])[counts > 0]
    rows *= np.clip(np.mean(squares**2) / max(slopes * (slopes + 2), 1), 1, tuning.far_rows)
    penalty[SKEW - slopes : SKEW] = _WEAK + 2 * (rows * slopes) ** 2 / left
    penalty[SKEW] = tuning.skew_root * np.sqrt(left) + (tuning.skew_rows * p) ** 2 / left
    return model


def default_cutoff(maxima: Maxima, level: float) -> float:
    """Return the cut-off for twice the drop that is exact for a mean under normal errors."""
    left = maxima.counted
    return left * np.log1p(special.stdtrit(left, (1 - confidence_level(level)) / 2) ** 2 / left)


def drawn_in(residuals: Array, sigma: Array) -> Array:
    """Return each sample's residuals, with wild ones at `WILD` times the next largest or sigma.

    The t likelihood bounds the pull of a wild value on the centre, but not on df, and so not on the
    outer quantiles. This bounds that too.
    """
    count = min(_MOST_WILD, residuals.shape[1] // _ROWS_FOR_WILD)
    largest = np.sort(np.partition(np.abs(residuals), -count - 1)[:, -count - 1 :])
    limits = WILD * np.maximum(largest[:, :-1], sigma[:, None])
    gap = largest[:, 1:] > limits
    limit = np.where(gap, limits, np.inf).min(axis=1, initial=np.inf, keepdims=True)
    return residuals.clip(-limit, limit)


def default_fits(model: Model, start: Start) -> Maxima:
    """Fit each sample from its t fit and, if that may rest on a few rows, from least squares."""
    start = start._replace(residuals=drawn_in(start.residuals, start.sigma))
    return model.fit(start, also_normal=start.gamma > HEAVY_GAMMA)


def default_fit(
    basis: Basis, start: Start, Z: Array | list[Ranking], gamma: float | None, tied: int
) -> Maxima:
    """Fit one sample.

    If sigma collapses on tied values, the spread is taken as constant, and then the tails as
    normal. Such a fit always exists.
    """
    for columns, held in (Z, gamma), ([], gamma), ([], 0.0):
        model = default_model(basis, columns, gamma=held, tied=tied)
        found = default_fits(model, start)
        if found.summit.reached[0]:
            break
    return found
