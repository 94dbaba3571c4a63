"""The worked examples of the chapters on one's own data."""

import numpy as np
from scipy import optimize, stats

import tness
from tness import datasets, estimands
from tness.claims.model import Finding
from tness.inference import Fit
from tness.laws import SkewedT
from tness.montecarlo import Estimate


def _fit(name: str, df: float | None = None) -> Fit:
    return tness.fit(datasets.describe(name).formula, data=datasets.load(name), df=df)


def _by_em(fit: Fit) -> dict[str, float]:
    """Maximise again: reweighted least squares at each df, inside a search over df."""
    y, X = fit.design.y, fit.design.X

    def at(df: float) -> tuple[float, float, np.ndarray]:
        weights = np.ones(len(y))
        for _ in range(400):
            coef = np.linalg.solve(X.T @ (weights[:, None] * X), X.T @ (weights * y))
            squares = (y - X @ coef) ** 2
            variance = weights @ squares / weights.sum()
            weights = (df + 1) / (df + squares / variance)
        sigma = np.sqrt(variance)
        return stats.t.logpdf(y, df, X @ coef, sigma).sum(), sigma, coef

    df = optimize.minimize_scalar(lambda df: -at(df)[0], bounds=(0.9, 50), method="bounded").x
    return {"df": df, "sigma": at(df)[1], "last": at(df)[2][-1]}


def _finding(fit: Fit, kind: str, holds: bool = True, **more: float) -> Finding:
    verdict, test = fit.verdict(), fit.test()
    test = test if test.reps else fit.test(reps=1_999)  # Far out the expansion is only a guide.
    error = np.sqrt(test.pvalue * (1 - test.pvalue) / test.reps)
    value = {
        "df": fit.df,
        "sigma": fit.sigma,
        "last": fit.coef[-1],
        "narrow_sigma": fit.narrow.sigma,
        "narrow_last": fit.narrow.coef[-1],
        "line": verdict.line,
        "p": Estimate(test.pvalue, error),
    }
    holds &= verdict.kind == kind
    return Finding(value | more, second=_by_em(fit), holds=holds, agreement=1e-4)


def michelson() -> Finding:
    fit = _fit("morley")
    upper = fit.estimate(estimands.quantile(0.99), "empirical_bayes")
    return _finding(
        fit,
        "undecided",
        low=fit.df_interval()[0],
        narrow=float(upper.narrow),
        wide=float(upper.wide),
        compromise=float(upper.value),
        upper_end=upper.interval[1],
    )


def newcomb() -> Finding:
    fit = _fit("newcomb")
    quartile = fit.estimate(estimands.quantile(0.75), "wide")
    return _finding(
        fit,
        "heavy",
        high=fit.df_interval()[1],
        narrow=float(quartile.narrow),
        wide=float(quartile.wide),
        sample=np.quantile(fit.design.y, 0.75),
    )


def stackloss() -> Finding:
    fit, fixed = _fit("stackloss"), _fit("stackloss", df=4)
    low, high = fit.conf_int()[2]
    return _finding(
        fit,
        "heavy",
        all(low < each.coef[2] < high for each in (fit, fixed, fit.narrow)),
        statistic=fit.t_ness,
        water=fit.coef[2],
        narrow_water=fit.narrow.coef[2],
        fixed_water=fixed.coef[2],
        fixed_sigma=fixed.sigma,
    )


def engel() -> Finding:
    fit = _fit("engel")
    at = {"income": datasets.load("engel").income}
    inside = {}
    for rule in "narrow", "wide", "default":
        low, high = fit.quantiles([0.3, 0.7], rule, at).to_numpy().T
        inside[f"{rule}_inside"] = np.mean((low <= fit.design.y) & (fit.design.y <= high))
    return _finding(fit, "uneven", True, **inside)


def engel_spread() -> Finding:
    data, top, at = datasets.load("engel"), estimands.quantile(0.9), {"income": 2000}
    fit, weighted = _fit("engel"), tness.fit("food ~ income", data=data, weights="1/income^2")
    wide, default = (fit.estimate(top, rule, at) for rule in ("wide", None))
    proportional = weighted.estimate(top, "wide", at).value
    value = {"gain": weighted.loglik - fit.loglik, "proportional": proportional}
    value |= dict(zip(["wide", "wide_low", "wide_high"], [wide.value, *wide.interval], strict=True))
    value |= dict(zip(["default", "low", "high"], [default.value, *default.interval], strict=True))
    line = stats.linregress(1 / data.income, data.food / data.income)
    sigma = np.std(data.food / data.income - line.intercept - line.slope / data.income)
    second = line.slope + 2000 * stats.norm.ppf(0.9, line.intercept, sigma)
    holds = (
        weighted.df == np.inf and value["wide_high"] < value["low"] < proportional < value["high"]
    )
    return Finding(value, second={"proportional": second}, holds=holds)


def glucose() -> Finding:
    y = datasets.load("glucose").glucose.to_numpy(float)
    fit, skewed = tness.fit(y), tness.fit(y, skew=True)
    limit, sample = fit.estimate(estimands.quantile(0.025)), np.quantile(y, 0.025)
    value = {"smallest": y.min(), "sample": sample, "wide": limit.wide, "default": limit.value}

    def loss(point: np.ndarray) -> float:
        return -float(np.sum(SkewedT(*point).logpdf(y)))

    bounds = [(0, 1), (-0.9, 0.9), (y.min(), y.max()), (1, np.ptp(y))]
    best = optimize.minimize(loss, [0.1, 0, y.mean(), y.std()], bounds=bounds, tol=1e-13)
    low, high = limit.interval
    holds = fit.verdict().kind == "skewed" and limit.wide < y.min() < low < sample < high
    return Finding(
        value | {"skew": skewed.skew}, second={"skew": best.x[1]}, holds=holds, agreement=1e-4
    )
