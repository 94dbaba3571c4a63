"""From a transformed response, such as ``log(y)``, back to the units of its column."""

from __future__ import annotations

import numpy as np
from scipy.optimize.elementwise import find_root

from ..data.design import Design
from ..estimands import Estimand, ProbabilityEstimand, QuantileEstimand, quantile
from ..numerics.arrays import Array
from ..numerics.differences import extrapolated_slope

_POINTS = 1025  # Across the data, and across each step in which the domain is seen to end.
_ZOOMS = 5  # Each places the end of the domain a thousand times more closely.
_STEPS = 2.0 ** np.arange(-1000, 1000)


def is_transformed(design: Design) -> bool:
    """Whether the response is an expression, and not just a column."""
    return design.formula is not None and design.formula.response.columns != [design.response]


class Transformation:
    """A response as a strictly monotone function of one column, with its inverse.

    The function is the formula's own, so it is inverted numerically, on the widest interval round
    the data where it is defined and monotone. A value beyond its range maps to the end of that
    interval: a negative quantile of ``sqrt(y)`` is a ``y`` of 0.
    """

    def __init__(self, design: Design) -> None:
        assert design.formula is not None
        self._formula = formula = design.formula
        self.column = formula.response.columns[0]
        refusal = ValueError(
            f"{design.response} is not a strictly monotone function of one column, so it has no "
            "original units"
        )
        row_wise = design.new_rows.is_row_wise(formula.response, design.y)
        if formula.response.columns[1:] or not row_wise:
            raise refusal
        data = formula.data[self.column].to_numpy(float)
        inside = np.unique(np.linspace(data.min(), data.max(), _POINTS))
        steps = np.diff(self(inside))
        self.sign = 1 if steps.sum() > 0 else -1
        if not (self.sign * steps > 0).all():
            raise refusal
        self._grid = np.concatenate([self._beyond(inside[0], -1)[::-1], inside])
        self._grid = np.concatenate([self._grid, self._beyond(inside[-1], 1)])

    def __call__(self, x: Array) -> Array:
        """The response for these values of the column."""
        import pandas as pd

        from ..data.frames import Columns

        values = self._formula.response(Columns(pd.DataFrame({self.column: np.ravel(x)})))
        return values.reindex(range(np.size(x))).to_numpy(float).reshape(np.shape(x))

    def _beyond(self, edge: float, side: int) -> Array:
        """Points outward from an end of the data, for as long as the function stays monotone."""
        ahead = np.unique(np.concatenate([-_STEPS, [0], _STEPS, edge + side * _STEPS]))[::side]
        points = [np.array([edge])]
        ahead = ahead[side * ahead > side * edge]
        for _ in range(_ZOOMS):
            path = np.append(points[-1][-1], ahead)
            with np.errstate(invalid="ignore"):
                values = side * self.sign * self(path)
                good = np.isfinite(values[1:]) & (np.diff(values) >= 0)
            if good.all():
                return np.concatenate([*points, ahead])[1:]
            last = int(good.argmin())
            points.append(path[: last + 1])
            ahead = np.linspace(path[last], path[last + 1], _POINTS)[1:]
        return np.concatenate(points)[1:]

    def inverse(self, y: Array) -> Array:
        """The values of the column at which the response is ``y``."""
        grid, target = self._grid, self.sign * np.asarray(y, float)
        heights = self.sign * self(grid)
        k = np.searchsorted(heights, target).clip(1, len(grid) - 1)
        clipped = target.clip(heights[0], heights[-1])
        with np.errstate(all="ignore"):
            found = find_root(
                lambda x, goal: self.sign * self(x) - goal, (grid[k - 1], grid[k]), args=(clipped,)
            ).x
        # An end that lies at the limits of floating point stands for zero or infinity.
        ends = np.select([abs(grid) >= _STEPS[-1], abs(grid) <= _STEPS[0]], [np.inf, 0], abs(grid))
        low, high = np.copysign(ends, grid)[[0, -1]] + 0.0
        return np.select([target <= heights[0], target >= heights[-1]], [low, high], found)

    def stretch(self, x: Array) -> Array:
        """The slope of the inverse where its value is ``x``. It takes standard errors back."""
        room = np.minimum(x - self._grid[0], self._grid[-1] - x)
        step = np.minimum(room, np.ptp(self._formula.data[self.column].to_numpy(float))) / 16
        with np.errstate(all="ignore"):
            return 1 / extrapolated_slope(self, x, step)

    def of_response(self, estimand: Estimand) -> Estimand:
        """The quantile or probability of the response that gives this one of the column."""
        if isinstance(estimand, QuantileEstimand):
            return estimand if self.sign > 0 else quantile(1 - estimand.p)
        if not isinstance(estimand, ProbabilityEstimand):
            raise ValueError(
                f"only quantiles and probabilities carry over to the units of {self.column}, and "
                f"the {estimand.name} is neither. For the centre, ask for the median"
            )
        threshold = self(np.array([estimand.threshold]))[0]
        if not (np.isfinite(threshold) and self._grid[0] <= estimand.threshold <= self._grid[-1]):
            raise ValueError(
                f"{self.column} = {estimand.threshold:g} lies outside the domain of the response"
            )
        return ProbabilityEstimand(threshold, estimand.upper == (self.sign > 0))
