"""What somebody who comes from scikit-learn types first."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier
from sklearn.metrics import get_scorer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import explorer as ex
from explorer.recipe import Recipe
from explorer.recipe.elsewhere import elsewhere

OUR_WORDS = "It is refused, but the check wants scikit-learn's own wording."
EXEMPT = {
    "check_n_features_in_after_fitting": OUR_WORDS,
    "check_all_zero_sample_weights_error": OUR_WORDS,
    "check_estimators_empty_data_messages": OUR_WORDS,
    "check_fit2d_predict1d": OUR_WORDS,
    "check_requires_y_none": OUR_WORDS,
    "check_estimators_unfitted": "It wants scikit-learn's own error class, which is no dependency.",
    "check_supervised_y_2d": "A column of targets is read as meant, with no warning.",
    "check_do_not_raise_errors_in_init_or_set_params": "A bad setting is refused where it is made.",
    "check_parameters_default_constructible": "A layer's default is a layer, such as Axis().",
    "check_complex_data": "Any value that is no real number can be a category.",
    "check_classifiers_regression_target": 'task="classification" makes any labels classes.',
    "check_class_weight_classifiers": "It needs min_weight_fraction_leaf, to bar light leaves.",
}
FOR_DRAWS = {"check_sample_weight_equivalence_on_dense_data": "A repeated row has its own draws."}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("form", ["tree", "forest", "sum"])
def test_check_estimator(form, task):
    model, more = {
        "tree": (ex.Tree(depth=4, task=task), {}),
        "forest": (ex.Bagging(ex.Tree(depth=4), members=5, task=task), FOR_DRAWS),
        "sum": (ex.GradientBoosting(rounds=5, rate=0.5, task=task), {}),
    }[form]
    results = check_estimator(
        model, expected_failed_checks=EXEMPT | more, on_skip=None, on_fail=None
    )
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    ("build", "advice"),
    [
        (lambda: ex.Tree(max_depth=3), "Ours is called depth"),
        (lambda: ex.Tree().set_params(random_state=1), "Ours is called seed"),
        (lambda: ex.Bagging(n_estimators=5), "Ours is called members"),
        (lambda: ex.Boosting(n_estimators=5), "Ours is called rounds"),
        (lambda: ex.Bagging(max_depth=3), r"Bagging\(Tree\(depth=3\)\)"),
        (lambda: ex.Tree(ccp_alpha=0.1), "CostComplexity"),
        (lambda: ex.Tree(dept=3), "Did you mean depth"),
    ],
)
def test_their_word_gets_ours(build, advice):
    with pytest.raises(ex.InputError, match=advice):
        build()


def test_names_and_importances_are_as_scikit_learns():
    iris = ex.load("iris")
    X = pd.DataFrame(iris.X, columns=iris.names)[["sepal_width", "petal_width"]]
    ours = ex.Tree(depth=2, measure="gini").fit(X, iris.y)
    theirs = DecisionTreeClassifier(max_depth=2).fit(X, iris.y)
    assert ours.feature_names_in_.tolist() == theirs.feature_names_in_.tolist()
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)
    assert not hasattr(ex.Tree().fit(iris.X, iris.y), "feature_names_in_")
    assert not hasattr(ex.Tree(), "feature_importances_")


def run(flags):
    recipe = Recipe.from_flags(dict(pair.split("=") for pair in flags.split()))
    table, names = recipe.table(), {}
    exec(recipe.code(table) + elsewhere(recipe, recipe.split(table)[0]), names)
    return names


@pytest.mark.parametrize(
    "flags",
    [
        "data=moons depth=3 min-leaf=5",
        "data=moons measure=gini prune=cost-complexity alpha=0.02 class-weight=balanced",
        "data=auto_mpg max-leaves=6 columns=plotted",
        "data=moons sharpener=boosting rounds=8 rate=0.5",
        "data=moons sharpener=gradient-boosting rounds=8 min-gain=0.5",
        "data=iris sharpener=gradient-boosting rounds=8",
    ],
)
def test_the_other_librarys_code_builds_the_same_model(flags):
    names = run(flags)
    ours, theirs, train = names["model"], names["theirs"], names["train"]
    if train.classes is None:
        assert ours.predict(train) == pytest.approx(theirs.predict(train.matrix))
    else:
        assert (ours.predict(train) == train.classes[theirs.predict(train.matrix)]).all()


@pytest.mark.parametrize("conditioner", ["bagging", "bagging replace=false", "subspace"])
def test_its_forest_is_as_good_on_categories_and_gaps(conditioner, capsys):
    run(f"data=penguins columns=all members=20 conditioner={conditioner}")
    assert np.array(capsys.readouterr().out.split(), dtype=float) == pytest.approx([0, 0], abs=0.08)


@pytest.mark.parametrize(
    "flags", ["sharpener=fern", "pivot=oblique", "prune=twigs", "min-gain=0.1"]
)
def test_a_recipe_that_they_lack_gets_no_code(flags):
    assert "theirs" not in run(f"data=moons {flags}")


def test_tools_that_go_by_the_name_of_predict_proba():
    X, y = np.arange(20.0)[:, None], np.arange(20) // 10
    tree = ex.Tree().fit(X, y)
    assert get_scorer("roc_auc")(tree, X, y) == get_scorer("average_precision")(tree, X, y) == 1
    for tool in CalibratedClassifierCV(ex.Tree()), StackingClassifier([("ours", ex.Tree())]):
        assert tool.fit(X, y).predict([[0], [19]]).tolist() == [0, 1]
    assert pickle.loads(pickle.dumps(tree.predict_proba))([[19]]).tolist() == [[0, 1]]


def test_judging_a_model_that_is_not_adopted_says_to_adopt_it():
    X, y = [[0], [1]], [0, 1]
    for judge, last in (ex.partial_dependence, 0), (ex.permutation_importance, y):
        with pytest.raises(ex.InputError, match=r"adopt\(model, X, y\)"):
            judge(DecisionTreeClassifier().fit(X, y), X, last)
