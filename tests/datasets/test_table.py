"""The user's choices, and the ways out: JSON and CSV."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.datasets import CATALOGUE, Table, load, read, read_text, to_csv
from explorer.engine.errors import InputError
from explorer.engine.table.dataset import Dataset

N = 40
PEOPLE = {
    "n": range(1, N + 1),
    "PatientID": range(5000, 9000, 100),
    "name": [f"Person {i}" for i in range(N)],
    "seen": [f"2024-01-{i % 20 + 1:02}" for i in range(N)],
    "story": [f"Came in with a cough for {i} days" for i in range(N)],
    "blank": [None] * N,
    "year": range(1980, 1980 + N),
    "paid": range(100, 4100, 100),
    "ward": [1, 2] * (N // 2),
    "outcome": ["well", "ill"] * (N // 2),
}
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def test_what_is_left_out_and_why():
    table = read(PEOPLE)
    assert table.left_out() == {
        "n": "row numbers",
        "PatientID": "identifiers",
        "name": "identifiers",
        "seen": "dates",
        "story": "free text",
        "blank": "no values",
    }
    assert table.dataset().names == ["year", "paid", "ward"]
    assert "Left out 'PatientID' and 'name' (identifiers)." in table.dataset().notes


def test_choices():
    data = load(PEOPLE, target=" Paid", keep=["n"], drop="year", kinds={"ward": "category"})
    assert (data.target, data.task, data.names) == ("paid", "regression", ["n", "ward", "outcome"])
    assert data.features[1].categories == (1, 2)
    with pytest.raises(InputError, match="No column is left"):
        load({"x": [1, 2], "y": [1, 2]}, drop=["x"])


@pytest.mark.parametrize("name", ["x", "id", "n"])
def test_the_only_feature_is_never_left_out(name):
    data = load({name: range(64), "blank": [None] * 64, "y": [0, 1] * 32})
    assert data.names == [name]


@pytest.mark.parametrize("text", [",x,y\n0,1.5,a\n5,2,b\n3,7,a", "x,y\n1,1.5,a\n2,2,b\n3,7,a"])
def test_the_row_numbers_of_pandas_and_r(text):
    assert read_text(text).dataset().X.tolist() == [[1.5], [2], [7]]


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (list(range(20)) * 2, "classification"),
        (list(range(21)) * 2, "regression"),
        ([100, 200, 300] * 4, "classification"),
        ([150_000, 180_000, 210_000, 260_000], "regression"),
        ([0.5, 1.5] * 4, "regression"),
    ],
)
def test_the_target_decides_the_task(y, task):
    table = read({"x": np.ones(len(y)), "y": y})
    assert table.dataset().task == task
    for asked in ("classification", "regression"):
        data = table.dataset(task=asked)
        assert (data.task, data.y.tolist()) == (asked, y)


def test_identifiers_are_no_default_target():
    source = {"x": [1, 2] * 30, "name": [f"P{i}" for i in range(60)]}
    with pytest.raises(InputError, match="60 different values, which look like identifiers"):
        load(source)
    assert len(load(source, task="classification").classes) == 60


def test_a_stray_word_waits_for_the_users_choice():
    table = read_text("x,z,y\n1.5,1,a\n2.5,2,b\nlots,3,a")
    assert "Line 4" in table["x"].doubt
    assert table.dataset(drop=["x"]).names == ["z"]
    assert table.dataset(kinds={"x": "category"}).X[:, 0].tolist() == ["1.5", "2.5", "lots"]
    data = table.dataset(kinds={"x": "number"})
    assert np.array_equal(data.X[:, 0], [1.5, 2.5, np.nan], equal_nan=True)
    assert "words in 1 cell are missing" in data.notes[0]


def test_a_table_survives_json():
    table = read(PEOPLE | {"dose": ["lots"] + [f"{i}.5" for i in range(N - 1)], "ok": [True] * N})
    back = Table.from_json(json.loads(json.dumps(table.to_json(), allow_nan=False)))
    assert (back.head(N), back.left_out()) == (table.head(N), table.left_out())
    assert back["dose"].doubt == table["dose"].doubt != ""
    assert back.dataset(kinds={"dose": "number"}).X[1, -1] == 0.5


@pytest.mark.parametrize("key", ["values", "categories", "numbers"])
@pytest.mark.parametrize("bad", [3, [7], ["a", "a"], [[0], [1]], [0, 1, 2, {}], {"a": 1}])
def test_damaged_json_is_refused(key, bad):
    saved = read_text("x,y\n1,a\n2,b").to_json()
    saved["columns"][1][key] = bad
    with pytest.raises(InputError):
        Table.from_json(saved)


def assert_same(back, data):
    assert (back.features, back.target, back.task) == (data.features, data.target, data.task)
    assert np.array_equal(back.matrix, data.matrix, equal_nan=True)
    assert back.y.tolist() == data.y.tolist()


@pytest.mark.parametrize("name", [name for name in CATALOGUE if CATALOGUE[name].shape] + ["car"])
def test_built_in_data_survives_csv(name):
    assert_same(load(to_csv(load(name)).encode("utf-8-sig")), load(name))


def test_a_formula_stays_text():
    data = Dataset.of({"=A1": [-1.5, 2], "@b": ["-x", "ok"]}, ["=1+1", "+2 or so"])
    assert list(csv.reader(io.StringIO(to_csv(data)))) == [
        ["'=A1", "'@b", "y"],
        ["-1.5", "'-x", "'=1+1"],
        ["2.0", "ok", "'+2 or so"],
    ]
    assert_same(read_text(to_csv(data)).dataset(), data)


TRICKY = [
    "NA",
    "None",
    "007",
    "1,5",
    "=1+1",
    "'=1",
    "a;b",
    'pipe 3"',
    "in\\",
    "a\nb",
    "雨",
    "-",
    "?",
]
TRICKY += ["1.234", "Total", "#", "5 kg", "inf", "a|b", "a\tb", "'90s", "---", "x", "y"]
labels = st.sampled_from(TRICKY)
numbers = st.floats(-1e100, 1e100) | st.integers(-5000, 5000).map(lambda n: n / 1000)


@quick
@given(st.lists(st.tuples(numbers, labels, labels), min_size=1, max_size=12))
def test_any_table_survives_csv(rows):
    x, kind, y = zip(*rows, strict=True)
    data = Dataset.of({"x": list(x), "kind": list(kind)}, list(y))
    assert_same(read_text(to_csv(data)).dataset(keep=data.names), data)


@quick
@given(st.lists(st.sampled_from([*",,,;\t\n\n\n\r\"' .-0129aé\0#", "NA", "Total"]), max_size=40))
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        data = read("".join(pieces).encode()).dataset()
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert data.matrix.shape == (len(data.y), len(set(data.names)))
