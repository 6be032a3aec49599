import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.engine.bits.codes import CODES
from explorer.engine.conditioners import CONDITIONERS
from explorer.engine.searches import SEARCHES
from explorer.engine.sharpeners import SHARPENERS
from explorer.export import render
from explorer.recipe import Recipe

PENGUINS = ex.load("penguins")


def questions(tree):
    return [node.question for node in tree.root.walk() if node.question]


def shape(tree):
    return [(node.rows.tolist(), round(node.gain, 9)) for node in tree.root.walk()]


@given(st.integers(1, 5), st.sampled_from(list(CODES)), st.integers(0, 9))
def test_it_is_the_tree_on_the_bits_spelt_out(bits, code, seed):
    train = PENGUINS.split(0.5, seed)[0]
    spelt = ex.Encoder(bits, code).fit(train).encode(train)
    assert shape(ex.Tree(ex.Bit(bits, code)).fit(train)) == shape(ex.Tree().fit(spelt, train.y))


@pytest.mark.parametrize("bits", [1, 3, 8])
def test_a_thermometer_gives_the_tree_of_thresholds_at_the_edges(bits):
    X = np.random.default_rng(bits).normal(size=(400, 2))
    data = ex.Dataset.of(X, np.sin(3 * X[:, 0]) > X[:, 1])
    edges = [np.quantile(x, np.arange(1, 2**bits) / 2**bits) for x in data.X.T]
    beyond = np.hstack([x[:, None] >= e for x, e in zip(data.X.T, edges, strict=True)])
    tree = ex.Tree(ex.Bit(bits, "thermometer")).fit(data)
    assert shape(tree) == shape(ex.Tree().fit(1.0 * beyond, data.y))
    for question in questions(tree):
        assert question.breaks == pytest.approx([edges[question.column][question.bit]])


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("name", ["penguins", "sonar", "auto_mpg", "mushroom"])
def test_packed_rows_predict_as_raw_rows_do(name, code):
    train, test = ex.load(name).split()
    forest = ex.Bagging(ex.Tree(ex.Bit(3, code), features="sqrt"), members=3).fit(train)
    encoder = ex.Encoder(3, code).fit(train)
    assert np.array_equal(forest.predict(encoder.unpack(encoder.pack(test))), forest.predict(test))


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("sharpener", SHARPENERS)
def test_every_sharpener_and_search(sharpener, search, code):
    small = {"rounds": 4, "generations": 1, "population": 6, "depth": 3}
    recipe = Recipe({"pivot": "bit", "code": code, "sharpener": sharpener, "search": search})
    model = recipe.but({} if sharpener == "null" else small).model().fit(PENGUINS)
    assert all(str(step) for step in model.steps())
    assert model.error(PENGUINS) <= 1 - 152 / 344 + 1e-9  # no worse than "always Adelie"


@pytest.mark.parametrize("conditioner", CONDITIONERS.values())
def test_every_conditioner(conditioner):
    train, test = PENGUINS.split()
    assert conditioner(ex.Tree(ex.Bit(), features="sqrt"), members=15).fit(train).error(test) < 0.15


def test_subspace_hides_features_not_bits():
    forest = ex.Subspace(ex.Tree(ex.Bit()), members=6).fit(ex.load("iris"))
    for member in map(forest.member, range(6)):
        offered = member.steps()[0].audit.tried
        assert len(offered) == 8
        assert {q.column for q in offered} == set(member.sample_.columns[0].nonzero()[0])


def test_questions_read_in_the_features_own_units():
    petals = ex.load("iris").select("petal_length")
    top, low = ex.Tree(ex.Bit(2)).fit(petals).steps()[0].audit.tried
    assert str(top) == "petal_length ≥ 4.35 (bit 1)"
    assert str(low) == "petal_length is 1.6 to 4.35 or ≥ 5.1 (bit 2)"
    assert low.condition(0) == "petal_length is < 1.6 or 4.35 to 5.1"
    assert low.breaks == [1.6, 4.35, 5.1]
    gray = ex.Tree(ex.Bit(2, "gray")).fit(petals).steps()[0].audit.tried[1]
    assert gray.labels == ["< 1.6 or ≥ 5.1", "1.6 to 5.1"]


def test_many_stripes_are_counted():
    x = np.arange(16)
    (question,) = questions(ex.Tree(ex.Bit(4)).fit({"x": x}, x % 2))
    assert question.labels[1] == "0.5 to 1.5, 2.5 to 3.5 or 6 other stripes"


def test_categories_and_gaps_in_words():
    tree = ex.Tree(ex.Bit()).fit({"soil": ["clay", "loam", "sand", None]}, list("abcd"))
    assert [q.labels for q in tree.steps()[0].audit.tried] == [
        ["clay, loam or missing", "sand"],
        ["clay, sand or missing", "loam"],
        ["known", "missing"],
    ]


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("gaps", [True, False])
def test_expressions_route_as_the_model_does(code, gaps):
    complete = ~np.isnan(PENGUINS.matrix).any(axis=1)
    tree = ex.Tree(ex.Bit(3, code), search="random").fit(PENGUINS.take(complete | gaps))
    x = [f"row[{j}]" for j in range(len(PENGUINS.features))]
    for question in questions(tree)[:25]:
        respond = eval(
            f"lambda row: {tree.pivot_.expression(question.parameters, x)}",
            {"math": math},
        )
        answers = [respond(row) >= question.threshold for row in PENGUINS.X]
        assert answers == question.branch(PENGUINS.matrix).tolist()
        assert question.missing == question.branch(np.full((1, len(x)), np.nan))[0]


@pytest.mark.parametrize("code", CODES)
def test_constant_columns_give_a_leaf(code):
    tree = ex.Tree(ex.Bit(code=code)).fit({"x": [1, 1, 1], "gap": [np.nan] * 3}, list("aab"))
    assert tree.size == 0
    assert tree.predict({"x": [5], "gap": [2]}).tolist() == ["a"]


def test_a_thermometer_is_never_spelt_out():
    X = np.random.default_rng(0).normal(size=(10_000, 40))  # as bits, 102 MB
    tracemalloc.start()
    ex.Tree(ex.Bit(8, "thermometer"), depth=3).fit(X, X[:, 0] * X[:, 1] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_links_and_code():
    model = Recipe.from_flags({"pivot": "bit", "bits": "3", "code": "gray"}).model()
    assert repr(model) == "Tree(Bit(bits=3, code='gray'))"


@pytest.mark.parametrize("code", CODES)
def test_exported_python_predicts_the_same(code):
    model, program = ex.Tree(ex.Bit(3, code)).fit(PENGUINS), {"__name__": "exported"}
    exec(render(model, "py").decode(), program)
    rows = [dict(zip(PENGUINS.names, row, strict=True)) for row in PENGUINS.X]
    assert list(map(program["predict"], rows)) == model.predict(PENGUINS).tolist()
