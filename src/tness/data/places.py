"""The rows at which to estimate or predict, from what the user gives as ``at``."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..numerics.arrays import Array
from .arrays import as_floats, require_finite
from .design import Design, Rows, is_table

_SAME = 1e-9  # Columns that differ by this share of their size are the same but for rounding.


def rows_at(design: Design, at: Any = None) -> Rows:
    """Rows for new data, given by name or laid out like those of `X`; by default the means.

    They have weights only if they give what the weights are made from.
    """
    rows = _own_rows(design, at)._replace(average=at is None)
    if design.scale:
        part = _part_rows(design, design.scale, at, rows)
        rows = _joined(rows, part)._replace(Z=part.X)
    if (
        design.weights
        and design.weights.formula
        and _given(design, at) >= set(design.weights.new_rows.needed)
    ):
        part = _part_rows(design, design.weights, at, rows)
        if (part.X[:, -1] <= 0).any():
            raise ValueError("the new rows need positive weights")
        rows = _joined(rows, part)._replace(weight=part.X[:, -1])
    return rows


def _given(design: Design, at: Any) -> set[str]:
    """The names for which new rows have values."""
    from .frames import as_frame

    if at is None or design.formula is None:
        return set(design.variables(weights=False))
    if not (_by_name(at) or is_table(at)):
        return set()
    return set(at.index if hasattr(at, "iloc") and at.ndim == 1 else as_frame(at))


def _by_name(at: Any) -> bool:
    """Whether this is a mapping from names, or a list of them."""
    return isinstance(at[0] if isinstance(at, list) and at else at, Mapping)


def _part_rows(design: Design, part: Design, at: Any, rows: Rows) -> Rows:
    """New rows for the scale or the weights. After ``fit(y, X)`` they follow from X."""
    if at is None or (design.formula and part.formula):
        return _own_rows(part, at)
    if part.formula:
        return _own_rows(part, dict(zip(design.names, rows.X.T, strict=True)))
    X = np.column_stack([np.ones(len(design.y)), design.X])
    combination = np.linalg.lstsq(X, part.X)[0]
    if not np.allclose(X @ combination, part.X, 0, _SAME * np.abs(part.X).max()):
        raise ValueError("the scale's columns do not follow from X: for new rows use formulas")
    return Rows(combination[0] + rows.X @ combination[1:], rows.offset)


def _own_rows(design: Design, at: Any) -> Rows:
    if at is None and design.formula:
        numbers = design.formula.data[design.formula_predictors.numbers].astype(float)
        return Rows(*design.new_rows.at_means[:2], values=numbers.mean().to_frame().T)
    if at is None:
        return Rows(design.X.mean(axis=0, keepdims=True), np.zeros(1))
    if _by_name(at) or (is_table(at) and design.labels):
        return _named_rows(design, at)
    X = as_floats(at, "at")
    if design.formula and not design.new_rows.are_design_rows(X):
        example = ", ".join(f"{name!r}: ..." for name in design.new_rows.needed[:4])
        raise ValueError(f"after a formula fit, give new values by name, as in {{{example}}}")
    return _plain_rows(design, X)


def _named_rows(design: Design, at: Any) -> Rows:
    from .frames import as_frame, listed

    needed = design.new_rows.needed if design.formula else list(design.names)
    one_row = hasattr(at, "iloc") and at.ndim == 1 and at.index.inferred_type == "string"
    given = as_frame(dict(at) if one_row and at.name not in needed else at)
    if design.formula:
        X, offset, used = design.new_rows(given)
        return Rows(X, offset, used, values=used)
    if absent := [name for name in needed if name not in given]:
        raise ValueError(f"the new rows need a value for {listed(absent)}")
    return _plain_rows(design, as_floats(given[needed], "at"))._replace(given=given[needed])


def _plain_rows(design: Design, X: Array) -> Rows:
    names = design.names
    X = X.reshape((-1, 1) if len(names) == 1 else (1, -1)) if X.ndim < 2 else X
    if X.ndim != 2 or X.shape[1] != len(names):
        wanted = f"{len(names)} values, for {', '.join(names)}"
        raise ValueError(f"each new row needs {wanted}; got shape {X.shape}")
    require_finite(np.where(np.isnan(X), 0, X), "at")
    gaps = np.where(np.isnan(X).any(axis=1), np.nan, 0.0)
    return Rows(X + gaps[:, None], gaps)


def _joined(rows: Rows, part: Rows) -> Rows:
    """Rows with the gaps and the named values of another formula's too."""
    gaps, given = 0 * part.offset, rows.given
    if given is not None and part.given is not None:
        given = given.join(part.given.drop(columns=list(given), errors="ignore"))
    return rows._replace(X=rows.X + gaps[:, None], offset=rows.offset + gaps, given=given)
