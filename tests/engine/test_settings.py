"""Every setting of every model either can change something, or is refused."""

from dataclasses import fields, replace

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import explorer as ex
from explorer.recipe import LAYERS, Recipe

PENGUINS = ex.load("penguins").take(slice(0, None, 3))
TABLES = {
    # With some labels wrong, no one question is so good that every method finds it.
    "classes": replace(PENGUINS, outcome=(PENGUINS.outcome + (np.arange(115) % 4 == 0)) % 3),
    "numbers": ex.load("auto_mpg").take(slice(2, None, 5)),
}

# Other values for each setting. A new setting fails the test until it is listed.
OTHERS = {
    "pivot": [ex.Oblique()],
    "search": ["best-of"],
    "measure": ["gini"],
    "features": [1],
    "depth": [2],
    "min_split": [1000],
    "min_leaf": [35, 55],
    "min_gain": [10000],
    "prune": [ex.Twigs(1000)],
    "max_leaves": [2],
    "vote": ["soft"],
    "l2": [50],
    "subsample": [0.5],
    "patience": [1],
    "shape": ["fern"],
    "rounds": [2],
    "rate": [0.5],
    "members": [2],
    "sharpener": [ex.Fern()],
    "replace": [False],
    "class_weight": [{"Chinstrap": 50}],
    "task": ["classification", "regression"],
    "groups": [[[2], [3]]],
    "bits": [1],
    "code": ["gray", "thermometer"],
    "thresholds": ["rows"],
    "tries": [1],
    "strength": [1],
    "population": [2],
    "generations": [0],
    "gain": [1000],
    "alpha": [1000],
    "chance": [1],
    "seed": [1, 2],
}


def behaviour(model, data):
    """Return all that can be seen of a fit, or None if it is refused."""
    try:
        fitted = model().fit(data)
    except ex.InputError:
        return None
    return str(fitted.steps()[0]), fitted.outputs(data.matrix).tolist()


def parts():
    """Yield each layer, as a function from its settings to a whole model."""
    for kind in [*LAYERS["sharpener"].values(), ex.C45]:
        few = {"rounds": 8} if "rounds" in kind.options() else {}
        yield kind, lambda kind=kind, few=few, **s: kind(**few | s)
    for kind in LAYERS["conditioner"].values():
        inner = {"sharpener": ex.Tree(features=2, depth=3), "members": 3}
        yield kind, lambda kind=kind, inner=inner, **s: kind(**inner | s)
    for layer in ("pivot", "search", "prune"):
        for kind in LAYERS[layer].values():
            yield kind, lambda kind=kind, layer=layer, **s: ex.Tree(**{layer: kind(**s)}, depth=4)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("build", "name"),
    [
        pytest.param(build, field.name, id=f"{kind.__name__}.{field.name}")
        for kind, build in parts()
        for field in fields(kind)
    ],
)
def test_every_setting_acts_or_is_refused(build, name, table):
    data = TABLES[table]
    # A seed can act only where something is left to chance.
    chance = {"pivot": ex.Oblique()} if name == "seed" and hasattr(build(), "pivot") else {}
    usual = behaviour(lambda: build(**chance), data)
    changed = [behaviour(lambda v=v: build(**chance, **{name: v}), data) for v in OTHERS[name]]
    assert any(seen is None or seen != usual for seen in changed)


@pytest.mark.parametrize(
    ("flags", "python", "table", "words"),
    [
        ({"measure": "gini"}, lambda: ex.Tree(measure="gini"), "numbers", "numeric target"),
        (
            {"sharpener": "trunk", "measure": "gini"},
            lambda: ex.Trunk(measure="gini"),
            "classes",
            "not by a measure",
        ),
        ({"sharpener": "fern", "features": 2}, lambda: ex.Fern(features=2), "classes", "only one"),
    ],
)
def test_python_and_a_recipe_refuse_in_the_same_words(flags, python, table, words):
    with pytest.raises(ex.InputError, match=words) as refused:
        python().fit(TABLES[table])
    assert Recipe(flags).idle(list(flags)[-1], TABLES[table]) == str(refused.value)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda: ex.Tree(search="genetic", measure="gain-ratio"), "none to rank"),
        (lambda: ex.Null(prune=ex.RandomPruning()), "spares the root"),
        (lambda: ex.Bagging(ex.Tree(task="regression"), task="classification"), "has its own"),
        (lambda: ex.Fern().grow(TABLES["classes"], order="depth"), "order has no effect"),
    ],
)
def test_a_choice_that_another_would_overrule_is_refused(model, words):
    with pytest.raises(ex.InputError, match=words):
        model()


@pytest.mark.parametrize("rate", [0.1, 0.5, 1])
def test_the_rate_shrinks_each_say_as_in_scikit_learn(rate):
    wine = ex.load("wine")
    ours = ex.Boosting(measure="gini", rounds=6, rate=rate).fit(wine)
    stump = DecisionTreeClassifier(max_depth=1)
    theirs = AdaBoostClassifier(stump, n_estimators=6, learning_rate=rate, random_state=0)
    assert ours.votes == approx(theirs.fit(wine.X, wine.y).estimator_weights_)


def test_a_grid_search_sees_the_rate():
    wine = ex.load("wine")
    search = GridSearchCV(ex.Boosting(rounds=5), {"rate": [0.01, 1]}, cv=3).fit(wine.X, wine.y)
    assert len(set(search.cv_results_["mean_test_score"])) == 2


def test_a_chain_with_no_rounds_predicts_the_majority():
    data = ex.Dataset.of(np.arange(10)[:, None], list("abbabbabbb"))
    assert ex.Boosting().fit(data).at(0).error(data) == approx(0.3)
    reversed_classes = replace(data, outcome=1 - data.outcome)
    assert ex.Boosting().fit(reversed_classes).at(0).error(reversed_classes) == approx(0.3)
