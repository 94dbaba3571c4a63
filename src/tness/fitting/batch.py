"""Many samples with one design, fitted without returning to Python."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..data.arrays import LARGEST, as_design, as_floats
from ..numerics.arrays import Array, Indices
from ..numerics.cores import usable_cores
from ..numerics.progress import working
from .batch_errors import standard_errors
from .errors import FitError, Status
from .problem import Outcome, pose
from .solver.workspace import GAMMA, LOGLIK, SIGMA

_CHUNK_VALUES = 2**16  # Values in a chunk: enough to hide Python, few enough to stay in cache.


@dataclass(frozen=True, eq=False)
class Fits:
    """The fits of many samples, one entry for each; NaN where there is no fit.

    Attributes
    ----------
    coef : ndarray of shape (samples, p)
        The coefficients.
    sigma : ndarray
        The scale.
    gamma : ndarray
        The reciprocal of the degrees of freedom.
    df : ndarray
        The degrees of freedom, ``inf`` at the corner.
    loglik : ndarray
        The log-likelihood.
    status : ndarray of int8
        A :class:`Status`; 0 is a fit.
    narrow_coef : ndarray of shape (samples, p)
        The coefficients of the normal fit, which is there even if the t likelihood has no maximum.
    narrow_sigma : ndarray
        Its scale.
    narrow_loglik : ndarray
        Its log-likelihood.
    n : ndarray of int
        How many values of each sample are in its likelihood: all but gaps and rows of leverage 1.
    """

    coef: Array
    sigma: Array
    gamma: Array
    df: Array
    loglik: Array
    status: NDArray[np.int8]
    narrow_coef: Array
    narrow_sigma: Array
    narrow_loglik: Array
    n: Indices
    #: Gives the standard errors of the coefficients, sigma and gamma, side by side.
    _find_errors: Callable[[], Array] = field(repr=False)

    @cached_property
    @working("finding standard errors")
    def _errors(self) -> Array:
        return self._find_errors()

    @property
    def se(self) -> Array:
        """The standard errors of the coefficients, as in a single fit. They are found on demand."""
        return self._errors[:, :-2]

    @property
    def sigma_se(self) -> Array:
        """The standard errors of sigma."""
        return self._errors[:, -2]

    @property
    def gamma_se(self) -> Array:
        """The standard errors of gamma."""
        return self._errors[:, -1]

    @property
    def t_ness(self) -> Array:
        """The statistics T_n = sqrt(1.5 n)/df."""
        return np.sqrt(1.5 * self.n) * self.gamma

    @property
    def ok(self) -> NDArray[np.bool_]:
        """Which samples have a fit."""
        return self.status == Status.OK


def as_samples(Y: ArrayLike) -> Array:
    """Return an array with one sample in each row, or refuse it. Short samples end in NaN."""
    if (
        isinstance(Y, list | tuple)
        and all(np.ndim(sample) == 1 for sample in Y)
        and len(set(map(len, Y))) > 1
    ):
        rows = [as_floats(sample, "Y") for sample in Y]
        Y = np.full((len(rows), max(map(len, rows))), np.nan)
        Y[np.arange(Y.shape[1]) < np.array([[len(row)] for row in rows])] = np.concatenate(rows)
    samples = as_floats(Y, "Y")
    if samples.ndim != 2:
        raise FitError(f"Y must hold one sample in each row, but its shape is {samples.shape}")
    return samples


def in_chunks(task: Callable[[slice], object], shape: tuple[int, ...], workers: int | None) -> None:
    """Run a task on successive slices of the samples, in threads."""
    if workers is None:
        workers = usable_cores()
    if not (isinstance(workers, int | np.integer) and workers >= 1):
        raise FitError(f"workers must be a positive whole number or None, not {workers!r}")
    size = max(_CHUNK_VALUES // shape[1], 1)
    chunks = [slice(first, first + size) for first in range(0, shape[0], size)]
    if workers == 1 or len(chunks) <= 1:
        for chunk in chunks:
            task(chunk)
    else:
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(task, chunks))


@working("fitting")
def fit_many(
    Y: ArrayLike, X: ArrayLike | None = None, *, df: float | None = None, workers: int | None = None
) -> Fits:
    """Fit each row of ``Y`` exactly as a single fit would, with a status in place of an error.

    Parameters
    ----------
    Y : array_like of shape (samples, n)
        One sample in each row, or a list of samples of any lengths. Gaps (NaN) are left out of
        their sample, with their rows of X.
    X : array_like of shape (n, p), optional
        The design that all samples share. The default is a column of ones.
    df : float, optional
        Degrees of freedom to hold fixed.
    workers : int, optional
        The number of threads, by default one for each core. The results do not depend on it.

    Examples
    --------
    >>> from tness.fitting import Status, fit_many
    >>> fits = fit_many([[1.0, 2.0, 4.0], [5.0, 5.0, 5.0]])
    >>> fits.df, [Status(code).name for code in fits.status]
    (array([inf, nan]), ['OK', 'EXACT_FIT'])
    >>> uneven = fit_many([[1.0, 2.0, 4.0], [3.0, None, 1.0, 5.0, 7.0]])
    >>> uneven.n, uneven.se.round(2).ravel()
    (array([3, 4]), array([0.72, 1.12]))
    """
    samples = as_samples(Y)
    if X is not None and isinstance(Y, list | tuple) and len(set(map(len, Y))) > 1:
        raise FitError("with X, give every sample one value for each of its rows, NaN at a gap")
    design = as_design(X, samples.shape[1])
    whole = _fit_complete(samples.copy(), None if design is None else design.copy(), df, workers)
    suspects = np.flatnonzero(whole.status == Status.MISSING)
    return (
        _refit_gaps(whole, suspects, samples[suspects], design, df, workers)
        if len(suspects)
        else whole
    )


def _refit_gaps(
    whole: Fits,
    places: Indices,
    samples: Array,
    X: Array | None,
    df: float | None,
    workers: int | None,
) -> Fits:
    """Fit samples without their gaps, and write the results at their places in ``whole``.

    Those with the same gaps are fitted together. One that is left too few rows stays ``MISSING``.
    """
    present = ~np.isnan(samples)
    whole.n[places] = present.sum(axis=1)
    keys = present.sum(axis=1) if X is None else np.packbits(present, axis=1)
    groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    order, parts = np.argsort(groups, kind="stable"), []
    for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        values = samples[members][present[members]].reshape(len(members), -1)
        with suppress(FitError):
            design = as_design(None if X is None else X[present[members[0]]], values.shape[1])
            parts.append((places[members], _fit_complete(values, design, df, workers)))
    for name in (each.name for each in fields(Fits) if each.repr):
        for where, part in parts:
            getattr(whole, name)[where] = getattr(part, name)
    return replace(whole, _find_errors=partial(_merged_errors, whole, parts))


def _merged_errors(whole: Fits, parts: list[tuple[Indices, Fits]]) -> Array:
    errors = whole._errors.copy()
    for where, part in parts:
        errors[where] = part._errors
    return errors


def _fit_complete(samples: Array, X: Array | None, df: float | None, workers: int | None) -> Fits:
    """Fit samples that the result may keep. One with a gap gets the status ``MISSING``."""
    count, n = samples.shape
    problem = pose(X, n, df)
    errors = partial(standard_errors, problem, samples, X)
    if reduction := problem.reduction:
        # A gap in a row of leverage 1 must still count as one.
        usable = np.where(np.abs(samples).max(axis=1, keepdims=True) <= LARGEST, samples, np.nan)
        part = _fit_complete(usable[:, reduction.rows], reduction.design, df, workers)
        coef, narrow = (reduction.complete(coef, usable) for coef in (part.coef, part.narrow_coef))
        errors = partial(errors, coef, part.sigma, part.gamma)
        return replace(part, coef=coef, narrow_coef=narrow, _find_errors=errors)
    basis = problem.basis
    out = Outcome.empty(count, len(basis.constant))

    def task(chunk: slice) -> None:
        problem.for_thread().solve(samples[chunk], Outcome._make(part[chunk] for part in out))

    in_chunks(task, samples.shape, workers)
    chosen, normal, origins, status = out
    chosen[status != Status.OK] = np.nan
    refused = (status == Status.MISSING) | (status == Status.EXACT_FIT)
    normal[refused] = origins[refused] = np.nan
    offset = origins[:, None] * basis.constant
    gamma = chosen[:, GAMMA].copy()
    with np.errstate(divide="ignore"):
        degrees = 1 / gamma if df is None else np.where(status == Status.OK, float(df), np.nan)
    coef, sigma = chosen[:, :SIGMA] @ basis.to_coef.T + offset, chosen[:, SIGMA].copy()
    return Fits(
        coef=coef,
        sigma=sigma,
        gamma=gamma,
        df=degrees,
        loglik=chosen[:, LOGLIK].copy(),
        status=status,
        narrow_coef=normal[:, :SIGMA] @ basis.to_coef.T + offset,
        narrow_sigma=normal[:, SIGMA].copy(),
        narrow_loglik=normal[:, LOGLIK].copy(),
        n=np.full(count, n),
        _find_errors=partial(errors, coef, sigma, gamma),
    )
