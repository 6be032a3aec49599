"""ADWIN, and alternate subtrees."""

import cProfile

import numpy as np
import pytest

import explorer as ex
from explorer.engine.streams import adwin
from explorer.engine.streams.race import Race


def test_adwin_signals_a_jump_at_value_1024():
    window = ex.Adwin()
    first = next(i + 1 for i in range(2000) if window.add(int(i >= 1000)))
    assert (first, window.width) == (1024, 56)


def test_adwin_is_quiet_on_steady_errors_and_the_same_in_bulk():
    errors = np.random.default_rng(0).random(20_000) < 0.2
    bulk, single = ex.Adwin(), ex.Adwin()
    assert not bulk.add(errors)
    assert not any([single.add(error) for error in errors])  # noqa: C419
    assert bulk.mean == single.mean == errors.mean()
    assert bulk.buckets.shape[1] <= 5 * 15  # 20,000 has 15 binary digits


def test_adwins_buckets_are_those_that_merging_one_by_one_gives():
    window, sizes = ex.Adwin(), []  # oldest first
    for n in range(1, 3000):
        sizes.append(size := 1)
        while sizes.count(size) > 5:
            oldest = sizes.index(size)
            sizes[oldest : oldest + 2] = [size := 2 * size]
        window.add(0)
        assert n % adwin.EVERY or window.buckets[0].tolist() == sizes


def test_each_node_gives_its_window_the_errors_on_the_rows_since_it_split():
    rows, tree = (
        ex.Stream("random-tree").take(1000),
        ex.HoeffdingTree(drift=True, tau=0.5, grace=20),
    )
    wrong, checked = ~tree.learn(rows).hits, 0
    for node in tree.root.walk():
        if node.children and (window := tree.find(node.number).errors):
            alone = ex.Adwin()
            alone.add(wrong[node.rows[node.rows >= node.children[0].born]])
            assert (window.width, window.total) == (alone.width, alone.total)
            checked += 1
    assert checked > 5


@pytest.mark.parametrize("budget", [None, 12])
def test_no_decision_is_made_in_vain_whatever_swaps_and_budgets_do(budget, monkeypatch):
    made, decided = [], Race.decided
    monkeypatch.setattr(Race, "decided", lambda *args: made.append(args[0]) or decided(*args))
    rows = ex.Stream("spiral", change="abrupt", at=1500, region="half").take(4000)
    tree = ex.HoeffdingTree(drift=True, tau=0.4, grace=20, max_active=budget)
    steps = list(tree.decisions(rows, pause=False))
    assert "swap" in {step.kind for step in steps}
    assert made == [step for step in steps if step.kind == "check"]


def test_the_work_grows_with_the_rows_and_the_windows_that_each_feeds_and_no_faster():
    def calls(rows):
        data, profile = ex.Stream("sea").take(rows), cProfile.Profile()
        tree = profile.runcall(ex.HoeffdingTree(drift=True).learn, data)
        each = [(getattr(e.code, "co_name", ""), e.callcount) for e in profile.getstats()]
        assert dict(each)["branch"] < rows * np.log2(tree.nodes)
        return dict(each), sum(count for _, count in each)

    (few, in_all), (many, in_all_later) = calls(20_000), calls(200_000)
    assert many["has_cut"] < 11 * few["has_cut"]  # the windows share their NumPy calls
    assert in_all_later / many["branch"] < in_all / few["branch"]  # a branch for each window fed


@pytest.mark.parametrize("bad", [2, 0.5, [0, -1], "1"])
def test_adwin_takes_only_zeros_and_ones(bad):
    with pytest.raises(ex.InputError, match="0 or 1"):
        ex.Adwin().add(bad)


def test_after_the_labels_invert_the_adaptive_tree_recovers_and_the_plain_one_lags():
    stream, after = ex.Stream("sea", change="abrupt", at=30_000), {}
    for drift in (True, False):
        tree = ex.HoeffdingTree(drift=drift).learn(stream.rows(0, 30_000))
        right = tree.accuracy * 30_000
        after[drift] = (tree.learn(stream.rows(30_000, 40_000)).accuracy * 40_000 - right) / 10_000
    assert after[True] == pytest.approx(0.73, abs=0.03)
    assert after[False] < 0.3


def test_only_the_region_that_changed_is_relearnt():
    rng = np.random.default_rng(0)
    side, x = rng.choice(["east", "west"], 16_000), rng.random(16_000)
    y = np.where(side == "west", np.where(x > 0.7, "a", "b"), np.where(x > 0.7, "c", "d"))
    y[8000:] = [{"c": "d", "d": "c"}.get(label, label) for label in y[8000:]]
    tree = ex.HoeffdingTree(drift=True, start=500)
    tree.learn({"side": side[:8000], "x": x[:8000]}, y[:8000])
    before = {node.number for node in tree.root.walk()}
    steps = list(tree.watch({"side": side[8000:], "x": x[8000:]}, y[8000:]))
    assert any(step.kind == "swap" for step in steps)
    paths = {
        place: {node.number for node in tree.root.path(tree.data.encode([[place, 0.9]])[0])}
        for place in ("east", "west")
    }
    assert paths["west"] <= before
    assert not paths["east"] <= before
    assert tree.recent_accuracy > 0.97


def test_an_alternate_grows_beside_its_rival_and_does_not_predict():
    stream = ex.Stream("moons", change="abrupt", at=3000)
    tree, plain = (ex.HoeffdingTree(drift=drift, tau=0.2, grace=50) for drift in (True, False))
    rows = stream.take(3300)
    alarm = next(step for step in list(tree.watch(rows)) if step.kind == "alarm")
    assert alarm.now > alarm.was
    assert tree.node(alarm.node).alternate.number == alarm.alternate
    assert np.array_equal(tree.predict(rows), plain.learn(rows).predict(rows))


def test_an_alternate_is_thrown_away_when_the_change_was_a_blip():
    rows = ex.Stream("checkerboard", noise=0).take(12_000)
    y = rows.outcome.copy()
    y[8000:8100] ^= 1
    tree = ex.HoeffdingTree(drift=True, start=3000)
    fates = {step.kind for step in tree.watch(rows.X, y) if step.row > 8000}
    assert {"alarm", "discard"} <= fates
    assert tree.root.how == "offline"


def test_an_alternate_does_not_miss_the_rows_between_the_change_and_the_review():
    side = np.array(["east", "west"])[np.arange(2100) % 2]
    y = (side == "east") ^ (np.arange(2100) >= 2000)
    alternate = ex.HoeffdingTree(drift=True).learn({"side": side}, y).root.alternate
    assert alternate.counts.tolist() == [50, 50]


@pytest.mark.parametrize("change", [700, 4000, 4150, 4190])
def test_a_tree_that_is_still_one_leaf_follows_a_change(change):
    x, y = np.random.default_rng(0).random((change + 2000, 1)), ["a"] * change + ["b"] * 2000
    tree = ex.HoeffdingTree(drift=True).learn(x, y)
    assert tree.recent_accuracy > 0.9
