"""The standard errors of many t fits at once."""

import numpy as np

from ..numerics.arrays import Array
from .full.likelihood import GAMMA
from .full.maxima import Model, Start
from .full.spread import Spread
from .problem import Problem
from .solver.workspace import ESTIMATED


def standard_errors(
    problem: Problem, samples: Array, X: Array | None, coef: Array, sigma: Array, gamma: Array
) -> Array:
    """Return those of the coefficients, sigma and gamma, side by side; NaN where there is no fit.

    The t model is the full one with no skew and no slopes, whose likelihood takes many samples.
    """
    basis, n, errors = (
        problem.basis,
        samples.shape[1],
        np.full((len(coef), coef.shape[1] + 2), np.nan),
    )
    ok = np.flatnonzero(np.isfinite(coef.sum(axis=1) + samples.sum(axis=1)))
    if not len(ok):
        return errors
    counted = problem.reduction.rows if problem.reduction else np.ones(n, bool)
    gammas = (0.0, np.inf) if problem.gamma == ESTIMATED else (problem.gamma, problem.gamma)
    Z = np.empty((n, 0))
    model = Model.on(basis, Spread.linear(Z, counted), counted.astype(float), False, gammas)
    residuals = samples[ok] - (coef[ok] if X is None else coef[ok] @ X.T)
    covariance = model.fit(Start(coef[ok], residuals, sigma[ok], gamma[ok])).covariance
    p = len(basis.columns)
    size = np.abs(basis.to_coef).max(axis=1, keepdims=True)  # Extreme units must not overflow.
    change = basis.to_coef / size
    own = size.T * np.sqrt(np.vecdot(change @ covariance[:, :p, :p], change))
    by_sigma = sigma[ok, None] * np.column_stack([own, np.sqrt(covariance[:, p, p])])
    errors[ok] = np.column_stack([by_sigma, np.sqrt(covariance[:, GAMMA, GAMMA])])
    return errors
