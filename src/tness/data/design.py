"""From arrays, data frames or a formula to a response and a design matrix."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..numerics.arrays import Array, Indices
from .arrays import as_arrays

if TYPE_CHECKING:
    import pandas as pd

    from .formulas.model import Formula
    from .formulas.new_rows import NewRows
    from .formulas.predictors import Predictors
    from .frames import Columns


class Rows(NamedTuple):
    """Rows of a design, all NaN at a gap."""

    X: Array
    offset: Array
    given: Any = None  #: The values that were given by name.
    Z: Array | None = None  #: The columns of the scale formula, if there is one.
    weight: Array | None = None  #: None if the rows have no weights, and so each counts as 1.
    values: Any = None  #: A frame of the formula's columns: those given, or the means, or the data.
    average: bool = False  #: Whether this is the default place, at the means.

    def complete(self) -> Rows:
        """The rows that have no gap."""
        kept = ~np.isnan(self.offset)
        Z, weight = (None if x is None else x[kept] for x in (self.Z, self.weight))
        values = None if self.values is None else self.values[kept]
        return Rows(self.X[kept], self.offset[kept], None, Z, weight, values, self.average)


@dataclass
class Design:
    """The data of a linear model, checked and in double precision."""

    y: Array
    matrix: Array | None = None  #: None for location and scale.
    labels: tuple[str, ...] | None = None  #: The columns' own names, if they came with any.
    response: str = "y"
    index: Any = None  #: The labels of all the user's rows, if they came with any.
    formula: Formula | None = None
    offset: Array | float = 0.0
    kept: Any = ...  #: The positions of the rows that were not dropped.
    scale: Design | None = None  #: The columns in which log sigma is linear.
    weights: Design | None = None  #: One column of known precisions.

    @property
    def X(self) -> Array:
        """The design matrix, of shape (n, p)."""
        return np.ones((len(self.y), 1)) if self.matrix is None else self.matrix

    @property
    def names(self) -> tuple[str, ...]:
        """One name for each coefficient."""
        if self.matrix is None:
            return ("Intercept",)
        return self.labels or tuple(f"x{j}" for j in range(self.matrix.shape[1]))

    @property
    def terms(self) -> dict[tuple[str, ...], list[int]]:
        """The columns of each term but the constant, by the names of its variables."""
        if self.formula:
            return self.formula.term_columns
        names = self.names
        return {(names[j],): [j] for j in self._varying}

    @cached_property
    def _varying(self) -> list[int]:
        return np.flatnonzero((self.X[0] != self.X).any(axis=0)).tolist()

    @property
    def weight(self) -> Array | None:
        """The known weight of each row, if there are any."""
        return None if self.weights is None else self.weights.X[:, -1]

    @property
    def roots(self) -> Array | float:
        """The square root of each row's weight, or 1 if there are none."""
        return 1.0 if (weight := self.weight) is None else np.sqrt(weight)

    def weighted(self) -> tuple[Array, Array | None]:
        """The response less its offset, and the design, with each row scaled to weight 1."""
        if (weight := self.weight) is None:
            return self.y - self.offset, self.matrix
        root = np.sqrt(weight)
        return (self.y - self.offset) * root, self.X * root[:, None]

    @property
    def dropped(self) -> int:
        """How many rows were left out because of missing values, or a weight of 0."""
        return 0 if self.index is None else len(self.index) - len(self.y)

    @property
    def text(self) -> str | None:
        """The formula as it was given."""
        return self.formula.text if self.formula else None

    @property
    def varies(self) -> bool:
        """Whether the rows differ in their location, their scale or their weight."""
        others = any(part.varies for part in (self.scale, self.weights) if part)
        return bool(others or self._varying or np.ptp(self.offset))

    def by_row(self, **columns: Array) -> pd.DataFrame:
        """Values for the fitted rows, as a frame with all the user's rows and their labels."""
        import pandas as pd

        table = np.full((len(self.y) + self.dropped, len(columns)), np.nan)
        table[self.kept] = np.column_stack(list(columns.values()))
        return pd.DataFrame(table, self.index, list(columns))

    @property
    def kept_labels(self) -> pd.Index:
        """The labels of the fitted rows, or their positions if the data have no labels."""
        return self.by_row(y=self.y).index[self.kept]

    def why_dependent(self, columns: Sequence[int]) -> str | None:
        """Why these columns depend on the others, in the user's own names if there are any."""
        if cell := self.formula and self.formula.empty_cell():
            return f"the cell with {cell} is empty. Leave out the interaction, or merge levels."
        names = ", ".join(repr(self.names[j]) for j in columns[:10])
        advice = "can be made from the earlier columns. Remove the repeated or constant terms."
        return f"{names} {advice}" if self.labels else None

    @cached_property
    def new_rows(self) -> NewRows:
        """How the formula encodes new values."""
        from .formulas.new_rows import NewRows

        assert self.formula is not None
        return NewRows(self.formula)

    @cached_property
    def formula_predictors(self) -> Predictors:
        """The formula's predictors, free of their coding."""
        from .formulas.predictors import Predictors

        return Predictors(self.new_rows)

    @property
    def predictor_terms(self) -> dict[str, list[int]]:
        """The places of each term among the :meth:`predictors`."""
        plain = {":".join(term): columns for term, columns in self.terms.items()}
        return self.formula_predictors.terms if self.formula else plain

    def predictors(self, rows: Rows) -> Array:
        """The columns along which the spread may vary, if there is no scale formula."""
        return self.formula_predictors(rows.X, rows.values) if self.formula else rows.X

    @property
    def fitted_rows(self) -> Rows:
        """The rows that were fitted."""
        Z = self.scale.X if self.scale else None
        values = self.formula.data if self.formula else None
        return Rows(self.X, np.broadcast_to(self.offset, len(self.y)), None, Z, self.weight, values)

    def variables(self, weights: bool = True) -> dict[str, Any]:
        """What new rows may give by name, with the type of each that is a column."""
        parts = [self, self.scale, self.weights if weights else None]
        found = {} if self.formula else dict.fromkeys(self.names)
        for new in (part.new_rows for part in parts if part and part.formula):
            found |= {name: new.types.get(name) for name in new.needed}
        return found


def is_table(values: object) -> bool:
    """Whether this is a data frame or one of its columns, of pandas, polars or Arrow."""
    return any(
        hasattr(type(values), name)
        for name in ("iloc", "__arrow_c_stream__", "collect", "to_pandas")
    )


def design(y: Any, X: Any = None, data: Any = None) -> Design:
    """Check the data of a linear model, as ``tness.fit`` takes them, and put them in one form."""
    if isinstance(y, str | os.PathLike):
        from .formulas.model import Formula

        columns = formula_columns(y, X, data)
        formula = Formula(str(y), columns)
        return with_notes(from_formula(formula, formula.kept), X, data)
    if data is not None:
        raise ValueError("data= goes with a formula, such as 'y ~ x'")
    if _is_file(y):  # With one numeric column.
        column = y.response()
        kept = np.flatnonzero(column.notna())
        response, matrix = as_arrays(column.iloc[kept], X)
        return Design(response, matrix, None, column.name, column.index, kept=kept)

    response, matrix = as_arrays(y, X)
    # Private copies, so that later edits cannot reach a result that is computed on demand.
    made = Design(response.copy(), None if matrix is None else matrix.copy())
    if hasattr(y, "iloc") and hasattr(X, "iloc") and not y.index.equals(X.index):
        raise ValueError("y and X have different row labels: align them, or pass arrays")
    made.index = next((table.index for table in (y, X) if hasattr(table, "iloc")), None)
    made.response, made.labels = (_names(y) or ["y"])[0], _names(X)
    return made


def _names(table: Any) -> tuple[str, ...] | None:
    """The names of a frame's columns, or of a single one, if there are any."""
    if not is_table(table):
        return None
    from .frames import as_frame

    if hasattr(table, "iloc"):  # Here two columns may share a name.
        names = table.columns if table.ndim == 2 else [table.name] * (table.name is not None)
    else:
        names = as_frame(table).columns
    return tuple(str(name) for name in names if name != "") or None


def formula_columns(text: object, X: Any, data: Any) -> Columns:
    """The data that go with a formula."""
    from .frames import Columns, as_frame

    if not isinstance(text, str) or re.fullmatch(r"[^~]+\.\w+", text):
        raise ValueError(f"read a file first, as in tness.fit(tness.read_table({str(text)!r}))")
    X, data = (None, X) if data is None else (X, data)
    if X is not None or isinstance(data, str | os.PathLike | None):
        raise ValueError("a formula needs no X, but data=: a frame, or tness.read_table(path)")
    frame, faults = (data.frame, data.faults) if _is_file(data) else (data, None)
    return Columns(as_frame(frame), faults)


def from_formula(formula: Formula, kept: Indices) -> Design:
    """The design of a formula, on these of its complete rows."""
    made, label, index = formula.build(kept), formula.response.label, formula.index
    return Design(made.y, made.X, made.names, label, index, made, made.offset, kept)


def with_notes(made: Design, *data: Any) -> Design:
    """Warn of a formula's notes, unless its data are a file's, which has them among its own."""
    for note in made.formula.notes if made.formula and not any(map(_is_file, data)) else ():
        warnings.warn(note, stacklevel=4)
    return made


def _is_file(data: object) -> bool:
    return not is_table(data) and hasattr(data, "faults")
