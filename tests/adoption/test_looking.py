"""An adopted model steps, counts, draws and exports as ours do, and claims no search."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import explorer as ex
from explorer.cli import main
from explorer.export import render
from tests.adoption import theirs
from tests.adoption.theirs import adopted, agree, table

IRIS = ex.load("iris")
X, Y = pd.DataFrame(IRIS.X, columns=IRIS.names), IRIS.y


def test_a_trees_nodes_count_what_scikit_learn_counted():
    tree = DecisionTreeClassifier(max_depth=3, class_weight={"setosa": 2}, random_state=0)
    for mine in (adopted(tree, X, Y), ex.adopt(tree)):
        nodes = list(mine.root.walk())  # depth first, as its own are
        assert [node.weight for node in nodes] == approx(tree.tree_.weighted_n_node_samples)
        assert [node.impurity for node in nodes] == approx(tree.tree_.impurity)
        assert mine.feature_importances_ == approx(tree.feature_importances_)


def test_its_cut_is_marked_among_all_though_it_is_not_the_best():
    mine = adopted(
        DecisionTreeClassifier(max_depth=1, splitter="random", max_features=1, random_state=0), X, Y
    )
    first = mine.steps()[0]
    assert "Chosen by scikit-learn: " in str(first) and "Best of" not in str(first)
    assert first.code is None
    assert first.node.question.score == approx(first.node.gain)
    assert first.audit.best.score == approx(1 / 3) and first.node.gain < 0.3


def test_other_rows_are_counted_but_do_not_change_what_it_predicts():
    tree = DecisionTreeClassifier(max_depth=2).fit(X, Y)
    mine = ex.adopt(tree, X[60:110], Y[60:110])
    assert mine.root.counts.tolist() == [0, 40, 10]
    agree(mine, tree, X)


def test_a_forests_members_have_their_own_bags():
    forest = RandomForestClassifier(30, oob_score=True, random_state=0)
    mine = adopted(forest, X, Y)
    assert mine.oob_error == approx(1 - forest.oob_score_)
    assert (
        mine.member(7).weights_.tolist()
        == np.bincount(forest.estimators_samples_[7], minlength=150).tolist()
    )
    assert mine.feature_importances_ == approx(forest.feature_importances_)
    assert ex.adopt(forest, X[::-1], Y[::-1]).oob_error is None


def test_adaboosts_rounds_have_its_errors():
    chain = AdaBoostClassifier(n_estimators=6, learning_rate=0.7)
    assert [step.error for step in adopted(chain, X, Y).steps()] == approx(chain.estimator_errors_)


def test_only_a_tree_that_is_looked_at_counts_its_rows():
    mine = adopted(RandomForestClassifier(5), X, Y)
    assert not mine.member(0).stored.uncounted
    assert all(tree.uncounted for tree in mine.stored_)


def test_boosters_stop_where_their_own_predictions_do():
    xgboost, lightgbm = pytest.importorskip("xgboost"), pytest.importorskip("lightgbm")
    (rows, y), held = table(0, 2), table(1, 2)
    model = xgboost.XGBClassifier(n_estimators=50, early_stopping_rounds=2, learning_rate=1)
    model.fit(rows, y, eval_set=[held], verbose=False)
    assert ex.adopt(model, rows, y).kept == model.best_iteration + 1
    assert ex.adopt(model.get_booster(), rows, y).kept == model.best_iteration + 3
    booster = lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(rows, y), 3)
    words = np.where(y, "yes", "no")
    mine = ex.adopt(booster, rows, words)
    assert (
        mine.predict(rows).tolist() == np.where(booster.predict(rows) > 0.5, "yes", "no").tolist()
    )


def test_categories_beyond_ascii_ordered_or_as_codes():
    rows, y = table(1, 0, gaps=True, categories=True)
    y += 5 * (rows["soil"] == "clay")
    accents = rows.assign(soil=rows["soil"].cat.rename_categories({"clay": "glaisé"}))
    ordered = rows.assign(soil=rows["soil"].cat.as_ordered())
    codes = rows.assign(soil=rows["soil"].cat.codes.replace(-1, np.nan)).to_numpy()
    xgboost, lightgbm = pytest.importorskip("xgboost"), pytest.importorskip("lightgbm")
    few = {"n_estimators": 3, "verbose": -1, "min_data_per_group": 5}
    small = {"n_estimators": 3, "enable_categorical": True}
    for model, own, how in [
        (xgboost.XGBRegressor(**small), accents, {}),
        (xgboost.XGBRegressor(**small, feature_types=list("qqqc")), codes, {}),
        (lightgbm.LGBMRegressor(**few), ordered, {}),
        (lightgbm.LGBMRegressor(**few), codes, {"categorical_feature": [3]}),
    ]:
        mine = ex.adopt(model.fit(own, y, **how), own, y)
        assert any(question.column == 3 for question in mine.questions)
        agree(mine, model, own, 1e-6)


def test_with_no_rows_it_still_says_where_missing_values_go():
    rows, y = [[1.0], [2.0], [3.0], [4.0], [np.nan]], [0, 0, 9, 9, 0]
    model = pytest.importorskip("xgboost").XGBRegressor(n_estimators=1, max_depth=1).fit(rows, y)
    assert ex.adopt(model).questions[0].labels == ["< 3 or missing", "≥ 3"]
    assert not hasattr(ex.adopt(model), "feature_importances_")
    assert ex.adopt(model, rows, y).feature_importances_.tolist() == [1]


def test_show_takes_held_out_rows_as_x_and_y():
    tree = ex.Tree(depth=2).fit(X[::2], Y[::2])
    assert ex.show(tree, X[1::2], Y[1::2]) is not None
    with pytest.raises(ex.InputError, match="a target for each"):
        ex.show(tree, X, Y[:5])


def test_catboosts_file_needs_no_catboost(tmp_path):
    saved = json.loads((Path(__file__).parent / "catboost.json").read_text())
    (path := tmp_path / "model.json").write_text(json.dumps(saved["model"]))
    rows, y = table(0, 0, gaps=True)
    mine = ex.adopt(path, rows, y)
    assert mine.shape == "fern" and mine.predict(rows[:20]) == approx(saved["its predictions"])


KINDS = [
    "DecisionTree",
    "RandomForest",
    "AdaBoost",
    "GradientBoosting",
    "xgboost",
    "lightgbm",
    "catboost",
]


@pytest.mark.parametrize("name", KINDS)
def test_it_is_shown_and_exported_with_rows_and_without(name):
    for classes in (0, 3):
        rows, y = table(1, classes, name[0] not in "AG", name in KINDS[4:6], rows=60)
        rng = np.random.default_rng(4)
        own = (
            getattr(theirs, name)(rng, classes)
            if name.islower()
            else theirs.scikit_learn(rng, classes, name)
        )
        mine = adopted(own, rows, y)
        page = render(mine, "html").decode()
        assert ex.show(own, rows, y) is not None and page
        assert all(mine.given_ in str(step) and step.code is None for step in mine.steps()[:1])
        for model in (mine, ex.adopt(own)):
            assert "<svg" in model._repr_svg_()
            assert "nan" not in render(model, "txt").decode()
            exec(render(model, "py"), module := {"__name__": __name__})
            said = [module["predict"](row) for row in rows.to_dict("records")]
            assert said == approx(np.ravel(own.predict(rows)), abs=1e-5)
    with pytest.raises(ex.InputError, match="needs rows"):
        render(ex.adopt(own), "html")


def test_the_command_line_opens_a_file_beside_a_table(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows, y = table(1, 2, gaps=True, categories=True)
    model = theirs.lightgbm(np.random.default_rng(1), 2).fit(rows, y)
    model.booster_.save_model("model.txt")
    rows.assign(crop=y).to_csv("fields.csv", index=False)
    assert (
        main(["predict", "fields.csv", "fields.csv", "--model", "model.txt", "-o", "out.csv"]) == 0
    )
    assert pd.read_csv("out.csv")["crop"].tolist() == model.predict(rows).tolist()
    assert main(["export", "fields.csv", "--model", "model.txt", "-o", "model.svg"]) == 0
    assert main(["fit", "fields.csv", "--model", "model.txt", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out.partition("\n")[2])
    assert facts["train_error"] == approx(1 - model.score(rows, y))
    assert main(["fit", "fields.csv", "--model", "model.txt", "--depth", "2"]) == 2
    assert "depth has no effect with --model" in capsys.readouterr().err
