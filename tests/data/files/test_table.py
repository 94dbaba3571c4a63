import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tness import read_table
from tness.data.design import design
from tness.data.files import grid

Y = [12.5, 1300.25, -0.75, 40.0, 7.125, 98.5]
X = [3.0, 1.0, 4.0, 1.5, 9.0, 2.0]
CLEAN = "y,x\n" + "".join(f"{y},{x}\n" for y, x in zip(Y, X, strict=True))
BODY = CLEAN.removeprefix("y,x\n")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
COLUMN = "".join(f"{y}\n" for y in Y)


@pytest.fixture
def read(tmp_path):
    def read(content, formula=None, **options):
        path = tmp_path / "data"
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            for name, rows in content.items():
                sheet = book.create_sheet(name)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(path, formula=formula, **options)
        if formula is None:
            return table.response().dropna().tolist()
        return design(formula, data=table)

    return read


def numbered(text, first, separator=","):
    header, *lines = text.splitlines()
    return first + header + "".join(f"\n{i}{separator}{line}" for i, line in enumerate(lines))


TABLES = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "    "),
    "decimal commas": GERMAN,
    "thousands": GERMAN.replace("1300", "1.300"),
    "thin spaces": GERMAN.replace("1300", "1\u202f300"),
    "quoted thousands": CLEAN.replace("1300.25", '"1,300.25"'),
    "minus sign": CLEAN.replace("-", "−"),
    "byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows title": ("Mesures de l'été\n" + GERMAN).encode("cp1252"),
    "sep line": "sep=;\n" + GERMAN,
    "comments": '# Measured 1959 to 2014, "in ppm\n#\n# See y and x\n#  y   x\n'
    + BODY.replace(",", "  "),
    "comments above a header": "# by,hand\n# 12,13\n" + CLEAN,
    "NIST": "Data:  1 Response\n  B0  0.26  0.23\n  B1  1.00  0.4\n\nData:  y  x\n"
    + BODY.replace(",", " "),
    "source below": CLEAN + "Data: the laboratory\n",
    "titles": "Report, second edition\nRows,6\n\n" + CLEAN,
    "units": "y,x\nkg,cm\n" + BODY,
    "empty rows": CLEAN.replace("\n", "\n,\n\n"),
    "footer": CLEAN + "\nSource: the laboratory, March 2024\n",
    "total": "y,x,\n" + BODY.replace("\n", ",\n") + "Total,20.5,\n",
    "upper case": CLEAN.upper(),
    "frame index": numbered(CLEAN, ","),
    "R row names": numbered(CLEAN.replace(",", " "), "", " "),
    "unused bad column": "y,x,z\n" + BODY.replace("\n", ",1\n").replace(",1\n", ",oops\n", 1),
    "missing": CLEAN + "NA,1\n2,\nn/a,3\n-,4\n#N/A,5\n",
    "sheets": {
        "notes": [["Read me"], ["Version", 2]],
        "data": [["Title"], [], [None, "y", "x"], *([None, *r] for r in zip(Y, X, strict=True))],
    },
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_people_save_them(read, name):
    made = read(TABLES[name], "y ~ x")
    assert made.y.tolist() == Y
    assert made.X[:, 1].tolist() == X
    assert made.dropped == (5 if name == "missing" else 0)


COLUMNS = {
    "bare": COLUMN,
    "header": "body mass\n" + COLUMN,
    "title": "Weights, spring\n\nmass\n" + COLUMN,
    "decimal commas": "mass\n" + COLUMN.replace(".", ","),
    "bare decimal commas": COLUMN.replace(".", ","),
    "frame index": numbered("y\n" + COLUMN, ","),
    "series": numbered("0\n" + COLUMN, ","),
    "id": numbered("y\n" + COLUMN, "ID,"),
    "labels and a total": "name,y\n" + "".join(f"n{y},{y}\n" for y in Y) + f"Total,{sum(Y)}",
    "mean and sd": "name,y\n" + "".join(f"n{y},{y}\n" for y in Y) + "Mean,242.9\nSD,519\n",
    "a person called Max": "name,y\n" + "".join(f"{'Max' * (y == Y[-1]) or 'Al'},{y}\n" for y in Y),
    "currency": "".join(f"{y} €\n" for y in Y),
    "numbers as text": {"data": [["y"], *([y] for y in Y[:3]), *([str(y)] for y in Y[3:])]},
}


@pytest.mark.parametrize("name", COLUMNS)
def test_one_numeric_column_needs_no_formula(read, name):
    assert read(COLUMNS[name]) == Y


TWO_SHEETS = {name: [["y"], *([y * k] for y in Y)] for k, name in enumerate("ab")}


@pytest.mark.parametrize(
    ("content", "message", "options", "values"),
    [
        ("y\n850\n1.070\n930\n", "line 3.*--decimal", {"decimal": ","}, [850, 1070, 930]),
        ("y\n850\n1,070\n930\n", "line 3.*--decimal", {"decimal": "."}, [850, 1070, 930]),
        ("1,5\n2,25\n3,5\n", "one number or two", {"decimal": ","}, [1.5, 2.25, 3.5]),
        ("mass, kg\n1,5\n2,25\n3,5\n", "--decimal comma", {"decimal": ","}, [1.5, 2.25, 3.5]),
        ("2024\n1.5\n2.5\n3.5\n", "--header-line 1", {"header_line": 1}, [1.5, 2.5, 3.5]),
        ("y\n" + COLUMN + str(sum(Y)), "line 8 holds the sum", {"last_line": 7}, Y),
        ("y\n1\n2\nlost\n4\n", "line 4.*'lost'.*--na", {"missing": ["lost"]}, [1, 2, 4]),
        (
            "n\ty\n"
            + "".join(f"a{i}  \t{y}\n" if i != 3 else f"a   {y}\n" for i, y in enumerate(Y)),
            "--separator space",
            {"separator": " "},
            Y,
        ),
        (
            "6,2,3\n" + "".join(f"{y},a\n" for y in Y),
            "--first-line 2 --header-line 0",
            {"first_line": 2, "header_line": 0},
            Y,
        ),
        (TWO_SHEETS, "--sheet", {"sheet": "b"}, Y),
    ],
)
def test_a_doubt_is_refused_and_the_named_option_settles_it(
    read, content, message, options, values
):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **options) == values


@pytest.mark.parametrize(
    ("content", "formula", "message"),
    [
        ("", None, "empty"),
        ("y\n", None, "no column of plain numbers"),
        (b"\x89PNG\0\0\1\2" * 9, None, "not text, a workbook"),
        (b"PK\3\4 cut short", None, "cannot open the workbook"),
        (CLEAN, None, "--formula"),
        ("y\n#DIV/0!\n" + COLUMN, None, "line 2"),
        ("y\n" + COLUMN + "<0.5\n", None, "line 8"),
        ("y\n" + COLUMN + "inf\n", None, "line 8"),
        ("y\n1.5\n2020_01\n2.5\n", None, "line 3"),
        ("y\n1.5\n2.25\n3,5\n4.5\n", None, "line 4"),
        (CLEAN.replace("9.0", "nine"), "y ~ x", "line 6, column 'x': 'nine'"),
        (CLEAN.replace("7.125", "7,125"), "y ~ x", "line 6 .* has 3 cells.*decimal comma"),
        (CLEAN.replace("7.125,", ""), "y ~ x", "line 6 .* has 1 cell,"),
        (CLEAN.replace("7.125", '"7.125'), "y ~ x", "line 6: a quotation mark"),
        (CLEAN.replace("y,x", "y,y"), "y ~ 1", "two columns are named 'y'"),
        ("g,y\na,1\na,2\na,4\na total,7\nb,3\nb,9\n", None, "line 5 is a subtotal"),
    ],
)
def test_refusals_name_the_cause(read, content, formula, message):
    with pytest.raises(ValueError, match=message):
        read(content, formula)


def test_categories_are_not_taken_for_totals_or_missing_values(read):
    text = "g,y\nNone,1.5\naverage,2\ngood,4\nNone,8\ngood,3\naverage,5\n"
    made = read(text, "y ~ g")
    assert (len(made.y), len(made.names)) == (6, 3)


def test_a_predictor_that_counts_is_kept(read):
    assert read(numbered("y\n" + COLUMN, "dose,"), "y ~ .").names == ("Intercept", "dose")


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ50000"] = 1
    book.save(tmp_path / "data.xlsx")
    with pytest.raises(ValueError, match="10,000,000 cells"):
        read_table(tmp_path / "data.xlsx")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setitem(grid.LIMITS, "cells", 10)
    with pytest.raises(ValueError, match="may have 10 cells"):
        read(CLEAN)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 2**32), st.sampled_from([",.", ";,", "\t,", "\t."]), st.integers(-9, 9))
def test_every_digit_survives(read, seed, marks, power):
    values = np.random.default_rng(seed).standard_cauchy((12, 2)) * 10.0**power
    lines = (marks[0].join(repr(v).replace(".", marks[1]) for v in row) for row in values.tolist())
    made = read(f"y{marks[0]}x\n" + "\n".join(lines), "y ~ x - 1")
    np.testing.assert_array_equal(np.column_stack([made.y, made.X]), values)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=400)
@given(st.lists(st.sampled_from([*'1025,;.\t "-', "\n", "\n1", "\n2.5", "y", "Total", "NA", "é"])))
def test_any_text_is_read_or_refused_with_a_message(read, pieces):
    try:
        values = read("".join(pieces))
    except ValueError as error:
        assert list(_frames(error))[-1].startswith("tness.")  # ours, not a library's
    else:
        assert np.isfinite(values).all()


def _frames(error):
    trace = error.__traceback__
    while trace:
        yield trace.tb_frame.f_globals["__name__"]
        trace = trace.tb_next


@pytest.mark.parametrize("header", ["y, x", '"y", "x"', '"y","x"'])
def test_a_comma_after_a_whole_number_is_a_separator(read, header):
    made = read(f"{header}\n85, 31\n89, 21\n78, 26\n97, 22\n", "y ~ x")
    assert (made.y.tolist(), made.X[:, 1].tolist()) == ([85, 89, 78, 97], [31, 21, 26, 22])
