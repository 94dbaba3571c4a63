"""``tness.fit``: from arrays or a formula to a fitted model."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..data.design import Design
from ..data.spread import design_with_spread
from ..fitting import NoMaximumError, Solution, maximise
from ..fitting.errors import naming_columns
from ..numerics.progress import working
from .result import Fit
from .stated import StatedModel
from .student import StudentModel

_SMALL = 200_000  # A fit to so many numbers is too quick to need a spinner.


def fit(
    y: Any,
    X: Any = None,
    *,
    data: Any = None,
    df: float | None = None,
    scale: Any = None,
    skew: bool = False,
    weights: Any = None,
) -> Fit:
    """Fit a linear model with Student t errors by maximum likelihood.

    The model is ``y = X @ coef + sigma * error``. Its corner, ``df = inf``, is the normal model,
    and is returned exactly when it is the maximum. The fit holds the model that you ask for. Its
    estimates, intervals and tests also :ref:`allow for skew and uneven spread <three-departures>`,
    unless you name a rule.

    Parameters
    ----------
    y : array_like, str or Table
        The response, a :ref:`formula <formulas>` such as ``"y ~ x + group"``, or a file's one
        numeric column from :func:`tness.read_table`.
    X : array_like, optional
        The design matrix, used as given: no intercept is added. Without it, the model is location
        and scale.
    data : DataFrame, mapping or Table, optional
        The variables of a formula, in a frame of pandas, polars or Arrow. Rows with missing values
        are dropped and counted. A formula can run Python code, so use only those that you trust.
    df : float, optional
        Fix the degrees of freedom instead of estimating them. With ``inf``, and neither `scale` nor
        `skew`, all answers are those of classical least squares.
    scale : str or array_like, optional
        Terms in which log sigma is linear, such as ``"~ age"``. After ``fit(y, X)`` they are named
        as the columns of X are, or given as an array, to which a constant is added.
    skew : bool
        Let the errors be skewed, as in :class:`~tness.laws.SkewedT`. Then ``X @ coef`` is the
        median.
    weights : str or array_like, optional
        Known precisions, as in R: a row's scale is ``sigma / sqrt(weight)``. Give a column such as
        ``"w"``, or an expression such as ``"1/x^2"``. After a formula, rows of weight 0 are
        dropped.

    Raises
    ------
    ValueError
        If arrays have missing values, the design is rank deficient, the fit is exact, or the
        likelihood has no local maximum. The message names the cause.

    Examples
    --------
    >>> import tness
    >>> result = tness.fit("time ~ 1", data=tness.datasets.load("newcomb"))
    >>> print(f"{result.coef[0]:.2f} {result.sigma:.2f} {result.df:.2f}")
    27.40 3.81 2.13
    >>> tness.fit([1.0, 2.0, 4.0]).df
    inf
    >>> fixed = tness.fit("loss ~ air + water", data=tness.datasets.load("stackloss"), df=4)
    >>> fixed.coef.round(2)
    array([-47.54,   0.81,   0.76])
    >>> engel = tness.datasets.load("engel")
    >>> uneven = tness.fit("food ~ income", data=engel, scale="~ log(income)")
    >>> print(uneven.df, uneven.scale_coef.round(2))
    inf [-3.72  1.19]
    """
    if not isinstance(skew, bool | np.bool_):
        raise ValueError(f"skew must be True or False; got {skew!r}")
    plain = data is None and scale is None and weights is None and not skew
    if plain and _is_small(y) and (X is None or _is_small(X)):
        # Such arrays are checked by the solver. Copies keep later edits from reaching the result.
        solution = maximise(y.copy(), None if X is None else X.copy(), df=df)
        return Fit(StudentModel(Design(solution.y, solution.design), solution))
    return fit_design(design_with_spread(y, X, data, scale, weights), df, bool(skew))


def _is_small(values: Any) -> bool:
    return type(values) is np.ndarray and values.size <= _SMALL


@working("fitting")
def fit_design(made: Design, df: float | None, skew: bool = False) -> Fit:
    """Fit data that have been checked already."""
    with naming_columns(made):
        if not (skew or made.scale):
            return Fit(StudentModel(made, maximise(*made.weighted(), df=df)))
        start = _start(made, df)
    return Fit(StatedModel(made, start, df, skew))


def _start(made: Design, df: float | None) -> Solution:
    """The t fit or, if it has no maximum, one with enough fixed df."""
    try:
        return maximise(*made.weighted(), df=df)
    except NoMaximumError as refusal:
        more = max(2 * (df or 0), refusal.df)
        return _start(made, more if more < len(made.y) else np.inf)
