"""Questions in the user's own columns and units, with the pipeline's own predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn import preprocessing as pre
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import explorer as ex
from explorer.export import render
from tests.adoption import theirs
from tests.adoption.theirs import adopted, agree, at_the_thresholds, pick, table

PENGUINS, IRIS = ex.load("penguins"), ex.load("iris")
FRAME = pd.DataFrame(PENGUINS.X, columns=PENGUINS.names).infer_objects()


@pytest.mark.parametrize("seed", range(24))
def test_random_pipelines(seed):
    rng, classes = np.random.default_rng(seed), theirs.TASKS[seed % 3]
    X, y = table(seed, classes, gaps=True, categories=True)
    numbers, X["soil"], X["when"] = list(X.columns[:3]), X["soil"].astype(object), "never read"
    X[numbers] = X[numbers].astype(pick(rng, np.float32, float))
    scaler = pick(rng, pre.StandardScaler, pre.MinMaxScaler, pre.RobustScaler, pre.MaxAbsScaler)()
    encoder = pick(
        rng,
        pre.OneHotEncoder(handle_unknown="ignore"),
        pre.OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=3, drop="first"),
        pre.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
    )
    columns = make_column_transformer(
        (
            make_pipeline(
                pick(rng, SimpleImputer(strategy="most_frequent"), "passthrough"), encoder
            ),
            ["soil"],
        ),
        (
            make_pipeline(pick(rng, SimpleImputer(add_indicator=True), "passthrough"), scaler),
            numbers,
        ),
    )
    last = [
        lambda: theirs.scikit_learn(rng, classes, "RandomForest"),
        lambda: theirs.xgboost(rng, classes).set_params(missing=np.nan),
        lambda: theirs.lightgbm(rng, classes).set_params(zero_as_missing=False),
        lambda: theirs.scikit_learn(rng, classes, "HistGradientBoosting"),
    ][seed % 4]()
    mine = adopted(pipeline := make_pipeline(columns, last), X, y)
    assert mine.data.names == [*numbers, "soil"]
    probes = pd.concat([at_the_thresholds(mine, X), X.assign(soil=["chalk", "clay"] * 75)])
    agree(mine, pipeline, probes, 1e-6)


def test_a_search_over_a_pipeline_reads_in_grams_and_islands():
    columns = make_column_transformer(
        (pre.OneHotEncoder(), ["island"]), (pre.StandardScaler(), ["body_mass_g"])
    )
    pipeline = make_pipeline(columns, VarianceThreshold(), DecisionTreeClassifier())
    search = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": [2]}, cv=2)
    X, y = FRAME[known := FRAME["body_mass_g"].notna()], PENGUINS.y[known]
    plain = pd.get_dummies(X[["body_mass_g", "island"]])
    grams = DecisionTreeClassifier(max_depth=2).fit(plain, y).tree_.threshold.max()
    for mine in (adopted(search, X, y), ex.adopt(search)):
        assert "island is Biscoe" in map(str, mine.questions)
        assert max(t for q in mine.questions for t in q.breaks) == pytest.approx(grams)


def test_the_zeros_of_a_sparse_matrix_are_missing_to_xgboost():
    X, y = table(0, 2, categories=True)
    columns = make_column_transformer(
        (pre.OneHotEncoder(), ["soil"]), ("passthrough", ["count"]), sparse_threshold=1
    )
    pipeline = make_pipeline(columns, pytest.importorskip("xgboost").XGBClassifier(n_estimators=5))
    mine = adopted(pipeline, X, y)
    assert not mine.data.caveat
    agree(mine, pipeline, at_the_thresholds(mine, X), 1e-6)


@pytest.mark.parametrize("last", [DecisionTreeClassifier(max_depth=2), ex.Tree(depth=2), ex.Fern()])
def test_after_another_transformer_it_names_the_outputs_and_says_so(last):
    X = pd.DataFrame(IRIS.X, columns=IRIS.names)
    mine = adopted(pipeline := make_pipeline(PCA(2), last), X, IRIS.y)
    assert mine.data.names == ["pca0", "pca1"]
    assert "outputs of PCA" in render(mine, "txt").decode()
    agree(mine, pipeline, X)
    assert mine.score(IRIS) == pipeline.score(X, IRIS.y)


def test_an_output_does_not_pass_for_the_tables_own_column():
    pipeline = make_pipeline(pre.PowerTransformer(), DecisionTreeClassifier(max_depth=2))
    mine = adopted(pipeline, X := pd.DataFrame(IRIS.X, columns=IRIS.names), IRIS.y)
    assert mine.root.question.subject.startswith("transformed petal_")
    assert mine.score(IRIS) == mine.score(X.to_dict("list"), IRIS.y) == pipeline.score(X, IRIS.y)


def test_our_own_forest_in_a_pipeline_keeps_its_votes_and_its_bags():
    forest = ex.Bagging(ex.Tree(depth=2, prune=ex.Twigs(0.3)), members=6)
    mine = adopted(pipeline := make_pipeline(pre.StandardScaler(), forest), IRIS.X, IRIS.y)
    agree(mine, pipeline, IRIS.X)
    assert mine.oob_error == forest.oob_error and not mine.data.caveat


def test_our_own_tree_in_a_pipeline_is_scaled_back():
    mine = adopted(make_pipeline(pre.StandardScaler(), ex.Tree(depth=1)), IRIS.X, IRIS.y)
    assert str(mine.root.question) == "x2 ≥ 2.45"
