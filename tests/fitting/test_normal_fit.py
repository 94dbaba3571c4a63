import pickle
import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from tness import fitting
from tness.fitting import least_squares

X = np.column_stack([np.ones(12), np.arange(12.0), np.cos(np.arange(12))])
Y = np.sin(np.arange(12.0) ** 2)


@pytest.mark.parametrize("design", [X, X[:, 1:], X[:, ::-1] * 3, X[:, :1] * -2])
def test_agrees_with_statsmodels(design):
    ours, theirs = least_squares(Y, design), sm.OLS(Y, design).fit()
    assert_allclose(ours.coef, theirs.params, rtol=1e-12)
    assert_allclose(ours.fitted, theirs.fittedvalues, atol=1e-13)
    assert_allclose([ours.rss, ours.s**2, ours.loglik], [theirs.ssr, theirs.scale, theirs.llf])
    assert_allclose(ours.to_coef @ ours.to_coef.T, theirs.normalized_cov_params, rtol=1e-11)
    assert_allclose(ours.leverage, theirs.get_influence().hat_matrix_diag)
    assert_allclose(design @ ours.to_coef, ours.basis, atol=1e-13)


def test_rank_does_not_depend_on_units_or_origins():
    moved = X * [1, 1e-150, 1] + [0, 0, 1e9]
    assert least_squares(Y * 1e150, moved).sigma == pytest.approx(1e150 * least_squares(Y, X).sigma)
    powers = np.vander(np.linspace(-9, -3, 82), 11)  # As badly conditioned as Filip's problem.
    assert least_squares(np.sin(np.arange(82.0)), powers).p == 11


@pytest.mark.parametrize(
    ("extra", "where", "columns"),
    [
        (X[:, 1] * 0.1 + X[:, 2] / 3, 3, (3,)),
        (X[:, 2] / 3 + 1e7, 3, (3,)),
        (np.zeros(12), 1, (1,)),
        (np.full(12, 0.1), 0, (1,)),
        (X[:, 1:].T * 7, 3, (3, 4)),
    ],
)
def test_dependent_columns_are_named(extra, where, columns):
    with pytest.raises(fitting.RankError, match="rank deficient") as caught:
        least_squares(Y, np.insert(X, where, extra, axis=1))
    assert pickle.loads(pickle.dumps(caught.value)).columns == columns


@pytest.mark.parametrize("fit", [least_squares, fitting.maximise])
def test_exact_fits_are_refused_but_small_noise_is_not(fit):
    for y, design in [(np.full(7, 0.1), None), (X @ [1e6, 0.1, 1 / 3], X), (np.zeros(12), X)]:
        with pytest.raises(fitting.ExactFitError, match="exact fit"):
            fit(y, design)
    assert fit(X @ [1, 2, 3] + 1e-10 * Y, X).sigma == pytest.approx(1e-10 * fit(Y, X).sigma, 1e-3)


@pytest.mark.parametrize(
    ("y", "design", "message"),
    [
        ([1, 2, np.nan], None, "y has missing or infinite values.*1 of 3 rows, first at index 2"),
        ([1, 2, 4], [1, np.inf, 2], "X has missing or infinite"),
        (np.ma.array([1, 2, 4], mask=[0, 1, 0]), None, "missing"),
        (["1", "2", "4"], None, "real numbers"),
        ([1j, 2, 4], None, "real numbers"),
        ([[1, 2], [3, 4]], None, "fit_many"),
        ([1, 2, 4], [1, 2], "one row for each"),
        ([], None, "too few"),
        (Y[:3], X[:3], "at least 4 rows"),
    ],
)
def test_bad_arrays_are_refused(y, design, message):
    with pytest.raises(fitting.FitError, match=message):
        least_squares(y, design)


def test_least_squares_does_not_load_the_solver():
    code = (
        "import sys, tness.fitting as f; f.least_squares([1, 3, 4], [1, 2, 3]);"
        "sys.exit('tness.fitting.solver.search' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_tall_design():
    rng = np.random.default_rng(0)
    y, design = rng.standard_normal(4099), rng.random((4099, 5))
    fit = least_squares(y, design)
    assert_allclose(fit.coef, np.linalg.lstsq(design, y)[0], rtol=1e-10)
    assert_allclose(fit.basis.T @ fit.basis, np.eye(5), atol=1e-13)
