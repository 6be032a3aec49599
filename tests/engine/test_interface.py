"""Inputs as users give them, their mistakes, and scikit-learn's tools."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import explorer as ex

X, Y = [[1, 2], [3, 4]], ["a", "b"]


def test_import_is_light():
    code = "import sys, explorer; print({'panel', 'bokeh', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "y",
    [
        ["b", "a"],
        [True, False],
        [7, -1],
        [2.0, 1.0],
        [1, "one"],
        pd.Series(["b", "a"], dtype="category"),
    ],
)
def test_labels_come_back_as_they_were_given(y):
    predicted = ex.Tree().fit(X, y).predict(X).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in y]


def test_a_tied_vote_goes_to_the_first_class_whatever_the_order_of_the_rows():
    for y in (["a", "b"], ["b", "a"]):
        assert ex.Tree().fit([[0], [0]], y).predict([[0]]) == "a"


def test_a_dataframe_keeps_its_kinds_and_is_matched_by_name():
    frame = pd.DataFrame(
        {
            "size": pd.array([1, None, 3, 4], dtype="Int64"),
            "colour": ["red", None, "blue", "red"],
            "zone": pd.Categorical([3, 1, 2, 3]),
            "wet": [True, False, True, True],
        }
    )
    tree = ex.Tree().fit(frame, pd.Series(list("abca"), name="kind"))
    assert [f.kind for f in tree.data.features] == ["number", "category", "category", "category"]
    assert tree.data.target == "kind"
    assert tree.predict(frame.iloc[:, ::-1].assign(extra=0)).tolist() == list("abca")


def test_test_rows_with_other_categories_are_read_by_value():
    tree = ex.Tree().fit({"c": ["p", "q", "r"]}, list("aba"))
    assert tree.error(ex.Dataset.of({"c": ["q", "r"]}, list("ba"))) == 0


def test_the_target_decides_the_task_unless_it_is_given():
    rows = np.arange(30)[:, None]
    assert ex.Tree().fit(rows, rows[:, 0] % 20).data.task == "classification"
    assert ex.Tree().fit(rows, rows[:, 0]).data.task == "regression"
    assert ex.Tree(depth=0, task="regression").fit(X, [1, 2]).predict(X).tolist() == [1.5, 1.5]
    assert ex.Bagging(ex.Tree(task="classification")).fit(X, [0.5, 1.5]).classes_.tolist() == [
        0.5,
        1.5,
    ]


def test_fitting_keeps_its_own_copy_of_the_rows():
    rows = np.array(X, dtype=float)
    tree = ex.Tree().fit(rows, Y)
    rows[:] = 0
    assert str(tree.root.question) == "x0 ≥ 2"
    assert tree.root.children[1].rows.tolist() == [1]


def test_class_weights_are_row_weights():
    data = ex.load("unbalanced", noise=0.6)
    weighted = ex.Tree(depth=3, class_weight={"B": 9}).fit(data)
    by_rows = ex.Tree(depth=3).fit(data, sample_weight=np.where(data.y == "B", 9, 1))
    assert weighted.predict_proba(data) == approx(by_rows.predict_proba(data))
    assert ex.Null(class_weight="balanced").fit(data).root.counts == approx([150, 150])


def test_a_split_holds_out_its_share_of_every_class():
    train, test = ex.load("iris").split(0.2, seed=1)
    assert np.bincount(test.outcome).tolist() == [10, 10, 10]
    assert len(train) == 120


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: ex.Tree().predict(X), "fit it first"),
        (lambda: ex.Bagging().oob_error, "fit it first"),
        (lambda: ex.Fern().steps(), "fit it first"),
        (lambda: ex.Bagging().steps(), "fit it first"),
        (lambda: ex.Tree().fit([1, 2], Y), r"shape is \(2,\)"),
        (lambda: ex.Tree().fit([[1, 2], [3]], Y), "as many values in every row"),
        (lambda: ex.Tree().fit(X, ["a"]), "y needs 2 values"),
        (lambda: ex.Tree().fit(X), r"fit\(X, y\)"),
        (lambda: ex.Tree().fit(np.zeros((0, 2)), []), "at least one row"),
        (lambda: ex.Tree().fit([[1], [np.inf]], Y), "'x0' is infinite in row 1"),
        (lambda: ex.Tree().fit(X, [0.5, np.inf]), "infinite in row 1"),
        (lambda: ex.Tree().fit(X, ["a", None]), "y is missing in row 1"),
        (lambda: ex.Tree().fit(X, Y, [1, -1]), "0 or more"),
        (lambda: ex.Tree().fit(X, Y, [0, 0]), "weight 0"),
        (lambda: ex.Tree().fit(X, Y).predict([[1]]), "2 columns, but X has 1"),
        (lambda: ex.Tree().fit(X, Y).predict([[1, "tall"]]), "'x1' must hold numbers"),
        (lambda: ex.Tree().fit({"p": [1, 2]}, Y).predict({"q": [1]}), "column called 'p'"),
        (lambda: ex.Tree().fit(X, [0.5, 1]).predict_proba(X), "read as a number"),
        (lambda: ex.Tree(task="regression").fit(X, Y), "must hold numbers"),
        (lambda: ex.Tree(class_weight={"c": 2}).fit(X, Y), "names 'c'"),
        (lambda: ex.Tree(depth=-1), "depth must be a whole number of at least 0"),
        (lambda: ex.Fern(depth=17), "from 1 to 16"),
        (lambda: ex.Tree(measure="luck"), "entropy, gini or gain-ratio"),
        (lambda: ex.Tree(ex.Axis), "such as Axis()"),
        (lambda: ex.Bagging(ex.Bagging()), "holds a sharpener"),
        (lambda: ex.Fern(ex.Multiway()), "binary digits"),
        (lambda: ex.Trunk().fit(X, [0.5, 1]), "cannot predict a number"),
        (lambda: ex.Committee().fit(X, Y), "all be alike"),
        (lambda: ex.Tree(ex.Kernel()).fit(ex.load("weather")), "every feature here is a category"),
        (lambda: ex.Tree(ex.Oblique([["x0"], ["z"]])).fit(X, Y), "no feature 'z'"),
        (lambda: ex.Bagging(members=2).fit(X, Y).member(2), "from 0 to 1"),
        (lambda: ex.Tree().fit(X, Y).at(4), "from 0 to 3"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(ex.InputError, match=cause):
        mistake()


def test_oblique_groups_are_summed_whole():
    iris = ex.load("iris")
    groups = [["sepal_length", "sepal_width"], ["petal_length"], ["petal_width"]]
    tried = ex.Null(ex.Oblique(groups)).fit(iris).steps()[0].audit.tried
    used = {tuple(sorted(j for j, _ in q.pivot.terms(q.parameters))) for q in tried}
    assert used <= {(0, 1, 2), (0, 1, 3), (2, 3)}
    assert len(used) > 1


def test_scikit_learns_tools():
    iris, hill = ex.load("iris"), ex.load("hill")
    # Iris is sorted by class, so this holds only if the folds are stratified, as for a classifier.
    assert cross_val_score(ex.Tree(), iris.X, iris.y, cv=3).min() > 0.9
    assert cross_val_score(ex.Fern(), iris.X, iris.y, scoring="neg_log_loss").min() > -1
    assert cross_val_score(ex.Tree(task="regression"), hill.X, hill.y, scoring="r2").mean() > 0.3
    search = GridSearchCV(ex.Bagging(ex.Tree(), members=5), {"sharpener__depth": [0, 3]}, cv=3)
    assert search.fit(iris.X, iris.y).best_params_ == {"sharpener__depth": 3}
    pipeline = make_pipeline(StandardScaler(), ex.Tree(depth=2)).fit(iris.X, iris.y)
    assert pipeline.score(iris.X, iris.y) == approx(0.96)
    assert pipeline.set_params(tree__depth=1).fit(iris.X, iris.y).score(iris.X, iris.y) == approx(
        2 / 3
    )
