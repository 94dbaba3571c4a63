import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from tness.fitting.full.likelihood import Likelihood

RNG = np.random.default_rng(0)
N = 600  # More than one block.
X = np.vstack([np.ones(N), RNG.normal(size=N)])
Y = RNG.standard_t(4, (1, N))


def at(likelihood, points, y=Y):
    return likelihood(y, np.zeros(len(points), int), np.array(points, float))


@pytest.mark.parametrize("wild", [0, 1e6, -1e120, 1e200])
def test_the_value_is_that_of_a_sinh_arcsinh_t(wild):
    y, (skew, gamma) = np.append(Y[:, 1:], [[wild]], axis=1), (0.4, 0.25)
    sigma, angle = np.exp(0.1 + 0.3 * X[1]) / np.cosh(np.arctanh(skew)), np.arctanh(skew)
    w = np.arcsinh((y[0] - 0.2 * X[1]) / sigma + np.sinh(angle))
    t = np.sinh(w - angle)
    density = np.log(3 / 8) - 5 * np.log(np.hypot(1, t / 2))
    assert density[0] == pytest.approx(stats.t.logpdf(t[0], 4))
    expected = np.sum(density + np.log(np.cosh(w - angle) / np.cosh(w) / sigma))
    found = at(Likelihood(X, X, np.ones(N), np.zeros(6)), [[0, 0.2, 0.1, 0.3, skew, gamma]], y)
    assert found.value[0] == pytest.approx(expected, rel=1e-12)


@given(
    st.floats(-0.8, 0.8),
    st.sampled_from([2e-5, 1e-3, 0.2, 2]),
    st.floats(-0.5, 0.5),
    st.integers(1, 10),
    st.integers(1, 10),
)
def test_the_derivatives_are_those_of_the_value(skew, gamma, slope, p, q):
    columns, size = np.vstack([X, np.cos(np.outer(np.arange(1, 9), X[1])) / 9]), p + q + 2
    likelihood = Likelihood(columns[:p], columns[:q], np.linspace(0, 1, N), np.arange(1.0 * size))
    point = np.array([0.1, *[slope] * (p - 1), 1, *[slope] * (q - 1), skew, gamma])
    steps = 1e-6 * np.eye(size)
    here, above, below = (at(likelihood, x) for x in ([point], point + steps, point - steps))
    assert_allclose((above.value - below.value) / 2e-6, here.gradient[0], 1e-5, 1e-4)
    assert_allclose((below.gradient - above.gradient) / 2e-6, here.curvature[0], 1e-4, 1e-2)
