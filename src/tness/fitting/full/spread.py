"""The columns in which log sigma is linear."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, Indices, Mask, aligned, lengths
from ...numerics.ranks import Ranking
from ..columns import standardise

#: A predictor is lopsided if its correlation with its own normal scores is below this. An evenly
#: spaced one has 0.977, an exponential one 0.90.
LOPSIDED = 0.95
#: The spread may bend along each predictor, as a polynomial in its rank. This gives each degree,
#: and the rows for each of the spread's terms that it must leave.
ROWS_TO_BEND = {2: 50, 3: 120, 4: 120}
_MOST_KNOTS = 2_000  # A column with more values is followed at so many, evenly in normal scores.
#: The terms at the average place fade, by this power, beyond so many times a typical row's length.
_REACH, _FADING = 4, 4
_CACHED_VALUES = 2**16  # So many are whitened at a time, in place.
_DEPENDENT = 1e-12  # A direction with this share of the largest variance is rounding error.


class Curve(NamedTuple):
    """Powers of a function of one column, piecewise linear in it and level beyond its values."""

    column: int
    knots: Array
    heights: Array
    powers: tuple[int, ...] = (1,)

    def __call__(self, x: Array) -> Array:
        return np.interp(x, self.knots, self.heights)


class Spread(NamedTuple):
    """A map from rows to a constant and uncorrelated terms of mean 0 and variance 1."""

    width: int  #: How many columns of a row it reads.
    curves: list[Curve]
    centre: Array
    whitening: Array
    terms: Array  #: Those of the fitted rows, of shape (q, n). A row that is not counted has zeros.
    #: The columns are clipped to these limits.
    low: Array | float = -np.inf
    high: Array | float = np.inf

    @classmethod
    def linear(cls, X: Array, counted: Mask) -> "Spread":
        """The terms that span a constant and these columns, on the counted rows."""
        return cls._spanning(list(X[counted].T), [], [], counted)

    @classmethod
    def _spanning(
        cls, columns: list[Array], curves: list[Curve], heights: Iterable[Array], counted: Mask
    ) -> "Spread":
        table = _table(int(np.count_nonzero(counted)), columns, curves, heights)
        # The curves are small already, but a column may have any size and origin.
        frame, own = np.empty((4, 1 + len(columns))), table[1 : 1 + len(columns)]
        standardise(table[: 1 + len(columns)], frame)
        centre, unit = np.zeros(len(table) - 1), np.ones(len(table) - 1)
        own -= (middle := own.sum(axis=1) / own.shape[1])[:, None]
        centre[: len(own)], unit[: len(own)] = frame[0, 1:] + frame[1, 1:] * middle, frame[1, 1:]
        moments = table @ table.T / table.shape[1]
        means = moments[0, 1:]
        values, vectors = np.linalg.eigh(moments[1:, 1:] - means[:, None] * means)
        kept = values > _DEPENDENT * values.max(initial=0)
        whitening = vectors[:, kept] / np.sqrt(values[kept])
        terms, step = table[: 1 + whitening.shape[1]], max(_CACHED_VALUES // len(table), len(table))
        change = np.concatenate([-means[None] @ whitening, whitening]).T
        for first in range(0, table.shape[1], step):
            terms[1:, first : first + step] = change @ table[:, first : first + step]
        if not counted.all():  # Another row may lie any distance from these.
            terms, known = np.zeros((len(terms), len(counted))), terms
            terms[0], terms[:, counted] = 1, known
        return cls(len(columns), curves, centre + unit * means, whitening / unit[:, None], terms)

    @classmethod
    def automatic(cls, rankings: list[Ranking], counted: Mask) -> "Spread":
        """The terms for a design when no scale formula is given. They depend on it alone.

        Each column enters as it is. A lopsided one enters by its normal scores too, which for
        incomes are much like their logarithm, and which a wild value cannot swamp. With many rows,
        powers of each column's centred rank let the spread rise and fall.
        Beyond the data the trend goes on for as far again as their range, and is then level.
        """
        rankings = [ranking.within(counted) for ranking in rankings]
        scores, bends = [], []
        for j, ranking in enumerate(rankings):
            if len(ranking.values) > 2:
                heights = ranking.scores
                chosen: Indices | slice = slice(None)
                if len(heights) > _MOST_KNOTS:
                    evenly = np.linspace(heights[0], heights[-1], _MOST_KNOTS)
                    chosen = np.unique(np.searchsorted(heights, evenly))
                knots = ranking.values[chosen]
                if _is_lopsided(ranking):
                    scores.append(Curve(j, knots, heights[chosen]))
                bends.append(Curve(j, knots, ranking.shares[chosen] - 0.5, ()))
        terms = sum(len(ranking.values) > 1 for ranking in rankings) + len(scores)
        for degree, rows in ROWS_TO_BEND.items():
            terms += sum(len(curve.knots) > degree for curve in bends)
            if counted.sum() < rows * terms:
                break
            bends = [
                c._replace(powers=c.powers + (degree,) * (len(c.knots) > degree)) for c in bends
            ]
        curves = scores + [curve for curve in bends if curve.powers]
        on_rows = (rankings[c.column].by_row(c(rankings[c.column].values)) for c in curves)
        made = cls._spanning([ranking.sample for ranking in rankings], curves, on_rows, counted)
        low, high = (np.array([ranking.values[end] for ranking in rankings]) for end in (0, -1))
        return made._replace(low=2 * low - high, high=2 * high - low)

    def __call__(self, X: Array, average: bool = False) -> Array:
        """Return the terms, one row for each row of ``X``.

        An ``average`` of the rows can be unlike all of them, as with an amount and an indicator
        that it is not 0. The curves say nothing there, so it then gets about the average spread.
        """
        columns = list(X[:, : self.width].clip(self.low, self.high).T)
        heights = [curve(columns[curve.column]) for curve in self.curves]
        table = _table(len(X), columns, self.curves, heights).T
        terms = (table[:, 1:] - self.centre) @ self.whitening
        if average and self.curves:
            reach = _REACH * np.sqrt(terms.shape[1])
            terms *= np.maximum(lengths(terms)[:, None] / reach, 1) ** -_FADING
        return np.column_stack([table[:, 0], terms])


def _is_lopsided(ranking: Ranking) -> bool:
    values, scores = ranking.values, ranking.scores
    x = (values - values[0]) / (values[-1] - values[0])
    if ranking.tied:
        x, scores = np.repeat([x, scores], ranking.counts, axis=1)
    x, mean = x - x.sum() / len(x), scores.sum() / len(x)
    return bool(x @ scores < LOPSIDED * np.sqrt((x @ x) * (scores @ scores - len(x) * mean**2)))


def _table(n: int, columns: list[Array], curves: list[Curve], heights: Iterable[Array]) -> Array:
    """Return as rows a constant, the columns, and the powers of each curve's heights."""
    table = aligned(1 + len(columns) + sum(len(curve.powers) for curve in curves), n)
    rows = iter(table)
    for values in [1.0, *columns]:
        next(rows)[:] = values
    for curve, values in zip(curves, heights, strict=True):
        power = values if curve.powers[0] > 1 else np.ones(n)
        for _ in curve.powers:
            power = np.multiply(power, values, out=next(rows))
    return table
