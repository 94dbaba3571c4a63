import numpy as np
import pytest
from scipy import stats

import tness
from tness.inference import normality


def test_the_p_value_matches_a_separate_simulation_with_other_parameters(fits):
    fit = fits["stackloss"]
    X = fit.design.X
    Y = X @ [5, -2, 1, 3] + 40 * np.random.default_rng(1).standard_normal((8_000, fit.n))
    gamma = tness.fit_many(Y, X).gamma
    test = fit.test()
    assert test.pvalue == pytest.approx(np.mean(gamma[gamma >= 0] >= fit.gamma), abs=0.008)
    assert test.statistic == pytest.approx(np.sqrt(1.5 * 21) / fit.df)
    assert test.method == "simulation"


def test_ties_count_against_rejection_and_failed_fits_are_left_out():
    assert normality.simulated(2.0, np.array([0, 2, np.nan, 3, 1])) == 3 / 5


def test_the_seed_is_fixed_unless_given(fits):
    fit = fits["morley"]
    assert tness.fit(fit.design.y).test() == fit.test()
    assert fit.test(reps=4_999, rng=1) == fit.test(reps=4_999, rng=1) != fit.test(reps=4_999, rng=2)


def test_the_simulation_runs_longer_only_near_a_usual_level(fits):
    assert fits["morley"].test().reps < fits["stackloss"].test().reps


def test_the_expansion_holds_its_level_where_the_limit_law_does_not():
    rng = np.random.default_rng(2)
    T = np.concatenate([normality.null_statistics(None, 1_000, rng, 5_000)["T"] for _ in range(12)])
    pvalues = normality.expansion(T, np.full(1_000, 1e-3))
    for level in 0.01, 0.05, 0.1:
        assert np.mean(pvalues <= level) == pytest.approx(level, abs=3.5 * (level / len(T)) ** 0.5)
    assert np.mean(T > 1.645) < 0.045


def test_the_leverage_shift_is_that_of_the_residual_kurtosis():
    # Twenty rows are fitted exactly, which multiplies the kurtosis by n/(n - 20).
    leverage = np.repeat([1.0, 0.0], [20, 980])
    expected = (3 * 1000 / 980 - 3) / np.sqrt(24 / 1000)
    assert normality.leverage_shift(leverage) == pytest.approx(expected)
    assert not normality.expansion_applies(leverage)
    assert not normality.expansion_applies(np.full(199, 1 / 199))
    assert normality.expansion_applies(np.full(200, 1 / 200))
    assert not normality.expansion_applies(np.full(1_000, 0.051))
    assert normality.expansion_applies(np.full(1_000, 0.05))


def test_the_expansion_agrees_with_simulation_on_a_large_sample():
    fit = tness.fit(stats.t.ppf((np.arange(1_500) + 0.5) / 1_500, 25))
    assert fit.test().method == "expansion"
    assert fit.test().pvalue == pytest.approx(fit.test(reps=9_999).pvalue, abs=0.01)


def test_the_corner_and_a_fixed_df_need_no_simulation(normal_scores):
    assert tness.fit(normal_scores(30)).test()[:3] == (0, 1, "corner")
    with pytest.raises(ValueError, match="without df="):
        tness.fit(normal_scores(30), df=4).test()


def test_a_costly_design_goes_past_its_budget_only_for_a_close_decision(fits, monkeypatch):
    monkeypatch.setattr(normality, "_WORK", 100 * 21 * 16)
    close = normality.test(fits["stackloss"].solution)
    assert close.reps > 199
    assert "simulation error" in close.description
    plain = normality.test(fits["newcomb"].solution)
    assert plain.reps < 999
    assert plain.phrase.startswith("p <= ")


def test_a_strict_level_gets_enough_samples_to_reject(fits):
    verdict = fits["newcomb"].verdict(0.9999)
    assert verdict.kind == "heavy"
    assert verdict.test.pvalue <= 1e-4


def test_the_expansion_is_that_of_the_stated_cumulants():
    n, statistic = 500, np.array([0.5, 1.645, 3])
    sd = np.sqrt(2 / 3 / n)
    u = statistic * np.exp(-22 / n) + 11 / (3 * n) / sd
    skewness = -8 / (3 * n**2) / sd**3
    expected = stats.norm.sf(u - skewness * (u**2 / (1 + 7 * statistic / np.sqrt(n)) - 1) / 6)
    assert normality.expansion(statistic, np.zeros(n)) == pytest.approx(expected, rel=1e-12)


def test_the_simulation_error_is_binomial(fits):
    test = fits["morley"].test()._replace(pvalue=0.5, reps=110, failed=10)
    assert test.description.endswith("(simulation error 0.05)")
