"""The numbers that the lessons and tours quote about fixed rows."""

from math import log

from pytest import approx

import explorer as ex
from explorer.teach import prepared


def near(value):
    return approx(value, abs=0.006)


def test_the_bags_and_the_cuts_of_the_dozen():
    assert [ex.entropy(bag) for bag in ([12, 0], [10, 2], [6, 6])] == near([0, 0.65, 1])
    data, tree = prepared("first-cut")
    for cut, gain in {("x", 1.5): 0.09, ("x", 4.5): 0.46, ("y", 4.5): 0.08}.items():
        assert ex.Null(search=ex.ByHand({"": cut})).fit(data).root.gain == near(gain)
    assert str(tree.root.question) == "x ≥ 4.5"
    assert [child.counts.tolist() for child in tree.root.children] == [[4, 0], [2, 6]]
    assert tree.predict([[7, 8]]) == "A"


def test_the_weather():
    data, tree = prepared("weather")
    gains = {q.subject: q.score for q in tree.steps()[0].audit.tried}
    quoted = {"outlook": 0.247, "humidity": 0.152, "windy": 0.048, "temperature": 0.029}
    assert gains == approx(quoted, abs=0.0006)
    overcast, rainy, sunny = tree.root.children
    assert [n.counts.tolist() for n in (overcast, rainy, sunny)] == [[0, 4], [2, 3], [3, 2]]
    assert not overcast.children
    assert (rainy.question.subject, sunny.question.subject) == ("windy", "humidity")
    assert len(data) == 14 and sunny.gain == near(0.971)


def test_the_fern_is_the_one_in_the_lessons_table():
    data, fern = prepared("fern")
    assert list(map(str, fern.questions)) == ["x ≥ 7", "y ≥ 2.5", "x ≥ 5"]
    assert fern.leaves(data.encode([[8, 1], [6, 8]])).tolist() == [5, 6]
    assert set(range(8)) - set(fern.cells) == {1, 3}


def test_the_trunk():
    _, trunk = prepared("trunk")
    first = trunk.levels[0]
    assert list(map(str, first.claims)) == ["x < 4.5", "x ≥ 7.5"]
    assert first.claims[0].question.score == approx(5 / 6)
    assert first.rest.weight == 5
    assert trunk.predict([[6, 2]]) == "B"


def test_three_rounds_of_boosting():
    data, chain = prepared("heavier")
    first, second, third = chain.history
    # Weights of 5, 17/3 and 1 for 2, 3 and 7 rows; it gets four of the lightest wrong.
    assert (third.error, third.tree.error(data)) == approx((4 / 34, 4 / 12))
    assert third.say > second.say > first.say
    weights = first.after.weights[0]
    assert sorted(weights / weights.min()) == approx([1] * 10 + [5] * 2)
    assert (second.error, second.tree.error(data)) == approx((0.15, 3 / 12))
    missed = [step.tree.predict(data) != data.y for step in chain.history]
    assert all(rows.any() for rows in missed) and max(sum(missed)) == 1
    assert chain.error(data) == 0


def test_the_bound():
    assert [ex.hoeffding_bound(n, 0.001) for n in (100, 200, 400)] == approx(
        [0.186, 0.131, 0.093], abs=0.0006
    )
    assert (log(1e3), log(1e7)) == approx((6.9, 16.1), abs=0.05)
    assert ex.rows_needed(0.05, delta=0.001) == 1382
    stream, tree = prepared("tie", tau=0.05)
    assert next(step.n for step in tree.watch(stream.take(2000)) if step.splits) == 1400


def test_the_race_on_show_waits_twice_and_is_then_won():
    stream, tree = prepared("race")
    assert [step.verdict for step in tree.watch(stream.take(150))] == ["wait", "wait", "bound"]


def test_the_sizes_that_are_quoted():
    assert [len(rows) for rows in prepared("overgrown")[:2]] == [300, 700]
    assert len(prepared("staircase")[0]) == len(prepared("bootstrap")[0]) == 300
    train, _, forest = prepared("layers")
    assert len(train.names) == 34 and forest.size > 2 * 300
