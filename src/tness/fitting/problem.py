"""What all fits to one design share, and the way between it and the compiled search."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.arrays import as_floats
from ..numerics.arrays import Array, aligned
from .basis import Basis, orthogonalise
from .errors import FitError
from .leverage import Reduction, reduce_design
from .solver.bounded import judge_trials
from .solver.compilation import is_ready
from .solver.constrained import climb_each
from .solver.search import search
from .solver.skewed_rows import skewed_rows
from .solver.starts.subsets import NO_SUBSETS, Subsets, plan_subsets
from .solver.workspace import ESTIMATED, EXTRA, allocate, found_maxima

SMALLEST_DF = 1e-3


class Outcome(NamedTuple):
    """What the search finds for each sample. Points measure the response from its origin."""

    chosen: Array
    normal: Array
    origins: Array
    statuses: NDArray[np.int8]

    @classmethod
    def empty(cls, count: int, p: int) -> "Outcome":
        """Make room for so many samples."""
        shape = count, p + EXTRA
        return cls(np.empty(shape), np.empty(shape), np.empty(count), np.empty(count, np.int8))


class Problem(NamedTuple):
    """A design made ready for the solver, and gamma if it is fixed.

    If there is a ``reduction``, it is that design which must be posed and solved.
    """

    basis: Basis
    subsets: Subsets
    gamma: float
    reduction: Reduction | None

    def for_thread(self) -> "Problem":
        """Return a copy with its own room for the subsets, which the search fills in."""
        room = {name: getattr(self.subsets, name).copy() for name in ("pool", "rows", "moves")}
        return self._replace(subsets=self.subsets._replace(**room))

    def solve(self, samples: Array, out: Outcome) -> Array:
        """Fit each row of ``samples`` into ``out``, and return all the maxima of the last."""
        basis, subsets = self.basis, self.subsets
        p, n = basis.columns.shape
        # As one block this is most of a fit's memory, and glibc then keeps it for the next fit.
        memory = aligned(2 + len(samples), n)
        memory[2:] = samples
        scratch, samples = (memory[0], memory[1, : len(subsets.pilot)]), memory[2:]
        if basis.is_location:
            samples.sort()
        vectors, block = allocate(p)
        design = basis.columns, basis.rounding, basis.has_constant
        count = search(samples, *design, self.gamma, *subsets, vectors, block, *out, *scratch)
        return found_maxima(vectors, count)


def pose(X: Array | None, n: int, df: float | None) -> Problem:
    """Prepare a checked design, or refuse it or the degrees of freedom."""
    gamma = ESTIMATED
    if df is not None:
        given = as_floats(df, "df")
        if given.ndim or isinstance(df, bool) or not given >= SMALLEST_DF:
            raise FitError(
                f"df must be a positive number (at least {SMALLEST_DF}), inf for the normal "
                f"model, or None to estimate it, not {df!r}"
            )
        gamma = 1 / float(df)
    basis = orthogonalise(X, n, stretch=True)
    if X is None or basis.is_location:
        return Problem(basis, NO_SUBSETS, gamma, None)
    leverage = basis.leverage()
    reduction = reduce_design(X, leverage)
    subsets = NO_SUBSETS if reduction or df == math.inf else plan_subsets(basis.columns, leverage)
    return Problem(basis, subsets, gamma, reduction)


def needs_compiling() -> bool:
    """Say whether a fit and its standard errors must first compile the solver.

    The compiled code is then cached on disk. Nothing is compiled or loaded in order to find out.
    """
    return not all(map(is_ready, (search, climb_each, skewed_rows, judge_trials)))
