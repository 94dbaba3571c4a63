"""Any data frame as a pandas one, and its columns in a few plain types."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import partial
from statistics import mode
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

#: One spelling for accents, which can be stored as one character or as two.
plain = partial(unicodedata.normalize, "NFC")
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def as_frame(data: Any) -> pd.DataFrame:
    """A frame or a column of pandas, polars or Arrow, or a mapping, with names that are text."""
    if isinstance(data, Mapping):
        data = {name: _column(values) for name, values in data.items()}
        data = data if any(map(np.ndim, data.values())) else [data]
    elif type(data).__module__.startswith(
        "pyarrow"
    ):  # Its own conversion keeps dictionaries whole.
        data = data.to_pandas()
    elif not hasattr(data, "iloc"):
        table = nw.from_native(data, pass_through=True, allow_series=True)
        table = table.collect() if isinstance(table, nw.LazyFrame) else table
        table = table.to_frame() if isinstance(table, nw.Series) else table
        if isinstance(table, nw.DataFrame):
            data = {column.name: _to_pandas(column) for column in table.iter_columns()}
    frame = data if type(data) is pd.DataFrame else pd.DataFrame(data)
    given = frame.columns.tolist()
    names = [plain(str(name[0] if frame.columns.nlevels > 1 else name)) for name in given]
    if len(set(names)) < len(names):
        raise ValueError(f"two columns are named {mode(names)!r}: rename one")
    return frame if names == given else frame.set_axis(names, axis=1)


def _column(values: Any) -> Any:
    if type(values).__module__.startswith(("pyarrow", "polars")):
        values = as_frame(values).iloc[:, 0].array
    return next(iter(values)) if np.shape(values) == (1,) else values  # One value for every row.


def _to_pandas(column: Any) -> Any:
    if column.dtype in (nw.Enum, nw.Categorical):
        levels = getattr(column.dtype, "categories", None)  # Only an Enum has them in an order.
        return pd.Categorical(column.to_list(), levels, ordered=levels is not None)
    known = not column.dtype.is_nested() and column.dtype not in (nw.Int128, nw.UInt128)
    return column.to_numpy() if known else np.fromiter(column.to_list(), object)


class Columns(dict[str, pd.Series]):
    """The :func:`present` values of a frame's columns, each found when it is first wanted."""

    def __init__(self, frame: pd.DataFrame, faults: Mapping[str, str] | None = None) -> None:
        self.frame, self.faults = frame, faults or {}  # Why a file's column is not numbers.
        self.names = tuple(frame.columns.tolist())
        self._given: dict[str, pd.Series] = {}

    def given(self, name: str) -> pd.Series:
        """A column with its gaps, indexed by position. Later edits of the frame do not reach it."""
        if name not in self._given:
            self._given[name] = self.frame[name].reset_index(drop=True)
        return self._given[name]

    def __missing__(self, name: str) -> pd.Series:
        return self.setdefault(name, _present(self.given(name)))


def present(column: pd.Series) -> pd.Series:
    """The values that are not missing, indexed by position, in a type that NumPy knows."""
    return _present(column.reset_index(drop=True))


def _present(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.name.startswith("dictionary"):
        column = column.array.__arrow_array__().to_pandas().rename(column.name)
    values = column.dropna() if column.array.isna().any() else column
    if isinstance(values.dtype, np.dtype) and values.dtype != object:
        return values
    if values.dtype == "category" or values.dtype.kind in "mM":
        return values
    values = pd.Series(values.to_numpy(), values.index, name=column.name).infer_objects()
    if values.dtype == object and pd.api.types.infer_dtype(values) in _NUMBERS:
        values = values.astype(float)
    return values.dropna()


def numbers(values: pd.Series, index: pd.Index) -> pd.Series:
    """Values from :func:`present` in float64. `index` names the rows, for a refusal."""
    if values.dtype.kind in "biuf":
        return values if values.dtype == float else values.astype(float)
    name = values.name
    if values.dtype.kind in "cmM" or values.dtype == "category":
        raise ValueError(f"column {name!r} has the type {values.dtype}: make it real numbers first")
    first = pd.to_numeric(values.astype(str), errors="coerce").notna().idxmin()
    raise ValueError(
        f"column {name!r} holds text, such as {values[first]!r} in {row(index, first)}, where "
        "real numbers are needed"
    )


def similar_labels(name: str, levels: Iterable[object]) -> list[str]:
    """A notice, if two labels differ only in case, width, spacing or a stop at the end."""
    seen: dict[str, object] = {}
    for level in levels:
        key = re.sub(r"\s|[.,;:]+\s*$", "", unicodedata.normalize("NFKC", str(level)).casefold())
        if (other := seen.setdefault(key, level)) != level:
            return [
                f"column {name!r} has values that differ only in case, width or punctuation, such "
                f"as {other!r} and {level!r}; they are kept apart"
            ]
    return []


def row(index: pd.Index, position: int) -> str:
    """A row as its owner knows it, for a message."""
    return f"{index.name or 'row'} {index[position]}"


def listed(names: Iterable[object]) -> str:
    """Some names, for a message."""
    shown = list(map(repr, names))
    return ", ".join(shown if len(shown) <= 20 else [*shown[:20], "..."])
