"""A formula with its data: the response, the design matrix and the offset."""

import math
from collections.abc import Iterable
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ...numerics.arrays import Array, Indices
from ..frames import Columns, listed, numbers, row, similar_labels
from .coding import contrast, multiply, products
from .functions import factor
from .syntax import parse

MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
# A number with a sign or unit on it, a date or a time: text, but seldom meant as a category.
_NUMBER_LIKE = (
    r"(?:[A-Z]{3} |\W{0,3})\d[\d.,\s]*(?:[eE][-+]?\d+|\D{0,6})|\d+[-/. ]\w+[-/. ]\d+.*|\d+:\d\d.*"
    r"|[A-Z][a-z]+ \d+, \d{4}"
)


class Formula:
    """As in R, each variable is evaluated on the whole frame, and then incomplete rows go.

    Another formula of the model may drop more of them, so the columns wait for :meth:`build`.
    """

    def __init__(self, text: str, data: Columns) -> None:
        self.text, self.index, n = text, data.frame.index, len(data.frame)
        response, variables, self.terms = parse(text, data.names)
        self.response = response.fresh()
        self.variables = {key: variable.fresh() for key, variable in variables.items()}
        every = [self.response, *self.variables.values()]
        for name in (name for v in every if not v.label.startswith("C(") for name in v.columns):
            if name in data.faults:
                raise ValueError(data.faults[name])
        self._used = {name: data.given(name) for v in every for name in v.columns}
        if empty := [name for name in self._used if not len(data[name])]:
            raise ValueError(f"no row is complete: all values are missing in {listed(empty)}")
        complete = shared_rows((data[name] for name in self._used), n)
        self._evaluated = [variable(data, complete) for variable in every]
        self.kept = shared_rows(self._evaluated, n)

    @cached_property
    def data(self) -> pd.DataFrame:
        """The columns that it uses, in the rows that are kept."""
        return pd.concat(self._used, axis=1).iloc[self.kept].set_axis(self.index[self.kept])

    def build(self, kept: Indices) -> "Formula":
        """Make the response and the design from these of the complete rows."""
        if not len(kept):
            raise ValueError(f"no row is complete: values are missing in {listed(self._used)}")
        (y, *values), index = (at_rows(x, kept) for x in self._evaluated), self.index
        if y.ndim > 1:
            raise ValueError(f"the response must be one column, and {self.response.label} is more")
        self.kept, self.y = kept, finite(y, index).to_numpy(copy=True)
        pairs = zip(self.variables, values, strict=True)
        self.values = {key: self._learn(key, x, index) for key, x in pairs}
        self.factors = [key for key, x in self.values.items() if is_factor(x)]
        self.notes = [
            note
            for key in self.factors
            for note in similar_labels(self.variables[key].label, self.values[key].cat.categories)
        ]
        self._check_size()
        self._check_margins()
        self.X, self.offset, self.names, self.term_columns = self.encode(self.values, len(kept))
        return self

    def _learn(self, key: str, values: Any, index: pd.Index) -> Any:
        """Decide whether a variable is numbers or a factor, and find a factor's levels."""
        label = self.variables[key].label
        if values.ndim == 2 or values.dtype.kind in "iufcmM" or label.startswith("offset("):
            return finite(values, index)
        found = factor(values).cat.remove_unused_categories()
        if values.dtype.kind == "O" and values.dtype != "category":
            alike = found.cat.categories.astype(str).str.fullmatch(_NUMBER_LIKE)
            if max(alike.mean(), alike[found.cat.codes].mean()) > 0.5:
                try:
                    numbers(values, index)
                except ValueError as error:
                    raise ValueError(f"{error}: or write C({label}) for categories") from None
        if len(found.cat.categories) < 2:
            raise ValueError(
                f"{label} is {str(found.iloc[0])!r} in every complete row: leave it out"
            )
        if len(found.cat.categories) == len(found):
            raise ValueError(
                f"{label} has a level for each row, as an identifier does: leave it out"
            )
        return found

    def _check_size(self) -> None:
        widths = {key: math.prod(x.shape[1:]) for key, x in self.values.items()}
        widths |= {key: len(self.values[key].cat.categories) for key in self.factors}
        width = sum(math.prod(widths.get(f.expr, 1) for f in term.factors) for term in self.terms)
        if width > MAX_COLUMNS or width * len(self.y) > MAX_CELLS:
            raise ValueError(
                f"the formula makes about {width:,} columns of {len(self.y):,} rows; the limit is "
                f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Is an identifier a category?"
            )

    def _check_margins(self) -> None:
        """Refuse ``x:z + x:g``, where R takes ``x`` to be present and drops a level of ``g``."""
        terms = [{f.expr for f in term.factors} for term in self.terms]
        for k, term in enumerate(terms):
            for margin in (term - {key} for key in self.factors if key in term and len(term) > 1):
                extras = [earlier - margin for earlier in terms[:k] if margin <= earlier]
                if extras and not any(extra <= set(self.factors) for extra in extras):
                    name = ":".join(sorted(self.variables[key].label for key in margin))
                    raise ValueError(f"without {name}, R would drop a level unasked: add that term")

    def encode(
        self, values: dict[str, Any], n: int
    ) -> tuple[Array, Array, tuple[str, ...], dict[tuple[str, ...], list[int]]]:
        """The design matrix, the sum of the offsets, the columns' names, and those of each term."""
        offsets = [key for key, v in self.variables.items() if v.label.startswith("offset(")]
        every = (tuple(f.expr for f in term.factors) for term in self.terms)
        terms = tuple(term for term in every if term[1:] or term[0] not in offsets)
        if not terms or any(key in offsets for term in terms for key in term):
            raise ValueError(f"{self.text!r} needs a term or 1, and an offset stands on its own")
        blocks, names, places = [], list[str](), {}
        for term, parts in zip(terms, products(terms, tuple(self.factors)), strict=True):
            first = len(names)
            for part in parts:
                block = multiply([self._columns(key, values[key], less) for key, less in part], n)
                blocks.append(block[0])
                names += block[1]
            if len(names) > first and term != ("1",):
                labels = tuple(self.variables[key].label for key in term)
                places[labels] = list(range(first, len(names)))
        offset = sum((values[key].to_numpy() for key in offsets), np.zeros(n))
        return np.ascontiguousarray(np.concatenate(blocks, axis=1)), offset, tuple(names), places

    def _columns(self, key: str, x: Any, reduced: bool) -> tuple[Array, list[str]]:
        """The columns of one variable, and their names."""
        v = self.variables[key]
        if key not in self.factors:
            names = [v.label] if x.ndim == 1 else [f"{v.label}[{name}]" for name in x]
            return x.to_numpy().reshape(len(x), -1), names
        try:
            coding = v.state.get(v.tree, {}).get("contrasts")
            matrix, names = contrast(v.label, x.cat.categories, coding, reduced)
        except Exception as error:  # The user's contrasts may be any object.
            raise ValueError(f"cannot apply the contrasts in {self.text!r}: {error}") from None
        return matrix[x.array.codes], names

    def empty_cell(self) -> str | None:
        """A combination of levels that some term needs and no row has."""
        for term in self.terms:
            cells = pd.DataFrame(
                {f.expr: self.values[f.expr] for f in term.factors if f in self.factors}
            )
            seen = set(cells.itertuples(index=False, name=None))
            for cell in product(*(x.cat.categories for _, x in cells.items())):
                if cell and cell not in seen:
                    labels = (self.variables[key].label for key in cells)
                    return " and ".join(f"{a} = {b!r}" for a, b in zip(labels, cell, strict=True))
        return None


def is_factor(values: Any) -> bool:
    """Whether a variable's values are categories."""
    return values.ndim == 1 and isinstance(values.dtype, pd.CategoricalDtype)


def shared_rows(values: Iterable[Any], n: int) -> Indices:
    """The positions at which every variable has a value."""
    return reduce(np.intersect1d, (x.index for x in values if len(x) < n), np.arange(n))


def at_rows(values: Any, kept: Indices) -> Any:
    """A variable at some of its rows."""
    whole = len(values) == len(kept) and values.index.is_monotonic_increasing
    return values if whole else values.loc[kept]


def finite(values: Any, index: pd.Index) -> Any:
    """A variable in float64, unless a value is infinite or undefined."""
    values = numbers(values, index) if values.ndim == 1 else values.astype(float)
    if not (good := np.isfinite(values.to_numpy())).all():
        name, bad = getattr(values, "name", "a term"), np.argwhere(~good)
        raise ValueError(
            f"{name!r} is infinite or undefined in {row(index, values.index[bad[0, 0]])}"
        )
    return values
