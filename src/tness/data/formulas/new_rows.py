"""Rows of the design for new values, encoded just as those of the fit were."""

import ast
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...numerics.arrays import Array
from ..frames import Columns, listed, numbers, present
from .functions import factor
from .model import Formula, finite, is_factor, shared_rows
from .variables import Variable


class NewRows:
    """What a fitted formula needs of new values, and the rows that it makes of them."""

    def __init__(self, model: Formula) -> None:
        self.model = model

    def is_row_wise(self, variable: Variable, values: Any) -> bool:
        """Whether a variable keeps its fitted values when rows are left out or reordered."""
        if isinstance(variable.tree, ast.Name):
            return True
        middle = len(self.model.y) // 2
        for rows in slice(None, None, -2), slice(middle, middle + 1):
            try:
                new, old = (
                    variable(Columns(self.model.data.iloc[rows])),
                    values.take(np.r_[: len(values)][rows], 0),
                )
                if is_factor(old):
                    new, old = factor(new, old.cat.categories).cat.codes, old.cat.codes
            except ValueError:
                return False
            if new.shape != old.shape or not np.allclose(new, old, 1e-9, 1e-12 * abs(old).max()):
                return False
        return True

    @cached_property
    def row_wise(self) -> list[str]:
        """The variables that can be evaluated on new rows."""
        return [
            key
            for key, v in self.model.variables.items()
            if self.is_row_wise(v, self.model.values[key])
        ]

    @cached_property
    def needed(self) -> list[str]:
        """The names that new rows must have: columns, and the variables that are not row-wise."""
        parts = (
            v.columns if k in self.row_wise else [v.label] for k, v in self.model.variables.items()
        )
        return list(dict.fromkeys(name for part in parts for name in part))

    @cached_property
    def types(self) -> dict[str, Any]:
        """The type that each column had at the fit."""
        return {name: present(column).dtype for name, column in self.model.data.items()}

    def __call__(self, frame: pd.DataFrame) -> tuple[Array, Array, pd.DataFrame]:
        """The design matrix and offset for new values, NaN at a gap, and the values used."""
        spelt = {name.replace(" ", ""): name for name in self.needed if name not in frame}
        frame = frame.rename(columns=lambda x: spelt.get(x.replace(" ", ""), x) if "(" in x else x)
        for key, variable in self.model.variables.items():
            if key not in self.row_wise and variable.label not in frame:
                raise ValueError(
                    f"{variable.label} depends on the other rows, so new rows need its value, as a "
                    f"column named {variable.label!r}. center() and scale() keep their fitted state"
                )
        if absent := [name for name in self.needed if name not in frame]:
            raise ValueError(f"the new rows need a value for {listed(absent)}")
        frame = frame[self.needed].copy()
        for name in self.model.data.columns.intersection(self.needed):
            frame[name] = _as_fitted(frame[name], self.types[name])
        X, offset = (
            np.full((len(frame), len(self.model.names)), np.nan),
            np.full(len(frame), np.nan),
        )
        data = Columns(frame)
        values = {
            key: variable(data) if key in self.row_wise else data[variable.label]
            for key, variable in self.model.variables.items()
        }
        kept = shared_rows(values.values(), len(frame))
        if not len(kept):
            return X, offset, frame
        for key, x in values.items():
            levels = self.model.values[key].cat.categories if key in self.model.factors else None
            x = x.loc[kept]
            values[key] = finite(x, frame.index) if levels is None else factor(x, levels)
        X[kept], offset[kept], *_ = self.model.encode(values, len(kept))
        return X, offset, frame

    def are_design_rows(self, X: Array) -> bool:
        """Whether unnamed numbers can only be rows of the design, and not values of variables."""
        names, needed = self.model.names, self.needed
        if list(names) == needed:  # Both readings agree.
            return True
        if X.shape[-1:] != (len(names),) or self.model.offset.any():
            return False
        one_variable = X.ndim == 1 and len(needed) == 1
        constant = names[0] != "Intercept" or bool((X[..., 0] == 1).all())
        return constant and not one_variable and len(names) != len(needed)

    @cached_property
    def at_means(self) -> tuple[Array, Array, dict[str, float], list[str]]:
        """The row and offset at the means of the columns, those means, and what was averaged.

        A factor has no mean, so the row is an average over its observed levels. So it is for an
        indicator, and for a variable that is not row-wise or not defined at the mean.
        """
        numeric = {k: present(self.model.data[k]) for k, t in self.types.items() if t.kind in "iuf"}
        means = {
            name: x.astype(float).mean() for name, x in numeric.items() if not _is_indicator(x)
        }
        frame, values, averaged = self.model.data.assign(**means), dict(self.model.values), []
        used: dict[str, float] = {}
        for key, variable in self.model.variables.items():
            selects = any(
                isinstance(n, ast.Eq | ast.NotEq | ast.In) for n in ast.walk(variable.tree)
            )
            discrete = key in self.model.factors or selects or _is_indicator(self.model.values[key])
            movable = not discrete and key in self.row_wise and means.keys() & variable.columns
            if movable and (moved := _if_defined(variable, frame)) is not None:
                values[key] = moved
                used |= {name: means[name] for name in variable.columns if name in means}
            else:
                averaged.append(variable.label)
        X, offset, *_ = self.model.encode(values, len(frame))
        return X.mean(axis=0, keepdims=True), offset.mean(keepdims=True), used, averaged


def _if_defined(variable: Variable, frame: pd.DataFrame) -> Any:
    """A numeric variable's values, or None unless every row has one."""
    try:
        return finite(variable(Columns(frame)).reindex(range(len(frame))), frame.index)
    except ValueError:
        return None


def _is_indicator(values: Any) -> bool:
    return bool(np.isin(values, (0, 1)).all())


def _as_fitted(column: pd.Series, fitted: Any) -> Any:
    """A column of new rows in the type that it had at the fit."""
    new = present(column)
    new = new.astype(object).infer_objects() if new.dtype == "category" else new
    if fitted == "category":
        codes = factor(new, fitted.categories).cat.codes
        new = pd.Series(pd.Categorical.from_codes(codes, dtype=fitted), new.index)
    elif fitted.kind == "b":
        new = factor(numbers(new, column.index), [0, 1]).astype(int).astype("boolean")
    elif fitted.kind in "iuf" and new.dtype.kind not in "iuf" and len(new):
        new = numbers(new, column.index)
    return new.reindex(range(len(column))).array
