"""Seeded random models of each library predict the same once adopted, at the thresholds too."""

import numpy as np
import pytest

import explorer as ex
from tests.adoption import theirs
from tests.adoption.theirs import TASKS, agree, at_the_thresholds, table

NO_GAPS = ("AdaBoost", "GradientBoosting")
FORESTS = ("RandomForest", "ExtraTrees", "Bagging")


@pytest.mark.parametrize(
    "name", ["DecisionTree", "ExtraTree", *FORESTS, *NO_GAPS, "HistGradientBoosting"]
)
def test_scikit_learn(name):
    for seed in range(6):
        rng, classes, gaps = np.random.default_rng(seed), TASKS[seed % 3], name not in NO_GAPS
        X, y = table(seed, classes, gaps and seed > 1, name.startswith("Hist"))
        y = y.map(dict(enumerate("cab"))) if classes else y
        weights = theirs.pick(rng, None, rng.random(len(X)) + 0.5)
        model = theirs.scikit_learn(rng, classes, name).fit(X, y, sample_weight=weights)
        mine = ex.adopt(model, X, y, sample_weight=weights)
        agree(mine, model, probes := at_the_thresholds(mine, X, gaps))
        agree(ex.adopt(model), model, probes)


@pytest.mark.parametrize("classes", TASKS)
@pytest.mark.parametrize("library", ["xgboost", "lightgbm", "catboost"])
def test_boosters_and_their_files(library, classes, tmp_path):
    for seed in range(10):
        X, y = table(
            seed, classes, gaps=seed % 3 > 0, categories=library != "catboost" and seed % 2
        )
        model = getattr(theirs, library)(np.random.default_rng([seed, classes]), classes).fit(X, y)
        mine, within = ex.adopt(model, X, y), 1e-6 if library == "xgboost" else 1e-9
        agree(mine, model, probes := at_the_thresholds(mine, X), within)
        if library == "xgboost" and model.missing == 0:
            continue  # its file does not say so
        how = {"format": "json"} if library == "catboost" else {}
        getattr(model, "booster_", model).save_model(path := str(tmp_path / "model.json"), **how)
        agree(ex.adopt(path, X, y), model, probes, within)
        if ending := {"xgboost": "ubj", "catboost": "cbm"}.get(library):
            model.save_model(path := str(tmp_path / f"model.{ending}"))
            agree(ex.adopt(path, X, y), model, probes, within)
