import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from statsmodels.tools.numdiff import approx_hess

from tness.fitting import FitError, default_cutoff
from tness.stable import SymmetricStable


def loglik(point, x):
    alpha, loc, scale = point
    return SymmetricStable(np.clip(alpha, 0.3, 2), loc, abs(scale)).logpdf(x).sum()


def highest(function, start):
    options = {"xatol": 1e-8, "fatol": 1e-10}
    return -optimize.minimize(
        lambda v: -function(v), start, method="Nelder-Mead", options=options
    ).fun


@pytest.mark.parametrize("alpha", [0.3, 0.6, 1, 1.5, 1.9, 1.99])
def test_a_general_optimiser_finds_no_higher_maximum(alpha):
    x = SymmetricStable(alpha, 3, 2).rvs(400, rng=1)
    fit = SymmetricStable.fit(x)
    assert fit.law.logpdf(x).sum() == pytest.approx(fit.loglik, abs=1e-8)
    for start in [alpha - 0.005, 3, 2], [fit.alpha - 0.005, fit.loc, fit.scale]:
        assert highest(lambda v: loglik(v, x), start) < fit.loglik + 1e-4


def test_errors_and_intervals_are_those_of_the_likelihood():
    x = SymmetricStable(1.6).rvs(300, rng=2)
    fit = SymmetricStable.fit(x)
    best = np.array([fit.alpha, fit.loc, fit.scale])
    variances = np.linalg.inv(-approx_hess(best, loglik, 1e-3, (x,))).diagonal()
    assert_allclose([fit.alpha_se, fit.loc_se, fit.scale_se], variances**0.5, rtol=1e-3)
    for j, ends in enumerate(fit.conf_int()):
        for end in ends:
            top = highest(
                lambda v, j=j, end=end: loglik(np.insert(v, j, end), x), np.delete(best, j)
            )
            assert 2 * (fit.loglik - top) == pytest.approx(default_cutoff(0.95, 300, 1), abs=1e-4)


def test_the_normal_law_is_exact():
    x = 5 + special.ndtri((np.arange(80) + 0.5) / 80)
    fit = SymmetricStable.fit(x)
    assert fit.alpha == fit.interval("alpha")[1] == 2
    assert_allclose([fit.loc, fit.scale], [x.mean(), x.std() / 2**0.5], rtol=1e-14)
    assert_allclose(fit.interval("loc"), stats.ttest_1samp(x, 0).confidence_interval(), rtol=1e-7)
    assert 1.5 < fit.interval("alpha")[0] < 2


@settings(max_examples=20)
@given(st.integers(0, 99), st.floats(0.9, 2), st.integers(-100, 100), st.floats(-1e4, 1e4))
def test_the_fit_is_equivariant(seed, alpha, power, shift):
    x, unit = SymmetricStable(alpha).rvs(100, rng=seed), -(10.0**power)
    base, other = SymmetricStable.fit(x), SymmetricStable.fit((x + shift) * unit)
    found = [other.alpha, other.loc / unit - shift, other.scale / -unit]
    assert_allclose(found, [base.alpha, base.loc, base.scale], atol=1e-6)


@pytest.mark.parametrize(
    ("x", "cause"),
    [([2] * 9, "exact fit"), ([0] * 30 + [1, -5, 40], "Tied"), ([1, 2, np.nan] * 3, "missing")],
)
def test_samples_that_have_no_fit_are_refused(x, cause):
    with pytest.raises(FitError, match=cause):
        SymmetricStable.fit(x)


def test_the_interval_for_the_scale_stays_off_a_peak_on_tied_values():
    x = np.r_[np.zeros(120), stats.lognorm(1.54).ppf((np.arange(380) + 0.5) / 380)]
    fit = SymmetricStable.fit(x)
    assert loglik([0.3, 0, 0.8 * fit.scale], x) > fit.loglik  # The peak is within one step.
    assert 0.8 * fit.scale < fit.interval("scale")[0] < fit.scale
