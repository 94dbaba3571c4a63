"""The parts of the search, one by one. In a whole fit, one start hides the failure of another."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from tness.fitting.basis import orthogonalise
from tness.fitting.solver import climbing, newton
from tness.fitting.solver.starts import clusters, elemental, moments, subsets
from tness.fitting.solver.workspace import Observations, allocate, workspace


@given(st.integers(1, 300), st.floats(0, 1), st.sampled_from([0, 1e-310, 1, 1e306]), st.booleans())
def test_an_order_statistic_is_that_of_a_sort(n, share, unit, tied):
    values, rank = np.random.default_rng(n).standard_cauchy(n), int(share * (n - 1))
    with np.errstate(over="ignore"):
        values = unit * (values.round() if tied else values)
        expected = np.sort(np.abs(values))
        assert elemental._order_statistic(values, rank) == expected[rank]
    np.testing.assert_array_equal(np.sort(values), expected)


def test_distance_counts_every_parameter_in_its_own_unit():
    other = np.array([1.0, -2.0, 4.0, 0.5, -30.0])
    point = other + np.array([0.4, 0.8, 1.2, 0.1, 7.0])
    expected = 0.1**2 + 0.2**2 + 0.3**2 + (0.1 / (0.5 + newton.GAMMA_OFFSET)) ** 2
    assert climbing.distance(point, other) == pytest.approx(expected)


@pytest.mark.parametrize("df", [1.5, 2, 8, 20])
def test_the_first_start_is_near_the_truth(df):
    y = 5 + 3 * stats.t.ppf((np.arange(20_001) + 0.5) / 20_001, df)
    normal, work = np.array([y.mean(), y.std(), 0, 0]), workspace(*allocate(1))
    kurtosis = stats.kurtosis(y, fisher=False)
    moments.first_start(
        Observations(y, np.ones((1, len(y))), True, len(y)), normal, kurtosis, -1.0, work
    )
    assert_allclose(work.starts[0, :2], [5, 3], rtol=0.12)
    assert work.starts[0, 2] == pytest.approx(1 / df, rel=0.45)


def test_while_there_is_no_maximum_any_sizeable_cluster_is_a_rival():
    nothing, fit = np.array([0, 1, 0.2, -np.inf]), np.array([0, 1, 0.2, -10])
    assert clusters.rival_width(0.3, nothing, False) == np.inf
    assert clusters.rival_width(0.1, nothing, False) == 0
    # Against a fit, a rival must be denser than that fit's peak.
    assert 0 < clusters.rival_width(0.3, fit, False) < 0.3 / stats.t.pdf(0, 5)


def test_subsets_are_independent_rows_with_their_orthogonal_directions():
    rng = np.random.default_rng(0)
    rare = np.arange(60)[:, None] == [7, 8]
    basis = orthogonalise(np.column_stack([np.ones(60), rng.random(60), rare]), 60)
    columns, plan = basis.columns, subsets.plan_subsets(basis.columns, basis.leverage())
    plan.pool[0] = -1
    subsets.choose_rows(columns, plan, 0, 10, np.empty(4))
    for rows, moves in zip(plan.rows[:10], plan.moves.reshape(-1, 4, 4), strict=False):
        assert {7, 8} <= set(rows)
        # Each move shifts the fit at its own row by one, and leaves the earlier rows alone.
        assert_allclose(np.triu(columns[:, rows].T @ moves.T), np.eye(4), atol=1e-9)


def test_the_central_rows_avoid_a_cluster_and_not_a_long_tailed_column():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((400, 6))
    X[:100, 0] += 12
    X[:, 1] = rng.permutation(stats.t.ppf((np.arange(400) + 0.5) / 400, 4))
    central = subsets._central(np.linalg.qr(X - X.mean(axis=0))[0].T)
    assert len(central) == 200
    assert central.min() >= 100


@pytest.mark.parametrize(
    ("centre", "rival"), [(8.9, True), (9.1, False), (11.9, False), (12.1, True)]
)
def test_a_wide_run_is_a_rival_only_if_it_lies_its_own_width_from_the_fit(centre, rival):
    assert clusters._rival(10.0, 1.0, centre, central=0.5) == rival
