"""Weights and targets mean what they seem to."""

import numpy as np
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score

import explorer as ex

MOONS = ex.load("moons", rows=147)


@pytest.mark.parametrize("model", [ex.Tree(min_leaf=5), ex.Fern(), ex.C45(), ex.Bagging(members=3)])
@pytest.mark.parametrize("pattern", [[1], [0.5, 1, 1.5], [0, 1, 2]])
@pytest.mark.parametrize("total", [1, 100, 1e-20])
def test_weights_that_are_shares_give_the_model_of_weights_with_a_mean_of_one(
    model, pattern, total
):
    weights = np.resize(pattern, len(MOONS))
    if total == 100 and 0 in pattern:  # those that are not 0 still average a row or more
        total = 10
    expected = model.fit(MOONS, sample_weight=weights).predict_proba(MOONS)
    shares = weights / weights.sum() * total
    assert model.fit(MOONS, sample_weight=shares).predict_proba(MOONS) == pytest.approx(expected)


def test_class_weights_that_are_shares_do_not_stop_a_tree():
    shares = ex.Tree(min_leaf=5, class_weight={"A": 0.01, "B": 0.01}).fit(MOONS)
    assert shares.size == ex.Tree(min_leaf=5).fit(MOONS).size > 1


def test_whole_weights_are_repeated_rows():
    weights = np.arange(len(MOONS)) % 4
    repeated = MOONS.take(np.arange(len(MOONS)).repeat(weights))
    weighed = ex.Tree(min_leaf=7).fit(MOONS, sample_weight=weights)
    assert weighed.predict_proba(MOONS) == pytest.approx(
        ex.Tree(min_leaf=7).fit(repeated).predict_proba(MOONS)
    )


def test_a_fold_may_lack_a_weighted_class_but_a_slip_is_caught():
    X, y = [[0], [1]], ["a", "b"]
    assert ex.Tree(class_weight={"a": 1, "b": 1, "c": 5}).fit(X, y).score(X, y) == 1
    with pytest.raises(ex.InputError, match="names 'bb'"):
        ex.Tree(class_weight={"a": 1, "bb": 5}).fit(X, y)


def test_a_model_that_scikit_learn_takes_for_a_classifier_classifies():
    y = np.arange(26).repeat(6)
    X = np.minimum(y, 24)[:, None]  # the last two classes cannot be told apart
    assert cross_val_score(ex.Tree(), X, y, cv=3) == pytest.approx([25 / 26] * 3)
    search = GridSearchCV(ex.Bagging(members=2), {"seed": [0]}, cv=2).fit(X, y)
    assert len(search.classes_) == 26
    words = np.array([f"class {i}" for i in range(40)] * 2)
    X = np.arange(80)[:, None] % 40
    assert VotingClassifier([("tree", ex.Tree())]).fit(X, words).score(X, words) == 1


def test_a_numeric_target_needs_no_task_in_scikit_learn():
    x = np.arange(200) % 40
    assert cross_val_score(ex.Tree(), x[:, None], x * 0.5).tolist() == [1] * 5
    with pytest.warns(UserWarning, match="look like amounts"):
        scores = cross_val_score(ex.Tree(), x[:, None], 1000 + 37 * x, scoring="r2")
    assert scores.tolist() == [1] * 5
