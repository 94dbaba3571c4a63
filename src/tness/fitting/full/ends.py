r"""The search for the ends of profile-likelihood intervals, many at once.

Let u be the estimand on a scale where its standard error is about 1. For any v, the maximum of

.. math:: \ell - \tfrac12\rho\,(u - v)^2

lies on the profile of u, whose slope there is :math:`\rho(u - v)`. So an end is the maximum for the
v at which :math:`\ell` has fallen to the cut-off, and no constrained search is needed.

Most ends are found by Newton's method in v and the parameters together. Where that fails, as it may
near a pole or a bound, v is bracketed, and each of its values gets a whole climb. So it is in a
small sample too: there a heavier tail can give a second, farther end, which whole climbs reach more
often.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import Array, Indices, Mask
from .climbing import Bounds, advance, climb, newton_steps
from .likelihood import GAMMA, Derivatives
from .maxima import Maxima

_STIFFNESS = 16.0  # rho. The profile may bend upwards this much, and still be followed.
# With more rows, in all and for each parameter, second ends are rare and lie close to the first.
_JOINT_ROWS, _JOINT_ROWS_EACH = 80, 5
_JOINT_STEPS = 15  # An end takes two in a large sample, and about five in a small one.
_TRUST = 0.4  # No later step is longer than this share of the first.
# A step of this squared length, in standard errors, leaves about 1e-7 of one. The likelihood of
# more rows is closer to a parabola, so the tolerance grows with their number, up to a limit.
_JOINT_TOLERANCE, _TOLERANCE_PER_ROW, _MOST_TOLERANCE = 1e-5, 1e-8, 1e-3
_MOST_STEPS, _LONGEST, _PAST = 60, 4.0, 0.1  # A step in v may pass the horizon by the last.
_CLOSE = 2e-4  # From a signed root this close to its goal, one more step leaves about 1e-7.
_STUCK = 1e-9  # If u moves less, it has met a bound of its own.
_CLIMB_TOLERANCE, _CLIMB_STEPS = 1e-8, 40  # A longer climb is on its way to a spike.


class Search(NamedTuple):
    """Some ends to find, each in the sample that owns it."""

    fits: Maxima
    owners: Indices
    bounds: Bounds  #: With a row for each end.
    distance: Callable[[Indices, Array], Derivatives]  #: Gives u for some ends, at a point each.
    top: Derivatives  #: u at the maxima.
    goal: float  #: The root of the cut-off.
    guess: float  #: A first value of u.
    far: Array  #: For each end, the u beyond which it is not wanted.

    def run(self) -> tuple[Array, Array]:
        """Return u and gamma at each end."""
        with np.errstate(all="ignore"):
            if self.fits.counted < max(_JOINT_ROWS, _JOINT_ROWS_EACH * self.fits.points.shape[1]):
                return self._bracketed(np.arange(len(self.far)))
            found, gammas = self._together()
            if len(left := np.flatnonzero(np.isnan(found))):
                found[left], gammas[left] = (x[left] for x in self._bracketed(left))
        return found, gammas

    def _together(self) -> tuple[Array, Array]:
        """Take the v with which each Newton step should land on the cut-off. A failure is NaN."""
        fits, count = self.fits, len(self.owners)
        at, u = fits.summit.at.take(self.owners), self.top
        points, floor = fits.points[self.owners], at.value - self.goal**2 / 2
        active, pull = np.arange(count), np.zeros(count)
        found, gammas = np.full(count, np.nan), np.zeros(count)
        tolerance = min(_JOINT_TOLERANCE + _TOLERANCE_PER_ROW * fits.counted, _MOST_TOLERANCE)
        for turn in range(_JOINT_STEPS):
            box, both = self.bounds.take(active), _combined(at, u, pull)
            step, concave, wanted = _landing(points, at, u, both, pull, floor[active], box)
            length = np.vecdot(step, np.matvec(both.curvature, step))
            end = u.value + np.vecdot(step, u.gradient - np.matvec(u.curvature, step) / 2)
            size = np.sqrt(np.abs(np.vecdot(step, np.matvec(at.curvature, step))))
            share = np.minimum(_TRUST * self.goal / size, 1) if turn else np.ones(len(step))
            points = advance(points, step, box, share)
            pull = np.maximum(pull + share * (wanted - pull), pull / 2)
            sound = (pull > 0) & np.isfinite(at.value) & (u.value < self.far[active])
            done = sound & concave & (wanted > 0) & (length < tolerance)
            found[active[done]], gammas[active[done]] = end[done], points[done, GAMMA]
            if not (going := sound & ~done).any():
                break
            active, points, pull = active[going], points[going], pull[going]
            at, u = (
                fits.objective_nearby(self.owners[active], points),
                self.distance(active, points),
            )
        return found, gammas

    def _bracketed(self, active: Indices) -> tuple[Array, Array]:
        """Solve for v in these ends, with the signed root of the profile as the function."""
        fits, owners, goal, far, count = self.fits, self.owners, self.goal, self.far, len(self.far)
        points, top = fits.points[owners], fits.summit.at.take(owners)
        v = np.minimum(self.guess, far) + goal / _STIFFNESS

        def penalised(k: Indices, at: Derivatives, u: Derivatives) -> Derivatives:
            pull = _STIFFNESS * (v[k] - u.value)
            return _combined(at, u, pull)._replace(value=at.value - pull**2 / (2 * _STIFFNESS))

        def objective(k: Indices, x: Array) -> Derivatives:
            k = active[k]
            return penalised(k, fits.objective_nearby(owners[k], x), self.distance(k, x))

        # The last u inside the region, and the v that gave it and the first that led outside.
        inside, low, high = np.zeros(count), np.zeros(count), np.full(count, np.inf)
        found, last = np.zeros(count), np.zeros(count)
        known: Derivatives | None = penalised(active, top.take(active), self.top.take(active))
        for _ in range(_MOST_STEPS):
            box = self.bounds.take(active)
            summit = climb(objective, points[active], box, _CLIMB_TOLERANCE, known, _CLIMB_STEPS)
            u = self.distance(active, summit.points).value
            pull = _STIFFNESS * (v[active] - u)
            drop = top.value[active] - summit.at.value - pull**2 / (2 * _STIFFNESS)
            root = np.sqrt(2 * np.maximum(drop, 0))
            move = np.where((pull > 0) & (root > 0), (goal - root) * root / pull, np.inf)
            within = root <= goal
            stuck = within & (np.abs(u - last[active]) < _STUCK)
            last[active] = u
            inside[active] = np.where(within, u, inside[active])
            low[active] = np.where(within, v[active], low[active])
            high[active] = np.where(within, high[active], v[active])
            close = (np.abs(root - goal) < _CLOSE) & (np.abs(move) < 1)
            points[active[within | close]] = summit.points[within | close]
            found[active] = np.where(close, u + move, inside[active])
            going = ~(close | stuck | ((inside > far) | (high - low < _CLOSE**2))[active])
            if not going.any():
                break
            ahead = v[active] + move + pull * (goal / root - 1) / _STIFFNESS
            reach = np.minimum(np.maximum(_LONGEST, u), np.abs(far[active] - u) + _PAST)
            ahead = np.fmin(ahead, v[active] + reach)
            bracketed = (low[active] < ahead) & (ahead < high[active])
            near = bracketed & (np.abs(root - goal) < 0.5)
            points[active[near]] = summit.points[near]
            v[active] = np.where(bracketed, ahead, (low + high)[active] / 2)
            active, known = active[going], None
        # An end behind the estimate belongs to another maximum, and sets no limit on this side.
        return np.where(found < -_CLOSE, np.inf, found), points[:, GAMMA]


def _combined(at: Derivatives, u: Derivatives, pull: Array) -> Derivatives:
    """Return the likelihood with the penalty's derivatives added, where ``pull`` is rho (v - u)."""
    curvature = pull[:, None, None] * u.curvature
    curvature += at.curvature
    curvature += (_STIFFNESS * u.gradient)[:, :, None] * u.gradient[:, None, :]
    return Derivatives(at.value, at.gradient + pull[:, None] * u.gradient, curvature)


def _landing(
    points: Array,
    at: Derivatives,
    u: Derivatives,
    both: Derivatives,
    pull: Array,
    floor: Array,
    bounds: Bounds,
) -> tuple[Array, Mask, Array]:
    """Return Newton's step for the v that leads to the floor, its concavity, and the pull there."""
    sides = np.stack([both.gradient, u.gradient], axis=1)
    steps, concave = newton_steps(points, both.curvature, sides, bounds)
    # With more pull the step is a + more b, along which the likelihood is taken as a parabola.
    slopes, bends = np.matvec(steps, at.gradient), steps @ at.curvature @ steps.mT
    height = at.value - floor + slopes[:, 0] - bends[:, 0, 0] / 2
    slope = slopes[:, 1] - bends[:, 0, 1]
    more = 2 * height / (np.sqrt(slope * slope + 2 * bends[:, 1, 1] * height) - slope)
    step = steps[:, 0] + more[:, None] * steps[:, 1]
    return step, concave, pull + more - _STIFFNESS * np.vecdot(u.gradient, step)
