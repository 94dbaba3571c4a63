"""The t law with a sinh-arcsinh skew."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate

from ..numerics.arrays import Array, Values
from ..numerics.checks import between, finite, positive
from .distribution import Distribution, Moments
from .student import NODES, WEIGHTS, StudentT
from .symmetric import whole_orders

_LARGEST_ANGLE = 700  # Beyond this, sinh overflows.


def skewed(t: ArrayLike, skew: ArrayLike) -> Array:
    r"""Return :math:`t + \lambda(\sqrt{1 + t^2} - 1)`, which increases with t and keeps 0."""
    return np.multiply(t, 1 + np.multiply(skew, np.tanh(np.arcsinh(t) / 2)))


def unskewed(z: ArrayLike, skew: ArrayLike) -> Array:
    """Invert :func:`skewed`."""
    angle = np.arctanh(skew)
    return np.sinh(np.arcsinh(np.cosh(angle) * z + np.sinh(angle)) - angle)


def tail_means(t: ArrayLike, gamma: ArrayLike) -> tuple[Array, Array]:
    r"""Return the integrals of :math:`T` and of :math:`\sqrt{1 + T^2}` over T > t, for t >= 0.

    The first is in closed form. Their difference is a bounded integral, which a fixed rule takes
    in :math:`\operatorname{asinh} T`. Gamma must be below 1.
    """
    t, gamma = (np.asarray(x, float)[..., None] for x in (t, gamma))
    law, factor = StudentT(gamma), 1 + gamma * t * t
    reach = 1 / (2 + (1 + gamma) * t * np.hypot(1, t) / factor)
    angle = np.arcsinh(t) + reach * NODES
    density = law.pdf(np.concatenate([np.broadcast_to(t, factor.shape), np.sinh(angle)], axis=-1))
    gap = (reach * (1 + np.exp(-2 * angle)) / 2 * density[..., 1:]) @ WEIGHTS
    first = (density[..., :1] * factor / (1 - gamma))[..., 0]
    return first, first + gap


class SkewedT(Distribution):
    r"""The law of :math:`\xi + \sigma\{T + \lambda(\sqrt{1 + T^2} - 1)\}`, with T a t variable.

    This is :math:`\sinh(\operatorname{asinh} T + \epsilon)` with :math:`\lambda = \tanh\epsilon`,
    shifted and scaled. The median is :math:`\xi`, and the distance between the p and 1 - p
    quantiles is that of the symmetric law. Far out, one tail is stretched by :math:`1 + \lambda`
    and the other by :math:`1 - \lambda`.

    Parameters
    ----------
    gamma : array_like
        The reciprocal of the degrees of freedom, zero or more.
    skew : array_like
        :math:`\lambda`, between -1 and 1. It is positive when the upper tail is the longer.
    loc, scale : array_like
        The median and the scale.

    Examples
    --------
    >>> from tness.laws import SkewedT
    >>> SkewedT(0, 0.3).ppf([0.025, 0.5, 0.975]).round(2)
    array([-1.6 ,  0.  ,  2.32])
    """

    def __init__(
        self, gamma: ArrayLike, skew: ArrayLike, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0
    ) -> None:
        self._t = StudentT(gamma)
        self.gamma = self._t.gamma
        self.skew: Values = between("skew", skew, -1, 1).copy()[()]
        self.loc: Values = finite("loc", loc).copy()[()]
        self.scale: Values = positive("scale", scale).copy()[()]
        self.shape = np.broadcast(self.gamma, self.skew, self.loc, self.scale).shape

    def __repr__(self) -> str:
        return f"SkewedT(gamma={self.gamma}, skew={self.skew}, loc={self.loc}, scale={self.scale})"

    def _to_t(self, x: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(unskewed((x - self.loc) / self.scale, self.skew))

    def _from_t(self, t: Array) -> Array:
        with np.errstate(over="ignore"):
            return self.loc + self.scale * skewed(t, self.skew)

    def _logpdf(self, x: Array) -> Array:
        t = self._to_t(x)
        slope = self.scale * (1 + self.skew * np.tanh(np.arcsinh(t)))
        return self._t._logpdf(t) - np.log(slope)

    def _probability(self, x: Array, upper: bool) -> Array:
        return self._t._probability(self._to_t(x), upper)

    def _log_probability(self, x: Array, upper: bool) -> Array:
        return self._t._log_probability(self._to_t(x), upper)

    def _quantile(self, q: Array, upper: bool) -> Array:
        return self._from_t(self._t._quantile(q, upper))

    def _sample(self, size: tuple[int, ...], rng: np.random.Generator) -> Array:
        return self._from_t(self._t._sample(size, rng))

    def moment(self, order: ArrayLike) -> Values:
        """Return the mean of ``Y**order``, for whole orders from 0 to 200, by quadrature."""
        return _moment(whole_orders(order), self.gamma, self.skew, self.loc, self.scale)[()]

    def _moments(self) -> Moments:
        mean = _moment(1, self.gamma, self.skew, 0.0, 1.0)
        second, third, fourth = (
            _moment(order, self.gamma, self.skew, -np.nan_to_num(mean), 1.0) for order in (2, 3, 4)
        )
        with np.errstate(invalid="ignore"):
            shape = third / second**1.5, fourth / second**2 - 3
        found = self.moment(1), self.scale**2 * second, *shape
        return Moments(*(np.full(self.shape, value)[()] for value in found))


def _moment(order: ArrayLike, gamma: Values, skew: Values, loc: Values, scale: Values) -> Array:
    def integrand(angle: Array, order: Array, gamma: Array, skew: Array, *frame: Array) -> Array:
        t = np.sinh(angle)
        y = frame[0] + frame[1] * skewed(t, skew)
        mass = StudentT(gamma).logpdf(t) + np.log(np.cosh(angle))
        return np.sign(y) ** order * np.exp(order * np.log(np.abs(y)) + mass)

    exists = np.multiply(order, gamma) < 1
    arguments = np.where(exists, order, 0), gamma, skew, loc, scale
    with np.errstate(all="ignore"):
        total = sum(
            side
            * integrate.tanhsinh(
                integrand, 0, side * _LARGEST_ANGLE, args=arguments, minlevel=6
            ).integral
            for side in (-1, 1)
        )
    diverges = np.where(np.remainder(order, 2), np.nan, np.inf)
    return np.where(np.equal(order, 0), 1.0, np.where(exists, total, diverges))
