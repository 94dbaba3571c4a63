"""Profile-likelihood intervals: the range of an estimand over the likelihood region."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...estimands import Estimand, LinearEstimand, ProbabilityEstimand, median
from ...numerics.arrays import Array
from ...numerics.checks import finite, single
from ..poles import breakdown
from ..solution import Solution
from .cutoff import resolve_cutoff
from .gamma import GammaProfile, Node
from .region import Region
from .surface import Surface, as_row
from .together import regular_intervals

_SLOPE_STEP = 1e-7  # Near the root of the rounding error, which is best for a forward difference.
# An estimand diverges at its limit in gamma if it changes at least this share as much over the
# second of two steps towards it, each of which leaves a thousandth of the distance.
_DIVERGENT, _APPROACH = 0.9, np.array([1e-3, 1e-6, 1e-9])
_ROUNDING = 1e-12  # A smaller relative change in an estimand is no change.


def profile_interval(
    solution: Solution,
    estimand: Estimand,
    at: ArrayLike | None = None,
    level: float = 0.95,
    *,
    cutoff: float | None = None,
    offset: float = 0.0,
) -> tuple[float, float]:
    """Return the connected profile-likelihood interval for an estimand, on the fitted branch.

    An end is infinite if the estimand grows without bound within the region, as the standard
    deviation does when df = 2 is plausible. If the profile of gamma turns up towards the spike
    before it has fallen to the cut-off, the region stops at that valley.

    Parameters
    ----------
    solution : Solution
        The fit, with df estimated or fixed.
    estimand : Estimand
        A function of location, sigma and gamma that exists at the fit.
    at : array_like of shape (p,), optional
        The row of the design that gives the location. It may be left out for one sample, and for
        a measure of spread.
    level : float, optional
        The confidence level.
    cutoff : float, optional
        Twice the drop in log-likelihood at the ends, in place of :func:`default_cutoff`.
    offset : float, optional
        A known amount to add to the location.

    Examples
    --------
    >>> from tness.fitting import profile_interval
    >>> from tness import estimands
    >>> from tness.fitting import maximise
    >>> fit = maximise([-1.2, -0.7, -0.4, -0.1, 0.0, 0.2, 0.5, 0.9, 1.3, 4.0])
    >>> profile_interval(fit, estimands.sd())[1]
    inf
    """
    estimand.require(solution.gamma)
    row = as_row(at, solution.basis, needed=getattr(estimand, "loading", 1) != 0)
    surface = Surface.about(solution, row)
    location = float(row @ solution.coef) + single("offset", finite("offset", offset))
    with np.errstate(all="ignore"):  # The search may try values at which the estimand overflows.
        by_location, by_sigma, _ = estimand.gradient(location, solution.sigma, solution.gamma)
        spread = surface.reach * math.sqrt(surface.counted / surface.n)
        ratio = math.hypot(by_location * spread, by_sigma / math.sqrt(2))
        share = min(0.5 * (by_sigma / ratio) ** 2, 1) if 0 < ratio < math.inf else 0.0
        cutoff = resolve_cutoff(cutoff, level, solution, float(share))
        branch = GammaProfile(solution)
        nodes, escape = _existing(branch, branch.span(cutoff)[0], estimand, location)
        region = Region(surface, nodes, solution.loglik, cutoff)
        return _extremes(region, estimand, location, escape)


def coef_intervals(
    solution: Solution, level: float = 0.95, *, cutoff: float | None = None
) -> Array:
    """Return the profile-likelihood interval of each coefficient, as an array of shape (p, 2).

    With df fixed at ``inf`` and the default cut-off, these are the classical t intervals.
    """
    cutoff = resolve_cutoff(cutoff, level, solution)
    ends = regular_intervals(solution, cutoff)
    left = np.flatnonzero(~np.isfinite(ends).all(axis=1))
    nodes = GammaProfile(solution).span(cutoff)[0] if len(left) else []
    for j, row in zip(left, np.eye(solution.p)[left], strict=True):
        region = Region(Surface.about(solution, row), nodes, solution.loglik, cutoff)
        ends[j] = _extremes(region, median(), solution.coef[j], 0)
    return ends


def _extremes(
    region: Region, estimand: Estimand, location: float, escape: int
) -> tuple[float, float]:
    """Return both ends; ``escape`` is the sign of an end that is known to be infinite."""
    reach = region.surface.reach
    linear = estimand if isinstance(estimand, LinearEstimand) else None
    # A linear estimand is measured from the fitted location, so that an offset costs no digits.
    offset = linear.loading * location if linear else 0.0

    def value(first: Array, sigma: Array, gamma: Array) -> Array:
        if linear:
            return linear.loading * reach * first + sigma * linear.shape(gamma)
        return np.asarray(estimand.value(location + reach * first, sigma, gamma))

    def gradient(first: Array, sigma: Array, gamma: Array) -> Array:
        if linear:  # A difference is quicker than the exact slope, and its error is squared.
            step = _SLOPE_STEP * min(1.0, linear.gamma_limit - float(gamma))
            here, there = np.asarray(linear.shape(gamma + np.array([0, step])))
            return np.array([linear.loading * reach, here, sigma * (there - here) / step])
        return estimand.gradient(location + reach * first, sigma, gamma) * [reach, 1, 1]

    def end(sign: int) -> float:
        if sign == escape:
            return sign * math.inf
        highest = region.highest(lambda *x: sign * value(*x), lambda *x: sign * gradient(*x))
        return offset + sign * highest

    return end(-1), end(1)


def _existing(
    branch: GammaProfile, nodes: list[Node], estimand: Estimand, location: float
) -> tuple[list[Node], int]:
    """Cut the nodes where the estimand ceases to exist; say if it diverges there, and which way."""
    sigma, fitted = branch.solution.sigma, branch.solution.gamma
    limit = estimand.gamma_limit
    if not isinstance(estimand, LinearEstimand | ProbabilityEstimand):
        last = min(nodes[-1].gamma, limit * (1 - _APPROACH[-1]))
        limit = min(limit, breakdown(estimand, location, sigma, fitted, last))
    if nodes[-1].gamma < limit:
        return nodes, 0
    near = limit - (limit - fitted) * _APPROACH
    values = np.asarray(estimand.value(location, sigma, near))
    first, second = np.diff(values)
    diverges = abs(second) > _DIVERGENT * abs(first) > _ROUNDING * abs(values[0]) or np.isinf(
        values[-1]
    )
    kept = [node for node in nodes if node.gamma < near[0]]
    kept += filter(None, [branch.move(kept[-1], near[0 if diverges else 2])])
    return kept, int(np.sign(values[-1] - values[0])) if diverges else 0
