"""A tree that learnt from a stream exports as any other does."""

import pytest

import explorer as ex
from explorer.export import render
from tests.export.reading import cards, overlapping, rules
from tests.export.test_code import check

QUICK = {"grace": 50, "tau": 0.3, "delta": 0.01}


def learnt(source, rows=2000, members=0, **settings):
    tree = ex.HoeffdingTree(**QUICK | settings)
    model = ex.OnlineBagging(tree, members=members) if members else tree
    return model.learn(ex.Stream(source).take(rows))


def test_the_diagram_counts_every_row_of_the_stream():
    tree = learnt("random-tree", 3000)
    found = cards(tree, row=0, levels="all")
    assert found["heading"].lines[0] == "Hoeffding tree for class (random-tree), after 3,000 rows"
    assert "3,000 rows" in found["node1"].words and overlapping(found) == 0
    assert len(found) - 1 == tree.nodes > 5
    assert rules(tree).count("→") == tree.nodes - tree.size
    assert b"<svg" in render(tree, "svg", picture="plane") and "<svg" in tree._repr_svg_()


def test_online_bagging_is_a_sheet_with_members():
    forest = learnt("moons", members=3)
    assert sum(name.endswith("frame") for name in cards(forest)) == 3
    assert "draws" in rules(forest, member=1)


@pytest.mark.parametrize("leaves", ["majority", "bayes", "adaptive"])
@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("penguins", {}),
        ("penguins", {"members": 3}),
        ("penguins", {"rows": 5}),
        ("house_votes", {"drop_poor": True}),
        ("random-tree", {"max_active": 3, "numeric": "histogram"}),
        ("moons", {"drift": True, "start": 100}),
    ],
)
def test_the_exported_function_predicts_as_the_tree_does(source, settings, leaves):
    check(learnt(source, leaves=leaves, **settings))


def test_leaves_that_may_overrule_their_majority_say_so():
    assert "naive Bayes" in rules(learnt("moons", leaves="bayes"))
    assert "naive Bayes" not in rules(learnt("moons"))


def test_past_steps_are_refused():
    with pytest.raises(ex.InputError, match="keeps no past steps"):
        render(learnt("moons"), "svg", step=1)
