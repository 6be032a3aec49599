"""Gradient boosting, against a worked example and against XGBoost."""

from itertools import product

import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import explorer as ex

SEVEN = ex.Dataset.of(np.arange(1, 8)[:, None], [0, 0, 0, 1, 1, 0, 1])


def test_two_rounds_on_seven_rows():
    model = ex.GradientBoosting(rounds=2, depth=1, rate=0.5).fit(SEVEN)
    assert model.start == approx([-0.287682], abs=1e-6)
    expected = [
        (0.8940, [-0.7412, 0.6495], [0.3411, 0.5093]),
        (0.5439, [-0.6112, 0.4816], [0.2761, 0.5690]),
    ]
    for step, (gain, values, p) in zip(model.steps(), expected, strict=True):
        root = step.tree.root
        assert (root.question.threshold, root.question.score) == approx((3.5, gain), abs=1e-4)
        assert [leaf.value[0] for leaf in root.children] == approx(values, abs=1e-4)
        assert model.at(step.number).predict_proba([[1], [7]])[:, 1] == approx(p, abs=1e-4)
    assert model.history[0].training[1] == approx(0.5697, abs=1e-4)
    left = model.history[0].tree.steps()[1]
    assert left.node.sums == approx((3 * 3 / 7, 3 * 12 / 49))


@pytest.mark.parametrize(("classes", "l2", "gaps"), list(product([0, 2, 3], [0.5, 5], [0, 0.1])))
def test_it_agrees_with_xgboost(classes, l2, gaps):
    rng = np.random.default_rng(classes)
    X = rng.normal(size=(500, 4)).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=500) / 2
    y = np.digitize(y, [-0.4, 0.4][: classes - 1]) if classes else y
    X[rng.random(X.shape) < gaps] = np.nan
    weights = rng.uniform(0.6, 2, 500)  # so that hardly two cuts tie
    ours = ex.GradientBoosting(rounds=20, l2=l2).fit(X, y, weights)
    objective = {0: "reg:squarederror", 2: "binary:logistic", 3: "multi:softprob"}[classes]
    settings = {"objective": objective, "tree_method": "exact", "min_child_weight": 0}
    settings |= {"lambda": l2, "eta": 0.1, "max_depth": 3, "nthread": 1}
    settings |= {"num_class": 3} if classes == 3 else {}
    start = np.tile(ours.start, (500, 1))
    rows = xgboost.DMatrix(X, y, weight=weights, base_margin=start)
    theirs = xgboost.train(settings, rows, 20).predict(rows).reshape(500, -1)
    assert ours.outputs(X)[:, -theirs.shape[1] :] == approx(theirs, abs=1e-5)


def test_least_squares_boosting_is_the_case_with_no_penalty():
    cars = ex.load("auto_mpg")
    plain, newton = ex.Boosting(rounds=20), ex.GradientBoosting(rounds=20, l2=0)
    assert newton.fit(cars).predict(cars) == approx(plain.fit(cars).predict(cars))


def saving(rows, g, h, l2):
    return g[rows].sum() ** 2 / (h[rows].sum() + l2) / 2


@given(st.integers(0, 10**6), st.sampled_from([0.1, 1, 10]))
def test_a_ferns_level_is_the_cut_that_saves_most_in_all_cells(seed, l2):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 6, (30, 2)), np.arange(30) % 2
    step = ex.GradientBoosting(rounds=2, rate=1, l2=l2, shape="fern").fit(X, y).history[1]
    g, h, cell = -step.before.outcome[0], step.before.curvature[0], np.zeros(30, dtype=int)

    def saved(cell):
        return sum(saving(cell == c, g, h, l2) for c in set(cell))

    for question in step.tree.questions:
        cuts = [X[:, j] >= t for j in (0, 1) for t in np.unique(X[:, j])[1:]]
        assert question.score == approx(max(saved(2 * cell + cut) for cut in cuts) - saved(cell))
        cell = 2 * cell + question.branch(X.astype(float))
    steps = [-g[cell == c].sum() / (h[cell == c].sum() + l2) for c in cell]
    assert step.tree.outputs(X.astype(float))[:, 0] == approx(steps)


def test_a_split_must_gain_more_than_gamma():
    sizes = [
        ex.GradientBoosting(rounds=1, depth=1, min_gain=g).fit(SEVEN).size for g in (0.89, 0.9)
    ]
    assert sizes == [1, 0]


def test_patience_keeps_the_round_that_did_best_on_the_rows_set_aside():
    data = ex.load("moons", rows=200, noise=0.4)
    model = ex.GradientBoosting(rate=0.5, patience=4).fit(data)
    aside = data.take(model.validation_rows)
    assert len(aside) == 20
    *rounds, stop = model.steps()
    losses = [
        -np.log(model.at(k).predict_proba(aside)[np.arange(20), aside.outcome]).mean()
        for k in range(len(rounds) + 1)
    ]
    assert (stop.kept, len(rounds)) == (np.argmin(losses), np.argmin(losses) + 4)
    assert model.predict_proba(data) == approx(model.at(stop.kept).predict_proba(data))
    assert all(step.tree.weights_[model.validation_rows].sum() == 0 for step in rounds)


def test_each_round_draws_its_share_of_the_rows():
    history = ex.GradientBoosting(rounds=3, subsample=0.4).fit(ex.load("iris")).history
    drawn = [[tuple(tree.weights_.nonzero()[0]) for tree in step.trees] for step in history]
    assert all(len(set(trees)) == 1 and len(trees[0]) == 60 for trees in drawn)
    assert len({trees[0] for trees in drawn}) == 3


@pytest.mark.parametrize("shape", ["tree", "fern"])
@pytest.mark.parametrize("name", ["iris", "moons", "weather"])
def test_with_no_penalty_probabilities_may_reach_0_and_1_but_are_never_nan(name, shape):
    data = ex.load(name)
    model = ex.GradientBoosting(rounds=60, rate=1, l2=0, depth=4, shape=shape).fit(data)
    assert np.isfinite(model.predict_proba(data)).all()
    assert model.error(data) < 0.01
    last = model.steps()[-1]
    assert not any("nan" in str(step) for step in [last, *last.tree.steps()])


@pytest.mark.parametrize(("weighed", "aside"), [(1, 0), (2, 1), (4, 1), (24, 2)])
def test_patience_sets_a_row_aside_however_few_have_weight(weighed, aside):
    x = np.arange(24.0)
    model = ex.GradientBoosting(rounds=3, patience=1).fit({"x": x}, x, (x < weighed) * 1.0)
    assert len(model.validation_rows) == aside and (model.validation_rows < weighed).all()
    assert [step.kind for step in model.steps()].count("stop") == bool(aside)
