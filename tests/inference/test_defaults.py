"""The answers that name no rule."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats

import tness
from tness import datasets, estimands
from tness.laws import SkewedT
from tness.studies.tools.defaults import Batch, groups, predictors

TOP = estimands.quantile(0.975)


def test_engels_upper_decile_allows_for_the_growing_spread(fits):
    found = fits["engel"].estimate(estimands.quantile(0.9), at={"income": 2000})
    assert found.interval[0] < 1438 < found.interval[1]  # Its value if sigma is c times income.
    assert "spread" in found.model
    wide = fits["engel"].estimate(estimands.quantile(0.9), "wide", {"income": 2000})
    assert np.round([wide.value, *wide.interval]).tolist() == [1312, 1268, 1359]


def test_the_lower_limit_of_glucose_lies_within_the_data():
    glucose = datasets.load("glucose").glucose
    fit = tness.fit(glucose)
    assert fit.quantiles(0.025, "wide").iloc[0, 0] < glucose.min()
    low, high = fit.estimate(estimands.quantile(0.025)).interval
    assert glucose.min() < low < glucose.quantile(0.025) < high


@pytest.mark.parametrize("gamma", [0, 0.2, 0.45])
def test_the_catalogue_under_skew_is_that_of_the_law(gamma):
    law, point = SkewedT(gamma, -0.5, 1, 2), map(np.array, (1.0, 2.0, gamma, -0.5))
    expected = {
        estimands.mean(): law.mean(),
        estimands.sd(): law.std(),
        TOP: law.ppf(0.975),
        estimands.exceedance(3): law.sf(3),
        estimands.shortfall(0.01): integrate.quad(law.ppf, 0, 0.01)[0] / 0.01,
        estimands.shortfall(0.9): integrate.quad(law.isf, 0, 0.1)[0] / 0.1,
        estimands.mean_absolute_deviation(): integrate.quad(
            lambda q: law.isf(q) - law.ppf(q), 0, 0.5
        )[0],
    }
    point = list(point)
    assert_allclose([each.with_skew(*point) for each in expected], list(expected.values()), 1e-6)


@pytest.mark.parametrize("wild", [1e3, -1e9, 1e100])
@pytest.mark.parametrize("column", [0, 1])
def test_one_wild_value_spoils_nothing(wild, column):
    X = predictors(200, 2, "uniform")
    data = np.column_stack(
        [X[:, 1] + np.random.default_rng(3).normal(size=200) * (1 + X[:, 1]), X[:, 1]]
    )
    clean = tness.fit(data[:, 0], X).estimate(estimands.quantile(0.6), at=[1, 0.9])
    data[7, column] = wild if column == 0 else np.clip(wild, -1e6, 1e6)
    fit = tness.fit(data[:, 0], np.column_stack([X[:, 0], data[:, 1]]))
    found = fit.estimate(estimands.quantile(0.6), at=[1, 0.9])
    assert abs(found.value - clean.value) < 2 * clean.se
    assert np.ptp(found.interval) < 2 * np.ptp(clean.interval)


def test_the_pull_of_wild_values_on_a_far_quantile_is_bounded(normal_scores):
    fits = [tness.fit(np.append(normal_scores(200), [wild, wild])) for wild in (999, 1e9, 1e200)]
    found = [fit.estimate(TOP).value for fit in fits]
    assert_allclose(found, found[0], rtol=0.02)
    assert found[0] < 2.8 < 5 < fits[1].estimate(TOP, "wide").value
    assert "Check the wild values 999, 999" in fits[0].verdict().text


@settings(max_examples=15)
@given(st.integers(0, 99), st.integers(-100, 100), st.floats(-1e3, 1e3))
def test_the_answers_are_equivariant_and_ignore_the_order_of_rows(seed, power, shift):
    rng, X, unit = np.random.default_rng(seed), predictors(90, 3, "exponential"), -(10.0**power)
    y, order = rng.gamma(4, size=90) * (1 + X[:, 1]), rng.permutation(90)
    moved = X * [1, 1e4, -1] + [0, 3e6, 2]
    base, other = tness.fit(y, X), tness.fit(((y + shift * X[:, 2]) * unit)[order], moved[order])
    ends = np.array(other.estimate(estimands.quantile(0.025), at=moved[0]).interval[::-1])
    assert_allclose(ends / unit - shift * X[0, 2], base.estimate(TOP, at=X[0]).interval, rtol=1e-4)
    assert other.pvalues[1] == pytest.approx(base.pvalues[1], rel=1e-3)


@pytest.mark.filterwarnings("ignore::tness.inference.EstimandWarning")
@settings(max_examples=30)
@given(
    st.integers(0, 9999),
    st.sampled_from([8, 30, 150]),
    st.sampled_from(["lognormal", "poisson", "standard_cauchy"]),
)
def test_each_estimate_lies_in_its_interval(seed, n, law):
    rng, X = np.random.default_rng(seed), predictors(n, 1 + seed % 3)
    y = getattr(rng, law)(size=n) + 0.0
    try:
        fit = tness.fit(y, X)
    except tness.FitError:
        return
    for estimand in TOP, estimands.sd(), estimands.exceedance(1.5), estimands.shortfall(0.05):
        found = fit.estimate(estimand)
        assert not found.exists or found.interval[0] <= found.value <= found.interval[1]
    table, new = fit.table(), fit.predict()
    assert ((table.low < table.estimate) & (table.estimate < table.high)).all()
    assert ((new.interval[:, 0] < new.median) & (new.median < new.interval[:, 1])).all()


def test_a_users_function_with_a_pole_has_an_infinite_end(fits):
    found = fits["newcomb"].estimate(lambda location, sigma, gamma: sigma**2 / (1 - 2 * gamma))
    assert found.interval[0] < found.value < found.interval[1] == np.inf


@pytest.mark.parametrize("counts", [[10, 20, 40, 60, 70], [74, 74, 37, 12, 3]])
def test_on_ratings_the_interval_for_the_mean_holds_the_samples_own(counts):
    y = np.repeat(np.arange(5.0), counts)
    low, high = tness.fit(y).estimate(estimands.mean()).interval
    assert low + 0.1 < y.mean() < high - 0.1
    assert "steps of 1" in str(tness.fit(y).summary())


@pytest.mark.parametrize(
    "formulas", [("poly(x, 2)", "x + I(x^2)"), ("x * g", "I(x - 3) * relevel(g, 'b')")]
)
def test_the_coding_of_a_formula_changes_no_answer(formulas):
    rng = np.random.default_rng(8)
    data = {"x": rng.lognormal(size=160), "g": rng.choice(["a", "b"], 160)}
    data["y"] = rng.gamma(4, size=160) * data["x"] ** 0.5
    fits = [tness.fit(f"y ~ {terms}", data=data) for terms in formulas]
    assert_allclose(*(fit.estimate(TOP, at={"x": 2, "g": "a"}).interval for fit in fits), rtol=1e-5)
    assert all("grows with x," in fit.verdict().text for fit in fits)


def test_a_spread_that_rises_and_falls_is_followed_under_a_spline(normal_scores):
    x = np.linspace(0, 1, 200)
    y = np.random.default_rng(9).permutation(normal_scores(200)) * (1 + 4 * np.sin(np.pi * x))
    fit = tness.fit("y ~ bs(x, df=8)", data={"x": x, "y": y + np.cos(6 * x)})
    edge, middle = np.ptp(fit.predict({"x": [0.05, 0.5]}).interval, axis=1)
    assert fit.verdict().departures == ("spread",)
    assert middle > 2 * edge


@pytest.mark.parametrize("df", [2.5, 1e6])
def test_reusing_the_curvature_of_a_large_model_changes_no_interval(monkeypatch, df):
    X = predictors(200, 10)
    y = np.random.default_rng(1).standard_t(df, 200) * np.exp(X[:, 1] / 3)
    exact = tness.fit(y, X).estimate(TOP, at=X[:3]).interval
    monkeypatch.setattr("tness.fitting.full.maxima._COSTLY", 0)
    monkeypatch.setattr("tness.fitting.full.maxima._NEAR", np.inf)
    reused = tness.fit(y, X).estimate(TOP, at=X[:3]).interval
    assert_allclose(reused, exact, rtol=1e-4)
    assert not np.array_equal(reused, exact)


def test_a_group_with_no_spread_still_has_answers():
    fit = tness.fit([3.0] * 12 + [1, 2, 2.5, 3.5, 4, 5, 6, 7] * 3, groups(12, 24), df=8)
    json.dumps(fit.to_dict(), allow_nan=False)
    assert np.isfinite(fit.table()).all(axis=None)


def test_rows_of_leverage_one_change_no_answer():
    y = stats.gamma(5).rvs(45, random_state=1)
    alone, beside = tness.fit(y), tness.fit(np.append(y, [90, -70, 3]), groups(45, 1, 1, 1))
    assert_allclose(
        beside.estimate(TOP, at=[1, 0, 0, 0]).interval, alone.estimate(TOP).interval, 1e-6
    )


def test_the_studies_use_the_answers_that_users_get():
    X = predictors(60, 3, "lognormal")
    Y = np.random.default_rng(5).standard_t(3, (4, 60)) * X[:, 1] + 0.3 * X[:, 2]
    batch, singles = Batch(Y, X), [tness.fit(y, X) for y in Y]
    assert_allclose(
        batch.interval(TOP, X[0]), [f.estimate(TOP, at=X[0]).interval for f in singles], 1e-6
    )
    assert_allclose(batch.prediction(X[0]), [f.predict(X[0]).interval[0] for f in singles], 1e-6)
    rejected = [f.f_test(np.eye(3)[1:]).pvalue <= 0.05 for f in singles]
    assert batch.rejects(np.eye(3)[1:]).tolist() == rejected


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([0.07, 0.2, 0.4]))
def test_the_mean_of_a_column_of_mostly_zeros_has_an_ordinary_spread(seed, share):
    rng = np.random.default_rng(seed)
    claimed = rng.random(2_000) < share
    X = np.column_stack([np.ones(2_000), claimed, claimed * rng.lognormal(size=2_000)])
    sd = tness.fit(rng.normal(size=2_000), X).estimate(estimands.sd())
    assert 0.75 < sd.value < 1.33
