"""The profile intervals of many coefficients at once, where the likelihood is close to a parabola.

All their ends then share one curvature, and one pass over the design serves a step towards each.
"""

import numpy as np

from ...estimands import median
from ...numerics.arrays import Array, lengths
from ..full.estimates import Estimates, Places
from ..full.stated import start_of, stated_model
from ..solution import Solution
from ..solver.choice import HEAVY_GAMMA

_LEAST_ROWS, _ROWS_EACH = 200, 10  # In all, and for each coefficient.
#: On the way to an end no row's fit may move more than this many sigmas for each standard error.
#: A coefficient that rests on fewer rows can have a profile with several branches.
_LARGEST_MOVE = 0.35


def regular_intervals(solution: Solution, cutoff: float) -> Array:
    """Return the interval of each coefficient that rests on many rows, and NaN for the others."""
    ends, basis, part = np.full((solution.p, 2), np.nan), solution.basis, solution.informative
    few = part.n < max(_LEAST_ROWS, _ROWS_EACH * part.p)
    if few or solution.gamma > HEAVY_GAMMA or solution.others or basis.stretched:
        return ends
    directions = basis.to_coef / lengths(basis.to_coef)[:, None]
    moves = np.abs(directions @ basis.columns).max(axis=1) / np.sqrt(solution.n)
    if not (regular := moves < _LARGEST_MOVE).any():
        return ends
    rows = np.eye(solution.p)[regular]
    gamma = solution.gamma if solution.df_fixed else None
    fits = stated_model(solution, solution.X[:, :0], False, gamma).fit(start_of(solution))
    places = Places(np.zeros(len(rows), np.intp), rows, rows[:, :0])
    ends[regular] = Estimates(fits, median(), places).interval(cutoff)
    return ends
