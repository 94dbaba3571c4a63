"""A file's columns, and what was skipped or assumed in reading them."""

import io
import re
import sys
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ...numerics.progress import working
from ..frames import Columns, listed
from . import layout
from .columns import read_columns
from .delimited import read_text
from .grid import LIMITS, Reading, limit
from .numbers import number, text
from .totals import refuse_totals
from .workbooks import read_sheet

_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_STATA = re.compile(rb"<stata_dta>|[f-s][\x01\x02]\x01")  # Older formats start with their number.


@dataclass
class Table:
    """What was read from a file. ``tness.fit`` takes it as `data`, or alone if it is one sample."""

    frame: pd.DataFrame  #: The columns, indexed by their line in the file.
    notes: list[str]  #: What was skipped or assumed.
    faults: dict[str, str] = field(default_factory=dict)  #: Why a model cannot use some column.
    numeric: list[str] = field(default_factory=list)  #: The columns that hold mostly numbers.

    def response(self) -> pd.Series:
        """The one numeric column, with its missing values."""
        if len(self.frame) == 1:
            raise ValueError("there is only one row of data: give each observation its own line")
        if len(names := self.numeric or list(self.frame)) != 1 or not self.numeric:
            whole = len(names) == 2 and self.frame.head().map(text).map(str.isdigit).all(axis=None)
            raise ValueError(
                f"there are {len(self.numeric)} numeric columns, among {listed(self.frame)}. Say "
                f'which to use, as in --formula "{names[0]} ~ 1" or "{names[0]} ~ {names[-1]}"'
                + ". If this is one column with decimal commas, give --decimal comma"
                * bool(whole)
            )
        if fault := self.faults.get(names[0]):
            raise ValueError(fault)
        return self.frame[names[0]]

    def data(self, formula: str) -> pd.DataFrame:
        """The frame, once it is known that a formula can be evaluated on it."""
        from ..formulas.model import Formula

        made = Formula(formula, Columns(self.frame, self.faults))
        made.build(made.kept)
        return self.frame


@working("reading the file")
def read_table(
    path: str | Path,
    *,
    formula: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_line: int | None = None,
    first_line: int = 1,
    last_line: int | None = None,
    missing: Collection[str] = (),
    ragged: bool = False,
) -> Table:
    """Read delimited text, a workbook or a Stata file, as the command ``tness fit`` does.

    The keywords are that command's options, with ``missing`` for ``--na``. What is not given is
    found from the file, with the help of the names in ``formula``; a guess is refused.

    Examples
    --------
    >>> import tness
    >>> tness.read_table(tness.datasets.describe("engel").path).numeric
    ['food', 'income']
    """
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
        content = file.read(LIMITS["bytes"] + 1)
    limit(len(content), "bytes")
    how = Reading(
        formula or "", separator, decimal, header_line, max(first_line, 1), last_line, ragged
    )
    codes = {*missing, *map(number, missing)} - {None}
    if _WORKBOOK.match(content):
        grid = read_sheet(content, sheet, how)
    elif sheet is not None:
        raise ValueError("--sheet is for workbooks, and this is not one")
    elif _STATA.match(content):
        return _stata(content, codes)
    else:
        grid = read_text(content, encoding, how)
    for row in grid.values() if missing else ():
        row[:] = ["NA" if codes & {cell, number(cell)} else cell for cell in row]
    frame, faults, numeric = read_columns(*layout.find(grid, how), how)
    if last_line is None:
        refuse_totals(frame)
    return Table(frame, list(dict.fromkeys(how.notes)), faults, numeric)


def _stata(content: bytes, missing: set) -> Table:
    frame = pd.read_stata(io.BytesIO(content), convert_dates=False)
    frame = frame.mask(frame.isin(["", *missing])).set_axis(frame.index + 1)
    table = Table(frame, [], numeric=list(frame.select_dtypes("number")))
    for name, column in frame.select_dtypes("category").items():
        if any(not isinstance(level, str) for level in column.cat.categories):
            table.faults[name] = f"only some values of {name!r} have labels: write C({name})"
    return table
