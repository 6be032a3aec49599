"""Seeded tables, and random models of each library."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, tree

import explorer as ex

TASKS = (0, 2, 3)  # classes


def table(seed, classes, gaps=False, categories=False, rows=150):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "fine": rng.normal(size=rows) * 10.0 ** rng.integers(-3, 6),
            "in tenths": rng.normal(size=rows).round(1),
            "count": rng.integers(-2, 3, rows).astype(float),
        }
    )
    signal = X["fine"] / X["fine"].std() + X["in tenths"] * X["count"] + rng.normal(size=rows) / 2
    if categories:
        soil = rng.choice(["clay", "loam", "peat", "sand"], rows)
        signal += 3 * np.isin(soil, ["clay", "sand"])
        X["soil"] = pd.Categorical(soil, ["sand", "clay", "peat", "loam"])
    if gaps:
        signal += 3 * (gone := rng.random(rows) < 0.2)
        X.loc[gone, "in tenths"] = np.nan
        X.loc[rng.random(rows) < 0.1, X.columns[-1]] = np.nan
    return X, pd.qcut(signal, classes, labels=False) if classes else signal


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def scikit_learn(rng, classes, name):
    kind = "Classifier" if classes else "Regressor"
    size = {"max_depth": pick(rng, 1, 3, None), "min_samples_leaf": pick(rng, 1, 5)}
    one = getattr(tree, f"DecisionTree{kind}")(random_state=0, **size)
    settings = {
        "DecisionTree": {**size, "ccp_alpha": pick(rng, 0, 0.01)},
        "ExtraTree": {**size, "max_leaf_nodes": pick(rng, 7, None)},
        "RandomForest": {**size, "n_estimators": 5, "max_samples": pick(rng, 0.5, None)},
        "ExtraTrees": {**size, "n_estimators": 5},
        "Bagging": {"estimator": one, "n_estimators": 5, "max_features": pick(rng, 2, 1.0)},
        "AdaBoost": {"estimator": one, "n_estimators": 5, "learning_rate": pick(rng, 0.3, 1.5)},
        "GradientBoosting": {
            **size,
            "n_estimators": 5,
            "subsample": pick(rng, 0.6, 1.0),
            "init": pick(rng, None, "zero"),
            "loss": pick(
                rng,
                *{0: ("huber", "squared_error"), 2: ("exponential", "log_loss")}.get(
                    classes, ["log_loss"]
                ),
            ),
        },
        "HistGradientBoosting": {**size, "max_iter": 5},
    }[name]
    return getattr(tree if name.endswith("Tree") else ensemble, name + kind)(
        random_state=0, **settings
    )


def xgboost(rng, classes):
    library = pytest.importorskip("xgboost")
    odd = pick(
        rng,
        {},
        {"booster": "dart", "rate_drop": 0.5},
        {"num_parallel_tree": 2, "subsample": 0.7},
        {"gamma": 1, "max_cat_to_onehot": 1},
        {"missing": 0.0},
        {"grow_policy": "lossguide", "max_leaves": 5, "base_score": 0.3},
    )
    kind = library.XGBClassifier if classes else library.XGBRegressor
    return kind(n_estimators=5, max_depth=pick(rng, 1, 4), enable_categorical=True, n_jobs=1, **odd)


def lightgbm(rng, classes):
    library = pytest.importorskip("lightgbm")
    odd = pick(
        rng,
        {},
        {"zero_as_missing": True},
        {"use_missing": False, "sigmoid": 0.7},
        {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1},
        {"boosting_type": "dart", "skip_drop": 0, "drop_rate": 0.5},
        {"boost_from_average": False, "max_cat_to_onehot": 1, "min_data_per_group": 5},
    )
    kind = library.LGBMClassifier if classes else library.LGBMRegressor
    return kind(n_estimators=5, min_child_samples=pick(rng, 3, 20), verbose=-1, n_jobs=1, **odd)


def catboost(rng, classes):
    library = pytest.importorskip("catboost")
    odd = pick(rng, {}, {"nan_mode": "Max"}, {"grow_policy": "Depthwise"}, {"l2_leaf_reg": 0.1})
    kind = library.CatBoostClassifier if classes else library.CatBoostRegressor
    quiet = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}
    return kind(iterations=5, depth=pick(rng, 1, 4), **quiet, **odd)


def questions(model):
    members = [model.member(i) for i in range(model.members)] if model.form == "forest" else [model]
    return [question for member in members for question in member.questions]


def at_the_thresholds(mine, X, gaps=True):
    """Return rows that reach each question, with its column on and next to the threshold."""
    rows, columns, values = [], [], []
    for question in questions(mine):
        for t in question.breaks if len(question.rows) else ():
            single = np.float32(np.clip(t, -1e38, 1e38))
            near = [
                np.nextafter(x, x.dtype.type(to))
                for x in (np.float64(t), single)
                for to in (-1e38, 1e38)
            ]
            near = [x for x in (t, single, *near, 0, round(t, 2)) if abs(x) < 1e38] + [
                np.nan
            ] * gaps
            rows += [question.rows[0]] * len(near)
            columns += [mine.data.names[question.column]] * len(near)
            values += near
    probes = X.iloc[rows].reset_index(drop=True)
    for name in set(columns):
        changed = np.where(np.array(columns) == name, np.array(values, dtype=float), probes[name])
        probes[name] = changed.astype(X[name].dtype)
    return pd.concat([X, probes], ignore_index=True)


def agree(mine, theirs, X, within=1e-9):
    with warnings.catch_warnings(action="ignore"):
        said = np.ravel(theirs.predict(X))
        if mine.classes_ is None:
            assert mine.predict(X) == pytest.approx(said, abs=within * float(np.abs(said).max()))
        else:
            assert mine.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=within)
            assert mine.predict(X).tolist() == said.tolist()


def adopted(theirs, X, y):
    return ex.adopt(theirs.fit(X, y), X, y)
