import inspect
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import tness
from tness import estimands, fitting
from tness.fitting.solver import choice, compilation
from tness.fitting.solver.constrained import climb_each
from tness.fitting.solver.search import search

FITS = """
import json, numpy as np, tness
fresh, rng = tness.fitting.needs_compiling(), np.random.default_rng(1)
Y, X = rng.standard_t(3, ({count}, 40)), np.c_[np.ones(40), rng.standard_normal((40, 2))]
Y[1, :20], Y[2, :15] = 0, Y[2, :15] / 1000 + 3  # no maximum, and a rival one
found = [tness.fit_many(Y, design).loglik for design in (None, X)]
found += [tness.fit(Y[0], X).conf_int(), tness.fitting.likelihood_ratio(Y, tness.estimands.sd(), 2)]
print(json.dumps([fresh, np.concatenate(found, axis=None).tolist()]))
"""


def run(program, **environment):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", program]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def test_the_very_first_fit_equals_later_ones_to_the_last_digit(tmp_path):
    first, later = (run(FITS.format(count=200), NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert (first[0], later[0]) == (True, False)
    if (
        numba.config.CACHE_DIR and fitting.needs_compiling()
    ):  # The other tests need not compile too.
        shutil.copytree(tmp_path, numba.config.CACHE_DIR, dirs_exist_ok=True)
    np.testing.assert_array_equal(first[1], later[1])


def test_the_solver_gives_the_same_fits_without_compilation():
    program = FITS.format(count=4)
    (fresh, plain), (_, compiled) = run(program, NUMBA_DISABLE_JIT="1"), run(program)
    assert not fresh
    assert np.isnan(plain[1])
    np.testing.assert_allclose(plain, compiled, rtol=1e-7)


def test_the_stable_laws_reach_their_far_tails_without_compilation():
    program = (
        "from tness.stable import MixingLaw, SquaredRadius; import json;"
        "print(json.dumps([MixingLaw(1).ppf(1e-200), SquaredRadius(0.3, 3).isf(1e-100)]))"
    )
    np.testing.assert_allclose(run(program, NUMBA_DISABLE_JIT="1"), run(program), rtol=1e-9)


def test_a_kernel_is_a_plain_python_function():
    assert inspect.isfunction(choice.merit)
    assert choice.merit(np.array([0, 1, 2.0, -10])) == -10 - choice.MARGIN


def test_an_entry_works_where_no_cache_can_be_written(monkeypatch):
    def double(x):
        return 2 * x

    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(double)
    entry = compilation.entry(double)
    assert not compilation.is_ready(entry)
    assert entry(2) == 4


def test_only_one_module_asks_numba_for_a_cache():
    sources = Path(tness.__file__).parent.rglob("*.py")
    asking = [path.parent.name for path in sources if "cache=True" in path.read_text("utf-8")]
    assert asking == ["numerics"]


def test_the_cache_is_stamped_with_every_module_that_the_solver_draws_on():
    modules = [module for name, module in sys.modules.items() if "fitting.solver." in name]
    functions = {f for module in modules for f in vars(module).values() if inspect.isfunction(f)}
    files = {Path(f.__code__.co_filename) for f in functions if f.__module__.startswith("tness")}
    assert {path.name for path in files - set(compilation.SOURCES)} == {"compilation.py"}


def test_a_cache_from_other_sources_is_not_taken_for_ours(monkeypatch):
    def stamped(stamp):
        def double(x):
            return 2 * x

        monkeypatch.setattr(compilation, "_STAMP", stamp)
        return compilation.entry(double)

    assert stamped("old")(2) == 4
    assert compilation.is_ready(stamped("old"))
    assert not compilation.is_ready(stamped("new"))


def test_no_kind_of_input_compiles_the_solver_twice():
    rng = np.random.default_rng(0)
    y, X = rng.standard_t(4, 1000).astype(np.float32)[::2], np.asfortranarray(rng.random((500, 3)))
    y.flags.writeable = X.flags.writeable = False
    for design, at in ((None, None), (X, X[0]), (X[:, 0], [1])):
        for df in (None, 4, np.inf):
            fitting.coef_intervals(fitting.maximise(y, design, df=df))
            for estimand in (estimands.median(), estimands.scale()):
                fitting.likelihood_ratio([y, y], estimand, 1, design, at=at, df=df)
    assert len(search.signatures) == len(climb_each.signatures) == 1
