"""From the text of a formula, as R users type it, to its variables and its terms.

A *variable* is the response, a column or a call. Each is replaced by a placeholder, so that
formulaic expands only ``+ - * / : ^``, and no column's name can change what a formula means.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from formulaic import Formula
from formulaic.errors import FormulaicError

from ..frames import listed, plain
from .functions import CONSTANTS, FUNCTIONS
from .variables import Variable

PLACEHOLDER = r"_variable_\d+_"
_MAX_PRODUCTS = 200_000  # Expanding (a + b + ...)^k takes time in proportion to their number.
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WORD = r"[^\W\d][\w.]*"
_QUOTED = r"""`([^`]*)`|Q\(['"](.*?)['"]\)"""
_STRING = r""""[^"]*"|'[^']*'"""
# A word takes with it the bracket of a call, or the sign after the name of an argument.
_OTHER = rf"{_NUMBER}|(?:splines::|dplyr::)?{_WORD}(?:\s*\(|\s*=(?!=))?|%(?:in|/)?%|\*\*|[<>=!]=|\S"
_PYTHON = {"^": "**", "!": "not", "&": "and", "|": "or", "{": "(", "}": ")"}
_PYTHON |= {"%in%": "in", "%%": "%", "%/%": "//"}


@lru_cache(maxsize=16)
def parse(formula: str, columns: tuple[str, ...]) -> tuple[Variable, dict[str, Variable], Formula]:
    """The response, the other variables by placeholder, and the terms that these make.

    The result is shared between calls, so a variable must be made fresh before it is evaluated.
    """
    tokens = list(_tokens(plain(formula), columns))
    if tokens.count("~") != 1 or "~" in (tokens[0], tokens[-1]):
        raise ValueError(f"a formula has the form 'response ~ terms'; got {formula!r}")
    response = _variable(tokens[: (tilde := tokens.index("~"))], columns)
    known: dict[str, tuple[str, Variable]] = {}

    def placeholder(part: list[str]) -> str:
        new = _variable(part, columns)
        return known.setdefault(ast.dump(new.tree), (f"_variable_{len(known)}_", new))[0]

    text = ""
    call: list[str] = []  # The tokens of a variable whose brackets are still open.
    for token in tokens[tilde + 1 :]:
        if call or re.fullmatch(rf"{_WORD}\(?|\{{", token):
            call.append(token)
            if sum(t.endswith(("(", "{")) - (t in ")}") for t in call) == 0:
                text, call = f"{text} {placeholder(call)}", []
        elif token == ".":
            others = (j for j, name in enumerate(columns) if name not in response.columns)
            every = " + ".join(placeholder([f"_{j}"]) for j in others)
            text += f" ( {every} )" if every else " 1"
        else:
            text += " " + {"**": "^", "%in%": ":"}.get(token, token)
    variables = dict(known.values())
    try:
        terms = _terms(text + " (" * bool(call), variables)
    except (FormulaicError, ValueError) as error:
        cause = re.sub(PLACEHOLDER, lambda key: variables[key[0]].label, str(error).split("\n")[0])
        raise ValueError(f"cannot read the formula {formula!r}: {cause}") from None
    used = {factor.expr for term in terms for factor in term.factors}
    return response, {key: variables[key] for key in variables if key in used}, terms


def _terms(text: str, variables: dict[str, Variable]) -> Formula:
    """Expand the terms. Refuse arithmetic, which R refuses too or silently reads as crossing."""
    if re.search(r"[|~]", text):
        raise ValueError("there are no random effects, and a logical 'or' belongs inside I()")
    if symbol := re.search(r"[<>=!&%]+", text):
        raise ValueError(f"{symbol[0]} belongs inside I()")
    for one in re.finditer(r"(?<!\^) [01]\b", text):
        if text.count("(", 0, one.start()) > text.count(")", 0, one.start()):
            raise ValueError("0 and 1 belong outside all brackets, and arithmetic inside I()")
    # The only numbers are powers, and a 0 or 1 that is added or taken away.
    rest = re.sub(r"\^ \d+|(?<![*/:]) [01](?= [-+)]|$)", "", text)
    if number := re.search(rf"(?<= ){_NUMBER}", rest):
        raise ValueError(f"put arithmetic inside I(), and a column named {number[0]} in backticks")
    if square := re.search(rf"({PLACEHOLDER}) [*:] \1", text):
        raise ValueError(f"for a square, write I({square[1]}^2)")
    powers = list(re.finditer(rf"(?:({PLACEHOLDER})|\)) \^ (\d+)", text))
    if any(len(variables) ** min(int(power[2]), 20) > _MAX_PRODUCTS for power in powers):
        raise ValueError("it crosses too many variables")
    terms = Formula(text)
    for power in powers:
        if power[2] != "1" and terms == Formula(f"{text[: power.start(2)]}1{text[power.end() :]}"):
            raise ValueError(f"for a power, write I({power[1] or '(...)'}^{power[2]})")
    used = {factor.expr for term in terms for factor in term.factors}
    for key in variables:
        if key not in used and text.count(key) == 1:
            raise ValueError(f"- {key} removes a term that is not there; subtract inside I()")
    return terms


def _tokens(formula: str, columns: tuple[str, ...]) -> Iterator[str]:
    """Split a formula. Column j becomes ``_j``, and a function keeps its opening bracket."""
    places = {name: f"_{j}" for j, name in enumerate(columns)}
    for match in re.finditer(
        f"{_QUOTED}|({_bare_names(formula, columns)})|{_STRING}|{_OTHER}", formula
    ):
        token = match[0]
        word = re.match(_WORD, token)
        owner = token.rpartition(".")[0] if token.endswith("(") else token.partition(".")[0]
        if match.lastindex:
            name = match[match.lastindex]
        elif word and token in places:
            name = token
        elif word and owner in places and owner not in ("np", "contr"):
            yield places[owner] + token.removeprefix(owner)  # such as x.mean()
            continue
        elif word and word[0] == token and owner not in (*CONSTANTS, "True", "False", "None"):
            name = token
        else:
            yield re.sub(r"\.(?=\w+=)", "_", re.sub(r"\s|\w+::", "", token)) if word else token
            continue
        if name not in places:
            raise ValueError(f"no column is named {name!r}; there are {listed(columns)}")
        yield places[name]


def _bare_names(formula: str, columns: tuple[str, ...]) -> str:
    """A pattern for names such as ``body mass``, unless they also read as something else."""

    def reads_otherwise(name: str) -> bool:
        parts = [part.strip() for part in re.split(r"[-+*/:^~(),.<>=!&|]", name)]
        known = (re.fullmatch(r"\d*", x) or x in FUNCTIONS or x in columns for x in parts)
        arithmetic = len(parts) > 1 and all(known)
        return arithmetic or bool(re.fullmatch(rf"{_WORD}|{_NUMBER}|\s*", name))

    names = sorted((x for x in columns if x in formula and not reads_otherwise(x)), key=len)
    return rf"(?<![\w.])(?:{'|'.join(map(re.escape, names[::-1])) or '(?!)'})(?!\w)"


def _binds_otherwise_in_r(node: ast.AST) -> bool:
    match node:  # A left side in brackets starts after its operation does.
        case ast.Compare(left, [ast.In()], [right]):
            bare_left = isinstance(left, ast.BinOp) and left.col_offset == node.col_offset
            return bare_left or isinstance(right, ast.BinOp)
        case ast.BinOp(ast.BinOp(op=ast.Mult() | ast.Div()) as left, ast.Mod() | ast.FloorDiv()):
            return left.col_offset == node.col_offset
    return False


def _variable(tokens: list[str], columns: tuple[str, ...]) -> Variable:
    """Read tokens as a Python expression. R's logical operators bind as Python's words do."""
    source = " ".join(re.sub(r"^(as|is)\.", r"\1_", _PYTHON.get(token, token)) for token in tokens)
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        shown = re.sub(r"\b_(\d+)\b", lambda name: columns[int(name[1])], "".join(tokens))
        raise ValueError(
            f"cannot read the formula at {shown!r}. Is a bracket open? Write 1:3 as c(1, 2, 3)"
        ) from None
    used = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and re.fullmatch(r"_\d+", node.id):
            node.id = columns[int(node.id[1:])]
            used.append(node.id)
        elif isinstance(node, ast.Name):
            node.id = re.sub(r"^(as|is)_", r"\1.", node.id)
        elif _binds_otherwise_in_r(node):
            raise ValueError("R's %in%, %% and %/% bind before *: put brackets round each side")
    label = re.sub(r"^(as\.)?factor\(", "C(", ast.unparse(tree))
    if not used:
        raise ValueError(f"{label} uses no column; a name such as `2020` needs backticks")
    return Variable(tree, label, list(dict.fromkeys(used)))
