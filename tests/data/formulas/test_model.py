"""A formula means what it means in R, whatever the names, types and library of its columns."""

import json
import pickle
from decimal import Decimal
from pathlib import Path

import formulaic
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import tness
from tness import estimands
from tness.data.design import design
from tness.data.places import rows_at

CASES = Path(__file__).parents[1] / "cases"
FROM_R = json.loads((CASES / "from_r.json").read_text(encoding="utf-8"))
LINE = pd.read_csv(CASES / "line.csv").assign(a=lambda d: d.z > 3)
GAPS = LINE.copy()
GAPS.loc[[3, 29], "y"] = GAPS.loc[10, "x"] = GAPS.loc[49, "z"] = np.nan


@pytest.mark.parametrize("formula", FROM_R)
def test_coefficients_are_those_of_r(formula):
    fit = tness.fit(formula, data=GAPS, df=np.inf)
    assert fit.n == FROM_R[formula]["n"]
    assert_allclose(fit.coef, FROM_R[formula]["coef"], rtol=1e-8)
    for row in fit.index.intersection([7, 10, 49]):  # Two of these have a gap in some column.
        assert_allclose(fit.predict(GAPS.loc[[row]]).value, fit.to_frame().fitted[row])
    assert len(fit.predict(GAPS[:12].assign(x=None, g=None, k=None)).value) == 12


def sample(seed, n=40):
    rng = np.random.default_rng(seed)
    columns = {"y": rng.integers(1, 120, n), "u": rng.integers(1, 120, n)}
    columns |= {"v": rng.integers(1, 120, n), "k": rng.permutation(n) % 3 * 5 + 2}
    columns |= {"g": np.array(["a", "b"])[rng.permutation(n) % 2], "a": rng.permutation(n) % 4 > 0}
    return pd.DataFrame(columns, index=rng.permutation(n) + 100)


# Each term, with its columns made by hand from a frame in float64.
TERMS = {
    "{u}": lambda d: [d.u],
    "I({u}^3)": lambda d: [d.u**3],
    "I({u} * {v} - {v})": lambda d: [d.u * d.v - d.v],
    "log({v})": lambda d: [np.log(d.v)],
    "center({v})": lambda d: [d.v - d.v.mean()],
    "I(({u} - mean({u}))^2)": lambda d: [(d.u - d.u.mean()) ** 2],
    "I({a} + ({u} > {v}))": lambda d: [d.a + (d.u > d.v)],
    "C({k})": lambda d: [d.k == 7, d.k == 12],
    "{g}": lambda d: [d.g == "b"],
    "{a}": lambda d: [d.a],
}
RESPONSES = {"{y}": lambda d: d.y, "{y} * {y} - {u}": lambda d: d.y * d.y - d.u}
RESPONSES |= {"sqrt({y}) / {v}": lambda d: np.sqrt(d.y) / d.v}
NAMES = ["yield", "body mass", "1", "log", "C", "np", "T", "pi", "a.b", "µg", "x^2", "w (kg)", "e"]
NAMES += [
    "_1",
    "_variable_0_",
    "in",
    "~",
    ".",
    "y - u",
    "उम्र",
    "it's",
    "df",
    "log(u)",
    "{x}",
    "1e3",
]
NUMBER_TYPES = ["int8", "uint8", "int64", "float32", "Int16", "Float64", "object", "int8[pyarrow]"]
models = given(
    seed=st.integers(0, 10**6),
    response=st.sampled_from(list(RESPONSES)),
    terms=st.lists(st.sampled_from(list(TERMS)), min_size=1, max_size=4, unique=True),
    draws=st.data(),
)


def dressed(frame, draws):
    """The same data under other names and types, in any of the libraries."""
    names = draws.draw(st.permutations(NAMES))
    types = {name: draws.draw(st.sampled_from(NUMBER_TYPES)) for name in "yuvk"}
    types["k"] = draws.draw(st.sampled_from([types["k"], "category"]))
    types["g"] = draws.draw(st.sampled_from(["object", "string", "category"]))
    types["a"] = draws.draw(st.sampled_from(["bool", "boolean", "object", "int8"]))
    table = frame.astype(types).set_axis(names[: frame.shape[1]], axis=1)
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    kind = draws.draw(st.sampled_from(["pandas", "dict", "arrow", "polars", "lazy"]))
    if kind != "pandas":
        table = dict(table.items()) if kind == "dict" else arrow
        table = pl.from_arrow(arrow) if kind in ("polars", "lazy") else table
        table = table.lazy() if kind == "lazy" else table
    return table, {old: f"`{new}`" for old, new in zip(frame, names, strict=False)}


@models
def test_a_formula_gives_the_design_made_by_hand(seed, response, terms, draws):
    frame = sample(seed)
    table, names = dressed(frame, draws)
    plain = frame.astype(dict.fromkeys("yuvka", float))
    X = np.column_stack([np.ones(40), *(x for term in terms for x in TERMS[term](plain))])
    fit = tness.fit(f"{response} ~ {' + '.join(terms)}".format(**names), data=table, df=5)
    by_hand = tness.fit(RESPONSES[response](plain).to_numpy(), X, df=5)
    assert_allclose(fit.design.X, X, rtol=1e-12, atol=1e-12)
    assert_allclose([*fit.coef, fit.sigma], [*by_hand.coef, by_hand.sigma], rtol=1e-7)


@models
def test_any_subset_of_the_rows_predicts_its_fitted_values(seed, response, terms, draws):
    frame = sample(seed)
    table, names = dressed(frame, draws)
    fit = tness.fit(f"{response} ~ {' + '.join(terms)}".format(**names), data=table, df=5)
    rows = draws.draw(st.lists(st.integers(0, 39), min_size=1, max_size=6))
    plain = frame.iloc[rows].rename(columns=lambda old: names[old].strip("`"))
    assert_allclose(fit.predict(plain).value, fit.fitted[rows], rtol=1e-8, atol=1e-8)
    assert_allclose(fit.predict(table).value, fit.fitted, rtol=1e-8, atol=1e-8)


@given(st.permutations(NAMES))
def test_a_dot_is_every_other_column(names):
    frame = sample(0)[["y", "u", "v", "g"]]
    made = design(f"log(`{names[0]}`) ~ .", data=frame.set_axis(names[:4], axis=1))
    assert made.names[1:] == (names[1], names[2], f"{names[3]}[T.b]")
    assert_array_equal(made.X, design("y ~ u + v + g", data=frame).X)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x + (x - 3)^2", "inside I"),
        ("y ~ (x - 1)^2", "inside I"),
        ("y ~ (0 + x) + z", "outside all brackets"),
        ("y ~ (z > 3) + x", "inside I"),
        ("y ~ sqrt(x, z)", "1 argument"),
        ("y ~ np.maximum(x, z, k)", "2 argument"),
        ("y ~ I(z * k %in% c(1, 2))", "brackets"),
        ("y ~ I(z * k %% 2)", "brackets"),
        ("y ~ C(k, contr.treatment(4))", "without numbers"),
        ("y ~ C(k, 3)", "contrasts"),
        ("y ~ I(x - mean(x, 0.1))", "cannot evaluate"),
        ("y ~ x + x*x", r"I\(x\^2\)"),
        ("y ~ x:z + x:g", "without x"),
        ("y ~ 2*x", "inside I"),
        ("y ~ x/1", "inside I"),
        ("y ~ x - z", "not there"),
        ("y ~ x + (1 | g)", "random effects"),
        ("y ~ x * offset(z)", "on its own"),
        ("y ~ s(x)", r"s\(\) is not known"),
        ("y ~ I(g * 2)", "holds text"),
        ("y ~ I(g == 1)", "number with text"),
        ("y ~ log(factor(k))", "real numbers"),
        ("y ~ mean(x)", "one value for each row"),
        ("y ~ I(x > 0)", "every complete row"),
        ("y ~ factor(g, levels = c('a', 'b'))", "unknown level 'c'"),
        ("y ~ relevel(g, 'd')", "unknown level 'd'"),
        ("y ~ C(g, Treatment('d'))", "'d'"),
        ("cbind(y, z) ~ x", "not known"),
        ("poly(y, 2) ~ x", "one column"),
        ("y ~ log(x", "cannot read"),
        ("y ~ .^20", "too many"),
        ("2020 ~ x", "backticks"),
    ],
)
def test_what_r_would_read_otherwise_is_refused(formula, message):
    with pytest.raises(ValueError, match=message):
        design(formula, data=LINE)


def test_lags_and_differences_keep_their_place_across_gaps():
    made = design("diff(y) ~ lag(x, 2) + I(lag(z) > 3)", data=GAPS)
    by_hand = pd.DataFrame({"y": GAPS.y.diff(), "x": GAPS.x.shift(2), "z": GAPS.z.shift()}).dropna()
    assert_array_equal(made.kept, by_hand.index)
    assert_allclose(np.c_[made.y, made.X[:, 1:]], np.c_[by_hand.y, by_hand.x, by_hand.z > 3])


@pytest.mark.parametrize("term", ["lag(x)", "np.cumsum(x)", "x.rank()", "np.sort(x)"])
def test_a_term_that_depends_on_other_rows_must_be_given_for_new_ones(term):
    fit = tness.fit(f"y ~ z + {term}", data=LINE)
    with pytest.raises(ValueError, match=r"center\(\)"):
        fit.predict(LINE)
    assert_allclose(fit.predict({"z": 2, term: 30}).value, fit.coef @ [1, 2, 30])


def test_the_default_place_is_the_mean_of_the_variables():
    fit = tness.fit("y ~ x + I(x^2) + g + offset(log(z))", data=LINE[:50])
    x, shares = LINE.x[:50].mean(), [np.mean(LINE.g[:50] == level) for level in "bc"]
    expected = fit.coef @ [1, x, x * x, *shares] + np.log(LINE.z[:50].mean())
    assert fit.estimate(estimands.median(), "wide").value == pytest.approx(expected)
    heading = " ".join(str(fit.summary()).split())
    assert f"the means, x = {x:.6g}" in heading
    assert "observed values of g" in heading


@pytest.mark.parametrize(
    "term", ["ifelse(a, 1, 0)", "as.numeric(k == 2)", "ifelse(s, x, 0)", "s", "as.numeric(C(k))"]
)
def test_an_indicator_is_averaged_however_it_is_written(term):
    fit = tness.fit(f"y ~ {term}", data=LINE.assign(s=1 * LINE.a))
    s, x = LINE.a.mean(), LINE.x.mean()
    expected = fit.coef @ [1, s * x] if "x" in term else fit.fitted.mean()
    assert fit.estimate(estimands.median(), "wide").value == pytest.approx(expected)


@pytest.mark.parametrize(
    "convert",
    [
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda d: {name: pa.array(column) for name, column in d.items()},
        lambda d: pa.Table.from_pandas(d).to_pandas(types_mapper=pd.ArrowDtype),
    ],
)
def test_arrow_dictionaries_keep_their_gaps_type_and_order(convert):
    order = pd.CategoricalDtype(["c", "a", "b"], ordered=True)
    data = LINE[["y", "g", "k"]].astype({"g": order, "k": "category"}).drop(index=[1, 5, 6])
    data.loc[[3, 20], "g"] = None
    for formula in "y ~ .", "y ~ I(g > 'c')":
        found, expected = (design(formula, data=table) for table in (convert(data), data))
        assert (found.names, found.dropped) == (expected.names, 2)
        assert_array_equal(found.X, expected.X)


def test_a_spline_goes_on_beyond_the_data_as_its_last_piece():
    curve, cubic = (tness.fit(f"y ~ {term}", data=LINE) for term in ("bs(x)", "poly(x, 3)"))
    assert_allclose(curve.predict({"x": 200}).value, cubic.predict({"x": 200}).value, rtol=1e-6)


def test_a_term_with_no_value_at_the_mean_is_averaged():
    fit = tness.fit("y ~ I(1/x)", data={"y": [1, 3, 2, 5, 4, 7], "x": [-4, -2, -1, 1, 3, 3]})
    assert fit.estimate(estimands.median(), "wide").value == pytest.approx(fit.fitted.mean())


def test_an_offset_is_in_every_estimate_and_interval():
    fit, moved = (tness.fit(f, data=LINE) for f in ("y ~ x + offset(z)", "y - z ~ x"))
    at = {"x": 30, "z": 100}
    for ours, theirs, shift in [
        (estimands.quantile(0.9), estimands.quantile(0.9), 100),
        (estimands.exceedance(125), estimands.exceedance(25), 0),
    ]:
        found, expected = fit.estimate(ours, at=at), moved.estimate(theirs, at=at)
        assert_allclose(
            [found.value, *found.interval], np.r_[expected.value, expected.interval] + shift
        )
    assert_allclose(fit.predict(at).interval, moved.predict(at).interval + 100)
    assert_allclose(fit.predict().value, moved.fitted + LINE.z)


@pytest.mark.parametrize("make", [tness.fit, tness.stable.ols])
@pytest.mark.parametrize("kind", [lambda d: d.set_axis(list("ab") * 30), pl.from_pandas])
def test_results_line_up_with_the_users_rows(make, kind):
    found = make("y ~ x", data=(data := kind(GAPS))).to_frame()
    assert list(found.index) == list(getattr(data, "index", range(60)))
    assert_allclose(found.fitted + found.residual, GAPS.y.where(GAPS.x.notna()))


def test_new_rows_with_gaps_give_nan():
    fit = tness.fit("y ~ I(x > 30) + g", data=LINE)
    at = {"x": [40, None, 40], "g": ["a", "b", None]}
    found = fit.estimate(estimands.sd(), at=at)
    for values in found.value, found.se, found.b, found.interval[:, 0], fit.predict(at).value:
        assert np.isnan(values).tolist() == [False, True, True]
    assert found.exists
    assert fit.quantiles(at={"x": None, "g": "a"}).isna().all(axis=None)
    assert "x = nan" in str(fit.summary(at=at))


def test_levels_survive_as_they_are():
    codes = np.array([2**60, 2**60 + 1, 2**60 + 2])[LINE.k % 3]
    labels = np.array(["A", "__other__", "a:b"])[LINE.k % 3]
    for column in codes, labels, (LINE.k % 3 / 10).astype("float32"):
        made = design("y ~ C(c)", data={"y": LINE.y, "c": column})
        assert_array_equal(made.X[:, 1:], np.c_[LINE.k % 3 == 1, LINE.k % 3 == 2])
    assert_array_equal(rows_at(made, {"c": 0.1}).X, [[1, 1, 0]])
    wide = pl.from_pandas(LINE).with_columns(pl.col("k").cast(pl.Int128))
    assert_array_equal(design("y ~ k", data=wide).X[:, 1], LINE.k)
    ordered = pl.from_pandas(LINE).with_columns(pl.col("g").cast(pl.Enum(["c", "b", "a", "z"])))
    assert design("y ~ g", data=ordered).names[1:] == ("g[T.b]", "g[T.a]")


def test_decimals_and_a_pickled_fit():
    fit = tness.fit("y ~ scale(x) + g", data=LINE.assign(x=[Decimal(str(x)) for x in LINE.x]))
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(LINE).value, fit.fitted)


def test_frames_as_arrays():
    table = pl.from_pandas(LINE)
    for y, X in (table["y"], table["x", "z"]), (pa.array(LINE.y), pa.table(LINE[["x", "z"]])):
        fit = tness.fit(y, X)
        assert fit.names == ("x", "z")
        assert_allclose(fit.predict(table["z", "x"]).value, fit.fitted)
    Y = LINE[["y", "x", "z"]].T.astype("Float64").mask(lambda d: d == LINE.x[0])
    assert np.diff(tness.fit_many(Y).n).tolist() == [-1, 1]
    with pytest.raises(tness.FitError, match="use a formula"):
        tness.fit_many(Y, LINE[["k"]].astype("category"))


def test_a_path_points_to_read_table():
    for arguments in ["data.csv"], [CASES / "likert.csv"], ["y ~ x", "data.csv"]:
        with pytest.raises(ValueError, match=r"tness\.read_table"):
            tness.fit(*arguments)
    assert tness.fit(tness.read_table(CASES / "likert.csv"), df=np.inf).coef == pytest.approx(
        [3.09]
    )


VARIABLES = st.sampled_from(["x", "z", "a", "C(g)", "C(h, contr.sum)", "poly(x, 2)"])


@given(st.lists(st.lists(VARIABLES, min_size=1, max_size=3, unique=True), min_size=1, max_size=2))
def test_the_columns_of_crossed_terms_are_those_of_formulaic(terms):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(60, 3)), columns=[*"xyz"])
    data = data.assign(a=[*"uv"] * 30, g=[*"pqr"] * 20, h=rng.integers(4, size=60))
    text = " + ".join(map("*".join, terms))
    made, theirs = design(f"y ~ {text}", data=data), formulaic.model_matrix(text, data)
    assert made.names == tuple(theirs.columns)
    assert_allclose(made.X, theirs, atol=1e-12)


def test_a_fit_keeps_its_own_columns_and_no_others():
    data = LINE.assign(secret="not for the pickle")
    fit = tness.fit("y ~ x", data=data)
    data.loc[:, "x"] = 0
    assert (
        fit.estimate(estimands.median()).value
        == tness.fit("y ~ x", data=LINE).estimate(estimands.median()).value
    )
    assert b"not for the pickle" not in pickle.dumps(fit)


def test_the_same_formula_learns_afresh_from_other_data():
    for shift in 0, 100:
        assert (
            abs(design("y ~ center(x)", data=LINE.assign(x=LINE.x + shift)).X[:, 1].mean()) < 1e-9
        )
