"""A fit that exists always has a summary. Run as a script, this tries 10,000 designs."""

import contextlib
import sys

import numpy as np
import pytest

import tness
from tness.data.design import design
from tness.fitting import NoMaximumError
from tness.inference.no_maximum import FixedFits


def small_design(seed):
    """Mostly normal regressions; also heavy tails, ties, and groups of few rows."""
    rng = np.random.default_rng([9, seed])
    p = rng.integers(1, 7)
    n = p + rng.integers(1, 25)
    X = np.column_stack([np.ones(n), rng.standard_normal((n, p - 1))])
    if seed % 4 == 0:
        X[:, 1:] = (rng.permutation(n) % p)[:, None] == np.arange(1, p)
    y = rng.standard_t(rng.choice([1, 3, 1e6, 1e6]), n)
    return y.round(1) if seed % 5 == 0 else y, X


def check(seed):
    y, X = small_design(seed)
    with contextlib.suppress(tness.fitting.ExactFitError):
        try:
            fit = tness.fit(y, X)
            fit._usual_test = fit.test(reps=19)  # The p-value takes most of the time.
        except NoMaximumError as refusal:
            fit = FixedFits(design(y, X), refusal).fixed
        for rule in None, "wide":
            found = fit.to_dict(rule=rule)
            low, high = np.array(found["conf_int"], float).T
            coef = fit.coef if rule else fit.table().estimate
            assert np.all((low < coef) & (coef < high)), seed
            for estimate in found["estimates"]:
                low, high = np.array(estimate["interval"], float)
                assert not estimate["exists"] or low <= float(estimate["value"]) <= high, seed
        return found["df_interval"][0] == 0


def test_small_designs_have_summaries():
    unbounded = [check(seed) for seed in range(60)]
    assert unbounded.count(True) > 10  # The hard case: the interval for df starts at 0.


@pytest.mark.parametrize("seed", [25, 109, 475])
def test_a_branch_that_ends_inside_the_region(seed):
    assert check(seed)


@pytest.mark.parametrize("seed", [1785, 6281])  # The first has another maximum too.
def test_an_estimate_next_to_its_pole_has_no_upper_limit(seed):
    sd = tness.fit(*small_design(seed)).estimate(tness.estimands.sd())
    assert 0 < sd.interval[0] < sd.value < sd.interval[1] == np.inf


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:] or (0, 10_000))
    print(sum(bool(check(seed)) for seed in range(first, last)), "intervals for df start at 0")
