"""The generators, the experiments, and the recipe."""

from itertools import product

import numpy as np
import pytest

import explorer as ex
from explorer.datasets.streams import GENERATORS
from explorer.engine.streams.promise import wilson
from explorer.recipe.stream import StreamRecipe


@pytest.mark.parametrize("name", [*GENERATORS, "iris", "house_votes"])
def test_a_row_is_the_same_however_it_is_asked_for(name):
    whole, parts = (ex.Stream(name, change="gradual", length=6000, region="half") for _ in range(2))
    rows = whole.take(9000)
    late, early = parts.rows(4000, 9000), parts.rows(0, 4000)
    assert np.array_equal(rows.matrix, np.vstack([early.matrix, late.matrix]), equal_nan=True)
    assert np.array_equal(rows.y, [*early.y, *late.y])
    assert set(rows.y) == set(rows.classes)
    assert not np.array_equal(rows.y, ex.Stream(name, seed=1).take(9000).y)


def test_sea_follows_its_quarters_with_a_tenth_flipped():
    rows = ex.Stream("sea-quarters", length=40_000).take(40_000)
    rule = rows.X[:, 0] + rows.X[:, 1] <= np.repeat([8, 9, 7, 9.5], 10_000)
    assert (rule != rows.y).reshape(4, -1).mean(axis=1) == pytest.approx([0.1] * 4, abs=0.01)


def test_led_has_the_known_bayes_error():
    clean = ex.Stream("led", noise=0).take(500)
    lamps = np.array([clean.matrix[clean.y == digit][0] for digit in range(10)])
    wrong = np.abs(np.array([*product((0, 1), repeat=7)])[:, None] - lamps).sum(axis=2)
    best = (0.1**wrong * 0.9 ** (7 - wrong)).max(axis=1).sum() / 10
    assert 1 - best == pytest.approx(0.259978, abs=1e-6)
    noisy = ex.Stream("led24").take(20_000)
    assert (noisy.matrix[:, :7] != lamps[noisy.y]).mean() == pytest.approx(0.1, abs=0.004)
    assert len(noisy.features) == 24


def test_a_sample_of_a_random_tree_follows_the_same_hidden_tree():
    stream = ex.Stream("random-tree")
    assert ex.C45().fit(stream.take(20_000)).score(stream.sample(2000)) > 0.93


def test_two_weights_of_the_hyperplane_move_by_a_thousandth_a_row():
    moves = np.diff(ex.Stream("hyperplane").concept.weights(np.arange(10_000)), axis=0)
    assert np.allclose(np.abs(moves), [0.001] * 2 + [0] * 8)
    assert (moves[1:, :2] * moves[:-1, :2] < 0).mean() == pytest.approx(0.1, abs=0.01)


def test_labels_change_at_once_bit_by_bit_or_in_one_half():
    def changed(**drift):
        return ex.Stream("moons", **drift).take(9000).y != steady.y

    steady = ex.Stream("moons").take(9000)
    assert changed(change="abrupt", at=5000).tolist() == [False] * 5000 + [True] * 4000
    shares = changed(change="gradual", at=3000, width=3000).reshape(6, -1).mean(axis=1)
    assert shares == pytest.approx([0, 0, 0.25, 0.75, 1, 1], abs=0.04)
    half = changed(change="abrupt", at=0, region="half")
    assert half.mean() == pytest.approx(0.5, abs=0.03)
    assert steady.X[half, 0].min() > steady.X[~half, 0].max()


def test_a_table_is_replayed_whole_in_each_lap():
    iris = ex.load("iris")
    assert np.array_equal(ex.Stream(iris, shuffle=False).rows(150, 300).X, iris.X)
    laps = ex.Stream(iris).take(4500).X.reshape(30, 150, 4).tolist()
    assert all(sorted(lap) == sorted(iris.X.tolist()) for lap in laps)
    assert laps[0] != laps[1]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: ex.Stream("auto_mpg"), "needs classes"),
        (lambda: ex.Stream("hyperplan"), "Did you mean 'hyperplane'"),
        (lambda: ex.Stream("sea").take(-1), "rows must be"),
        (lambda: ex.Stream("sea").take(10**8), "10,000,000"),
        (lambda: ex.promise(ex.Stream("sea"), deltas=[2]), "delta must be"),
        (lambda: StreamRecipe.from_flags({"width": "5"}), "no effect unless change is gradual"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(ex.InputError, match=words):
        make()


def test_wilsons_interval():
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe (1998)


def test_the_promise_counts_what_separate_trees_would_do():
    stream, rules = ex.Stream("blobs"), {"tau": 0.15, "grace": 10}
    found = ex.promise(stream, ex.HoeffdingTree(**rules), (0.05, 0.5), streams=40, patience=100)
    assert found.truth.best == "x"
    for outcome in found:
        trees = [ex.HoeffdingTree(delta=outcome.delta, **rules) for _ in range(40)]
        roots = [tree.learn(stream.sample(100, seed)).root for seed, tree in enumerate(trees)]
        picks = [(root.how, root.question.subject) for root in roots if root.children]
        assert outcome.wrong == picks.count(("bound", "y"))
        assert outcome.by_bound == picks.count(("bound", "x")) + outcome.wrong
        assert (outcome.wrong_ties, outcome.undecided) == (
            picks.count(("tie", "y")),
            40 - len(picks),
        )
    assert found.outcomes[1].wrong > 0


def test_the_evaluation_scores_three_learners_on_the_same_rows():
    stream = ex.Stream("sea")
    points = ex.learning_curves(stream, rows=5000, start=500, capacity=1000)
    found = {(p.learner, p.rows): (p.accuracy, p.nodes) for p in points}
    test, plain = stream.sample(5000), ex.HoeffdingTree().learn(stream.rows(0, 5000))
    assert found["VFDT", 5000] == (plain.score(test), plain.nodes)
    assert found["VFDT, started offline", 500][1] == found["Offline tree", 500][1]
    assert found["Offline tree", 5000] == found["Offline tree", 1000]
    assert found["Offline tree", 1000][0] == ex.C45().fit(stream.rows(0, 1000)).score(test)


@pytest.mark.parametrize(
    "flags",
    [
        {"data": "led", "rows": "900", "leaves": "bayes", "change": "abrupt", "data-seed": "3"},
        {"data": "iris", "grace": "10", "conditioner": "bagging", "members": "3"},
    ],
)
def test_a_recipes_program_makes_the_same_run(flags, capsys):
    recipe = StreamRecipe.from_flags(flags)
    exec(recipe.code(), {})
    model = recipe.learnt()
    assert float(capsys.readouterr().out) == model.accuracy
    assert model.rows == int(flags.get("rows", 150))
