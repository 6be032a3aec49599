"""New rows are read as the training rows were, by whichever door either came in."""

import csv
import datetime as dt
import io
import json
import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.datasets import Table, read
from tests.export.reading import module


def file(lines):
    return lines.replace(" / ", "\n").encode()


def text_rows(data, delimiter=","):
    return list(csv.DictReader(io.StringIO(data.decode()), delimiter=delimiter))


def by_every_door(model, data, delimiter=","):
    """Return the predictions for a file's rows, having checked that every door gives them."""
    rows = text_rows(data, delimiter)
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    frame = pd.read_csv(io.BytesIO(data), sep=delimiter)
    doors = {
        "file": ex.load(data),
        "dict": columns,
        "pandas": frame,
        "loaded pandas": ex.load(frame),
        "polars": pl.read_csv(data, separator=delimiter),
        "array": frame.rename(columns=str.strip)[model.data.names].to_numpy(),
    }
    exported = list(map(module(model)["predict"], rows))
    for name, door in doors.items():
        assert model.predict(door).tolist() == exported, name
    return exported


def test_booleans_match_their_text():
    data = file("member,bought / TRUE,yes / TRUE,yes / FALSE,no / FALSE,no / FALSE,no")
    assert by_every_door(ex.Tree().fit(ex.load(data)), data) == ["yes", "yes", "no", "no", "no"]


def test_the_target_is_read_as_in_training():
    data = file("x,ok / 1,True / 2,True / 8,False / 9,False")
    tree, frame = ex.Tree().fit(ex.load(data)), pd.read_csv(io.BytesIO(data))
    assert tree.score(frame, frame.ok) == tree.score(frame, pl.Series(frame.ok.tolist())) == 1
    assert ex.confusion(frame.ok, tree.predict(frame), positive=True).tp == 2
    assert ex.Tree().fit(frame[["x"]], frame.ok).score(ex.load(data)) == 1
    assert ex.confusion([True, False], ["FALSE", "FALSE"]).fn == 1
    prices = ex.Tree().fit(ex.load(file("x;price / 1;1,5 € / 2;1.200,5 €")))
    assert prices.error({"x": [1, 2]}, ["1,5 €", "1.200,5 €"]) == 0


def test_a_second_file_does_not_decide_its_own_kinds():
    tree = ex.Tree().fit(ex.load(file("doors,y / 2,a / 2,a / 2,a / 4,b / 4,b / more,a")))
    assert by_every_door(tree, file("doors,y / 2,a / 4,b / 4,b")) == ["a", "b", "b"]


def test_a_column_that_a_short_second_file_would_leave_out_is_still_read():
    rows = [f"{town},{i},{'ab'[i % 2]}" for i, town in enumerate("PQRSTUV")]
    train = ex.load(file(" / ".join(["town,n,y", *rows, *rows])), drop=["n"])
    second = ex.load(file(" / ".join(["town,n,y", *rows])))
    assert second.names == ["n"]
    assert ex.Tree().fit(train).score(second) == 1
    assert pickle.loads(pickle.dumps(second)).written is None


@pytest.mark.parametrize(
    ("low", "high", "second_low", "second_high"),
    [
        ("Male", "Female", " MALE", "female."),
        ("02139", "10001", "2139", "10001"),
        ("12 mm", "40 mm", "13 mm", "39 mm"),
        ("1 year", "9 years", "2 years", "8 years"),
        ("1,5", "2.000,5", "3,5", "1.900,0"),
        ("'=A1", "b", "=A1", "b"),
        ("2024-01-05", "2024-06-01", "2023-12-31", "2025-01-01"),
        ("30/01/2024", "02/06/2024", "01/02/2024", "01/07/2024"),
        ("9:30", "14:00", "10:00", "13:00:00"),
        ("9:30 AM", "2:00 pm", "10:00 AM", "1:00 PM"),
        ("5 Feb 2024", "1 Aug 2024", "March 3, 2024", "01-Jul-24"),
    ],
)
def test_what_was_done_in_training_is_done_again(low, high, second_low, second_high):
    train = file(f"v;y / {low};a / {high};b / {low};a / {high};b")
    second = file(f"v;y / {second_low};a / {second_high};b")
    saved = Table.from_json(json.loads(json.dumps(read(train).to_json())))
    for data in (ex.load(train), saved.dataset()):
        assert by_every_door(ex.Tree().fit(data), second, ";") == ["a", "b"]


def test_gaps_in_text_are_missing():
    data = file("x,c,y / 1,p,a / 2,p,a / ,q,b / ?,,b / -,q,b / 3,NA,a")
    assert by_every_door(ex.Tree().fit(ex.load(data)), data) == list("aabbba")


def test_words_that_were_missing_in_training_are_missing_later():
    data = ex.load(file("dose,y / 1.5,a / 2.5,a / trace,b"), kinds={"dose": "number"})
    assert ex.Tree().fit(data).predict({"dose": ["trace", "2"]}).tolist() == ["b", "a"]


def test_thousands_follow_the_training_file_unless_the_new_column_shows_its_mark():
    tree = ex.Tree().fit(ex.load(file("x;y / 1,5;a / 2.000,5;b")))
    assert tree.predict({"x": ["1.900"]}).tolist() == ["b"]
    assert tree.predict(ex.load(file("x\ty / 1.900\tb / 2\ta"))).tolist() == ["b", "a"]
    assert tree.predict({"x": ["1.900", "2.5"]}).tolist() == ["a", "a"]


@pytest.mark.parametrize(
    "rows", [{"x": ["4 cm"]}, ex.load(file("x,y / 1 cm,a / 4 cm,b")), {"x": ["tall"]}]
)
def test_another_unit_is_refused(rows):
    with pytest.raises(ex.InputError, match=r"'x' must hold numbers.*'mm'"):
        ex.Tree().fit(ex.load(file("x,y / 10 mm,a / 40 mm,b"))).predict(rows)


def test_a_column_with_no_known_value_is_refused_but_a_new_category_is_missing():
    tree = ex.Tree().fit({"colour": ["red", "red", "blue", None]}, list("aabb"))
    for strange in (["rot", "blau"], [1], [0, 1, None]):
        with pytest.raises(ex.InputError, match="No value of column 'colour'"):
            tree.predict({"colour": strange})
    assert tree.predict({"colour": ["green"]}).tolist() == ["b"]
    assert tree.predict({"colour": ["green", "pink", "red"]}).tolist() == ["b", "b", "a"]
    with pytest.raises(ex.InputError, match="No value of column 'y'"):
        tree.score({"colour": ["red", "blue"]}, ["p", "q"])


def test_codes_whose_case_is_their_meaning_stay_apart():
    tree = ex.Tree().fit({"gene": ["AA", "bb", "bb"]}, list("abb"))
    assert tree.predict({"gene": ["Aa", " AA"]}).tolist() == ["b", "a"]


def test_polars_is_read_as_pandas_is():
    columns = {"n": [1, None, 3, 4], "c": ["p", "q", None, "p"], "b": [True, False, None, True]}
    frame, y = pl.DataFrame(columns), pl.Series("kind", list("abca"))
    ours, theirs = ex.Dataset.of(frame, y), ex.Dataset.of(pd.DataFrame(columns), list("abca"))
    loaded = ex.load(frame.with_columns(y).lazy())
    for data in (ours, loaded):
        assert (data.features, data.target) == (theirs.features, "kind")
        np.testing.assert_array_equal(data.matrix, theirs.matrix)


def test_a_stream_reads_later_rows_as_it_read_the_first():
    tree = ex.HoeffdingTree().learn(ex.load(file("m,n,ok / TRUE,1 mm,Yes / FALSE,2 mm,No")))
    tree.learn({"n": ["3 mm", ""], "m": [True, False]}, ["YES", " no"])
    tree.learn(ex.load(file("m,n,ok / true,4,yes / Maybe,5,Unsure")))
    assert tree.classes_.tolist() == ["No", "Unsure", "Yes"]
    assert tree.data.X[:, 0].tolist() == ["TRUE", "FALSE", "TRUE", "FALSE", "TRUE", "Maybe"]
    np.testing.assert_array_equal(tree.data.matrix[:, 1], [1, 2, 3, np.nan, 4, 5])


POOLS = [
    ["TRUE", "FALSE"],
    ["2", "4", "more"],
    ["Male", "Female", " Male", "MALE"],
    ["0.5", "1.25", "3", "-7"],
    ["1 kg", "20 kg", "3.5 kg"],
    ["00501", "02139", "10001"],
    ["2024-01-05", "2024-03-01", "2023-07-09"],
]


@st.composite
def tables(draw):
    pools = draw(st.lists(st.sampled_from(POOLS), min_size=1, max_size=3))
    row = st.tuples(*(st.sampled_from([*pool, "", "NA"]) for pool in pools), st.sampled_from("ab"))
    every = [(*(pool[i % len(pool)] for pool in pools), "ab"[i % 2]) for i in range(4)]
    rows = every * 2 + draw(st.lists(row, max_size=8))
    names = [f"c{j}" for j in range(len(pools))] + ["y"]
    some = rows[: draw(st.integers(2, len(rows)))]
    return [file(" / ".join(map(",".join, [names, *part]))) for part in (rows, some)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(tables(), st.sampled_from([bytes, pd.read_csv, pl.read_csv]))
def test_any_table_gives_the_same_predictions_by_any_two_doors(files, door):
    train, second = files
    with warnings.catch_warnings(action="ignore"):
        tree = ex.Tree().fit(ex.load(train if door is bytes else door(io.BytesIO(train))))
    said = by_every_door(tree, second)
    assert said == tree.predict(tree.data)[: len(said)].tolist()


SIZES = ["XS", "S", "M", "L", "XL"]
WORN, FITS = ["XS", "S", "M", "XL"] * 60, ["no", "no", "yes", "yes"] * 60
ORDERED = [
    pd.DataFrame({"size": pd.Categorical(WORN, SIZES, ordered=True)}),
    pl.DataFrame({"size": pl.Series(WORN, dtype=pl.Enum(SIZES))}),
]


@pytest.mark.parametrize("frame", ORDERED)
@pytest.mark.parametrize(
    "model",
    [
        ex.Tree(),
        ex.Tree(ex.Multiway()),
        ex.Tree(ex.Bit(code="thermometer")),
        ex.Tree(ex.Oblique()),
        ex.Trunk(),
        ex.Boosting(rounds=2),
        ex.HoeffdingTree(grace=20),
    ],
    ids=repr,
)
def test_ordered_categories_are_cut_in_their_order(model, frame):
    model.fit(frame, FITS)
    assert model.predict({"size": SIZES}).tolist() == ["no", "no", "yes", "yes", "yes"]
    predict = module(model)["predict"]
    assert [predict({"size": size}) for size in SIZES] == ["no", "no", "yes", "yes", "yes"]


def test_ordered_categories_print_and_are_saved_in_their_order():
    table = read(ORDERED[0].assign(y=FITS))
    for data in (table.dataset(), Table.from_json(table.to_json()).dataset()):
        question = ex.Tree().fit(data).root.question
        assert (str(question), question.labels[0]) == ("size is M, L or XL", "XS or S")
    bit = ex.Tree(ex.Bit()).fit(data).root.question
    assert bit.categories(1) == ["M", "L", "XL"]


DAYS = pd.Series(pd.to_datetime(["2020-01-09", "2020-04-10", "2021-10-01", "2022-01-01"]))


@pytest.mark.parametrize(
    "times",
    [
        DAYS,
        DAYS.dt.date,
        DAYS.dt.tz_localize("UTC"),
        DAYS.dt.to_period("M"),
        DAYS.astype("category"),
        DAYS.astype(str),
        DAYS - DAYS[1],
        list(DAYS.to_numpy("M8[ns]")),
        pl.Series(DAYS.to_numpy("M8[ms]")),
        pl.Series([dt.timedelta(hours=h) for h in (1, 9, 100, 120)]),
        [dt.time(h) for h in (1, 2, 20, 23)],
    ],
)
def test_times_of_any_type_keep_their_order(times):
    for data in (
        ex.Dataset.of({"t": times[1:3]}, ["a", "b"]),
        ex.load({"t": times[1:3], "y": ["a", "b"]}),
    ):
        assert data.features[0].ordered
        assert ex.Tree().fit(data).predict({"t": times}).tolist() == list("aabb")


def test_a_category_with_a_comma_has_plain_ends():
    names = ["Maths, Art", "Sport", "Art, Music", "this or that", "missing"]
    question = ex.Tree().fit({"club": names}, list("aabbb")).root.question
    assert sorted(question.labels) == [
        "“Art, Music”, “missing” or “this or that”",
        "“Maths, Art” or Sport",
    ]


@pytest.mark.parametrize("length", ["D", "W", "M", "Q", "Y"])
def test_a_later_period_of_any_length_counts_as_the_last_known_one(length):
    frame = pd.DataFrame({"when": pd.period_range("2020", periods=8, freq=length)})
    tree = ex.Tree().fit(frame.iloc[1:6], list("aaabb"))
    assert tree.predict(frame).tolist() == list("aaaabbbb")
    predict = module(tree)["predict"]
    assert [predict({"when": str(when)}) for when in frame["when"]] == list("aaaabbbb")


def test_records_are_read_by_their_names():
    tree = ex.Tree().fit([{"x": 1, "c": "u"}, {"x": 2, "c": "u"}, {"x": 9}], ["a", "a", "b"])
    assert tree.data.names == ["x", "c"]
    assert tree.predict(text_rows(file("c,x / u,1 / ,9"))).tolist() == ["a", "b"]
    named = np.array([("u", 1), ("", 9)], dtype=[("c", "U1"), ("x", int)])
    assert tree.predict(named).tolist() == ["a", "b"]


def test_serials_that_polars_holds_in_128_bits_keep_every_digit():
    data = file(
        "serial,y / " + " / ".join(f"{10**19 + i},{y}" for i, y in [(1, "a"), (2, "b")] * 2)
    )
    assert ex.Tree().fit(ex.load(data)).predict(pl.read_csv(data)).tolist() == list("abab")


def test_a_zone_may_stand_apart_from_its_time():
    tree = ex.Tree().fit({"at": pd.date_range("2020", periods=3, freq="4h", tz="UTC")}, list("aab"))
    new = ["2020-01-01 08:00:00 UTC", "2020-01-01 03:00 -0500", "2020-01-01 09:00:00 +05:00"]
    assert tree.predict({"at": new}).tolist() == ["b", "b", "a"]


def test_a_feature_that_a_second_file_took_for_its_target_is_named():
    tree = ex.Tree().fit({"x": [1, 2], "port": ["S", "C"]}, ["a", "b"])
    with pytest.raises(ex.InputError, match="'port', which these rows have as their target"):
        tree.predict(ex.load(file("x,port / 1,S / 2,C")))


def test_a_refusal_names_the_first_cell_that_is_no_number():
    tree = ex.Tree().fit({"dose": [1, 2]}, ["a", "b"])
    with pytest.raises(ex.InputError, match="'word 0' is not a number"):
        tree.predict({"dose": ["1", *(f"word {i}" for i in range(50))]})


def test_a_second_file_that_ends_in_sums_is_predicted_without_them():
    tree = ex.Tree().fit(ex.load(b"doors,y\n2,1\n2,1\n4,2\n4,2\nmore,1\n"))
    second = ex.load(b"doors,y\n2,1\n4,2\n4,2\n2,1\n2,1\n14,7\n")
    assert tree.predict(second).tolist() == [1, 2, 2, 1, 1]
