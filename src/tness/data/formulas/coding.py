"""The columns of a formula's terms. formulaic decides which there are, and gives the contrasts."""

from functools import lru_cache, reduce
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula
from formulaic.transforms.contrasts import encode_contrasts

from ...numerics.arrays import Array

#: Some variables to multiply, each with whether it is a factor that loses a column to a margin.
Product = list[tuple[str, bool]]


@lru_cache(maxsize=16)
def products(terms: tuple[tuple[str, ...], ...], factors: tuple[str, ...]) -> list[list[Product]]:
    """For each term, the products that give it full rank. They do not depend on the data.

    A term is given by its variables, since formulaic's own are equal whatever their order.
    """
    keys = {key for term in terms for key in term} - {"1"}
    rows = pd.DataFrame({key: ["a", "b"] if key in factors else [0.0, 1.0] for key in keys})
    plan = Formula([":".join(term) for term in terms]).get_model_matrix(rows).model_spec.structure
    return [
        [[(f.factor.expr, f.reduced) for f in part.factors] for part in term.scoped_terms]
        for term in plan
    ]


def contrast(label: str, levels: pd.Index, coding: Any, reduced: bool) -> tuple[Array, list[str]]:
    """A factor's columns, with a row for each level, and their names."""
    each = pd.Series(pd.Categorical(levels, levels))
    matrix = encode_contrasts(each, coding, reduced_rank=reduced, output="numpy")
    about = matrix.__formulaic_metadata__
    names = [about.format.format(name=label, field=field) for field in about.column_names]
    return np.array(matrix, float), [label if x == f"{label}[T.True]" else x for x in names]


def multiply(blocks: list[tuple[Array, list[str]]], n: int) -> tuple[Array, list[str]]:
    """All products of one column from each block, and their names. The first varies fastest."""

    def cross(a: tuple[Array, list[str]], b: tuple[Array, list[str]]) -> tuple[Array, list[str]]:
        columns = (b[0][:, :, None] * a[0][:, None, :]).reshape(n, -1)
        return columns, [f"{first}:{second}" for second in b[1] for first in a[1]]

    return reduce(cross, blocks) if blocks else (np.ones((n, 1)), ["Intercept"])
