"""One variable of a formula, such as ``log(x + 1)``, evaluated on the rows where it is defined."""

import ast
import operator as op
import re
from functools import reduce
from inspect import isfunction, signature
from typing import Any

import numpy as np
import pandas as pd
from formulaic.utils.cast import as_columns

from ...numerics.arrays import Indices
from ..frames import Columns, numbers
from .functions import CONSTANTS, FUNCTIONS, TYPED, WITH_GAPS, among, both, either

_OPERATORS: dict[type, Any] = {
    **{ast.Add: op.add, ast.Sub: op.sub, ast.Mult: op.mul, ast.Div: op.truediv, ast.Pow: np.power},
    **{ast.Mod: op.mod, ast.FloorDiv: op.floordiv, ast.USub: op.neg, ast.UAdd: op.pos},
    **{ast.And: both, ast.Or: either, ast.Not: np.logical_not},
    **{ast.Lt: op.lt, ast.LtE: op.le, ast.Gt: op.gt, ast.GtE: op.ge, ast.Eq: op.eq},
    **{ast.NotEq: op.ne, ast.In: among},
}


class Variable:
    """An expression, with what it learnt from the first data on which it was evaluated.

    Its value is a Series or a DataFrame that is indexed by position and leaves out missing rows.
    A part that gives one number for all rows, such as ``mean(x)``, keeps its first value.
    """

    def __init__(self, tree: ast.expr, label: str, columns: list[str]) -> None:
        self.tree, self.label, self.columns = tree, label, columns
        self.state: dict[ast.AST, dict] = {}
        self._constants: dict[ast.AST, Any] = {}

    def fresh(self) -> "Variable":
        """The same expression, with nothing learnt."""
        return Variable(self.tree, self.label, self.columns)

    def __call__(self, data: Columns, complete: Indices | None = None) -> Any:
        """Evaluate it. At the fit, `complete` gives the rows from which ``center`` learns."""
        try:
            with np.errstate(all="ignore"):
                values = self._evaluate(self.tree, data, complete)
        except Exception as error:  # A formula can call any function of NumPy or pandas.
            cause = re.sub(r"^_\w+\(\)", "the function", str(error))
            raise ValueError(f"cannot evaluate {self.label}: {cause}") from None
        if not isinstance(values, pd.Series | pd.DataFrame):
            raise ValueError(f"{self.label} does not give one value for each row")
        return values if values.ndim > 1 or values.name == self.label else values.rename(self.label)

    def _evaluate(self, node: ast.AST, data: Columns, complete: Indices | None) -> Any:
        def each(*nodes: ast.AST) -> list[Any]:
            return [self._evaluate(child, data, complete) for child in nodes]

        if node in self._constants:
            return self._constants[node]
        typed, options = False, {}
        match node:
            case ast.Name(name) if name in self.columns:
                return data[name]
            case ast.Name(name):
                return CONSTANTS[name]
            case ast.Constant(value):
                return value
            case ast.List(items) | ast.Tuple(items):
                return each(*items)
            case ast.Attribute(owner, name):
                function, arguments, typed = op.attrgetter(name), each(owner), True
            case ast.UnaryOp(symbol, operand):
                function, arguments = _OPERATORS[type(symbol)], each(operand)
            case ast.BinOp(left, symbol, right):
                arguments = [float(x) if isinstance(x, int) else x for x in each(left, right)]
                function = _OPERATORS[type(symbol)]
            case ast.BoolOp(symbol, operands):
                function, arguments = _OPERATORS[type(symbol)], each(*operands)
            case ast.Compare(left, [symbol], [right]):
                function, arguments = _OPERATORS[type(symbol)], each(left, right)
                if len({_is_number(x) for x in arguments if np.size(x)}) > 1:
                    raise ValueError("it compares a number with text")
                typed = True
            case ast.Call(callee, positional, keywords):
                name = getattr(callee, "id", "")
                if name and name not in FUNCTIONS:
                    raise ValueError(f"{name}() is not known; there are {', '.join(FUNCTIONS)}")
                function = FUNCTIONS[name] if name else each(callee)[0]
                typed = name in TYPED or function is np.where
                arguments, options = each(*positional), {k.arg: each(k.value)[0] for k in keywords}
                if isinstance(function, np.ufunc) and len(arguments) != function.nin:
                    raise ValueError(f"{ast.unparse(callee)}() takes {function.nin} argument(s)")
                given = *arguments, *options.values()
                if ast.unparse(callee).startswith("contr.") and any(type(x) is int for x in given):
                    raise ValueError("name a coding without numbers, or give Treatment(level)")
                if isfunction(function) and "_state" in signature(function).parameters:
                    options["_state"] = self.state.setdefault(node, {"complete": complete})
            case _:
                raise ValueError(f"{ast.unparse(node)} has no meaning in a formula")
        return self._apply(node, function, arguments, options, typed, data.frame.index)

    def _apply(
        self, node: ast.AST, function: Any, given: list, named: dict, typed: bool, index: pd.Index
    ) -> Any:
        """Call a function on the rows that all of its arguments have."""
        vectors = [x for x in (*given, *named.values()) if isinstance(x, pd.Series)]
        rows = reduce(pd.Index.intersection, [x.index for x in vectors] or [index[:0]])

        def ready(x: Any) -> Any:
            if not isinstance(x, pd.Series):
                return x
            if function in (*WITH_GAPS.values(), among, both, either):
                return x.reindex(range(len(index)))
            return x.loc[rows] if typed else numbers(x, index).loc[rows]

        value = function(*map(ready, given), **{key: ready(x) for key, x in named.items()})
        if isinstance(value, pd.Series):
            return value[(value.index >= 0) & (value.index < len(index))].rename(ast.unparse(node))
        if isinstance(value, dict) or (vectors and np.shape(value)[:1] == rows.shape):
            columns = as_columns(value)
            if isinstance(columns, dict):
                return pd.DataFrame(dict(columns), rows)
            return pd.Series(np.asarray(columns), rows)
        if np.isscalar(value) or isinstance(value, np.ndarray):
            self._constants[node] = value
        return value


def _is_number(x: Any) -> bool:
    values = x.cat.categories if getattr(x, "dtype", None) == "category" else x
    return np.asarray(values).dtype.kind in "biuf"
