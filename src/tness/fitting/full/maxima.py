"""Fits of the full model to many samples with one design. One sample is a batch of one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, Booleans, Indices, lengths
from ..basis import Basis
from ..solver.choice import MARGIN
from .climbing import Bounds, Summit, advance, climb, newton_steps
from .likelihood import GAMMA, SKEW, Derivatives, Likelihood
from .spread import Spread

#: At 1 the law has an end, and with df below 1 its density there is infinite.
LARGEST_SKEW = 0.99
_TOLERANCE = 1e-12
_RATIO_TOLERANCE = 2e-5  # A smaller gain, as a share of a likelihood ratio, is only predicted.
_SIGMA_STRIDE, _SHAPE_STRIDE = 1.0, 0.4  # Longer steps could pass over a maximum.
_COLLAPSE = 1e-7  # A sigma below this share of the start's is a spike.
_COSTLY, _ROWS_EACH = 2e7, 8  # A curvature is reused from so many products, and rows a parameter.
_NEAR = 0.03  # It is reused up to this mean square change in the rows, in units of their sigma.
_LEVEL = 7  # Decimals of a log-likelihood: rounding must not decide between equal maxima.


class Start(NamedTuple):
    """Symmetric fits with constant spread, one for each sample."""

    coef: Array
    residuals: Array
    sigma: Array
    gamma: Array

    @property
    def samples(self) -> Array:
        """The responses, as the likelihood takes them."""
        return self.residuals / self.sigma[:, None]


@dataclass(frozen=True, eq=False)
class Maxima:
    """A maximum for each sample. Points are measured from the start, in units of its sigma."""

    likelihood: Likelihood
    basis: Basis
    spread: Spread
    start: Start
    samples: Array
    bounds: Bounds
    summit: Summit

    @property
    def points(self) -> Array:
        """The maxima."""
        return self.summit.points

    @property
    def coef(self) -> Array:
        """The coefficients of the median."""
        change = self.points[:, : self.likelihood.p] @ self.basis.to_coef.T
        return self.start.coef + self.start.sigma[:, None] * change

    @property
    def sigma(self) -> Array:
        """The geometric mean of sigma over the counted rows."""
        return self.start.sigma * np.exp(self.points[:, self.likelihood.p])

    @property
    def gamma(self) -> Array:
        """The reciprocals of the degrees of freedom."""
        return self.points[:, GAMMA]

    @property
    def skew(self) -> Array:
        """The skews."""
        return self.points[:, SKEW]

    @property
    def height(self) -> Array:
        """The log-likelihoods, less any penalty."""
        return self.summit.at.value - self.counted * np.log(self.start.sigma)

    @property
    def counted(self) -> float:
        """How many rows the likelihood counts."""
        return float(self.likelihood.counts.sum())

    @property
    def slopes(self) -> slice:
        """Where a point has the slopes of log sigma."""
        return slice(self.likelihood.p + 1, SKEW)

    @cached_property
    def rows(self) -> tuple[Array, Array]:
        """The residual and the scale of each fitted row, by sample."""
        residuals, scales = self.likelihood.parts(self.samples, self.points)
        return residuals * self.start.sigma[:, None], scales * self.start.sigma[:, None]

    def _inverse(self, free: Booleans) -> Array:
        """Invert each curvature in these parameters, if they are within their bounds."""
        reached = self.summit.reached[:, None]
        free = free & reached & (self.bounds.low < self.points) & (self.points < self.bounds.high)
        both = free[:, :, None] & free[:, None, :]
        inverse = np.linalg.inv(np.where(both, self.summit.at.curvature, np.eye(free.shape[1])))
        return np.where(reached[..., None], inverse * both, np.nan)

    @cached_property
    def covariance(self) -> Array:
        """The inverse of each curvature, with zeros for the parameters that are held.

        At the corner the curvature in gamma is no guide. There gamma is given its variance under
        normal errors, 2/(3n), and log sigma falls as it rises.
        """
        axes = np.eye(self.points.shape[1])
        covariance = self._inverse(np.ones(len(axes), bool))
        along = axes[GAMMA] - axes[self.likelihood.p]
        corner = (self.gamma == 0) & (self.bounds.high[:, GAMMA] > 0)
        covariance[corner] += np.outer(along, along) * 2 / (3 * self.counted)
        return covariance

    @cached_property
    def covariance_given_gamma(self) -> Array:
        """The inverse of each curvature, with gamma held too."""
        size = self.points.shape[1]
        return self._inverse(np.arange(size) < size + GAMMA)

    @staticmethod
    def quadratic(matrices: Array, owners: Indices, vectors: Array) -> Array:
        """Return each vector's quadratic form in the matrix of the sample that owns it."""
        moved = (
            vectors @ matrices[0] if len(matrices) == 1 else np.matvec(matrices[owners], vectors)
        )
        return np.vecdot(vectors, moved)

    def objective(self, which: Indices, points: Array) -> Derivatives:
        """Evaluate each point on the sample that ``which`` names for it."""
        return self.likelihood(self.samples, which, points)

    @cached_property
    def _nearby(self) -> Likelihood:
        size = self.points.shape[1]
        costly = self.counted * size**2 >= _COSTLY and self.counted >= _ROWS_EACH * size
        if len(self.points) > 1 or not costly:
            return self.likelihood
        return replace(self.likelihood, reference=(self.points[0], self.summit.at.curvature[0]))

    def objective_nearby(self, which: Indices, points: Array) -> Derivatives:
        """The same, but near the maximum of a large model it reuses the curvature there."""
        likelihood = self._nearby
        if likelihood is not self.likelihood:
            squares = self.quadratic(self.summit.at.curvature, which, points - self.points)
            likelihood = likelihood if (squares < _NEAR * self.counted).all() else self.likelihood
        return likelihood(self.samples, which, points)

    def _held(self, held: int | slice, value: float) -> tuple[Array, Bounds]:
        """Return starts and bounds with some parameters held at a value."""
        low, high = self.bounds.low.copy(), self.bounds.high.copy()
        low[:, held] = high[:, held] = value
        starts = self.points
        if not high[:, GAMMA].any():  # A wild value may put the normal fit any distance away.
            starts = np.where(
                self.gamma[:, None] > 0,
                normal_points(self.likelihood, self.basis, self.samples),
                starts,
            )
        return starts.clip(low, high), Bounds(low, high, self.bounds.stride)

    def holding(self, held: int | slice, value: float = 0.0) -> "Maxima":
        """Return the maxima when some parameters are held at a value."""
        starts, bounds = self._held(held, value)
        return replace(
            self, bounds=bounds, summit=climb(self.objective, starts, bounds, _TOLERANCE)
        )

    def likelihood_ratio(self, held: int | slice) -> Array:
        """Return twice the drop in each sample's height when some parameters are held at 0."""
        (starts, bounds), top = self._held(held, 0.0), self.summit.at
        moves = self.points.clip(bounds.low, bounds.high) - self.points
        slopes = -np.matvec(top.curvature, moves)
        wald = np.where(self.summit.reached, -np.vecdot(slopes, moves), 0)
        if (near := self.summit.reached & (wald < _NEAR * self.counted)).any():
            here, box = (self.points + moves)[near], bounds.take(near)
            steps = newton_steps(
                here, top.curvature[near], (top.gradient + slopes)[near, None], box
            )
            starts[near] = advance(here, steps[0][:, 0], box, np.ones(len(here)))
        # Near a bound the curvature can be huge, and Wald's statistic far above the ratio.
        tolerance = _RATIO_TOLERANCE * wald.clip(0.01, self.counted)
        summit = climb(self.objective_nearby, starts, bounds, tolerance)
        return np.maximum(2 * (top.value - summit.at.value - summit.gain), 0)


def normal_points(likelihood: Likelihood, basis: Basis, samples: Array) -> Array:
    """Return the least-squares fits, as points."""
    points, p = np.zeros((len(samples), len(likelihood.penalty))), likelihood.p
    points[:, :p] = basis.project(samples.T).T
    sizes = lengths(samples - points[:, :p] @ likelihood.location)
    points[:, p] = np.log(sizes / np.sqrt(likelihood.counts.sum()))
    return points


class Model(NamedTuple):
    """A likelihood with the maps that give its columns, and the ranges of skew and gamma."""

    likelihood: Likelihood
    basis: Basis
    spread: Spread
    skew: bool
    gammas: tuple[float, float]

    @classmethod
    def on(
        cls,
        basis: Basis,
        spread: Spread,
        counts: Array,
        skew: bool,
        gammas: tuple[float, float],
    ) -> "Model":
        """Return the model with no penalty."""
        penalty = np.zeros(len(basis.columns) + len(spread.terms) + 2)
        likelihood = Likelihood(basis.columns, spread.terms, counts, penalty)
        return cls(likelihood, basis, spread, skew, gammas)

    def bounds(self, count: int) -> Bounds:
        """Return the bounds for so many problems."""
        high = np.full((count, len(self.likelihood.penalty)), np.inf)
        high[:, SKEW] = LARGEST_SKEW * self.skew
        low, stride = 0 - high, np.full(high.shape[1], np.inf)
        low[:, GAMMA], high[:, GAMMA] = self.gammas
        stride[self.likelihood.p :], stride[SKEW:] = _SIGMA_STRIDE, _SHAPE_STRIDE
        return Bounds(low, high, stride)

    def fit(
        self,
        start: Start,
        also_normal: Booleans | bool = False,
        shapes: tuple[tuple[float, float], ...] = (),
        ceiling_is_spike: bool = False,
    ) -> Maxima:
        """Climb from several points for each sample, and keep its best maximum.

        The points are the start, the least-squares fit where that is asked for, and the start with
        each of these pairs of skew and gamma. As in the t fit, a maximum with df below 1 must win
        by a margin. A sample whose climbs all end in a spike is not ``reached``.
        """
        likelihood, samples, count = self.likelihood, start.samples, len(start.sigma)
        own = np.zeros((1 + len(shapes), count, len(likelihood.penalty)))
        own[0, :, GAMMA], own[1:, :, SKEW:] = start.gamma, np.reshape(shapes, (-1, 1, 2))
        further = (np.zeros(count, bool) | also_normal).nonzero()[0]
        owners = np.concatenate([*[np.arange(count)] * len(own), further])
        starts = np.concatenate([*own, normal_points(likelihood, self.basis, samples[further])])

        def objective(which: Indices, points: Array) -> Derivatives:
            return likelihood(samples, owners[which], points)

        bounds = self.bounds(len(owners))
        points, at, reached, gain = climb(objective, starts, bounds, _TOLERANCE)
        least = (points[:, likelihood.p : SKEW] @ likelihood.spread).min(axis=1)
        reached &= least > np.log(_COLLAPSE)
        if ceiling_is_spike and self.gammas[0] < self.gammas[1]:
            reached &= points[:, GAMMA] < self.gammas[1]
        merit = np.where(reached, at.value - MARGIN * (points[:, GAMMA] > 1), -np.inf)
        order = np.lexsort((-merit.round(_LEVEL), owners))
        best = order[owners[order].searchsorted(np.arange(count))]
        summit = Summit(points[best], at.take(best), reached[best], gain[best])
        return Maxima(
            likelihood, self.basis, self.spread, start, samples, bounds.take(best), summit
        )
