r"""The test of normal errors against t errors, by :math:`T_n = \sqrt{1.5\,n}\,\hat\gamma`.

The limit law, the positive part of a standard normal, is a poor guide at ordinary sizes. But the
fit is equivariant, so given X the null law of T_n depends on neither beta nor sigma, and a
simulation on the same design gives an exact test.
"""

from __future__ import annotations

import math
from functools import partial
from numbers import Integral
from typing import NamedTuple

import numpy as np
from scipy import special

from .. import limit
from ..fitting import Solution, fit_many
from ..montecarlo import SEED, Runner
from ..numerics.arrays import Array, Seed, Values
from ..report import phrase

#: Where the expansion is used; the study ``normality-level`` measures it at these edges.
MIN_ROWS, ROWS_PER_COEFFICIENT = 200, 20
#: The largest shift from unequal leverage. Below so many rows, it shrinks in proportion.
MAX_SHIFT, ROWS_FOR_MAX_SHIFT = 0.1, 500
#: The expansion's constants; calibration/expansion_remainder.py derives and checks them.
REMAINDER, DAMPING = 22.0, 7.0
#: The simulation stops at the first of these sizes that puts the p-value clear of the usual
#: levels; among them it goes at least to the third.
STAGES = (999, 1_999, 5_999, 19_999)
_LEVELS = (0.01, 0.05, 0.1)
#: The default simulation is cut to about this many units of n p^2, but never below 199 samples.
#: It may take up to `_OVERTIME` times as many while the decision itself is in doubt.
_WORK, _OVERTIME = 2e9, 20
#: A p-value is clear of a level at so many simulation errors. Early looks, being many, need more.
_CLEAR_AT_LAST, _CLEAR_EARLY = 2.5, 3.5


class NormalityTest(NamedTuple):
    """The outcome of the test.

    Attributes
    ----------
    statistic : float
        T_n.
    pvalue : float
        The chance of one at least as large under normal errors.
    method : str
        ``"simulation"``, ``"expansion"``, or ``"corner"`` when T_n is 0 and the p-value is 1.
        With skew or a scale formula it is ``"likelihood ratio"``, in the default model.
    reps : int
        The number of simulated samples.
    failed : int
        How many of them had no maximum. Those are left out: the data had one, so the right
        comparison is with samples that have one too.
    """

    statistic: float
    pvalue: float
    method: str
    reps: int = 0
    failed: int = 0

    @property
    def phrase(self) -> str:
        """The p-value, to the digits that its method supports."""
        # When no simulated sample is as extreme as the data, the p-value is only a bound.
        bound = self.method == "simulation" and self.pvalue * (self.reps - self.failed + 1) < 1.5
        return phrase(self.pvalue).replace("=", "<=" if bound else "=")

    @property
    def description(self) -> str:
        """The p-value, and where it came from."""
        source = {
            "corner": "as the fit is at the corner",
            "likelihood ratio": "from the likelihood ratio, allowing for skew and uneven spread",
            "expansion": "from a large-sample expansion",
            "simulation": f"from {self.reps - self.failed:,} normal samples on the same design",
        }
        text = f"{self.phrase}, {source[self.method]}"
        if self.method == "simulation" and self.phrase.startswith("p ="):
            error = math.sqrt(self.pvalue * (1 - self.pvalue) / (self.reps - self.failed))
            text += f" (simulation error {error:.1g})"
        return text


def test(
    solution: Solution, reps: int | None = None, rng: Seed = None, level: float = 0.05
) -> NormalityTest:
    """Test a fit for normal errors, for a decision at `level`; see :meth:`Fit.test`."""
    if solution.df_fixed:
        raise ValueError("the test is of the estimate of df, so fit without df=")
    if reps is not None and (not isinstance(reps, Integral) or reps < 19):
        raise ValueError(f"reps must be a whole number, at least 19; got {reps!r}")
    solution = solution.informative
    n, p = solution.n, solution.p
    statistic = float(limit.t_ness(n, solution.df))
    if statistic == 0:
        return NormalityTest(0.0, 1.0, "corner")
    leverage = solution.basis.leverage()
    if reps is None and expansion_applies(leverage):
        return NormalityTest(statistic, float(expansion(statistic, leverage)), "expansion")

    runner = Runner(SEED if rng is None else int(np.random.default_rng(rng).integers(2**63)))
    draws = np.empty(0)
    affordable, further = ([reps], []) if reps else _stages(n, p)
    for stop in [*affordable, *further]:
        draws = np.concatenate([draws, null_law(solution.design, n, runner, len(draws), stop)])
        pvalue = float(simulated(statistic, draws))
        if stop >= affordable[-1]:
            settled = _clear(pvalue, level, stop, _CLEAR_AT_LAST)
        else:
            settled = all(_clear(pvalue, usual, stop, _CLEAR_EARLY) for usual in (*_LEVELS, level))
            settled &= stop >= STAGES[2] or not _LEVELS[0] < pvalue < _LEVELS[-1]
        if settled:
            break
    failed = int(np.isnan(draws).sum())
    return NormalityTest(statistic, pvalue, "simulation", len(draws), failed)


def _stages(n: int, p: int) -> tuple[list[int], list[int]]:
    """The sizes of simulation that a design can afford, and those kept for a close decision."""
    most, utmost = (200 * max(int(k * _WORK / (200 * n * p * p)), 1) - 1 for k in (1, _OVERTIME))
    further = {min(stage, utmost) for stage in STAGES[:2]}
    return sorted({min(stage, most) for stage in STAGES}), sorted(k for k in further if k > most)


def _clear(pvalue: float, level: float, reps: int, errors: float) -> bool:
    """Whether a p-value is so many simulation errors from a level, and not just at its floor."""
    floored = level < pvalue < 1.5 / reps
    return not floored and abs(pvalue - level) > errors * math.sqrt(level * (1 - level) / reps)


def null_law(X: Array | None, n: int, runner: Runner, start: int, stop: int) -> Array:
    """Draws of T_n for one stage of the test; stages with other starts are independent."""
    task, size = partial(null_statistics, X, n), n if X is None else X.size
    return runner.collect(task, stop - start, stream=f"normality {start}", size=size)["T"]


def null_statistics(
    X: Array | None, n: int, rng: np.random.Generator, count: int
) -> dict[str, Array]:
    """Simulate T_n under normal errors; NaN marks a sample with no maximum."""
    fits = fit_many(rng.standard_normal((count, n)), X, workers=1)
    return {"T": fits.gamma * math.sqrt(n) / limit.KAPPA}


def simulated(statistic: Values, draws: Array) -> Values:
    """The Monte Carlo p-value, which counts the data as one of the draws."""
    kept = np.sort(draws[~np.isnan(draws)])
    return (1 + len(kept) - np.searchsorted(kept, statistic)) / (1 + len(kept))


def leverage_shift(leverage: Array) -> float:
    """The shift in T_n from unequal leverage.

    Residuals have variances 1 - h, and mixing them adds 3 var(h)/(1 - mean(h))^2 to the kurtosis,
    whose standard deviation is sqrt(24/n).
    """
    return float(3 * leverage.var() / (1 - leverage.mean()) ** 2 * math.sqrt(len(leverage) / 24))


def expansion_applies(leverage: Array) -> bool:
    """Whether a design is one on which the expansion holds the level."""
    n, rows = len(leverage), max(MIN_ROWS, ROWS_PER_COEFFICIENT * round(leverage.sum()))
    return n >= rows and leverage_shift(leverage) <= MAX_SHIFT * min(n / ROWS_FOR_MAX_SHIFT, 1)


def expansion(
    statistic: Values, leverage: Array, remainder: float = REMAINDER, damping: float = DAMPING
) -> Values:
    r"""The p-value of a positive T_n by a Cornish-Fisher expansion.

    At the corner :math:`\hat\gamma` has bias -11/(3n) and third cumulant -8/(3n^2). Estimating the
    coefficients takes a share :math:`4\sum h(1 - h)^3/n` of its information, about 4p/n. Two
    constants, set by simulation, stand for the other terms of order 1/n. The statistic is
    multiplied by exp(-remainder/n), and the square in the skewness term is divided by
    1 + damping T/sqrt(n).
    """
    n, p = len(leverage), np.sum(leverage * (1 - leverage) ** 3)
    unit = limit.KAPPA * math.sqrt(n)
    bias, skewness = -11 / 3 / unit, -8 / 3 / (unit * limit.KAPPA**2)
    u = statistic * (1 - 4 * p / n) * math.exp(-remainder / n) - bias - leverage_shift(leverage)
    square = u * u / (1 + damping * statistic / math.sqrt(n))
    return special.ndtr(skewness / 6 * (square - 1) - u)
