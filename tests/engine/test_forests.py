"""Conditioners, and the view inside a forest, against loops over the members."""

import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

import explorer as ex
from explorer.engine.batch.trees import Trees

MOONS, HILL = ex.load("moons", rows=90, noise=0.4), ex.load("hill", rows=90)


def members(forest):
    return [forest.member(i) for i in range(forest.members)]


def vote(forest, voters, row):
    """The weighted vote of some members on one training row."""
    said = [forest.member(i).predict(forest.data.X[[row]])[0] for i in voters]
    weights = forest.votes[voters]
    if forest.classes_ is None:
        return np.average(said, weights=weights)
    return max(forest.classes_, key=lambda c: weights[np.array(said) == c].sum())


@pytest.mark.parametrize("conditioner", [ex.Bagging, ex.Assessed])
@pytest.mark.parametrize("data", [MOONS, HILL])
def test_votes_and_out_of_bag_error(conditioner, data):
    forest = conditioner(ex.Tree(depth=4), members=4).fit(data)
    votes = [vote(forest, list(range(4)), row) for row in range(len(data))]
    assert forest.predict(data.X).tolist() == (approx(votes) if data is HILL else votes)
    unseen = np.array([member.weights_ == 0 for member in members(forest)])
    rows = unseen.any(axis=0).nonzero()[0]
    assert len(rows) < len(data)  # some rows were never out of bag, and must not count
    said = np.array([vote(forest, unseen[:, row].nonzero()[0], row) for row in rows])
    losses = (said - data.y[rows]) ** 2 if data is HILL else said != data.y[rows]
    assert forest.oob_error == approx(losses.mean())
    assert forest.errors().tolist() == approx([forest.at(k).oob_error for k in range(1, 5)])
    assert forest.errors(data).tolist() == approx([forest.at(k).error(data) for k in range(1, 5)])


def test_an_assessed_vote_is_out_of_bag_accuracy_above_chance():
    forest = ex.Assessed(ex.Null(search="random"), members=30).fit(MOONS)
    scores = np.array([m.score(MOONS.take(m.weights_ == 0)) for m in members(forest)])
    assert scores.min() < 0.5
    assert forest.votes == approx(np.maximum(scores - 0.5, 0))


def test_what_each_conditioner_hands_out():
    data = ex.load("moons", rows=1000)
    weights = {
        name: forest.fit(data).member(0).weights_
        for name, forest in {
            "bag": ex.Bagging(ex.Null(), members=1),
            "subsample": ex.Bagging(ex.Null(), members=1, replace=False),
            "random": ex.Reweighting(ex.Null(), members=1),
        }.items()
    }
    assert (weights["bag"].sum(), np.mean(weights["bag"] == 0)) == (1000, approx(0.368, abs=0.04))
    assert np.bincount(weights["subsample"]).tolist() == [368, 632]
    assert (weights["random"].mean(), weights["random"].std()) == approx((1, 1), abs=0.12)
    assert ex.Reweighting(members=2).fit(data).oob_error is None


@pytest.mark.parametrize(
    "sharpener", [ex.Tree(features=1), ex.Fern(), ex.Trunk(), ex.Boosting(rounds=4)]
)
def test_a_member_stays_the_same_when_more_are_added(sharpener):
    few, many = (ex.Bagging(sharpener, members=n, seed=5).fit(MOONS) for n in (3, 9))
    assert np.array_equal(few.predict_proba(MOONS), many.at(3).predict_proba(MOONS))
    assert list(map(str, few.member(2).steps())) == list(map(str, many.member(2).steps()))
    other = ex.Bagging(sharpener, members=3, seed=6).fit(MOONS)
    assert not np.array_equal(few.predict_proba(MOONS), other.predict_proba(MOONS))


def test_any_executor_gives_the_same_forest():
    forest = ex.Assessed(ex.Tree(ex.Rotation(), features=1), members=37)
    alone = forest.fit(HILL).predict(HILL), forest.oob_error, str(forest.member(20).steps()[0])
    spawn = multiprocessing.get_context("spawn")
    for pool in (ThreadPoolExecutor(2), ProcessPoolExecutor(2, mp_context=spawn)):
        with pool:
            forest.fit(HILL, executor=pool)
        assert np.array_equal(forest.predict(HILL), alone[0])
        assert (forest.oob_error, str(forest.member(20).steps()[0])) == alone[1:]


@pytest.mark.parametrize("sharpener", [ex.Tree(depth=3), ex.Fern(), ex.Trunk()])
def test_proximity_is_the_share_of_members_with_the_same_leaf(sharpener):
    forest = ex.Bagging(sharpener, members=7).fit(MOONS)
    leaves = np.array([member.leaves(MOONS.matrix) for member in members(forest)])
    together = (leaves[:, :, None] == leaves[:, None, :]).mean(axis=0)
    assert forest.proximity(4) == approx(together[4])
    assert forest.proximity(MOONS.X[4]) == approx(together[4])
    assert forest.dissimilarity() == approx(np.sqrt(1 - together))


def test_proximity_under_boosting_averages_the_rounds():
    forest = ex.Bagging(ex.Boosting(rounds=3), members=2).fit(MOONS)
    leaves = np.array([r.tree.leaves(MOONS.matrix) for m in members(forest) for r in m.history])
    assert forest.proximity(0) == approx((leaves == leaves[:, :1]).mean(axis=0))


def test_proximity_builds_no_matrix_and_a_huge_matrix_is_refused():
    forest = ex.Bagging(ex.Null(), members=2).fit(ex.load("moons", rows=20_000))
    tracemalloc.start()
    forest.proximity(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 300
    with pytest.raises(ex.InputError, match="10,000 rows"):
        forest.dissimilarity()


@pytest.mark.parametrize("sharpener", [ex.Tree(), ex.Fern(), ex.Trunk(), ex.Boosting(rounds=3)])
def test_importance_finds_the_signal_and_is_zero_for_an_unused_feature(sharpener):
    x = np.random.default_rng(0).normal(size=(2, 400))
    columns = {"constant": np.ones(400), "signal": x[0], "noise": x[1]}
    importance = ex.Bagging(sharpener, members=20).fit(columns, x[0] > 0).importance()
    assert importance["constant"] == 0
    assert importance["signal"] > 0.4 > 0.05 > abs(importance["noise"])


def test_importance_without_out_of_bag_rows_asks_for_test_rows():
    forest = ex.Subspace(members=4).fit(MOONS)
    with pytest.raises(ex.InputError, match="test rows"):
        forest.importance()
    assert min(forest.importance(MOONS).values()) > 0


def test_disagreement_is_the_share_outside_the_majority():
    forest = ex.Bagging(members=9).fit(MOONS)
    for_a = np.mean([member.predict(MOONS) == "A" for member in members(forest)], axis=0)
    assert forest.disagreement(MOONS) == approx(np.minimum(for_a, 1 - for_a))


@pytest.mark.parametrize("model", [ex.Tree(), ex.Bagging(ex.Boosting(rounds=3), members=3)])
def test_progress_rises_and_a_cancelled_fit_leaves_the_model_as_it_was(model):
    seen = []
    before = model.fit(MOONS, progress=lambda done, total: seen.append(done / total)).predict(MOONS)
    assert seen == sorted(seen)
    assert len(set(seen)) > 2
    assert seen[-1] == 1

    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model.fit(HILL, progress=cancel)
    assert model.predict(MOONS).tolist() == before.tolist()


@pytest.mark.parametrize("conditioner", [ex.Bagging, ex.Assessed])
@pytest.mark.parametrize("vote", ["majority", "soft"])
def test_stopping_once_a_vote_is_decided_changes_no_prediction(conditioner, vote, monkeypatch):
    data = ex.load("three-classes", noise=0.6)
    forest = conditioner(ex.Tree(depth=5), members=30, vote=vote).fit(data)
    X = np.random.default_rng(0).uniform(data.matrix.min(), data.matrix.max(), (5000, 2))
    shares = forest.predict_proba(X)
    asked, ballots = [], Trees.ballots
    monkeypatch.setattr(Trees, "ballots", lambda *a: asked.append(len(a[-1])) or ballots(*a))
    assert (forest.predict(X) == forest.classes_[shares.round(10).argmax(axis=1)]).all()
    assert 0 < sum(asked) < 0.8 * 30 * len(X)  # many votes were never cast


def test_the_shares_of_one_row_cost_no_copy_of_the_trees():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2000, 3)), rng.integers(10, size=2000)
    forest = ex.Bagging(ex.Tree(), members=10, vote="soft").fit(X, y)
    forest.predict_proba(X[:1])
    tracemalloc.start()
    forest.predict_proba(X[:1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < forest.size * 8  # less than one number for each question
