"""The bound, the rules for splitting, and each refinement."""

import gc
import math
import pickle
import tracemalloc
from statistics import NormalDist

import numpy as np
import pytest

import explorer as ex
from explorer.engine.streams.gaussian import normal_cdf

LED_BAYES_ERROR = 0.259978


def twins(rows, seed=0):
    """Two identical features that tell the class."""
    x = np.random.default_rng(seed).normal(size=rows)
    return np.column_stack([x, x]), np.where(x > 0, "b", "a")


def test_the_bound():
    epsilons = ex.hoeffding_bound([200, 1000, 10_000], delta=1e-7, R=1)
    assert epsilons == pytest.approx([0.20074, 0.08977, 0.02839], abs=5e-6)
    assert ex.hoeffding_bound(200, R=2) == pytest.approx(2 * 0.20074, abs=1e-5)
    assert ex.rows_needed(0.05) == math.ceil(math.log(1e7) / 2 / 0.05**2) == 3224


@pytest.mark.parametrize("numeric", ["gaussian", "histogram"])
def test_identical_features_tie_at_row_3400_as_forecast(numeric):
    tree = ex.HoeffdingTree(numeric=numeric)
    *waits, split = tree.watch(*twins(3500))
    assert (split.row, split.verdict, split.best, tree.root.how) == (3400, "tie", "x0", "tie")
    assert [(race.n, race.forecast) for race in waits] == [
        (n, (3400 - n, "tie")) for n in range(200, 3400, 200)
    ]
    assert "In about 3,200 more rows" in str(waits[0])
    assert "forced by a tie" in str(split)


def test_with_no_tie_rule_identical_features_wait_for_ever():
    tree = ex.HoeffdingTree(tau=0).learn(*twins(20_000))
    assert tree.size == 0
    assert "as long as they are level" in tree.root.reason


def test_a_lone_feature_races_against_not_splitting():
    X, y = twins(200)
    (race,) = ex.HoeffdingTree().watch(X[:, :1], y)
    assert (race.second, race.verdict) == ("no split", "bound")


def test_a_leaf_that_is_all_but_pure_does_not_split_on_noise():
    X, y = np.random.default_rng(0).random((5000, 2)), ["a"] * 5000
    y[17] = "b"
    tree = ex.HoeffdingTree().learn(X, y)
    assert tree.size == 0
    assert tree.root.reason.startswith("99.98% of its rows are a.")
    assert ex.HoeffdingTree(purity=1).learn(X, y).size == 1


def test_a_clear_win_still_splits_a_leaf_that_is_all_but_pure():
    y = np.arange(20_000) % 150 == 0
    assert ex.HoeffdingTree().learn({"rare": np.where(y, "u", "v")}, y).root.how == "bound"


def test_the_weather_table_gives_the_textbook_gains_counters_and_posterior():
    weather = ex.load("weather")
    tree = ex.HoeffdingTree(leaves="bayes").learn(weather)
    gains = {"outlook": 0.246750, "humidity": 0.151836, "windy": 0.048127, "temperature": 0.029223}
    assert tree.race().gains == pytest.approx(gains, abs=1e-6)
    assert list(tree.race().gains) == list(gains)
    outlook = tree.counters()[0]
    counted = dict(zip(outlook.labels, outlook.table.tolist(), strict=True))
    assert (counted["overcast"], counted["sunny"]) == ([0, 4], [3, 2])
    windy = weather.features[weather.column("windy")].categories[1]
    day = {"outlook": ["sunny"], "temperature": ["cool"], "humidity": ["high"], "windy": [windy]}
    assert tree.predict_proba(day)[0, 0] == pytest.approx(0.735314, abs=1e-6)


def test_the_range_counts_the_classes_that_have_come_not_those_that_a_table_declares():
    iris = ex.load("iris")  # sorted by class
    races = list(ex.HoeffdingTree(grace=50, tau=0, delta=1e-99).watch(iris))
    assert [race.R for race in races] == [1, 1, math.log2(3)]
    assert next(ex.HoeffdingTree(grace=150, measure="gini").watch(iris)).R == 1


def test_a_feature_that_is_nearly_always_missing_cannot_win_on_its_few_rows():
    rng = np.random.default_rng(0)
    X, y = np.column_stack([rng.random(200), np.full(200, np.nan)]), np.arange(200) % 2
    X[:2, 1] = 0, 1
    (race,) = ex.HoeffdingTree().watch(X, y)
    assert race.gains["x1"] == pytest.approx(2 / 200)
    assert not race.splits


def test_a_histogram_finds_a_cut_that_bell_curves_miss():
    x = np.random.default_rng(0).lognormal(0, 3, 1000)
    accuracy = {
        numeric: ex.HoeffdingTree(numeric=numeric, grace=1000).learn(x[:, None], x > 1)
        for numeric in ("gaussian", "histogram")
    }
    assert accuracy["histogram"].score(x[:, None], x > 1) > 0.97
    assert accuracy["gaussian"].score(x[:, None], x > 1) < 0.7


def test_a_histogram_counts_every_row_in_its_bin():
    x = np.random.default_rng(0).integers(5, size=450)
    (bins,) = ex.HoeffdingTree(numeric="histogram", grace=999).learn(x[:, None], x % 2).counters()
    assert bins.labels == ["< 0.5", "< 1.5", "< 2.5", "< 3.5", "≥ 3.5"]
    assert bins.table.sum(axis=1).tolist() == np.bincount(x).tolist()


@pytest.mark.parametrize("numeric", ["gaussian", "histogram"])
@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e-3, 0), (1e100, 0)])
def test_units_do_not_matter(numeric, scale, shift):
    rows = ex.Stream("moons").take(4000)
    X = rows.X * scale + shift
    tree = ex.HoeffdingTree(numeric=numeric, leaves="adaptive", tau=0.2, grace=50).learn(X, rows.y)
    assert tree.score(X, rows.y) > 0.95


@pytest.mark.parametrize("settings", [{}, {"numeric": "histogram"}, {"start": 500}])
def test_counts_add_up_and_a_printed_threshold_is_the_threshold(settings):
    rows = ex.Stream("sea").take(6000)
    root = ex.HoeffdingTree(tau=0.2, **settings).learn(rows).root
    assert root.counts.tolist() == np.bincount(rows.outcome).tolist()
    questions = [node.question for node in root.walk() if node.children]
    assert len(questions) > 5
    assert all(float(str(q).split("≥")[1]) == q.threshold and len(str(q)) < 16 for q in questions)


def test_led_nears_its_bayes_error():
    stream = ex.Stream("led")
    test = stream.sample(50_000)
    bayes = ex.HoeffdingTree(leaves="bayes").learn(stream.rows(0, 10_000))
    assert bayes.error(test) == pytest.approx(LED_BAYES_ERROR, abs=0.008)
    majority = ex.HoeffdingTree(tau=0.3).learn(stream.rows(0, 100_000))
    assert majority.error(test) == pytest.approx(LED_BAYES_ERROR, abs=0.015)


def test_an_offline_start_is_the_offline_tree_with_empty_statistics():
    rows = ex.Stream("random-tree").take(1500)
    tree, offline = ex.HoeffdingTree(start=1500).learn(rows), ex.C45().fit(rows)
    assert tree.size == offline.size > 5
    assert np.allclose(tree.predict_proba(rows), offline.predict_proba(rows))
    assert {(node.how, node.n) for node in tree.root.walk()} == {("offline", 0), ("", 0)}


def test_a_rescan_counts_a_row_only_at_a_leaf_that_has_not_had_it():
    X, y = twins(3000)
    waiting = ex.HoeffdingTree(rescan=1000).learn(X, y).replay().replay()
    assert (waiting.size, waiting.root.n) == (0, 3000)

    rows = ex.Stream("circles").take(900)
    tree = ex.HoeffdingTree(tau=0.2, grace=50, rescan=1000).learn(rows)
    before = tree.size, tree.accuracy, tree.root.counts.tolist()
    for _ in range(12):
        tree.replay()
    assert tree.size > before[0]
    assert (tree.accuracy, tree.root.counts.tolist()) == before[1:]
    assert all(node.n == len(node.rows) for node in tree.root.walk() if not node.children)


def test_the_most_promising_leaves_are_active_and_others_wake_afresh():
    tree, woken = ex.HoeffdingTree(tau=0.2, grace=50, max_active=3), 0
    for step in tree.watch(ex.Stream("spiral").take(8000)):
        leaves = [node for node in tree.root.walk() if not node.children]
        assert sum(not leaf.asleep for leaf in leaves) <= 3
        if step.kind == "budget":
            least = min(leaf.promise for leaf in leaves if not leaf.asleep)
            assert all(leaf.promise <= least for leaf in leaves if leaf.asleep)
            assert all(tree.node(number).n == 0 for number in step.woken)
            woken += len(step.woken)
    assert woken > 0


def test_under_a_budget_memory_stops_growing():
    stream, tree = ex.Stream("hyperplane"), ex.HoeffdingTree(tau=0.3, grace=100, max_memory=150_000)
    tree.learn(stream.take(30_000))
    nodes = tree.nodes
    tracemalloc.start()
    held = []
    for _ in range(3):
        tree.learn(stream.take(40_960))
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert tree.nodes == nodes > 50
    assert tree.memory <= 150_000
    assert held[-1] < held[0] + 40_960  # half a byte a row, for Python's and NumPy's caches


@pytest.mark.parametrize("budget", [8000, 9500, 20_000])
def test_the_last_split_does_not_overrun_the_budget(budget):
    tree = ex.HoeffdingTree(tau=0.3, grace=50, max_memory=budget).learn(ex.Stream("sea").take(9000))
    assert budget - 2 * 1500 - 3 * 2 * 6 * 8 < tree.memory <= budget  # no room for another


def test_poor_features_are_dropped_and_free_their_memory():
    rows = ex.Stream("sea").take(3000)
    kept, lean = (ex.HoeffdingTree(drop_poor=drop, tau=0).learn(rows) for drop in (False, True))
    assert lean.root.dropped == ["x2"]
    assert list(lean.race().gains) == [name for name in kept.race().gains if name != "x2"]
    assert kept.memory - lean.memory == 6 * 2 * 8  # six numbers for each of two classes


def twins_among_noise(kind, rows=3000):
    """Twin features that tell the class, so that no leaf splits at τ = 0, and 40 that do not."""
    X, y = twins(rows)
    noise = np.random.default_rng(1).normal(size=(rows, 40))
    noise = np.array(list("pqrs"))[(noise * 9).astype(int) % 4] if kind == "category" else noise
    return {f"x{j}": column for j, column in enumerate([*X.T, *noise.T])}, y


@pytest.mark.parametrize(
    ("kind", "numeric"), [("number", "gaussian"), ("number", "histogram"), ("category", "gaussian")]
)
def test_a_dropped_feature_gives_its_room_back(kind, numeric):
    def room(X, y):
        tree = ex.HoeffdingTree(drop_poor=True, tau=0, numeric=numeric).learn(X, y)
        return len(pickle.dumps(tree.find().statistics.observers))

    X, y = twins_among_noise(kind)
    assert room(X, y) == pytest.approx(room({"x0": X["x0"], "x1": X["x1"]}, y), abs=100)


def test_the_room_of_dropped_features_keeps_more_leaves_awake():
    X, y = twins_among_noise("number")
    X["side"], y = np.array(list("lmr"))[np.arange(3000) % 3], y.astype(object)
    y += X["side"]
    # Room for four nodes and two more, one leaf with every feature, and a few with just the twins.
    whole, lean = (42 * 6 + 3) * 6 * 8, 2 * 6 * 6 * 8
    settings = {"tau": 0, "delta": 0.01, "max_memory": 6 * 1500 + whole + 2 * lean}
    for drop, awake in ((False, 1), (True, 3)):
        tree = ex.HoeffdingTree(**settings, drop_poor=drop).learn(X, y).learn(X, y).learn(X, y)
        assert sum(not leaf.asleep for leaf in tree.root.children) == awake
        assert tree.memory <= settings["max_memory"]


def test_a_tree_thousands_of_levels_deep_overflows_no_stack():
    x = np.arange(6000.0)
    tree = ex.HoeffdingTree(grace=4, tau=9, purity=1).learn(x[:, None], x % 2)
    assert max(node.depth for node in tree.root.walk()) > 1100
    assert len(tree.predict(x[:, None])) == 6000


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"delta": 0}, "delta must be a number above 0 and below 1"),
        ({"delta": 1}, "delta must be"),
        ({"delta": float("nan")}, "delta must be"),
        ({"tau": -0.1}, "tau must be a number of at least 0"),
        ({"grace": 0}, "grace must be"),
        ({"leaves": "nb"}, "majority, bayes or adaptive"),
    ],
)
def test_bad_settings_are_refused_and_the_tree_is_intact(settings, words):
    with pytest.raises(ex.InputError, match=words):
        ex.HoeffdingTree(**settings)
    tree = ex.HoeffdingTree().learn(*twins(3500))
    with pytest.raises(ex.InputError, match=words):
        tree.set_params(**settings)
    assert (tree.rows, tree.size) == (3500, 1)


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        ([[1, 2, 3]], ["a"], "had 2 columns until now, but these rows have 3"),
        ([[1]], ["a"], "had 2 columns"),
        ([[1, 2], [1, "wet"]], ["a", "new"], "'x1' must hold numbers"),
        ([[1, 2], [1, np.inf]], ["a", "new"], "infinite in row 1"),
        ([[1, 2], [1, 2]], ["new", None], "y is missing in row 1"),
        ([[1, 2]], ["a", "b"], "y needs 1 values"),
        ([[1, 2]], [0.5], "predicts classes"),
        ([1, 2], ["a"], "one row as"),
        ([[1, 2]], None, "learn"),
    ],
)
def test_bad_rows_are_refused_and_the_tree_is_intact(X, y, words):
    good, labels = twins(4000)
    tree = ex.HoeffdingTree().learn(good[:3000], labels[:3000])
    with pytest.raises(ex.InputError, match=words):
        tree.learn(X, y)
    tree.learn(good[3000:], labels[3000:])
    clean = ex.HoeffdingTree().learn(good, labels)
    assert (tree.rows, tree.accuracy) == (4000, clean.accuracy)
    assert np.array_equal(tree.predict_proba(good), clean.predict_proba(good))


def test_no_rows_are_no_trouble_and_columns_are_found_by_name():
    tree = ex.HoeffdingTree().learn([], []).learn(np.zeros((0, 2)), [])
    with pytest.raises(ex.InputError, match="no rows yet"):
        tree.predict([[1, 2]])
    tree.learn({"u": [1], "v": [10]}, ["a"]).learn({"v": [20], "u": [3]}, ["a"])
    assert [counters.table[1, 0] for counters in tree.counters()] == [2, 15]
    with pytest.raises(ex.InputError, match="column called 'v'"):
        tree.learn({"u": [1], "w": [2]}, ["a"])


def test_a_column_that_names_the_rows_is_refused():
    with pytest.raises(ex.InputError, match="'id' has over 1,000 categories"):
        ex.HoeffdingTree().learn({"id": [f"r{i}" for i in range(2000)]}, [0, 1] * 1000)


def test_a_setting_changed_halfway_is_refused_rather_than_half_obeyed():
    tree = ex.HoeffdingTree().learn(*twins(100))
    tree.numeric = "histogram"
    with pytest.raises(ex.InputError, match="numeric was changed"):
        tree.learn(*twins(100))


def test_the_table_of_the_normal_curve_agrees_with_the_standard_library():
    z = np.random.default_rng(0).uniform(-12, 12, 2000)
    assert np.abs(normal_cdf(z) - [NormalDist().cdf(x) for x in z]).max() < 3e-15


def test_a_question_about_a_category_is_shown_though_no_recent_row_reaches_it():
    side, soil = np.array(["east", "west"]), np.array(["clay", "sand"])
    a, b = np.random.default_rng(0).integers(2, size=(2, 3000))
    a[2000:] = 0
    tree = ex.HoeffdingTree(grace=50).learn({"side": side[a], "soil": soil[b]}, a * (1 + b))
    west = tree.root.children[1]
    assert (west.question.column, len(west.rows)) == (1, 0)
