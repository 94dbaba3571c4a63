"""What ``tness.fit`` returns. Beyond the maximum itself, all is computed on demand."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limit
from ..data.design import Rows
from ..data.places import rows_at
from ..estimands import Estimand, median, quantile, sd
from ..fitting.coefficients import CoefficientMethods, Coefficients
from ..fitting.prediction import Prediction
from ..numerics.arrays import Array, Seed
from ..numerics.checks import confidence_level, positive
from ..numerics.progress import working
from . import departures, estimates, normality, verdict
from .default import DefaultModel
from .estimates import DEFAULT, RuleEstimate
from .parameters import StatedFit
from .stated import StatedModel
from .student import StudentModel
from .summary import COMPROMISE, Summary
from .units import Transformation, is_transformed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from ..report import Report
    from .verdict import LocalTheory, Verdict


class Fit(StatedFit, CoefficientMethods):
    """A fitted model, made by :func:`~tness.inference.fit`.

    Its parameters, their standard errors and its residuals are those of the *stated* model: the t
    model, with any skew, scale formula and weights that you asked for. With no rule named, its
    tables, tests, estimates and intervals come from the *default* model, which
    :ref:`allows for all three departures <three-departures>`.

    Attributes
    ----------
    coef : ndarray
        The coefficients, in the order of `names`. Those that go with :meth:`conf_int`,
        :attr:`cov` and :attr:`pvalues` are in :meth:`table`.
    sigma : float
        The scale of the errors, at weight 1. It is their standard deviation only at the corner.
        With a scale formula it is the geometric mean over the rows.
    df : float
        The degrees of freedom, infinite at the corner.
    gamma : float
        Their reciprocal.
    skew : float
        The skew of :class:`~tness.laws.SkewedT`, from -0.99 to 0.99; 0 unless it was asked for.
    loglik : float
        The log-likelihood at the maximum. Rows of leverage 1 are not in it.
    solution : Solution
        The t solver's own result, for the rows scaled to weight 1. With skew or a scale formula it
        is only where the search began.
    """

    @cached_property
    @working("fitting the default model")
    def _full(self) -> DefaultModel:
        return DefaultModel(self.design, self.solution, self.given_df)

    @property
    def _classical(self) -> bool:
        return self.given_df == math.inf and isinstance(self._stated, StudentModel)

    def _default(self, rule: str | limit.Rule | None) -> DefaultModel | None:
        """The default model, unless a rule is named or the fit is that of least squares."""
        if rule not in (None, DEFAULT):
            limit.rule(rule)  # An unknown name is refused.
            return None
        return None if self._classical else self._full

    @cached_property
    @working("finding standard errors")
    def _coefficients(self) -> Coefficients:
        if self._classical:
            return Coefficients.classical(self.solution.least_squares, self._stated.description)
        return self._full.coefficients

    @property
    def default_model(self) -> str:
        """The model, in words, on which the answers rest when no rule is named."""
        return (self._default(None) or self._stated).description

    @working("finding intervals")
    def conf_int(self, level: float = 0.95, *, rule: str | limit.Rule | None = None) -> Array:
        """Intervals for the coefficients, one row (low, high) for each.

        By default they are those of :meth:`table`. With any `rule`, such as ``"wide"``, they are
        the profile-likelihood intervals of the stated model.
        """
        if rule in (None, DEFAULT):
            columns = self._columns(level)
            return np.column_stack([columns["low"], columns["high"]])
        self._default(rule)
        if (level := confidence_level(level)) not in self._intervals:
            self._intervals[level] = self._stated.conf_int(level)
        return self._intervals[level].copy()

    @cached_property
    def _intervals(self) -> dict[float, Array]:
        return {}

    @working("testing normal errors")
    def test(self, *, reps: int | None = None, rng: Seed = None) -> normality.NormalityTest:
        """Test normal errors against t errors, by T_n.

        Parameters
        ----------
        reps : int, optional
            Simulate this many normal samples on the design. By default the number suits the
            p-value, and large designs use an expansion where it holds the level.
        rng : int or Generator, optional
            The seed. The default is fixed, so the same data always give the same p-value.
        """
        if self.given_df is not None:
            raise ValueError("the test is of the estimate of df, so fit without df=")
        if reps is None and rng is None:
            return self._usual_test
        if isinstance(self._stated, StatedModel):
            raise ValueError("with skew or a scale formula this test is not simulated: see compare")
        return normality.test(self.solution, reps, rng)

    @cached_property
    def _usual_test(self) -> normality.NormalityTest:
        if isinstance(self._stated, StatedModel):
            return normality.NormalityTest(
                self.t_ness, self._pvalues.get("tails", 1), "likelihood ratio"
            )
        return normality.test(self.solution)

    def _test_at(self, size: float) -> normality.NormalityTest:
        usual = size == 0.05 or isinstance(self._stated, StatedModel)
        return self._usual_test if usual else normality.test(self.solution, level=size)

    @cached_property
    def _pvalues(self) -> dict[str, float]:
        return {name: float(p[0]) for name, p in departures.pvalues(self._full.maxima).items()}

    @working("weighing the evidence")
    def verdict(self, level: float = 0.95) -> Verdict:
        """What to report, and what the data show of tails, skew and spread, in plain words.

        `level` is that of the interval for df, and the tests are made at ``1 - level``.
        """
        if (level := confidence_level(level)) not in self._verdicts:
            test = self._test_at if self.given_df is None else None
            self._verdicts[level] = verdict.judge(
                self._stated, self._full, self._pvalues, level, test, self._classical
            )
        return self._verdicts[level]._replace(pvalues=dict(self._pvalues))

    @cached_property
    def _verdicts(self) -> dict[float, Verdict]:
        return {}

    @property
    def local_theory(self) -> LocalTheory:
        """Whether the fit is close enough to the normal for the compromise rules, and why."""
        return verdict.local_theory(self._stated)

    def estimate(
        self,
        estimand: Estimand | Any,
        rule: str | limit.Rule | None = None,
        at: Any = None,
        *,
        level: float = 0.95,
        weights: Any = None,
        original_units: bool = False,
    ) -> RuleEstimate:
        """Estimate a quantity, with its standard error and profile-likelihood interval.

        Parameters
        ----------
        estimand : Estimand or callable
            One from ``tness.estimands``, or a function of (location, sigma, gamma).
        rule : str or Rule, optional
            Without one, the estimate allows for heavy tails, skew and uneven spread. ``"wide"``
            uses the stated model and ``"narrow"`` the normal one. Any other rule of
            :func:`tness.limit.rule` is a compromise between these two.
        at : mapping, DataFrame or array_like, optional
            In regression, where to estimate: the variables by name or, after ``fit(y, X)``, rows
            like those of X. Several rows give arrays. The default is the means of the variables,
            averaged over the levels of any factor in their observed proportions.
        level : float
            The confidence level of the interval.
        weights : array_like, optional
            The weights of the rows in `at`. Otherwise each has weight 1, unless `at` holds the
            columns from which the fit's weights were made.
        original_units : bool
            With a response such as ``log(y)``, give a quantile or a probability of ``y`` itself.

        Examples
        --------
        >>> import tness
        >>> result = tness.fit("food ~ income", data=tness.datasets.load("engel"))
        >>> upper = result.estimate(tness.estimands.quantile(0.9), at={"income": 1000})
        >>> print(f"{upper.value:.0f}, from {upper.model}")
        751, from skewed t errors, and a spread that may vary with the predictors
        """
        found = self._estimate(estimand, rule, self._rows(at, weights), level, original_units)
        found.warn()
        return found

    def _rows(self, at: Any, weights: Any, fitted: bool = False) -> Rows:
        rows = self.design.fitted_rows if fitted else rows_at(self.design, at)
        if weights is None:
            return rows
        if (given := positive("weights", weights)).shape not in ((), (1,), (len(rows.X),)):
            raise ValueError(f"weights needs one entry, or one for each of {len(rows.X)} rows")
        return rows._replace(weight=np.broadcast_to(given, len(rows.X)))

    @working("estimating")
    def _estimate(
        self, estimand: Any, rule: str | limit.Rule | None, rows: Rows, level: float, original: bool
    ) -> RuleEstimate:
        estimand, models = estimates.as_estimand(estimand), (self._stated, self._default(rule))
        if original and (units := self._units):
            found = RuleEstimate(*models, rows, units.of_response(estimand), rule or DEFAULT, level)
            return found.in_units(units, estimand)
        response = self.design.response if is_transformed(self.design) else None
        return RuleEstimate(*models, rows, estimand, rule or DEFAULT, level, response)

    @cached_property
    def _units(self) -> Transformation | None:
        return Transformation(self.design) if is_transformed(self.design) else None

    @working("estimating")
    def quantiles(
        self,
        q: Sequence[float] | None = None,
        rule: str | limit.Rule | None = None,
        at: Any = None,
        *,
        weights: Any = None,
        original_units: bool = False,
    ) -> pd.DataFrame:
        """Quantiles of the response, one column for each: by default the nine deciles.

        The arguments are as for :meth:`estimate`, and the table's ``attrs["model"]`` is the model.
        """
        import pandas as pd

        rows, table = self._rows(at, weights), pd.DataFrame()
        for k in np.arange(1, 10) / 10 if q is None else np.atleast_1d(q):
            found = self._estimate(quantile(k), rule, rows, 0.95, original_units)
            found.warn()
            table[k], table.attrs["model"] = np.atleast_1d(found.value), found.model
        if is_transformed(self.design):
            units = self._units if original_units else None
            table.columns.name = units.column if units else self.design.response
        if isinstance(at, Mapping) and rows.given is not None and rows.given.size:
            return table.set_axis(rows.given.set_index(list(rows.given)).index)
        return table.set_axis(at.index) if isinstance(at, pd.DataFrame) else table

    @working("predicting")
    def predict(
        self,
        at: Any = None,
        *,
        level: float = 0.95,
        rule: str | limit.Rule | None = None,
        weights: Any = None,
        original_units: bool = False,
    ) -> Prediction:
        """Predict new observations, with intervals.

        The arguments are as for :meth:`estimate`, but in regression `at` is by default the fitted
        rows, those of :attr:`index`. Pass the data themselves for one prediction on each row.
        With any `rule`, the intervals are those of the stated model.

        Examples
        --------
        >>> import tness
        >>> result = tness.fit("log(food) ~ log(income)", data=tness.datasets.load("engel"))
        >>> result.predict({"income": [500, 1000]}, original_units=True).interval.round()
        array([[267., 431.],
               [475., 808.]])
        """
        rows = self._rows(at, weights, fitted=at is None and self.design.varies)
        model = self._default(rule) or self._stated
        median, se, ends = (np.full((len(rows.X), *shape), np.nan) for shape in ((), (), (2,)))
        kept, value = ~np.isnan(rows.offset), rows.X @ self.coef + rows.offset
        median[kept], se[kept], ends[kept] = model.predict(rows.complete(), confidence_level(level))
        # Where the two models disagree by more than the spread, the interval spans both.
        ends = np.column_stack([np.minimum(ends[:, 0], value), np.maximum(ends[:, 1], value)])
        if original_units and (units := self._units):
            value, median = units.inverse(np.array([value, median]))
            se, ends = se * abs(units.stretch(median)), np.sort(units.inverse(ends))
        return Prediction(value, se, ends, model.description, median)

    @working("making the summary")
    def summary(
        self,
        estimands: Sequence[Estimand] | None = None,
        *,
        rule: str | limit.Rule | None = None,
        at: Any = None,
        level: float = 0.95,
        original_units: bool = False,
    ) -> Report:
        """The verdict, the coefficients and some estimates, for a terminal or a notebook.

        The default estimands are the standard deviation and the 0.75 and 0.99 quantiles. With a
        `rule`, the intervals are those of the stated model, and the estimates have the compromise
        that it names, or else empirical Bayes where the local theory applies.
        With a transformed response, quantiles and probabilities are shown in its terms and in the
        original units; `original_units` leaves only the latter, with the median for the first.
        """
        chosen, rows = self._chosen(estimands, original_units), rows_at(self.design, at)
        if rule in ("narrow", "wide"):
            rule = COMPROMISE if self.local_theory.applies else "wide"
        found = []
        for estimand in [] if original_units or not is_transformed(self.design) else chosen:
            with contextlib.suppress(ValueError):  # Not all have original units.
                found.append(self._estimate(estimand, rule, rows, level, True))
        found += [self._estimate(e, rule, rows, level, original_units) for e in chosen]
        return self._summary(level, rule, rows, found).report(at is None)

    @working("making the summary")
    def to_dict(
        self,
        estimands: Sequence[Estimand] | None = None,
        *,
        rule: str | limit.Rule | None = None,
        at: Any = None,
        level: float = 0.95,
        original_units: bool = False,
    ) -> dict[str, Any]:
        """The content of :meth:`summary` in the types of strict JSON, with "inf" for infinity."""
        chosen, rows = self._chosen(estimands, original_units), rows_at(self.design, at)
        found, compromises = (
            [self._estimate(e, name, rows, level, original_units) for e in chosen if name]
            for name in (rule or DEFAULT, COMPROMISE * self.local_theory.applies)
        )
        return self._summary(level, rule, rows, found).to_dict(compromises)

    def _chosen(self, estimands: Any, original_units: bool) -> Sequence[Any]:
        if estimands is None:
            first = median() if original_units and self._units else sd()
            return [first, quantile(0.75), quantile(0.99)]
        return [estimands] if isinstance(estimands, Estimand) or callable(estimands) else estimands

    def _summary(self, level: float, rule: Any, rows: Rows, found: list[RuleEstimate]) -> Summary:
        named = rule not in (None, DEFAULT)
        stated = self.conf_int(level, rule=rule) if named else None
        columns, default = self._columns(level), self._default(None)
        return Summary(
            self, self._stated, default, level, columns, stated, self.verdict(level), rows, found
        )

    @working("drawing the plot")
    def plot(self, level: float = 0.95) -> Figure:
        """The evidence for heavy tails, skew, uneven spread and dependence."""
        from .diagnostic_plot import diagnostics

        return diagnostics(self._stated, self._full, level)
