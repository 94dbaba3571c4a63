"""A scale formula and known weights, each as a design of its own on the rows of the model."""

import os
from typing import Any

import numpy as np

from ..numerics.arrays import Array
from ..numerics.checks import non_negative, positive
from .arrays import as_design, as_floats
from .design import Design, design, formula_columns, from_formula, with_notes


def design_with_spread(y: Any, X: Any, data: Any, scale: Any, weights: Any) -> Design:
    """Check the data as :func:`design` does, with a scale and weights if they are not None.

    After a formula, a row is dropped if any part of the model lacks a value, or its weight is 0.
    """
    if scale is None and weights is None:
        return design(y, X, data)
    if isinstance(scale, str) and not scale.strip().startswith("~"):
        if "~" in scale:
            raise ValueError(f"a scale formula has no response: write it as '~ x'; got {scale!r}")
        scale = f"~ {scale}"
    texts = {"scale": scale} if isinstance(scale, str) else {}
    texts |= {"weights": f"~ I({weights})"} if isinstance(weights, str) else {}
    arrays = {"scale": scale, "weights": weights}
    arrays = {key: value for key, value in arrays.items() if value is not None and key not in texts}

    if isinstance(y, str | os.PathLike):
        from .formulas.model import Formula

        source, response = formula_columns(y, X, data), str(y).partition("~")[0]
        main, index = Formula(str(y), source), source.frame.index
        others = {key: Formula(f"{response} {text}", source) for key, text in texts.items()}
        columns = {key: _columns(key, value, index, len(index)) for key, value in arrays.items()}
        kept = main.kept
        for other in others.values():
            kept = kept if len(other.kept) == len(index) else np.intersect1d(kept, other.kept)
        for values in columns.values():
            kept = kept[~np.isnan(values[kept]).any(axis=1)]
        if weights is not None:
            if "weights" in others and others["weights"].build(kept).factors:
                raise ValueError(f"the weights must be numbers, and {weights!r} is not")
            values = others["weights"].X if "weights" in others else columns["weights"][kept]
            kept = kept[non_negative("weights", values[:, -1]) > 0]
        made = with_notes(from_formula(main, kept), X, data)
        parts = {key: from_formula(other, kept) for key, other in others.items()}
    else:
        made = design(y, X, data)
        total = len(made.y) + made.dropped
        columns = {key: _columns(key, value, made.index, total) for key, value in arrays.items()}
        frame = dict(zip(made.names, made.X.T, strict=True)) | {"_response": made.y}
        parts = {key: design(f"_response {text}", data=frame) for key, text in texts.items()}
        if any(part.dropped for part in parts.values()):
            raise ValueError("the scale or the weights are undefined in some rows")

    for key, values in columns.items():
        parts[key] = Design(made.y, as_design(values[made.kept], len(made.y)))
    made.scale, made.weights = parts.get("scale"), parts.get("weights")
    if made.weights:
        positive("weights", made.weights.X[:, -1])
    if made.scale and np.count_nonzero(made.scale.offset):
        raise ValueError("a scale formula takes no offset: for sigma = c x, give weights='1/x^2'")
    return made


def _columns(name: str, values: Any, index: Any, total: int) -> Array:
    """Values for all the user's rows, as a matrix; that for the scale starts with a constant."""
    if hasattr(values, "iloc") and index is not None and not values.index.equals(index):
        raise ValueError(f"{name} and the data have different row labels: align them")
    array = as_floats(values, name)
    if array.shape[:1] != (total,) or array.ndim > 1 + (name == "scale"):
        raise ValueError(f"{name} needs an entry for each of the {total} rows; got {array.shape}")
    array = array.reshape(total, -1)
    if name == "weights" or (array == array[0]).all(axis=0).any():
        return array.copy()
    return np.column_stack([np.ones(total), array])
