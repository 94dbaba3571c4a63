"""``tness fit``: fit normal and t errors to the data in a file."""

from __future__ import annotations

import argparse
import gc
import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tness.data.design import Design
    from tness.data.files.table import Table

_MARKS = {"point": ".", ".": ".", "comma": ",", ",": ","}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_PLAIN_ESTIMANDS = {
    "mean": ("mean", "the mean"),
    "median": ("median", "the median"),
    "sd": ("sd", "the standard deviation"),
    "scale": ("scale", "the scale, sigma"),
    "mad": ("mean_absolute_deviation", "the mean absolute deviation"),
}
_ESTIMANDS_AT = {
    "quantile": ("Q", "the quantile at level Q"),
    "shortfall": ("Q", "the mean beyond the quantile at level Q"),
    "probability": ("Y", "the probability of Y or less"),
    "exceedance": ("Y", "the probability of more than Y"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", help="CSV, TSV, xlsx or dta; - for standard input")
    add("--formula", metavar="F", help='such as "y ~ x + group"; not needed for one numeric column')
    add("--df", type=float, help="fix the degrees of freedom; inf gives the normal fit")
    add("--scale-formula", metavar="F", help='terms in which log sigma is linear, such as "~ x"')
    add("--skew", action="store_true", help="fit skewed errors")
    add("--weights", metavar="W", help="known precisions: a column, or such as 1/x^2")
    add("--anova", action="store_true", help="also test each term")
    add("--level", type=float, default=0.95, help="confidence level (default: 0.95)")
    add("--json", action="store_true", help="print JSON instead of the summary")
    add("--plot", metavar="FILE", type=Path, help="save the diagnostic plot (png, svg or pdf)")
    add("--stable", metavar="ALPHA", type=float, help="least squares with spherical stable errors")

    add = parser.add_argument_group("what to estimate").add_argument
    for option, (name, meaning) in _PLAIN_ESTIMANDS.items():
        add(f"--{option}", dest="plain", action="append_const", const=name, help=meaning)
    for option, (value, meaning) in _ESTIMANDS_AT.items():
        add(f"--{option}", metavar=value, nargs="+", action="extend", help=meaning)
    add("--deciles", action="store_true", help="the nine deciles")
    add("--original-units", action="store_true", help="estimate for y, if the response is log(y)")
    add("--rule", help="in place of the default: wide, narrow, or such as empirical_bayes")
    add("--at", metavar="NAME=VALUE", nargs="+", action="extend", help="one for each predictor")

    add = parser.add_argument_group("how to read the file, if it leaves a doubt").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", metavar="S", help="comma, semicolon, tab, space or any one character")
    add("--decimal", choices=_MARKS, metavar="MARK", help="the decimal mark: point or comma")
    add("--encoding", help="such as cp1251 (default: Unicode or Western European)")
    add("--header-line", metavar="N", type=int, help="the line of the header; 0 if there is none")
    add("--first-line", metavar="N", type=int, default=1, help="skip the lines above this one")
    add("--last-line", metavar="N", type=int, help="the last line of data")
    add("--ragged", action="store_true", help="fill short rows, and ignore cells past the header")
    add("--na", metavar="TEXT", action="append", default=[], help="also means a missing value")


def run(arguments: argparse.Namespace) -> int:
    """Read the file, fit it and print the result."""
    gc.disable()  # Imports and the rows of a file are millions of objects, and none is garbage.
    try:
        return _run(arguments)
    finally:
        gc.freeze()
        gc.enable()


def _run(arguments: argparse.Namespace) -> int:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # names that the terminal cannot show
    _find_file(arguments)
    _check(arguments)
    options: dict[str, Any] = {"level": arguments.level}
    estimands, table = _estimands(arguments), _read(arguments)
    y, data = (table, None) if arguments.formula is None else (arguments.formula, table)
    result: Any
    if arguments.stable is not None:
        from tness.stable import ols

        result = ols(y, data=data, alpha=arguments.stable)
    else:
        result = _fit(y, data, arguments)
        options |= {"estimands": estimands, "rule": arguments.rule}
        options |= {
            "at": _at(arguments.at, result.design),
            "original_units": arguments.original_units,
        }

    notes = []
    if data is None and table.frame.shape[1] > 1:
        notes.append(f"fitting {result.design.response!r}, the one numeric column")
    if count := result.design.dropped:
        notes.append(f"dropped {count:,} row{'s' * (count > 1)} with missing values")
    for note in notes:
        _notice(note)
    notes = table.notes + notes
    terms = result.anova() if arguments.anova else None
    if arguments.json:
        record = result.to_dict(**options) | {"notes": notes}
        if terms is not None:
            record["anova"] = terms.rename_axis("term").reset_index().to_dict("records")
        output = json.dumps(record, allow_nan=False, indent=2)
    else:
        output = str(result.summary(**options)) + ("" if terms is None else f"\n\n{_tests(terms)}")
    if arguments.plot:
        result.plot(arguments.level).savefig(arguments.plot, dpi=200)
    print(output)
    return 0


def _fit(y: Any, data: Any, arguments: argparse.Namespace) -> Any:
    """The t fit or, if df cannot be estimated, the fits that do exist."""
    from tness.data.spread import design_with_spread
    from tness.fitting import NoMaximumError, needs_compiling
    from tness.inference.interface import fit_design
    from tness.inference.no_maximum import FixedFits

    made = design_with_spread(y, None, data, arguments.scale_formula, arguments.weights)
    if needs_compiling():
        _notice("compiling the solver, which is needed only once (about half a minute)")
    try:
        return fit_design(made, arguments.df, arguments.skew)
    except NoMaximumError as refusal:
        if arguments.df is not None:
            raise
        return FixedFits(made, refusal, arguments.skew)


def _tests(terms: Any) -> Any:
    from tness.report import Report, number, phrase

    rows = [
        [term, number(F), str(dfn), f"{round(dfd, 1)}", phrase(p)]
        for term, F, dfn, dfd, p in terms.itertuples()
    ]
    return Report("A test of each term", [[["", "F", "df", "denominator df", ""], *rows]])


def _find_file(arguments: argparse.Namespace) -> None:
    """Take the file back from an option with many values, as in ``--quantile 0.9 data.csv``."""
    for name in (*_ESTIMANDS_AT, "at"):
        values = getattr(arguments, name) or []
        for value in values[1:]:
            belongs = (
                "=" in value if name == "at" else re.fullmatch(r"[-+]?[\d.][\d.,eE%+-]*", value)
            )
            if arguments.file is None and not belongs:
                arguments.file = values.pop(values.index(value))
    if arguments.file is None:
        raise ValueError("name the file first, as in: tness fit data.csv --quantile 0.9")


def _check(arguments: argparse.Namespace) -> None:
    """Refuse bad options before any slow work."""
    from tness.numerics.checks import confidence_level

    try:
        confidence_level(arguments.level)
    except ValueError as error:
        raise ValueError(f"--{error}") from None
    if arguments.at and arguments.formula is None:
        raise ValueError("--at gives the values of predictors, so it needs --formula")
    if (arguments.scale_formula or arguments.weights) and arguments.formula is None:
        raise ValueError('--scale-formula and --weights need --formula, such as "y ~ 1"')
    if plot := arguments.plot:
        if plot.suffix.lower() not in (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".eps"):
            raise ValueError(f"--plot needs a name that ends in .png, .svg or .pdf; got {plot}")
        if not plot.parent.is_dir():
            raise ValueError(f"--plot: there is no folder {plot.parent}")
    for_t = ["plot", "plain", "deciles", "rule", "at", "original_units", *_ESTIMANDS_AT]
    for_t += ["scale_formula", "skew", "weights"]
    given = arguments.df is not None or any(getattr(arguments, name) for name in for_t)
    if arguments.stable is not None and given:
        raise ValueError(
            "--stable takes no --df, --plot, --rule, --at, --skew, --scale-formula, --weights or "
            "estimand: they need t"
        )


def _estimands(arguments: argparse.Namespace) -> list[Any] | None:
    from tness import estimands

    chosen = [getattr(estimands, name)() for name in arguments.plain or []]
    chosen += [estimands.quantile(k / 10) for k in range(1, 10) if arguments.deciles]
    for name in _ESTIMANDS_AT:
        try:
            chosen += map(getattr(estimands, name), map(float, getattr(arguments, name) or []))
        except ValueError as error:
            raise ValueError(f"--{name}: {error}") from None
    return chosen or None


def _read(arguments: argparse.Namespace) -> Table:
    from tness.data.files.table import read_table

    separator = _SEPARATORS.get(arguments.separator, arguments.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"--separator must be one character, or tab; got {separator!r}")
    further = (arguments.scale_formula or "").replace("~", ""), arguments.weights
    table = read_table(
        arguments.file,
        formula=arguments.formula and " + ".join(filter(None, [arguments.formula, *further])),
        sheet=arguments.sheet,
        separator=separator,
        decimal=_MARKS.get(arguments.decimal),
        encoding=arguments.encoding,
        header_line=arguments.header_line,
        first_line=arguments.first_line,
        last_line=arguments.last_line,
        missing=arguments.na,
        ragged=arguments.ragged,
    )
    for note in table.notes:
        _notice(note)
    return table


def _at(pairs: list[str] | None, design: Design) -> dict[str, Any] | None:
    """The values of the predictors, in the types of their columns."""
    from tness.data.frames import listed

    if not pairs or design.formula is None:
        return None
    needed = design.variables()
    at: dict[str, Any] = {}
    for pair in pairs:
        given, equals, value = (part.strip() for part in pair.partition("="))
        name = given if given in needed else {_bare(x): x for x in needed}.get(_bare(given))
        if not equals or name is None or name in at:
            raise ValueError(
                f"--at takes NAME=VALUE once for each of {listed(needed)}; got {pair!r}"
            )
        kind = getattr(needed[name], "kind", "f")
        try:
            logical = {"true": True, "false": False}.get(value.lower()) if kind == "b" else None
            at[name] = value if kind not in "biuf" else float(value) if logical is None else logical
        except ValueError:
            raise ValueError(f"--at: {name!r} needs a number, such as 1.5; got {value!r}") from None
    return at


def _bare(name: str) -> str:
    return name.lower().replace(" ", "")


def _notice(text: str) -> None:
    print(f"tness fit: {text}", file=sys.stderr, flush=True)
