"""The profile likelihood of gamma: the maximum over the coefficients and sigma, as gamma moves.

For one gamma there may be several such maxima. The profile follows the *branch* of them that passes
through the fit, by starting each climb from the end of the last.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from ...data.arrays import as_floats
from ...numerics.arrays import Array
from ..errors import FitError
from ..solution import Solution
from ..solver.newton import GAMMA_OFFSET
from ..solver.workspace import GAMMA, LOGLIK, SIGMA, spike_gamma
from .cutoff import resolve_cutoff
from .surface import Surface

_LONGEST_STEP = 0.15  # In log(gamma + offset). After a longer one a climb could change branch.
# Times sqrt(cutoff / n), these steps put about three nodes on each side of the fit, or one.
_FINE, _COARSE = 1.2, 3.6
_HALVINGS = 8  # After so many failed steps, the end of the branch is located to 0.1%.
_ROOT_TOLERANCE = 1e-9  # As a share of one step: finer than the climbs themselves converge.


class Node(NamedTuple):
    """A point on the branch, and the slope of the profile there."""

    point: Array
    slope: float

    @property
    def gamma(self) -> float:
        return float(self.point[GAMMA])

    @property
    def loglik(self) -> float:
        return float(self.point[LOGLIK])


class GammaProfile:
    """The profile likelihood of gamma, each point of which is reached from the one before."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.surface = Surface.about(solution)
        self.top = Node(solution.centre, -1.0 if solution.gamma == 0 else 0.0)
        self.ceiling = spike_gamma(solution.informative.n, solution.informative.p)

    def move(self, node: Node, gamma: float) -> Node | None:
        """Follow the branch from a node to a nearby gamma; ``None`` if it runs into a spike."""
        solution, start = self.solution, node.point.copy()
        start[GAMMA] = gamma
        if gamma == 0:  # Least squares, however far away that is.
            start[:SIGMA] = solution.basis.project(solution.residuals)
            start[SIGMA] = solution.narrow.sigma
        if gamma >= self.ceiling:
            return None
        ascent = self.surface.ascend(start, (GAMMA,))
        return Node(ascent.points[0], float(ascent.gradient[GAMMA])) if ascent.reached[0] else None

    def walk(self, node: Node, goal: float, step: float) -> Iterator[Node]:
        """Yield nodes on the way to ``goal``, until it is reached or the branch ends."""
        step, halvings = math.copysign(step, goal - node.gamma), 0
        while node.gamma != goal and halvings < _HALVINGS:
            gamma = node.gamma + (node.gamma + GAMMA_OFFSET) * math.expm1(step)
            found = self.move(node, min(gamma, goal) if step > 0 else max(gamma, goal))
            if found is None:
                step, halvings = step / 2, halvings + 1
            else:
                node = found
                yield node

    def between(self, inner: Node, outer: Node, floor: float | None) -> Node:
        """Return the node at which the profile crosses ``floor``, or if that is None, turns."""
        known = {inner.gamma: inner, outer.gamma: outer}

        def reach(gamma: float) -> Node:
            if gamma not in known:
                last = next(reversed(known.values()))
                near = len(known) > 2 and last is not outer
                known[gamma] = self.move(last if near else inner, gamma) or outer
            return known[gamma]

        def gap(gamma: float) -> float:
            node, top = reach(gamma), self.top.loglik
            if floor is None:
                return node.slope
            # The root of the drop is nearly linear in gamma, and so is solved for in fewer steps.
            return math.sqrt(top - floor) - math.sqrt(max(top - node.loglik, 0))

        tolerance = _ROOT_TOLERANCE * abs(outer.gamma - inner.gamma)
        return reach(brentq(gap, inner.gamma, outer.gamma, xtol=tolerance))

    def span(self, cutoff: float, spacing: float = _FINE) -> tuple[list[Node], bool]:
        """Return nodes, in order of gamma, across the part of the branch within the cut-off.

        The second result says that the profile never falls that far before the spike. The nodes
        then stop at the valley past which it rises only to the spike or to maxima with df < 1.
        """
        if self.solution.df_fixed:
            return [self.top], False
        floor = self.top.loglik - cutoff / 2
        step = min(_LONGEST_STEP, spacing * math.sqrt(cutoff / self.surface.counted))
        sides, crossed = [], False
        for goal in (0.0, math.inf):
            nodes, crossed = [self.top], False
            for node in self.walk(self.top, goal, step):
                crossed = node.loglik < floor
                nodes.append(self.between(nodes[-1], node, floor) if crossed else node)
                if crossed:
                    break
            sides.append(nodes)
        below, above = sides
        if not crossed:
            steps = list(enumerate(pairwise(above)))
            peaks = [k for k, (a, b) in steps if a.slope > 0 >= b.slope and a.gamma < 1]
            for k, (inner, outer) in steps[max(peaks, default=0) :]:
                if inner.slope <= 0 < outer.slope:
                    above = [*above[: k + 1], self.between(inner, outer, None)]
                    break
        return below[:0:-1] + above, not crossed


def profile_gamma(solution: Solution, gammas: ArrayLike) -> Array:
    """Return the profile log-likelihood at each gamma, along the fitted branch.

    It is NaN where the branch has run into the spike.

    Examples
    --------
    >>> from tness.fitting import profile_gamma
    >>> from tness.fitting import maximise
    >>> profile_gamma(maximise([1.0, 2.0, 4.0]), [0, 0.5, 5]).round(3)
    array([-4.92 , -5.375,    nan])
    """
    wanted = as_floats(gammas, "gammas")
    if not np.all(wanted >= 0):
        raise FitError("gammas must not be negative or missing")
    values, places = np.unique(wanted, return_inverse=True)
    heights = np.full(len(values), np.nan)
    branch, split = GammaProfile(solution), int(np.searchsorted(values, solution.gamma))
    for side in (range(split - 1, -1, -1), range(split, len(values))):
        node = branch.top
        for k in side:
            *_, node = node, *branch.walk(node, values[k], _LONGEST_STEP)
            if node.gamma != values[k]:
                break
            heights[k] = node.loglik
    return heights[places].reshape(wanted.shape)


def df_interval(
    solution: Solution, level: float = 0.95, *, cutoff: float | None = None
) -> tuple[float, float]:
    """Return the profile-likelihood interval for the degrees of freedom.

    The upper end is ``inf`` when the normal model lies inside. The lower end is 0 when the
    profile turns up towards the spike before it has fallen to the cut-off. With df fixed, both
    ends are that value.

    Parameters
    ----------
    solution : Solution
        The fit.
    level : float, optional
        The confidence level.
    cutoff : float, optional
        Twice the drop in log-likelihood at the ends, in place of :func:`default_cutoff`.
    """
    cutoff = resolve_cutoff(cutoff, level, solution)
    if solution.df_fixed:
        return solution.df, solution.df
    nodes, unbounded = GammaProfile(solution).span(cutoff, _COARSE)
    return (
        0.0 if unbounded else 1 / nodes[-1].gamma,
        1 / nodes[0].gamma if nodes[0].gamma else math.inf,
    )
