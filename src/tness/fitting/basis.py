"""An orthogonal basis for the design, in which units and origins no longer matter."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..numerics.arrays import Array, aligned
from .columns import invert, standardise
from .errors import RankError

EPSILON = float(np.finfo(np.float64).eps)
ROUNDINGS = 8
"""A bound on how many roundings a short calculation adds up, in units of one."""
# A column depends on the earlier ones if too much of what it adds to them could be rounding.
_ARITHMETIC_SHARE = 1e-4  # Of our own arithmetic: coefficients should keep four digits.
_STORAGE_SHARE = 0.05  # Of its stored values, which is part of the data and so is borne further.
_SHARES = np.array([_ARITHMETIC_SHARE, _STORAGE_SHARE])
# A predictor has wild values if its range is between these multiples of its interquartile range.
_WILD = (1e4, 1e13)
_NEAR_RANGES = 10  # A wild row is weighted down to lie this many such ranges from the median.
_QUARTILE_ROWS = 500  # About half as many rows give the quartiles closely enough for that.
_QR_ROWS, _QR_ROWS_EACH = 2048, 8  # A block of rows fits the cache, and is taller than it is wide.
_WELL_CONDITIONED = 0.02  # Cholesky's method loses a factor of about 1/this^2 in rounding error.


class Basis(NamedTuple):
    """Orthogonal columns that span the design; unless ``stretched``, each has mean square 1.

    Attributes
    ----------
    columns : ndarray of shape (p, n)
        The transpose of ``X @ to_coef``.
    to_coef : ndarray of shape (p, p)
        Takes coordinates in this basis to coefficients of ``X``.
    constant : ndarray of shape (p,)
        Coefficients for which ``X @ constant`` is 1, or zeros if no column is constant.
    rounding : ndarray of shape (p,)
        A bound on the rounding error in each column.
    stretched : bool
        Whether the columns are scaled to the bulk of the rows, leaving out wild ones.
    """

    columns: Array
    to_coef: Array
    constant: Array
    rounding: Array
    stretched: bool = False

    @property
    def has_constant(self) -> bool:
        """Whether a column of the design is constant."""
        return any(self.constant.tolist())

    @property
    def is_location(self) -> bool:
        """Whether the design is a constant alone."""
        return len(self.constant) == 1 and bool(self.constant[0])

    def project(self, values: Array) -> Array:
        """Return the least-squares coordinates of a vector, or of each column of a matrix."""
        return ((self.columns @ values).T / np.vecdot(self.columns, self.columns)).T

    def leverage(self) -> Array:
        """Return the diagonal of the hat matrix."""
        columns = self.columns
        if self.stretched:
            columns = columns / np.sqrt(np.mean(columns * columns, axis=1, keepdims=True))
        return np.einsum("ji,ji->i", columns, columns) / columns.shape[1]

    def rescaled(self, factors: Array) -> "Basis":
        """Return the basis with each column multiplied by a factor."""
        return self._replace(
            columns=self.columns * factors[:, None],
            to_coef=self.to_coef * factors,
            rounding=self.rounding * factors,
        )


def orthogonalise(X: Array | None, n: int, stretch: bool = False) -> Basis:
    """Return a basis for a checked design, or raise :class:`RankError`.

    ``stretch`` allows a basis in which a fit that ignores wild rows is well conditioned too.
    """
    if X is None:
        return Basis(np.ones((1, n)), np.ones((1, 1)), np.ones(1), np.zeros(1))
    p = X.shape[1]
    columns, frame = np.array(X.T, order="C"), np.empty((4, p))
    first = standardise(columns, frame)
    origin, unit, offset, constant = frame[0], frame[1], frame[2], frame[3]
    if p == 1 and first == 0:
        return Basis(np.ones((1, n)), constant[:, None], constant, np.zeros(1))

    inverse, rounding = _invert(_triangle(columns), offset)
    weights = _downweight_wild_rows(columns) if stretch and p > 1 else None
    if weights is not None:
        # Orthonormalise with the wild rows weighted down, so that the other rows keep their digits.
        # A rotation preserves that, and the SVD gives the one that makes the unweighted columns
        # orthogonal too.
        triangle = _triangle(columns * weights)
        whitening = np.linalg.inv(triangle)
        inverse = whitening @ np.linalg.svd(columns.T @ whitening, full_matrices=False).Vh.T
        rounding = EPSILON * np.linalg.norm(triangle, axis=0) @ np.abs(inverse)
    to_coef = inverse / unit[:, None]
    if any(origin.tolist()):
        to_coef[first] -= constant[first] * origin.dot(to_coef)
    return Basis(
        inverse.T.dot(columns, aligned(p, n)), to_coef, constant, rounding, weights is not None
    )


def _triangle(columns: Array) -> Array:
    """Return the R of a QR decomposition, over root n.

    Cholesky's method is several times quicker, and as exact unless the columns are far from
    orthogonal. Otherwise Householder's is applied to blocks of rows, which stay in the cache.
    """
    p, n = columns.shape
    triangle, failed = lapack.dpotrf(columns.dot(columns.T) / n)
    if not failed and lapack.dtrcon(triangle)[0] > _WELL_CONDITIONED:
        return triangle
    block = max(_QR_ROWS, _QR_ROWS_EACH * p)
    factors = [np.linalg.qr(columns[:, k : k + block].T, mode="r") for k in range(0, n, block)]
    triangle = factors[0] if n <= block else np.linalg.qr(np.vstack(factors), mode="r")
    return np.asarray(triangle, float) / math.sqrt(n)


def _downweight_wild_rows(columns: Array) -> Array | None:
    """Return row weights that are small where a predictor is wild, as a missing-value code is.

    The result is None if there is no such row. The columns lie between -1 and 1.
    """
    ordered = columns[:, :: 1 + 2 * (columns.shape[1] // _QUARTILE_ROWS)].copy()
    ordered.sort()
    size = ordered.shape[1]
    spread = ordered[:, size - 1 - size // 4] - ordered[:, size // 4]
    wild = [each * _WILD[0] < 1 < each * _WILD[1] for each in spread.tolist()]
    if not any(wild):
        return None
    far = np.abs(columns[wild] - ordered[wild, size // 2, None]) / spread[wild, None]
    return 1 / np.maximum(far.max(axis=0) / _NEAR_RANGES, 1)


def _invert(triangle: Array, offset: Array) -> tuple[Array, Array]:
    """Invert the QR factor and bound each basis column's rounding, or name dependent columns."""
    size = np.hypot.reduce(triangle)
    errors, kept = EPSILON * np.array([size, offset]), list(range(len(size)))
    while True:
        inverse, bounds = np.zeros(triangle.shape), np.empty(errors.shape)
        if (weak := invert(np.asfortranarray(triangle).T, errors, _SHARES, inverse, bounds)) < 0:
            break
        kept.pop(weak)
        errors, triangle = (
            np.delete(errors, weak, 1).copy(),
            np.linalg.qr(np.delete(triangle, weak, 1)).R,
        )
    if len(kept) == len(size):
        return inverse.T, bounds[0]
    dependent = np.setdiff1d(np.arange(len(size)), kept).tolist()
    raise RankError(
        f"design is rank deficient: it has {len(size)} columns but rank {len(kept)}. Drop the "
        f"columns that are zero or combinations of earlier ones (counting from 0: {dependent}).",
        dependent,
    )


def resolution(origin: float, coordinates: Array, rounding: Array) -> float:
    """Return the largest sigma that rounding alone could give a fit with these coordinates.

    The solver compiles this function as it stands.
    """
    total = 2 * EPSILON * abs(origin)
    for j in range(len(rounding)):
        total += ROUNDINGS * (rounding[j] + EPSILON) * abs(coordinates[j])
    return total
