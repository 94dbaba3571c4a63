r"""The log-likelihood of the full model, for many samples or points at once.

A *point* holds p coordinates of the median, q of log sigma, and then ``point[SKEW]`` and
``point[GAMMA]``. The first coordinate of log sigma is its constant.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, Indices, Mask
from ..solver.skewed_rows import GAMMA, SKEW, allocate, skewed_rows

__all__ = ["GAMMA", "SKEW", "Derivatives", "Likelihood"]


class Derivatives(NamedTuple):
    """A function at several points: its values, its gradients and minus its Hessians."""

    value: Array
    gradient: Array
    curvature: Array

    def take(self, which: Indices | Mask) -> "Derivatives":
        """Return those at some of the points."""
        return Derivatives(self.value[which], self.gradient[which], self.curvature[which])


@dataclass(frozen=True, eq=False)
class Likelihood:
    """A log-likelihood, less a quadratic penalty.

    Attributes
    ----------
    location : ndarray of shape (p, n)
        The columns for the median.
    spread : ndarray of shape (q, n)
        Those for log sigma.
    counts : ndarray of shape (n,)
        How much each row says about the errors, from 0 to 1.
    penalty : ndarray of shape (p + q + 2,)
        For each parameter, the multiple of half its square that is taken off.
    reference : tuple of ndarray, optional
        A point and the curvature there. The blocks for the median and log sigma, which cost most,
        are then taken from it. That slows Newton's method a little, and leaves its limit as it is.
    """

    location: Array
    spread: Array
    counts: Array
    penalty: Array
    reference: tuple[Array, Array] | None = None

    @property
    def p(self) -> int:
        """The number of coordinates of the median."""
        return len(self.location)

    def parts(self, y: Array, points: Array) -> tuple[Array, Array]:
        """Return the residuals and their scales."""
        log_sigma = points[..., self.p : SKEW] @ self.spread
        return y - points[..., : self.p] @ self.location, np.exp(log_sigma)

    def __call__(self, samples: Array, which: Indices, points: Array) -> Derivatives:
        """Evaluate each point on the sample that ``which`` names for it."""
        count, size = points.shape
        found = Derivatives(np.zeros(count), np.zeros((count, size)), np.zeros((count, size, size)))
        model = self.location, self.spread, self.counts, self.penalty, self.reference is None
        skewed_rows(samples, which, np.ascontiguousarray(points), *model, allocate(), *found)
        if self.reference is not None:
            point, known = self.reference
            unit = np.ones((count, size + SKEW))
            unit[:, : self.p] = np.exp(point[self.p] - points[:, self.p, None])
            found.curvature[:, :SKEW, :SKEW] = known[:SKEW, :SKEW] * unit[..., None] * unit[:, None]
        return found
