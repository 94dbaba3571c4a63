"""Each quick method of the default model, against the slower one that it stands in for."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize

import tness
from tness import estimands
from tness.fitting.full import ends, wald
from tness.fitting.full.climbing import Bounds, climb
from tness.fitting.full.likelihood import GAMMA, SKEW, Derivatives
from tness.fitting.profile.together import regular_intervals

SIZES = st.sampled_from([(100, 1), (200, 10), (500, 3), (3_000, 12)])


def sample(seed, n, p, law="normal"):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(n), getattr(rng, law)(size=(n, p - 1))])
    return rng.standard_t([4, 10, 1e6][seed % 3], n) * np.exp(np.tanh(X[:, -1]) * (seed % 2)), X


@settings(max_examples=15)
@given(st.integers(0, 999), SIZES)
def test_joint_newton_steps_find_the_bracketed_ends(seed, size):
    fit = tness.fit(*sample(seed, *size))
    for estimand in estimands.sd(), estimands.quantile(0.99), estimands.exceedance(2):
        joint = fit.estimate(estimand)
        found = joint.interval
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ends, "_JOINT_ROWS", np.inf)
            assert_allclose(found, fit.estimate(estimand).interval, 1e-6, 1e-5 * joint.se)


@settings(max_examples=15)
@given(st.integers(0, 999), SIZES)
def test_a_likelihood_ratio_is_that_of_a_whole_climb(seed, size):
    maxima = tness.fit(*sample(seed, *size))._full.maxima
    for held in SKEW, GAMMA, maxima.slopes:
        expected = 2 * (maxima.height - maxima.holding(held).height)
        assert_allclose(maxima.likelihood_ratio(held), expected, 1e-5, 1e-6)


def test_the_order_of_many_predictors_does_not_change_the_table():
    y, X = sample(1, 400, 20, "lognormal")
    one, other = tness.fit(y, X).table(), tness.fit(y, X[:, ::-1]).table()
    assert_allclose(one, other[::-1], rtol=1e-6)


def test_random_combinations_keep_the_degrees_and_nearly_the_errors(monkeypatch):
    data = sample(2, 2_000, 30, "lognormal")
    exact = tness.fit(*data).table()
    monkeypatch.setattr(wald, "_MOST_PRODUCTS", 0)
    combined = tness.fit(*data).table()
    assert_allclose(combined.df, exact.df, rtol=1e-10)
    assert 0 < np.abs(combined.se / exact.se - 1).max() < 0.02


@given(st.integers(0, 999), st.integers(1, 6))
def test_a_climb_within_bounds_solves_bounded_least_squares(seed, size):
    rng = np.random.default_rng(seed)
    A, b, high = rng.normal(size=(9, size)), 3 * rng.normal(size=9), np.full(size, np.inf)
    high[-2:] = 0.5

    def objective(_, points):
        misses = b - points @ A.T
        curvature = np.tile(A.T @ A, (len(points), 1, 1))
        return Derivatives(-np.vecdot(misses, misses) / 2, misses @ A, curvature)

    bounds = Bounds(np.tile(-high, (3, 1)), np.tile(high, (3, 1)), np.ones(size))
    summit = climb(objective, rng.normal(size=(3, size)), bounds, 1e-14)
    assert summit.reached.all()
    assert_allclose(
        summit.points, [optimize.lsq_linear(A, b, (-high, high), "bvls").x] * 3, 0, 1e-5
    )


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([None, 4, np.inf]))
def test_the_t_models_intervals_are_the_same_together_as_one_by_one(seed, df):
    y, X = sample(seed, 300, 4)
    rare = np.arange(300)[:, None] // [1, 2, 15] == [0, 1, 2]  # Levels of so many rows.
    fit = tness.fitting.maximise(y, np.column_stack([X, rare]), df=df)
    alone = [tness.fitting.profile_interval(fit, estimands.median(), row) for row in np.eye(7)]
    assert_allclose(tness.fitting.coef_intervals(fit), alone, rtol=0, atol=2e-6)
    if not fit.others and fit.gamma < 0.5:
        assert np.isnan(regular_intervals(fit, 4)[:, 0]).nonzero()[0].tolist() == [4, 5]


def test_a_climb_leaves_a_saddle_as_far_as_its_curvature_says():
    def objective(_, points):
        x, y = points.T
        curvature = np.array([np.diag([2.0, 12 * each**2 - 4]) for each in y])
        gradient = np.column_stack([-2 * x, 4 * y - 4 * y**3])
        return Derivatives(2 * y**2 - y**4 - x**2, gradient, curvature)

    free, start = np.full((1, 2), np.inf), np.array([[1.0, 0.1]])
    bounds = Bounds(-free, free, free[0])
    first = climb(objective, start, bounds, 1e-14, most_steps=1)
    assert_allclose(first.points, [[0, 0.1 + 0.396 / 3.88]], atol=1e-9)
    assert_allclose(climb(objective, start, bounds, 1e-14).points, [[0, 1]], atol=1e-6)
