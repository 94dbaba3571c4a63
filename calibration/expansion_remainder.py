"""Derive the two constants in the expansion for the p-value of T_n, and check them on other cases.

They are those with which the p-value is best, by least squares in its logarithm, at the simulated
critical values of four levels on the smallest designs for which the expansion is used. The script
fails if a constant of the package is not the derived one to within three standard errors, or if the
true level on another design differs from the stated one by more than is allowed below.
"""

import sys
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import optimize

from tness.fitting import least_squares
from tness.inference.normality import DAMPING, REMAINDER, expansion, expansion_applies
from tness.montecarlo import Runner
from tness.numerics.arrays import Array
from tness.studies.normality_level import design_matrix, weighted_statistics

REPS, RESAMPLES = 40_000, 30
LEVELS = np.array([0.1, 0.05, 0.01, 0.001])
#: As shares of each level. The error of 999 simulated samples is 9%, 14%, 31% and 100%.
ALLOWED = np.array([0.08, 0.08, 0.15, 0.3])
#: The kind of predictors, the rows and the coefficients.
TUNING = [("normal", n, p) for n, p in [(200, 1), (200, 5), (200, 10), (400, 1), (400, 20)]]
TUNING += [("normal", 1_000, 1), ("pairs", 500, 7)]
CHECKING = [("normal", n, p) for n, p in [(240, 2), (300, 15), (600, 3), (1_000, 50), (4_000, 1)]]
CHECKING += [("groups", 200, 10), ("groups", 600, 30), ("pairs", 220, 3), ("Cauchy", 1_000, 8)]
CHECKING += [("lognormal", 200, 10), ("lognormal", 600, 30)]


class Null(NamedTuple):
    """Weighted draws of T_n under normal errors, on one design."""

    leverage: Array
    T: Array
    weight: Array

    @classmethod
    def simulate(cls, kind: str, n: int, p: int) -> "Null":
        X = design_matrix(kind, n, p)
        leverage = least_squares(np.sin(np.arange(n)), X).leverage
        assert expansion_applies(leverage)
        task = partial(weighted_statistics, X)
        drawn = Runner().collect(task, REPS, stream=f"remainder {kind} {n} {p}", size=n * p)
        return cls(leverage, drawn["T"], drawn["weight"])

    def critical_values(self, counts: Array | float) -> Array:
        order = np.argsort(-self.T)
        return np.interp(LEVELS, np.cumsum((self.weight * counts)[order]) / REPS, self.T[order])

    def levels(self) -> Array:
        return (expansion(self.T, self.leverage) <= LEVELS[:, None]) @ self.weight / REPS


def best_constants(nulls: list[Null], counts: Array | float = 1.0) -> Array:
    """The remainder and the damping that suit these cases best, with each draw counted so often."""
    cases = [(null.critical_values(counts), null.leverage) for null in nulls]

    def errors(constants: Array) -> Array:
        return np.ravel([np.log(expansion(*case, *constants) / LEVELS) / ALLOWED for case in cases])

    return optimize.least_squares(errors, [0.0, 0.0]).x


def main() -> int:
    tuning = [Null.simulate(*case) for case in TUNING]
    derived, used = best_constants(tuning), np.array([REMAINDER, DAMPING])
    resamples = np.random.default_rng(0).poisson(size=(RESAMPLES, REPS))
    se = np.std([best_constants(tuning, counts) for counts in resamples], axis=0)
    print(f"derived {derived.round(1)} (standard errors {se.round(1)}); the package has {used}")
    checking = [Null.simulate(*case) for case in CHECKING]
    for title, cases, nulls in ("tuned", TUNING, tuning), ("checked", CHECKING, checking):
        print(f"{title} on, with the true levels in per cent at {100 * LEVELS}:")
        for (kind, n, p), null in zip(cases, nulls, strict=True):
            print(f"  {kind}, n = {n}, p = {p}: {np.round(100 * null.levels(), 3)}")
    errors = np.abs([null.levels() / LEVELS - 1 for null in checking])
    return int((np.abs(derived - used) > 3 * se).any() or (errors > ALLOWED).any())


if __name__ == "__main__":
    sys.exit(main())
