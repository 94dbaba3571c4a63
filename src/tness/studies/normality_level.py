"""Does the p-value that ``tness.fit`` gives for T_n hold its level?

Normal samples are tested at the 5% level, by the limit law and by the package's p-value. Small
designs use one simulated null law with the default seed, as a user's fit does. The others lie at
the edges of the region in which the expansion is used. For them the samples come from a t law that
is rejected about half of the time, and are weighted back to the normal by their likelihood ratio,
which cuts the variance to about a tenth.
"""

import math
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from tness.numerics.arrays import Array

from ..fitting import fit_many, least_squares
from ..inference import normality
from ..laws.normaliser import log_normaliser
from ..limit import KAPPA, critical_value
from ..montecarlo import Runner

REPS = 10_000
LEVEL = 0.05
#: The kind of predictors, n, p, and the multiple of the replicates that the design gets.
DESIGNS = [
    ("none", 100, 1, 10),
    ("normal", 20, 4, 4),
    ("none", 200, 1, 2),
    ("normal", 200, 10, 2),
    ("none", 500, 1, 1.5),
    ("normal", 500, 20, 1),
    ("normal", 600, 30, 1),
    ("none", 1_000, 1, 1.5),
    ("pairs", 500, 7, 1.5),
    ("Cauchy", 1_000, 8, 1),
]


def design_matrix(kind: str, n: int, p: int) -> Array:
    """An intercept and p - 1 predictors. Indicators of pairs give those rows leverage 1/2."""
    rng = np.random.default_rng([n, p])
    predictors = {
        "pairs": np.repeat(np.eye(n // 2 + 1, p - 1), 2, axis=0)[:n],
        "Cauchy": rng.standard_cauchy((n, p - 1)),
        "groups": np.eye(p)[np.arange(n) % p, 1:],
    }.get(kind, rng.standard_normal((n, p - 1)))
    predictors = np.exp(predictors) if kind == "lognormal" else predictors
    return np.column_stack([np.ones(n), predictors])


def weighted_statistics(X: Array, rng: np.random.Generator, count: int) -> dict[str, Array]:
    """T_n for samples from a t law, and the weights that make them normal samples."""
    n = len(X)
    unit = KAPPA / math.sqrt(n)
    gamma = float(critical_value(LEVEL)) * unit
    precision = 1 - 2 * gamma  # of the normal law with the same variance
    squares = (Y := rng.standard_t(1 / gamma, (count, n))) ** 2
    constant = log_normaliser(0.0)[0] - log_normaliser(gamma)[0] + 0.5 * math.log(precision)
    log_ratio = (1 + gamma) / (2 * gamma) * np.log1p(gamma * squares) - 0.5 * precision * squares
    weight = np.exp(n * constant + log_ratio.sum(axis=1))
    return {"T": fit_many(Y, X, workers=1).gamma / unit, "weight": weight}


def run(runner: Runner, reps: int) -> pd.DataFrame:
    """The share of normal samples that each test rejects."""
    rows = []
    for kind, n, p, multiple in DESIGNS:
        X, count = design_matrix(kind, n, p), int(multiple * reps)
        leverage = least_squares(np.sin(np.arange(n)), X).leverage
        large = normality.expansion_applies(leverage)
        task = (
            partial(weighted_statistics, X) if large else partial(normality.null_statistics, X, n)
        )
        drawn = runner.collect(task, count, stream=f"level {kind} {n}", size=n * p)
        fitted = ~np.isnan(drawn["T"])
        T, weight = drawn["T"][fitted], drawn.get("weight", np.ones(count))[fitted]
        if large:
            method, pvalues = "expansion", normality.expansion(T, leverage)
        else:
            stages = pairwise([0, *normality.STAGES])
            null = np.concatenate([normality.null_law(X, n, Runner(), *stage) for stage in stages])
            method, pvalues = "simulation", normality.simulated(T, null)
        for quantity, rejected in ("limit", critical_value(LEVEL) < T), ("ours", pvalues <= LEVEL):
            shares = weight * rejected
            rows.append(
                {"predictors": kind, "n": n, "p": p, "method": method, "quantity": quantity}
                | {"value": shares.mean(), "se": shares.std(ddof=1) / np.sqrt(len(T))}
                | {"reps": count, "failed": count - len(T)}
            )
    return pd.DataFrame(rows)
