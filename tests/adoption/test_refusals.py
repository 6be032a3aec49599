"""What cannot be reproduced is refused by name, never drawn wrongly."""

import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import explorer as ex
from explorer.adoption.files import read_bytes
from explorer.export import render
from tests.adoption.theirs import adopted, table

X, Y = table(0, 0)
Y, TWO = Y.abs(), np.column_stack([Y, -Y])


def of(library, name, **settings):
    return lambda: getattr(pytest.importorskip(library), name)(n_estimators=2, **settings)


QUIET = {"verbose": 0, "allow_writing_files": False}


@pytest.mark.parametrize(
    ("build", "y", "why"),
    [
        (DecisionTreeRegressor, TWO, "several targets"),
        (LinearRegression, Y, "LinearRegression cannot be adopted"),
        (lambda: ensemble.BaggingRegressor(LinearRegression()), Y, "LinearRegressions, not trees"),
        (lambda: ensemble.IsolationForest(n_estimators=2), Y, "no target"),
        (lambda: ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=2), Y, "poisson"),
        (lambda: ensemble.GradientBoostingRegressor(init=LinearRegression()), Y, "another model"),
        (of("xgboost", "XGBRegressor"), TWO, "several targets"),
        (of("xgboost", "XGBRegressor", booster="gblinear"), Y, "gblinear"),
        (of("xgboost", "XGBRegressor", objective="reg:tweedie"), Y, "reg:tweedie"),
        (of("lightgbm", "LGBMRegressor", linear_tree=True, verbose=-1), Y, "linear leaves"),
        (of("lightgbm", "LGBMRegressor", reg_sqrt=True, verbose=-1), Y, "sqrt"),
        (of("catboost", "CatBoostRegressor", loss_function="MultiRMSE", **QUIET), TWO, "several"),
    ],
)
def test_a_model_that_we_cannot_reproduce(build, y, why):
    model = build().fit(X, y)
    with pytest.raises(ex.InputError, match=why):
        ex.adopt(model, X, y)


def test_catboosts_statistics_of_categories():
    rows, y = table(0, 0, categories=True)
    with pytest.raises(ex.InputError, match="'soil' as categories"):
        adopted(of("catboost", "CatBoostRegressor", cat_features=["soil"], **QUIET)(), rows, y)


@pytest.mark.parametrize(
    "build",
    [
        ensemble.RandomForestRegressor,
        lambda: GridSearchCV(DecisionTreeRegressor(), {}),
        lambda: make_pipeline(StandardScaler(), DecisionTreeRegressor()),
        of("xgboost", "XGBRegressor"),
        of("lightgbm", "LGBMRegressor"),
        of("catboost", "CatBoostRegressor"),
    ],
)
def test_an_unfitted_model(build):
    model = build()
    with pytest.raises(ex.InputError, match="has not been fitted"):
        ex.adopt(model, X, Y)


def test_other_columns_and_other_classes():
    tree = DecisionTreeClassifier(max_depth=2).fit(X, y := np.where(Y > 1, "far", "near"))
    for rows, labels, why in [
        (X.drop(columns="count"), y, "needs a column called 'count'"),
        (X.to_numpy()[:, :2], y, "3 columns, but X has 2"),
        (X, ["elsewhere", *y[1:]], "y holds 'elsewhere'"),
        (X, y[:5], "150 rows"),
        (X, None, "Call adopt"),
    ]:
        with pytest.raises(ex.InputError, match=why):
            ex.adopt(tree, rows, labels)
    shuffled = X[X.columns[::-1]].assign(more=1)
    assert (ex.adopt(tree, shuffled, y).predict(shuffled) == tree.predict(X)).all()


def test_a_model_whose_predictions_are_not_its_trees():
    class Doubling(DecisionTreeRegressor):
        def predict(self, X):
            return 2 * super().predict(X)

    with pytest.raises(ex.InputError, match="on row 0"):
        adopted(Doubling(), X, Y)


def test_it_is_not_fitted_again_by_our_own_method():
    with pytest.raises(ex.InputError, match="fitted by scikit-learn"):
        adopted(DecisionTreeRegressor(), X, Y).fit(X, Y)


def test_a_pickle_is_never_loaded(tmp_path):
    class Touching:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for protocol, why in [(0, "no whole model file"), (5, "pickle")]:
        (path := tmp_path / "model.json").write_bytes(pickle.dumps(Touching(), protocol))
        with pytest.raises(ex.InputError, match=why):
            ex.adopt(path, X, Y)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("library", ["xgboost", "lightgbm", "catboost"])
def test_a_damaged_file_is_read_or_refused(library):
    rows, y = table(0, 0, categories=library != "catboost")
    if library == "xgboost":
        model = of(library, "XGBRegressor", max_depth=2, enable_categorical=True)().fit(rows, y)
        text = model.get_booster().save_raw("json").decode()
    elif library == "lightgbm":
        model = of(library, "LGBMRegressor", num_leaves=4, verbose=-1)().fit(rows, y)
        text = model.booster_.model_to_string().partition("feature_importances")[0]
    else:
        text = json.dumps(
            json.loads((Path(__file__).parent / "catboost.json").read_text())["model"]
        )
    rng, refused = random.Random(0), 0
    for _ in range(150):
        at = rng.choice([i for i, letter in enumerate(text) if letter.isdigit()])
        damaged = (
            text[:at] + rng.choice(["", "0", "1", "-1", "99999999999", "1,1"]) + text[at + 1 :]
        )
        try:
            render(ex.adopt(read_bytes(damaged.encode()), rows, y), "txt")
        except ex.InputError:
            refused += 1
    assert 0 < refused < 150
