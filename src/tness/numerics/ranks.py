"""The ranks of a sample, from one sort."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from .arrays import Array, Indices, Mask


class Ranking:
    """The distinct ``values`` of a sample in increasing order, and their ``counts``."""

    def __init__(self, sample: Array, order: Indices | None = None) -> None:
        self.sample = sample = np.ascontiguousarray(sample)
        self.order = np.argsort(sample) if order is None else order
        ordered = sample[self.order]
        new = ordered[1:] != ordered[:-1]
        self.tied = not new.all()
        if self.tied:
            edges = np.flatnonzero(np.concatenate([[True], new, [True]]))
            self.values, self.counts = ordered[edges[:-1]], np.diff(edges)
        else:
            self.values, self.counts = ordered, np.broadcast_to(np.intp(1), len(ordered))

    def within(self, rows: Mask) -> "Ranking":
        """Return the ranking of some of the rows."""
        if rows.all():
            return self
        return Ranking(self.sample[rows], (np.cumsum(rows) - 1)[self.order[rows[self.order]]])

    @cached_property
    def shares(self) -> Array:
        """For each distinct value, the share of the sample below it, with its ties counted half."""
        n = len(self.sample)
        return (np.cumsum(self.counts) - self.counts / 2) / n if self.tied else _untied(n)[0]

    @cached_property
    def scores(self) -> Array:
        """The normal quantiles of those shares."""
        return special.ndtri(self.shares) if self.tied else _untied(len(self.sample))[1]

    def by_row(self, heights: Array) -> Array:
        """Give each row the height of its value."""
        rows = np.empty(len(self.order))
        rows[self.order] = np.repeat(heights, self.counts) if self.tied else heights
        return rows

    def centred(self) -> Array:
        """Return the rows' mid-ranks with mean 0 and length 1, or zeros for a constant."""
        ranks = self.by_row(self.shares - 0.5)
        return ranks / (np.linalg.norm(ranks) or 1)


@lru_cache(maxsize=1)
def _untied(n: int) -> Array:
    shares = (np.arange(n) + 0.5) / n
    both = np.array([shares, special.ndtri(shares)])
    both.flags.writeable = False
    return both


def rank_columns(X: Array) -> list[Ranking]:
    """Return the ranking of each column."""
    return [Ranking(column) for column in np.ascontiguousarray(X.T)]
