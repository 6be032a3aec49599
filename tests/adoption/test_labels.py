"""Categories and classes mean to an adopted model what they mean to the original."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import explorer as ex
from tests.export.reading import module

X = pd.DataFrame({"x": np.arange(60.0)})


@pytest.mark.parametrize(
    "encoder",
    [
        OneHotEncoder(handle_unknown="ignore"),
        OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=2),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
    ],
)
def test_another_spelling_is_a_new_category_as_it_is_to_the_original(encoder):
    cities = pd.DataFrame({"city": ["Bern"] * 3 + ["Oslo"] * 4 + ["Rome"] * 3 + ["Graz", None]})
    theirs = make_pipeline(encoder, DecisionTreeClassifier(random_state=0))
    mine = ex.adopt(theirs.fit(cities, y := list("aaabbbbcccde")), cities, y)
    new = pd.DataFrame({"city": ["Oslo", "OSLO", " Oslo", "rome", "unknown", "Paris", None]})
    assert mine.predict(new).tolist() == theirs.predict(new).tolist()
    assert list(map(module(mine)["predict"], new.to_dict("records"))) == list(theirs.predict(new))


@pytest.mark.parametrize("names", [["yes", "no"], ["low", "mid", "high"]])
def test_names_are_not_put_to_classes_that_were_numbered_in_another_order(names):
    xgboost = pytest.importorskip("xgboost")
    codes = np.arange(60) * len(names) // 60
    theirs = xgboost.XGBClassifier(n_estimators=2, n_jobs=1).fit(X, codes)
    with pytest.raises(ex.InputError, match="not in their sorted order"):
        ex.adopt(theirs, X, np.array(names)[codes])
    in_order = np.sort(names)[codes]
    assert (ex.adopt(theirs, X, in_order).predict(X) == in_order).all()


def test_a_probability_threshold_of_catboost_is_refused():
    catboost = pytest.importorskip("catboost")
    theirs = catboost.CatBoostClassifier(2, verbose=0, thread_count=1, allow_writing_files=False)
    theirs.fit(X, X.x > 30).set_probability_threshold(0.6)
    with pytest.raises(ex.InputError, match=r"threshold of 0\.6"):
        ex.adopt(theirs, X, X.x > 30)


def test_lightgbm_with_ordered_categories_beside_booleans():
    lightgbm = pytest.importorskip("lightgbm")
    size = pd.Categorical(["S", "M", "L"] * 20, ["S", "M", "L"], ordered=True)
    rows = X.assign(member=X.x % 2 == 0, size=size)
    y = size.codes + 3.0 * rows.member
    theirs = lightgbm.LGBMRegressor(n_estimators=2, min_child_samples=2, verbose=-1).fit(rows, y)
    assert ex.adopt(theirs, rows, y).predict(rows) == pytest.approx(theirs.predict(rows))


def test_booleans_that_the_library_took_as_numbers_may_come_from_a_file():
    rows, y = X.assign(member=X.x % 2 == 0), ["yes", "no"] * 30
    table = ex.load(rows.assign(y=y).to_csv(index=False).encode())
    mine = ex.adopt(DecisionTreeClassifier().fit(rows, y), table)
    assert mine.predict(table).tolist() == y
    assert module(mine)["predict"]({"x": "3", "member": "TRUE"}) == "yes"


@pytest.mark.parametrize("cells", [" Private, Gov, ?,Self", "Male,MALE,Female,"])
def test_a_file_s_categories_are_the_model_s_and_not_the_reader_s(cells):
    lines = [f"{cell},{y}\n" for cell, y in zip(cells.split(","), "abcd", strict=True)]
    data = "".join(["w,y\n", *lines * 3]).encode()
    frame, table = pd.read_csv(io.BytesIO(data)), ex.load(data)
    theirs = make_pipeline(OneHotEncoder(handle_unknown="ignore"), DecisionTreeClassifier())
    theirs.fit(frame[["w"]], frame.y)
    for mine in ex.adopt(theirs, frame, frame.y), ex.adopt(theirs, table):
        assert mine.data.names == ["w"]
        for rows in frame, table, mine.data:
            assert mine.predict(rows).tolist() == list("abcd" * 3)


@pytest.mark.parametrize("step", [StandardScaler(), PCA()])
def test_columns_that_a_pipeline_does_not_read_may_hold_anything(step):
    rows, y = X.assign(name="Ann"), (X.x > 30).tolist()
    theirs = make_pipeline(make_column_transformer((step, ["x"])), DecisionTreeClassifier())
    assert ex.adopt(theirs.fit(rows, y)).predict(rows.assign(y=y)).tolist() == y
