import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from tness.numerics.ranks import Ranking

VALUES = st.integers(-3, 3) | st.floats(-1e300, 1e300)


@given(st.lists(st.tuples(VALUES, st.booleans()), min_size=1))
def test_the_shares_and_scores_of_any_rows_are_those_of_their_mid_ranks(pairs):
    values, kept = np.array(pairs, float).T
    kept = (kept > 0) | (np.arange(len(kept)) == 0)
    ranking = Ranking(values).within(kept)
    shares = (stats.rankdata(values[kept]) - 0.5) / kept.sum()
    assert_allclose(ranking.by_row(ranking.shares), shares)
    assert_allclose(ranking.by_row(ranking.scores), stats.norm.ppf(shares), atol=1e-12)
    assert_allclose(ranking.by_row(ranking.values), values[kept])
