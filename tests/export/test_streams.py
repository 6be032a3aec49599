"""A tree that learnt from a stream exports as any other does."""

import numpy as np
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


def test_a_diagram_marks_each_split_and_shows_an_alternate_on_trial():
    tree = ex.HoeffdingTree(drift=True)
    x = np.random.default_rng(0).random(6000)
    for _ in tree.watch({"x": x}, np.where((x > 0.5) == (np.arange(6000) < 3000), "a", "b")):
        if rivals := [node for node in tree.root.walk() if node.alternate]:
            break
    found = cards(tree, levels="all")
    for node in tree.root.walk():
        mark = {"bound": " · ✓ bound", "tie": " · ≈ tie", "": ""}[node.how]
        assert found[f"node{node.number}"].lines[-1] == f"node {node.number}{mark}"
    rival = rivals[0]
    assert (
        found[f"node{rival.number}"].branches["alternate"].name == f"node{rival.alternate.number}"
    )
    assert f"alternate of node {rival.number}" in rules(tree) and overlapping(found) == 0


def test_a_sleeping_leaf_says_so():
    tree = learnt("random-tree", max_active=2)
    asleep = sum(node.asleep for node in tree.root.walk())
    assert rules(tree).count("asleep") == asleep > 0


def test_a_notebook_shows_the_first_members_of_an_online_forest():
    assert "first 6 members of 7" in learnt("moons", 100, members=7)._repr_svg_()
