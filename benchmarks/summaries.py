"""What users call: a fit with its summary, and the fit with skew and a scale formula."""

import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from fitting import SEED, Quiet
from timing import Comparison

import tness
from tness.laws import SkewedT, StudentT
from tness.numerics.arrays import Array

#: Rows, coefficients, and the least ratio of the peer's time to ours.
SIZES = [
    (100, 1, 0.2),
    (200, 10, 0.2),
    (400, 20, 0.2),
    (1_000, 50, 2),
    (2_000, 100, 2),
    (100_000, 10, 2),
]
# The time varies much between small samples: half of the normal ones need no p-value.
_SAMPLES, _SMALL_SAMPLES, _SMALL = 4, 40, 500
_LAWS = ("normal", 0), ("t(4)", 0.25)
_GAMLSS = """suppressMessages(library(gamlss)); frames <- lapply(commandArgs(TRUE), read.csv)
fit <- function(d) gamlss(y ~ x, ~ x, family = ST3, data = d, n.cyc = 200, trace = FALSE)
invisible(fit(frames[[1]])); cat(system.time(lapply(frames, fit))[["elapsed"]])"""


def _ours(samples: Array, X: Array) -> None:
    for y in samples:
        str(tness.fit(y, X).summary())


def _student(samples: Array, X: Array) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for y in samples:
            str(Quiet(y, X).fit(method="bfgs", maxiter=1000, disp=0).summary())


def _least_squares(samples: Array, X: Array) -> None:
    for y in samples:
        str(sm.OLS(y, X).fit().summary())


def _wider(frames: list[pd.DataFrame]) -> None:
    for frame in frames:
        tness.fit("y ~ x", data=frame, scale="~ x", skew=True)


def _gamlss_seconds(frames: list[pd.DataFrame]) -> float:
    """The time that R itself reports, without its start and its first fit."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{k}.csv") for k in range(len(frames))]
        for path, frame in zip(paths, frames, strict=True):
            frame.to_csv(path, index=False)
        return float(subprocess.check_output(["Rscript", "-e", _GAMLSS, *paths]))


def comparisons() -> Iterator[Comparison]:
    """Yield summaries of each size under both laws and, if R is on the path, the wider fit."""
    rng = np.random.default_rng(SEED)
    for n, p, target in [*SIZES, (10_000, 200, 0.1)]:
        X, factor = np.column_stack([np.ones(n), rng.standard_normal((n, p - 1))]), p == 200
        if factor:
            X[:, 1:] = rng.integers(p, size=(n, 1)) == np.arange(1, p)
        count = _SMALL_SAMPLES if n < _SMALL else _SAMPLES
        for law, gamma in _LAWS:
            samples = StudentT(gamma).rvs((count, n), rng=rng) + X @ np.ones(p)
            yield Comparison(
                work=f"fit and summary, n = {n:,}, p = {p}{' (a factor)' * factor}, {law}",
                ours=partial(_ours, samples, X),
                peer_name="statsmodels OLS" if factor else "statsmodels TLinearModel",
                peer=partial(_least_squares if factor else _student, samples, X),
                target=target,
                ours_units=count,
                peer_units=count,
            )
    for n, count in ((240, 10), (5_000, 2)) if shutil.which("Rscript") else ():
        for law, gamma in _LAWS:
            frames = [
                pd.DataFrame({"x": x, "y": SkewedT(gamma, 0.3, x, np.exp(x)).rvs(rng=rng)})
                for x in rng.uniform(size=(count, n))
            ]
            yield Comparison(
                work=f"fit with skew and a scale formula, n = {n:,}, skewed {law}",
                ours=partial(_wider, frames),
                peer_name="R's gamlss (ST3)",
                peer=partial(_gamlss_seconds, frames),
                target=100,
                ours_units=count,
                peer_units=count,
                peer_times_itself=True,
            )
