"""Honest inputs in unusual types give the usual answer, or a refusal that names the cause."""

import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse import csr_matrix
from sklearn.metrics import accuracy_score, r2_score

import explorer as ex
from explorer.engine.wording import number
from explorer.recipe import Recipe

X = np.random.default_rng(0).normal(size=(60, 3))
Z = X[:, 0] + X[:, 1]
Y = (Z > 0).astype(int)
FRAME = pd.DataFrame(X, columns=list("abc"))
DAYS = pd.Series(pd.date_range("2020-01-01", periods=60))


def forest():
    return ex.Bagging(members=5).fit(FRAME, Y)


def test_numpy_settings_build_what_plain_ones_do():
    plain = ex.Bagging(ex.Tree(ex.Bit(8), depth=3), members=4, class_weight={1: 2})
    weights = {np.int64(1): np.int64(2)}
    tree = ex.Tree(ex.Bit(np.int8(8)), depth=np.uint8(3))
    model = ex.Bagging(tree, members=np.int64(4), class_weight=weights)
    assert repr(model) == repr(plain)
    assert model.fit(X, Y).predict_proba(X) == approx(plain.fit(X, Y).predict_proba(X))


def test_more_features_than_there_are_means_all():
    assert ex.Tree(features=10**30).fit(X, Y).size == ex.Tree().fit(X, Y).size


NULLABLE = FRAME.convert_dtypes().mask(FRAME > 1)


@pytest.mark.parametrize(
    "rows",
    [NULLABLE, NULLABLE.to_numpy(), NULLABLE.to_numpy().tolist(), np.ma.masked_greater(X, 1)],
)
def test_every_spelling_of_a_gap_is_missing(rows):
    np.testing.assert_array_equal(ex.Dataset.of(rows, Y).matrix, np.where(X > 1, np.nan, X))


def test_decimals_are_numbers():
    prices = [Decimal("1.5"), Decimal("2.5"), Decimal("10.5")]
    tree = ex.Tree().fit({"price": prices}, prices)
    assert tree.predict({"price": [1.9, 99]}).tolist() == [1.5, 10.5]


def test_a_categorical_of_numbers_stays_categories():
    codes = pd.Categorical(np.arange(60) % 30)
    data = ex.Dataset.of({"zone": codes}, codes)
    assert (data.features[0].kind, len(data.classes)) == ("category", 30)


@pytest.mark.parametrize("dates", [DAYS, DAYS.to_numpy("M8[ns]"), DAYS.dt.date, DAYS - DAYS[0]])
def test_a_time_line_is_refused_but_a_few_dates_are_labels(dates):
    with pytest.raises(ex.InputError, match="'day' holds dates"):
        ex.Tree().fit({"day": dates}, Y)
    assert ex.Tree().fit({"day": dates[:10]}, Y[:10]).score({"day": dates[:10]}, Y[:10]) == 1


@pytest.mark.parametrize(
    "y", [pd.array(Y, dtype="Int64"), pd.array(Y > 0, dtype="boolean"), pd.DataFrame({"y": Y})]
)
def test_scikit_learn_can_score_the_labels_of_any_pandas_target(y):
    assert accuracy_score(Y, ex.Tree().fit(X, y).predict(X)) == 1


@pytest.mark.parametrize(("y", "peer"), [(Y, accuracy_score), (Z, r2_score)])
def test_weighted_scores_agree_with_scikit_learn(y, peer):
    stump, weights = ex.Null().fit(X, y), np.arange(60)
    assert stump.score(X, y, weights) == approx(peer(y, stump.predict(X), sample_weight=weights))


def test_an_assessed_vote_is_the_weighted_out_of_bag_r2():
    weights = np.where(abs(Z) > 1, 20.0, 1.0)
    model = ex.Assessed(members=3).fit(X, Z, weights)
    for i, unseen in enumerate(model.out_of_bag()):
        said = model.member(i).predict(X[unseen])
        assert model.votes[i] == approx(r2_score(Z[unseen], said, sample_weight=weights[unseen]))


@pytest.mark.parametrize("weight", [1e-50, 1e50])
@pytest.mark.parametrize("measure", ["entropy", "gini"])
def test_the_scale_of_the_weights_does_not_move_a_cut(weight, measure):
    scaled = ex.Tree(depth=2, measure=measure).fit(X, Y, np.full(60, weight))
    assert scaled.predict_proba(X) == approx(
        ex.Tree(depth=2, measure=measure).fit(X, Y).predict_proba(X)
    )


def test_one_row_with_names_is_matched_by_name():
    model, row = forest(), FRAME.iloc[7, ::-1]
    for given in (row, dict(row), FRAME.iloc[[7], ::-1], X[7]):
        assert model.proximity(given).tolist() == model.proximity(7).tolist()


def test_before_the_first_member_nobody_disagrees():
    assert not forest().at(0).disagreement(FRAME).any()


def test_a_numpy_beta_does_not_overflow():
    # One found, one missed and no false alarm.
    assert ex.f_beta([1, 1, 0], [1, 0, 0], np.int8(100)) == approx(10_001 / 20_001)


def test_importance_weighs_the_rows():
    # Column 0 decides the heavy rows' class, and column 1 that of the light ones.
    rows = np.random.default_rng(0).integers(2, size=(400, 3))
    heavy = rows[:, 2] == 1
    y = np.where(heavy, rows[:, 0], rows[:, 1])
    rises = ex.Bagging(members=10).fit(rows, y, np.where(heavy, 99, 1)).importance()
    assert (rises["x0"], rises["x1"]) == approx((0.495, 0.005), abs=0.08)


def many(labels, rows=4000):
    return np.random.default_rng(labels).integers(labels, size=rows).astype(str)


@pytest.mark.parametrize(
    ("model", "rows", "y", "weights"),
    [
        (ex.Tree(ex.Multiway()), {"town": many(2000)}, many(2), None),
        (ex.Trunk(depth=1), {"x": np.arange(4000)}, many(50), None),
        (ex.Bagging(members=5), X, Y, [4e6] + [1] * 59),
    ],
)
def test_memory_is_not_quadratic_in_categories_or_classes(model, rows, y, weights):
    tracemalloc.start()
    model.fit(rows, y, weights).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6


def test_a_threshold_halfway_between_two_rows_has_no_binary_dust():
    ferns = ex.Bagging(ex.Fern(), members=40).fit(ex.load("iris"))
    thresholds = [q.threshold for i in range(40) for q in ferns.member(i).questions]
    assert not [t for t in thresholds if 0 < abs(t - round(t, 2)) < 1e-9]


def test_small_numbers_are_written_out():
    assert [number(x) for x in (1.271e-6, -2e-5, 1e-7)] == ["0.00000127", "-0.00002", "1e-7"]


def test_huge_numbers_are_rounded_unless_their_digits_are_needed():
    assert [number(x) for x in (8_315_232_812, 83_152_328)] == ["8.32e9", "83152328"]
    seconds = [[1_700_000_000], [1_700_000_010]]
    assert str(ex.Tree().fit(seconds, ["a", "b"]).root.question) == "x0 ≥ 1700000005"


def test_a_sentence_counts_long_categories_sooner_than_short_ones():
    for stem, counts in (("c", False), ("a rather long name for category ", True)):
        names = [[f"{stem}{i}"] for i in range(12)]
        sentence = str(ex.Tree().fit(names, ["a", "b"] * 6).steps()[0])
        assert ("one of 6 values" in sentence) == counts


def test_twin_features_are_said_to_be_level():
    x = np.arange(200) % 2
    tree = ex.HoeffdingTree().learn({"p": x, "q": x}, x)
    assert "p is level with q" in tree.race(1).reason


def test_a_stump_with_one_verdict_says_so():
    (step,) = ex.Boosting(rounds=1).grow([[0], [0], [1], [1], [1]], list("aaaab"))
    assert "x0 ≥ 0.5, and predicts a whatever the answer." in str(step)


def test_the_app_keeps_all_of_the_textbooks_rows():
    for link, rows in [({}, 14), ({"test": "0.5"}, 7)]:
        recipe = Recipe.from_link({"data": "weather", **link})[0]
        assert len(recipe.split(recipe.table())[0]) == rows


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: ex.Tree().fit(csr_matrix(X), Y), "toarray"),
        (lambda: ex.Tree().fit([[[1], 2], [[2], 3]], [0, 1]), "one value in each row"),
        (lambda: ex.Tree().fit(X, Z * 1e-200), "varies by less than"),
        (lambda: ex.Tree().fit(X, Y, np.full(60, 1e-200)), "largest sample_weight"),
        (lambda: ex.Tree().fit(X, Y, np.full(60, 1e149)), "largest sample_weight"),
        (lambda: ex.Tree(class_weight=np.array([1, 2])).fit(X, Y), "label: weight"),
        (lambda: forest().predict(FRAME.iloc[0]), r"iloc\[\[0\]\]"),
        (lambda: forest().predict(FRAME[["a", "b", "c", "a"]]), "called 'a', and X has 2"),
        (lambda: forest().score(FRAME), "true targets"),
        (lambda: forest().score(FRAME, np.where(Y, "a", "b")), "No value of column 'y'"),
        (lambda: ex.confusion(Y, np.where(Y, "a", "b")), "true labels are such as"),
        (lambda: ex.Tree().fit(np.eye(1001, 1), np.arange(1001).astype(str)), "not classes"),
        (lambda: ex.OnlineBagging().learn(X, Y).member(1.0), "whole number from 0 to 9"),
        (lambda: ex.export("a.svg", forest()), "name second"),
        (lambda: ex.export(forest(), "a.svg", x=0), "x must be text"),
        (lambda: forest().score(FRAME, [None, *Y[1:]]), "missing in row 0"),
        (lambda: ex.Null().fit(X, Z).error(X, [*Z[1:], np.nan]), "missing in row 59"),
        (lambda: forest().errors(X), "Dataset.of"),
        (lambda: forest().importance(FRAME), "Dataset.of"),
        (lambda: forest().member(1.0), "whole number from 0 to 4"),
        (lambda: ex.Fern().cells, "fit it first"),
        (lambda: ex.Tree().validation_rows, "fit it first"),
        (lambda: ex.entropy(["a", "b"]), "a count"),
        (lambda: ex.gini([-1, 3]), "0 or more"),
        (lambda: ex.information_gain([1, 2], [1]), "for each class"),
        (lambda: ex.load("iris").split("0.3"), "a share"),
        (lambda: ex.load("iris").split(seed=-1), "seed must be"),
        (lambda: ex.load("iris").select(), "at least one"),
        (lambda: ex.load("iris").select(0, 0), "only once"),
        (lambda: ex.load("iris").select(["sepal_length"]), "no feature"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(ex.InputError, match=cause):
        mistake()
