"""What users call: a fit with its summary, and the fit with skew and a scale formula."""

import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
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
_GAMLSS = """suppressMessages(library(gamlss)); d <- read.csv(commandArgs(TRUE)[1])
once <- function() gamlss(y ~ x, ~ x, family = ST3, data = d, n.cyc = 200, trace = FALSE)
invisible(once()); cat(median(replicate(3, system.time(once())[["elapsed"]])))"""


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


def _gamlss_seconds(data: dict[str, Array]) -> float:
    """The time that R itself reports, without its start."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        np.savetxt(path, np.transpose(list(data.values())), "%.17g", ",", header="x,y", comments="")
        return float(subprocess.check_output(["Rscript", "-e", _GAMLSS, path]))


def comparisons() -> Iterator[Comparison]:
    """Yield summaries of each size under both laws and, if R is on the path, the wider fit."""
    rng = np.random.default_rng(SEED)
    for n, p, target in [*SIZES, (10_000, 200, 0.1)]:
        X, factor = np.column_stack([np.ones(n), rng.standard_normal((n, p - 1))]), p == 200
        if factor:
            X[:, 1:] = rng.integers(p, size=(n, 1)) == np.arange(1, p)
        count = _SMALL_SAMPLES if n < _SMALL else _SAMPLES
        for law, gamma in ("normal", 0), ("t(4)", 0.25):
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
    for n in (240, 5_000) if shutil.which("Rscript") else ():
        x = rng.uniform(size=n)
        data = {"x": x, "y": SkewedT(0.2, 0.3, x, np.exp(x)).rvs(rng=rng)}
        yield Comparison(
            work=f"fit with skew and a scale formula, n = {n:,}",
            ours=partial(tness.fit, "y ~ x", data=data, scale="~ x", skew=True),
            peer_name="R's gamlss (ST3)",
            peer=partial(_gamlss_seconds, data),
            target=100,
            peer_times_itself=True,
        )
