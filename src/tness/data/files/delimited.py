"""A text file as rows of cells."""

import csv
import io
import re
from itertools import islice, takewhile
from statistics import multimode

from charset_normalizer import from_bytes

from .grid import SAMPLE, Grid, Reading, limit
from .numbers import is_number, is_word

_ONE_COLUMN, _END = "\x1f", "end-of-file"
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_LONGEST = 10_000  # Characters of a line that are looked at to find the layout.
# Not #N/A or #DIV/0!, nor # as the name of a column, nor a label such as #12.
_COMMENT = r"#+(?![#,;|\t\d]|\w*[/!?])"
_DATA_HEADER = re.compile(r"^Data:.*\n\s*[-+.\d][-+.\dEe \t,;]*$", re.MULTILINE)


def read_text(content: bytes, encoding: str | None, how: Reading) -> Grid:
    """The cells from the header on, if that is given or follows ``Data:``, or else below comments.

    The last comment that has a name for each column is kept, since it may be the header.
    """
    lines = _decode(content, encoding)[: how.last_line]
    lines[: how.first_line - 1] = ["\n"] * min(how.first_line - 1, len(lines))
    if declared := re.match(r'"?sep=(.)"?$', "".join(lines[:1])):
        how.separator, lines[0] = how.separator or declared[1], "\n"
    comment = "(?!)" if "#" in how.formula else _COMMENT  # The formula may name "# of cases".
    head = "".join(lines[: 5 * SAMPLE])
    if how.header_line is None and (marked := _DATA_HEADER.search(head)):
        how.header_line = head.count("\n", 0, marked.start()) + 1
    above = list(takewhile(re.compile(rf"\s*$|{comment}").match, lines))
    if how.header_line and how.header_line <= len(lines):
        above = lines[: how.header_line - 1]
        lines[len(above)] = re.sub(f"^(Data:|{comment})", "", lines[len(above)])

    lines[: len(above)] = ["\n"] * len(above)
    sample = [line[:_LONGEST] for line in islice(filter(str.strip, lines), SAMPLE)]
    separator = how.separator = how.separator or _separator(sample, how.decimal)
    header: Grid = {}
    width = _width([_cells(line, separator) for line in sample])
    for number, line in enumerate(above if how.header_line is None else [], 1):
        row = _cells(line[:_LONGEST].lstrip("#"), separator)
        if any(row) and len(row) == width and not any(map(is_number, row)):
            header = {number: list(row)}
    if skipped := sum(bool(line.strip()) for line in above) - len(header):
        how.notes.append(f"skipped {skipped} line{'s' * (skipped > 1)} above the table")
    return header | _split(lines, separator)


def _decode(content: bytes, encoding: str | None) -> list[str]:
    match = None if encoding else from_bytes(content, cp_isolation=_ENCODINGS, threshold=10).best()
    try:
        text = content.decode(encoding) if encoding else None if match is None else str(match)
    except LookupError:
        raise ValueError(f"there is no encoding named {encoding!r}") from None
    if text is None or "\0" in text:
        raise ValueError(
            "this is not text, a workbook or a Stata file. Save it as CSV or, if it is text after "
            "all, give its --encoding"
        )
    return io.StringIO(text.lstrip("\ufeff").removesuffix("\x1a"), newline=None).readlines()


def _split(lines: list[str], separator: str) -> Grid:
    limit("".join(lines).count(separator) * (separator != " ") + len(lines), "cells")
    if separator == " ":
        lines = [line.expandtabs().strip() + "\n" for line in lines]
    grid: Grid = {}
    start, reader = 1, csv.reader([*lines, _END], delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                grid[start] = list(cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {start}: {error}. Is a quotation mark left open?") from None
    if (last := grid.popitem())[1] != [_END]:
        raise ValueError(f"line {last[0]}: a quotation mark is never closed")
    return grid


def _cells(line: str, separator: str) -> list[str]:
    line = line.expandtabs().strip() if separator == " " else line
    return [c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _separator(lines: list[str], decimal: str | None) -> str:
    """The separator that leaves the most characters in numbers, but for a comma at the end."""
    splits = {s: [_cells(line, s) for line in lines] for s in ("\t", *";|, ", _ONE_COLUMN)}
    widths = {s: _width(rows) for s, rows in splits.items()}
    scores = {
        s: sum(len(cell.rstrip(",")) for row in rows for cell in row if is_number(cell))
        for s, rows in splits.items()
        if s == _ONE_COLUMN or widths[s] > 1
    }
    words = any(is_word(cell) for row in splits[" "][len(lines) // 2 :] for cell in row)
    if words and any(map(scores.get, "\t;|,")):
        scores.pop(" ", None)  # the spaces are those of the text in some column
    best = max(scores, key=scores.__getitem__)
    rivals = (s for s in ", " for row in splits[s] if row[1:] and all(map(is_number, row)))
    rival = next((s for s in rivals if s in scores), None)
    if best != _ONE_COLUMN or rival is None or rival == decimal:
        return best
    # Lines such as 12,5 are one number or two. The header tells, or a form that no integer has.
    if above := list(takewhile(lambda line: not is_number(line.strip()), lines)):
        return rival if len(splits[rival][len(above) - 1]) >= widths[rival] else best
    if decimal or any(re.search(r"^-0,|,0\d|^-?\d+$", line) for line in lines):
        return best
    raise ValueError(
        f"there is no header, and {lines[0].strip()!r} could be one number or two. Give --decimal "
        f"comma or --decimal point for one column, or --separator {rival!r} for two"
    )


def _width(rows: list) -> int:
    """The commonest number of cells among the rows that hold a number."""
    return max(multimode(len(row) for row in rows if any(map(is_number, row))), default=0)
