"""Tables, contrasts and tests for the coefficients of any linear fit."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from scipy import linalg, special

from ..data.design import Design
from ..numerics.arrays import Array, lengths
from ..numerics.checks import confidence_level
from ..numerics.progress import working
from .basis import Basis, orthogonalise
from .errors import FitError
from .hypotheses import FTest, combinations, restrictions
from .normal_fit import LeastSquares

if TYPE_CHECKING:
    import pandas as pd

_OUTSIDE = 1e-7  # A column is outside a span if this share of its length is left over.


class Contrast(NamedTuple):
    """A linear combination of the coefficients, with its t test against zero.

    Attributes
    ----------
    value : float
        The estimate.
    se : float
        Its standard error.
    statistic : float
        Their ratio.
    df : float
        The degrees of freedom of that ratio.
    pvalue : float
        The two-sided p-value. It is below ``1 - level`` just when the interval leaves out zero.
    interval : tuple of float
        The confidence interval.
    """

    value: float
    se: float
    statistic: float
    df: float
    pvalue: float
    interval: tuple[float, float]


class Reference(Protocol):
    """The laws of t and F ratios. Each method answers with an entry for each sample."""

    def degrees(self, matrix: Array) -> Array:
        """Return the degrees of freedom of the t ratio of each combination."""

    def reference(self, matrix: Array) -> tuple[Array, Array]:
        """Return the denominator's degrees of freedom for a joint test, and a divisor for F."""


class Exact(NamedTuple):
    """The classical laws, with the residual degrees of freedom."""

    residual_df: int

    def degrees(self, matrix: Array) -> Array:
        """Return the residual degrees of freedom for each combination."""
        return np.full((1, len(matrix)), self.residual_df)

    def reference(self, matrix: Array) -> tuple[Array, Array]:
        """Return the residual degrees of freedom, and 1."""
        return np.array([self.residual_df]), np.ones(1)


class Coefficients(NamedTuple):
    """Estimates whose covariance is ``root @ root.T``, and the model on which they rest."""

    value: Array
    root: Array
    laws: Reference
    model: str

    @classmethod
    def classical(cls, fit: LeastSquares, model: str) -> Coefficients:
        """Those of least squares."""
        return cls(fit.coef, fit.s * fit.to_coef, Exact(fit.n - fit.p), model)

    def columns(self, matrix: Array, level: float, shift: Array | float = 0.0) -> dict[str, Array]:
        """Return the columns of a table of combinations, each less its ``shift``."""
        value, se = matrix @ self.value - shift, lengths(matrix @ self.root)
        df = self.laws.degrees(matrix)[0]
        margin = -se * special.stdtrit(df, (1 - confidence_level(level)) / 2)
        test = {"t": value / se, "df": df, "pvalue": 2 * special.stdtr(df, -np.abs(value / se))}
        return {"estimate": value, "se": se, **test, "low": value - margin, "high": value + margin}

    def test(self, hypothesis: Any, names: tuple[str, ...]) -> FTest:
        """Test a linear hypothesis."""
        stated = restrictions(hypothesis, names, self.root)
        count, distance = len(stated.values), float(stated.distance(self.value))
        dfd, divisor = (x.item() for x in self.laws.reference(stated.matrix))
        return FTest(distance * distance / count / divisor, count, dfd)


class CoefficientMethods:
    """What every linear fit can say about its coefficients."""

    design: Design

    @property
    def _coefficients(self) -> Coefficients:
        raise NotImplementedError

    def _columns(self, level: float = 0.95) -> dict[str, Array]:
        if (level := confidence_level(level)) not in self._tables:
            self._tables[level] = self._coefficients.columns(np.eye(len(self.design.names)), level)
        return {name: column.copy() for name, column in self._tables[level].items()}

    @cached_property
    def _tables(self) -> dict[float, dict[str, Array]]:
        return {}

    def _frame(self, columns: Any, index: Any) -> pd.DataFrame:
        import pandas as pd

        frame = pd.DataFrame(columns, list(index))
        frame.attrs["model"] = self._coefficients.model
        return frame

    def table(self, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient's ``estimate``, ``se``, ``t``, ``df``, ``pvalue``, ``low`` and ``high``.

        The p-values agree with the intervals. ``table().attrs["model"]`` says what they rest on.
        """
        return self._frame(self._columns(level), self.design.names)

    @property
    def pvalues(self) -> Array:
        """The two-sided p-values of :meth:`table`."""
        return self._columns()["pvalue"]

    @property
    def cov(self) -> Array:
        """The covariance matrix of the estimates in :meth:`table`."""
        return self._coefficients.root @ self._coefficients.root.T

    def contrast(self, combination: Any, level: float = 0.95) -> Contrast | pd.DataFrame:
        """Estimate a linear combination of the coefficients.

        Parameters
        ----------
        combination : str, array_like, list or dict
            One, such as ``"group[T.b] - group[T.c]"`` or a vector, gives a
            :class:`~tness.inference.Contrast`. A list of them, or a dict from your own names to
            them, gives a table like :meth:`table`, with no allowance for their number.
        level : float
            The confidence level.
        """
        if isinstance(combination, Mapping):
            named = dict(combination)
        elif np.ndim(combination) > 1:
            named = dict(enumerate(np.asarray(combination)))
        else:
            texts = np.ndim(combination) and all(isinstance(each, str) for each in combination)
            named = {each: each for each in combination} if texts else {}
        rows = [combinations(part, self.design.names) for part in named.values() or [combination]]
        if any(len(values) != 1 or not matrix.any() for matrix, values in rows):
            raise ValueError("each contrast must be one combination of some coefficients")
        matrix, shift = (np.concatenate(each) for each in zip(*rows, strict=True))
        columns = self._coefficients.columns(matrix, level, shift)
        if named:
            return self._frame(columns, named)
        *figures, low, high = (float(column[0]) for column in columns.values())
        return Contrast._make([*figures, (low, high)])

    def f_test(self, hypothesis: Any) -> FTest:
        """Test the linear hypothesis ``A beta = b``.

        Parameters
        ----------
        hypothesis : str, list of str, dict, array_like or tuple
            Equations such as ``"x1 = x2 = 0, Intercept = 30"``, where a missing right side is 0; a
            dict from left sides to values; a matrix ``A``, for ``A beta = 0``; or the tuple
            ``(A, b)``.
        """
        return self._coefficients.test(hypothesis, self.design.names)

    @working("testing the terms")
    def anova(self) -> pd.DataFrame:
        """An F test of each term: its ``statistic``, ``dfn``, ``dfd`` and ``pvalue``.

        A term is tested after all others but the interactions that contain it. These are type II
        tests, so neither the order of the terms nor the coding of factors matters.
        """
        terms, root, found = self.design.terms, self._coefficients.root, []
        axes = np.eye(len(root))
        for term, own in terms.items():
            higher = [
                j for other, columns in terms.items() if set(term) < set(other) for j in columns
            ]
            # Take out the regression of the term's estimates on those of its interactions.
            sizes = lengths(root[higher])[:, None]
            slopes = np.linalg.lstsq((root[higher] / sizes).T, root[own].T)[0] / sizes
            test = self.f_test(axes[own] - slopes.T @ axes[higher])
            found.append([*test, test.pvalue])
        columns = ["statistic", "dfn", "dfd", "pvalue"]
        return self._frame(
            {k: [row[j] for row in found] for j, k in enumerate(columns)}, map(":".join, terms)
        )


def nesting(small: Design, large: Design) -> tuple[Array, Array]:
    """Return the hypothesis ``(A, b)`` that makes one design's locations those of a smaller one."""
    if len(small.y) == len(large.y) and not np.array_equal(small.y, large.y):
        raise FitError("the two fits have different responses, so neither is nested in the other")
    if not (np.array_equal(small.y, large.y) and np.array_equal(small.weight, large.weight)):  # type: ignore[arg-type]
        raise FitError(
            f"the two fits must have the same response, rows and weights; they have {len(small.y)} "
            f"and {len(large.y)} rows. If one dropped more, fit both to the complete rows"
        )
    basis = orthogonalise(large.X, len(large.y))
    gap = np.broadcast_to(small.offset - large.offset, len(large.y))
    inner, shift = np.split(coordinates(np.column_stack([small.X, gap]), basis), [-1], axis=1)
    across = linalg.qr(inner)[0][:, inner.shape[1] :].T
    return across @ basis.project(large.X), across @ shift[:, 0]


def coordinates(columns: Array, basis: Basis) -> Array:
    """Return columns in a design's basis, or refuse them if they lie outside it."""
    found = basis.project(columns)
    if (lengths((columns - basis.columns.T @ found).T) > _OUTSIDE * lengths(columns.T)).any():
        raise FitError("the first fit must be a special case of the second, which is the larger")
    return found
