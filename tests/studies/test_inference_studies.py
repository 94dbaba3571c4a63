import numpy as np
import pytest
from scipy import stats

from tness import studies
from tness.fitting import least_squares
from tness.inference import normality
from tness.studies.normality_level import DESIGNS, design_matrix, weighted_statistics


def test_the_large_designs_lie_at_the_edges_of_the_expansions_region():
    def applies(kind, n, p):
        X = design_matrix(kind, n, p)
        return normality.expansion_applies(least_squares([k % 7 for k in range(n)], X).leverage)

    assert all(applies(kind, n, p) == (n >= 200) for kind, n, p, _ in DESIGNS)
    assert not applies("normal", 200, 11)
    assert not applies("pairs", 500, 9)


def test_prediction_intervals_cover_where_plug_in_intervals_do_not():
    rows = studies.run("prediction-coverage", 100)
    ours, plug_in = (rows[rows.quantity == name] for name in ("ours", "plug-in"))
    assert (abs(ours.value - 0.95) < 0.01 + 3 * ours.se).all()
    assert plug_in.value.min() < 0.92


def test_the_importance_weights_are_the_ratio_of_the_two_densities():
    df = np.sqrt(1.5 * 500) / stats.norm.isf(0.05)
    drawn = weighted_statistics(np.ones((500, 1)), np.random.default_rng(0), 5)
    Y = np.random.default_rng(0).standard_t(df, (5, 500))
    log_ratio = stats.norm.logpdf(Y, scale=stats.t.std(df)) - stats.t.logpdf(Y, df)
    assert drawn["weight"] == pytest.approx(np.exp(log_ratio.sum(axis=1)), rel=1e-6)
