"""Importance, partial dependence and ROC curves, against scikit-learn and by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import ensemble, inspection, metrics, tree

import explorer as ex

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 4)).astype(np.float32).astype(float)
NUMBERS = 2 * X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 0] * X[:, 2] + RNG.normal(size=400) / 2
CLASSES = np.digitize(NUMBERS, [-1, 1])

PAIRS = [
    (ex.Tree(depth=3), tree.DecisionTreeClassifier(criterion="entropy", max_depth=3), CLASSES),
    (ex.Tree(max_leaves=7), tree.DecisionTreeRegressor(max_leaf_nodes=7), NUMBERS),
    (
        ex.Tree(prune=ex.CostComplexity(0.2)),
        tree.DecisionTreeRegressor(ccp_alpha=0.2),
        NUMBERS,
    ),
    (ex.Boosting(rounds=8, measure="gini"), ensemble.AdaBoostClassifier(n_estimators=8), CLASSES),
    (
        ex.Boosting(rounds=8, depth=2),
        ensemble.GradientBoostingRegressor(n_estimators=8, max_depth=2),
        NUMBERS,
    ),
    (
        ex.GradientBoosting(rounds=8, depth=2, l2=0),
        ensemble.GradientBoostingRegressor(n_estimators=8, max_depth=2),
        NUMBERS,
    ),
]


@pytest.mark.parametrize(("ours", "theirs", "y"), PAIRS)
def test_impurity_importance_is_scikit_learns(ours, theirs, y):
    found = ours.fit(X, y).importance(kind="impurity")
    assert list(found.values()) == pytest.approx(theirs.fit(X, y).feature_importances_)


def test_a_forests_impurity_importance_is_the_mean_of_its_members():
    forest = ex.Bagging(ex.Tree(depth=2), members=4).fit(X, NUMBERS)
    each = [
        tree.DecisionTreeRegressor(max_depth=2).fit(X, NUMBERS, forest.sample(i).weights[0])
        for i in range(4)
    ]
    mean = np.mean([one.feature_importances_ for one in each], axis=0)
    assert list(forest.importance(kind="impurity").values()) == pytest.approx(mean)


def test_a_ferns_level_gains_over_its_cells():
    """In XOR the first answer tells nothing, and the second then tells all."""
    data = ex.Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]] * 3, [0, 1, 1, 0] * 3)
    fern = ex.Fern().given(data, [("x0", 0.5), ("x1", 0.5)])
    assert fern.importance() == {"x0": 0, "x1": 1}


@pytest.mark.parametrize(
    "model",
    [
        *(
            ex.Tree(pivot, depth=3)
            for pivot in (ex.Oblique(), ex.Rotation(), ex.Kernel(), ex.Bit())
        ),
        ex.Fern(search="exhaustive"),
        ex.Trunk(),
        ex.GradientBoosting(rounds=3, shape="fern"),
        ex.Bagging(ex.Trunk(), members=3),
        ex.HoeffdingTree(),
        ex.OnlineBagging(members=2),
    ],
    ids=repr,
)
def test_every_model_finds_the_signal_and_gives_a_constant_nothing(model):
    x = np.random.default_rng(1).normal(size=(2, 600))
    rows, y = {"signal": x[0], "noise": x[1], "constant": np.ones(600)}, x[0] > 0
    model.fit(rows, y)
    impurity, shuffled = model.importance(kind="impurity"), model.importance(rows, y)
    assert sum(impurity.values()) == pytest.approx(1)
    assert impurity["constant"] == shuffled["constant"] == 0
    assert impurity["signal"] >= 0.5
    assert shuffled["signal"] > 0.25 > shuffled["noise"]


def test_a_model_with_no_question_leans_on_nothing():
    assert set(ex.Tree(depth=0).fit(X, CLASSES).importance().values()) == {0}


def test_permutation_importance_is_scikit_learns_but_for_the_shuffles():
    ours, theirs, y = PAIRS[0]
    found = ex.permutation_importance(ours.fit(X, y), X, y, repeats=40).rises
    peer = inspection.permutation_importance(theirs.fit(X, y), X, y, n_repeats=40, random_state=0)
    assert list(found.values()) == pytest.approx(peer.importances_mean, abs=0.015)


def test_rows_may_come_as_a_table_or_as_x_and_y():
    data = ex.Dataset.of(X, CLASSES)
    forest = ex.Bagging(members=3).fit(data)
    assert forest.importance(X, CLASSES) == forest.importance(data, kind="permutation")
    assert forest.errors(X, CLASSES)[-1] == forest.errors(data)[-1] == forest.error(data)
    with pytest.raises(ex.InputError, match="takes none"):
        forest.importance(data, kind="impurity")
    with pytest.raises(ex.InputError, match="kind must be"):
        forest.importance(kind="gain")


def test_noise_fools_impurity_but_not_permutation():
    train, test = ex.with_noise(ex.load("moons", noise=0.8, rows=1000)).split()
    model = ex.Tree().fit(train)
    assert model.importance()["noise"] > 0.1
    assert abs(model.importance(test)["noise"]) < 0.03
    assert ex.with_noise(train).names == ["x", "y", "noise", "more noise"]


@pytest.mark.parametrize(("ours", "theirs", "y"), PAIRS[:2] + PAIRS[4:5])
def test_partial_dependence_is_scikit_learns(ours, theirs, y):
    how = {"kind": "both", "method": "brute", "grid_resolution": 9}
    peer = inspection.partial_dependence(theirs.fit(X, y), X, [0], **how)
    found = ex.partial_dependence(ours.fit(X, y), X, "x0", peer.grid_values[0])
    assert found.values == pytest.approx(peer.average.T.squeeze())
    assert found.curves == pytest.approx(np.moveaxis(peer.individual, 0, -1).squeeze())


def test_partial_dependence_on_a_category():
    weather = ex.load("weather")
    model = ex.Tree(ex.Multiway(), depth=1).fit(weather)
    found = ex.partial_dependence(model, weather, "outlook")
    by_value = dict(zip(found.grid, found.values, strict=True))
    assert by_value == pytest.approx({"overcast": 1, "rainy": 3 / 5, "sunny": 2 / 5})
    sunny = ex.partial_dependence(model, weather, 0, ["sunny"], positive="no")
    assert sunny.values == pytest.approx([3 / 5])
    with pytest.raises(ex.InputError, match="classes are no and yes"):
        ex.partial_dependence(model, weather, 0, positive="maybe")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=30))
def test_roc_and_precision_recall_are_scikit_learns(pairs):
    y, scores = map(np.array, zip((True, 2), (False, 2), *pairs, strict=True))
    found = ex.roc(y, scores / 5)
    fpr, tpr, thresholds = metrics.roc_curve(y, scores / 5, drop_intermediate=False)
    assert found.false_alarm_rate == pytest.approx(fpr)
    assert found.recall == pytest.approx(tpr)
    assert found.thresholds == pytest.approx(thresholds)
    assert found.precision[::-1] == pytest.approx(metrics.precision_recall_curve(y, scores)[0])
    assert found.auc == pytest.approx(metrics.roc_auc_score(y, scores))
    assert found.average_precision == pytest.approx(metrics.average_precision_score(y, scores))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((["a", "a"], [0, 1]), "every row here is 'a'"),
        ((["a", "a"], [0, 1], "b"), "every row here is 'a'"),
        ((ex.Tree(), ex.load("iris")), "Give the true labels"),
        (([*"abc"], [0, 1, 2]), "Say which class"),
        ((["a", "b"], [0, np.nan]), "none may be missing"),
        ((["a", "b"], [[0, 1], [1, 0]]), "one score for each"),
    ],
)
def test_an_roc_curve_refuses_by_name(arguments, words):
    with pytest.raises(ex.InputError, match=words):
        ex.roc(*arguments)
