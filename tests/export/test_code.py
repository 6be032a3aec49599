"""The exported function predicts as the model does."""

import datetime
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.engine.conditioners import CONDITIONERS
from explorer.engine.pivots import PIVOTS
from explorer.engine.searches import SEARCHES
from explorer.engine.sharpeners import SHARPENERS
from explorer.recipe import Recipe
from tests.export.reading import module

PENGUINS = ex.load("penguins").take(slice(None, None, 3))
TABLES = {"classes": PENGUINS, "numbers": ex.load("penguins", target="body_mass_g")}


def trials(data):
    """Return the training rows, and shuffled ones with gaps and unseen categories."""
    rng = np.random.default_rng(0)
    new = rng.permuted(data.X.astype(object), axis=0)[:120]
    new[rng.random(new.shape) < 0.15] = None
    new[(rng.random(new.shape) < 0.15) & ~data.numeric] = "never seen"
    return [*data.X.tolist(), *new.tolist()]


def check(model, as_exported=None, **options):
    rows, predict = trials(model.data), module(model, **options)["predict"]
    expected = (as_exported or model).predict(rows).tolist()
    if model.classes_ is None:
        expected = pytest.approx(expected, rel=1e-9)
    assert [predict(row) for row in rows] == expected


def build(data, **choices):
    recipe = Recipe({"members": 5, "rounds": 4, "generations": 1, "population": 4} | choices)
    return None if recipe.refusal(data) else recipe.model(data).fit(data)


COMBINATIONS = [
    (pivot, sharpener, target)
    for pivot in PIVOTS
    for sharpener in SHARPENERS
    for target, data in TABLES.items()
    if not Recipe({"pivot": pivot, "sharpener": sharpener}).refusal(data)
]


@pytest.mark.parametrize(("pivot", "sharpener", "target"), COMBINATIONS)
def test_every_pivot_under_every_sharpener(pivot, sharpener, target):
    check(build(TABLES[target], pivot=pivot, sharpener=sharpener))


@pytest.mark.parametrize("conditioner", CONDITIONERS)
@pytest.mark.parametrize(("sharpener", "target"), sorted({c[1:] for c in COMBINATIONS}))
def test_every_forest(conditioner, sharpener, target):
    choices = {"conditioner": conditioner, "sharpener": sharpener, "search": "random"}
    check(build(TABLES[target].take(slice(None, None, 2)), **choices))


@settings(max_examples=40, deadline=None)
@given(
    st.sampled_from(COMBINATIONS),
    st.sampled_from(list(SEARCHES)),
    st.sampled_from(["none", *CONDITIONERS]),
    st.integers(0, 99),
    st.floats(0, 1),
)
def test_any_combination_at_any_step(combination, search, conditioner, seed, share):
    pivot, sharpener, target = combination
    layers = {"pivot": pivot, "sharpener": sharpener, "search": search, "conditioner": conditioner}
    if model := build(TABLES[target].take(slice(None, None, 3)), seed=seed, **layers):
        step = round(share * len(model.steps()))
        check(model, model.at(step), step=step)


@pytest.mark.parametrize("code", ["binary", "gray", "thermometer"])
def test_every_bit_code(code):
    check(ex.Tree(ex.Bit(bits=3, code=code)).fit(PENGUINS))


def test_a_member_a_pruned_tree_and_class_weights():
    forest = ex.Bagging(ex.Fern(), members=7, class_weight={"Gentoo": 5}).fit(PENGUINS)
    check(forest)
    check(forest, forest.member(2), member=2)
    check(ex.Tree(prune=ex.ReducedError()).fit(PENGUINS))


def test_a_question_about_missingness_alone():
    check(ex.Tree().fit([[1], [2], [None], [None]], list("aabb")))


def test_labels_and_categories_keep_their_types():
    days = [datetime.date(2020, 1, day) for day in (1, 2, 1, 2)]
    table = {"day": days, "flag": [True, True, False, False]}
    predict = module(ex.Tree().fit(table, [1, 2, 3, 4]))["predict"]
    assert [predict(row) for row in zip(*table.values(), strict=True)] == [1, 2, 3, 4]


def test_rows_of_a_dataframe():
    frame = pytest.importorskip("pandas").DataFrame(PENGUINS.X, columns=PENGUINS.names)
    frame, tree = frame.convert_dtypes(), ex.Tree().fit(PENGUINS)
    assert frame.apply(module(tree)["predict"], axis=1).tolist() == tree.predict(frame).tolist()


def test_it_runs_with_nothing_installed(tmp_path):
    path = ex.export(ex.Bagging(members=3).fit(ex.load("iris")), tmp_path / "model.py")
    script = path.read_text("utf-8") + "print(predict([5.1, 3.5, 1.4, 0.2]))"
    run = subprocess.run([sys.executable, "-S", "-c", script], capture_output=True, text=True)
    assert run.stdout == "setosa\n"
