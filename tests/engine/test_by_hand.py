"""Cuts made by hand: in Python, and as the text of a link or a flag."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.engine.searches.cut_lists import read_cuts, spell_cuts
from explorer.recipe import Recipe

QUARTERS = {"": ("x", 0), "L": ("y", 0), "R": ("y", 0)}


def by_hand(cuts, then=None, pivot=None, **settings):
    return ex.Tree(pivot or ex.Axis(), search=ex.ByHand(cuts, then), **settings)


def test_three_cuts_by_hand_beat_the_greedy_tree_on_xor():
    wins = 0
    for seed in range(20):
        train, test = ex.load("xor", seed=seed).split(0.25, seed)
        mine, greedy = by_hand(QUARTERS).fit(train), ex.Tree(depth=2).fit(train)
        quarter = np.where((test.X[:, 0] >= 0) == (test.X[:, 1] >= 0), "A", "B")
        assert mine.size == 3 and (mine.predict(test) == quarter).all()
        assert mine.root.gain < greedy.root.gain  # the greedy tree wins the first move
        wins += mine.error(test) < greedy.error(test)
    assert wins >= 18


def test_the_weather_tables_gains_and_sentences():
    weather = ex.load("weather")
    first, left, right = by_hand({"": ("outlook", ["overcast"])}).fit(weather).steps()
    assert first.node.gain == pytest.approx(0.226000, abs=1e-6)
    assert str(first).endswith("Cut by hand: outlook is overcast, gain 0.226.")
    assert str(left).endswith("nobody cut it by hand.") and "every row is yes" in str(right)
    tree = by_hand({"": ("outlook", None), "(2)": ("humidity", None)}, pivot=ex.Multiway())
    root = tree.fit(weather).root
    assert root.gain == pytest.approx(0.246750, abs=1e-6)
    assert [len(child.children) for child in root.children] == [0, 0, 2]


@pytest.mark.parametrize("name", ["moons", "hill", "penguins"])
@pytest.mark.parametrize(
    ("features", "then"),
    [
        *((features, then) for features in ("all", 1) for then in (ex.Exhaustive(), ex.BestOf(3))),
        ("all", ex.Random()),
    ],
)
def test_other_nodes_are_searched_as_if_nobody_had_touched_the_tree(name, features, then):
    data = ex.load(name)
    plain = ex.Tree(search=then, features=features, depth=4).fit(data)
    path, node = next((p, n) for p, n in zip("LR", plain.root.children, strict=True) if n.children)
    question = node.question
    where = question.categories(1) if question.threshold is None else question.threshold
    mine = by_hand({path: (question.subject, where)}, then, features=features, depth=4).fit(data)
    for own, its in zip(mine.steps(), plain.steps(), strict=True):
        if own.node.number == node.number:
            assert "Cut by hand" in str(own)
        else:
            assert str(own) == str(its)


def test_missing_values_go_where_they_gain_more():
    X = np.array([[1], [2], [8], [9], [np.nan], [np.nan]])
    for labels in ("aabbaa", "aabbbb"):
        tree = by_hand({"": ("x0", 5)}).fit(X, list(labels))
        assert "".join(tree.predict(X)) == labels


def test_every_member_of_a_forest_gets_the_cuts():
    forest = ex.Bagging(by_hand({"L": ("y", -0.25)}, ex.Exhaustive()), members=4)
    forest.sharpener.search.cuts[""] = "x", 0.125
    forest.fit(ex.load("xor"))
    for member in map(forest.member, range(4)):
        assert [str(n.question) for n in list(member.root.walk())[:2]] == ["x ≥ 0.125", "y ≥ -0.25"]
        assert "Cut by hand" in str(member.steps()[1])


def test_it_prints_as_its_code_and_pickles():
    data = ex.load("xor")
    tree = by_hand(QUARTERS).fit(data)
    for twin in (eval(tree.python("ex.")).fit(data), pickle.loads(pickle.dumps(tree))):
        assert list(map(str, twin.steps())) == list(map(str, tree.steps()))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: by_hand({"left": ("island", ["Dream"])}), "such as 'LR'"),
        (lambda: by_hand({"": 3}), "a feature and where"),
        (lambda: by_hand({"": ("wing", 3)}), "no feature 'wing'"),
        (lambda: by_hand({"": ("island", 3)}), "needs a list"),
        (lambda: by_hand({"": ("island", "Dream")}), "needs a list"),
        (lambda: by_hand({"": ("island", ["Wight"])}), "no category 'Wight'"),
        (lambda: by_hand({"": ("island", None)}), "multiway"),
        (lambda: by_hand({"": ("island", [])}), "at the root leaves too few rows"),
        (lambda: by_hand({"": ("body_mass_g", float("nan"))}), "needs a threshold"),
        (lambda: by_hand({"": ("island", ["Dream"])}, min_leaf=200), "too few rows"),
        (lambda: by_hand({"": ("island", ["Dream"]), "R": ("island", ["Dream"])}), "at node R"),
        (lambda: by_hand({}, pivot=ex.Kernel()), "axis or multiway"),
        (lambda: ex.Fern(search=ex.ByHand()), "nodes of a tree"),
    ],
)
def test_a_cut_that_makes_no_sense_is_refused(make, reason):
    with pytest.raises(ex.InputError, match=reason):
        make().fit(ex.load("penguins"))


NAMES = st.text("ab ,:>=|%3é", min_size=1, max_size=6)
PATHS = st.lists(st.sampled_from(["L", "R", "(2)", "(11)"]), max_size=4).map("".join)
WHERE = st.none() | st.floats(allow_nan=False, allow_infinity=False) | st.lists(NAMES, max_size=3)


@given(st.dictionaries(PATHS, st.tuples(NAMES, WHERE), max_size=5))
def test_any_cuts_survive_being_spelt(cuts):
    assert read_cuts(spell_cuts(cuts)) == cuts


@pytest.mark.parametrize(
    "text",
    ["x>=inf", "x>=", "x>0", "Q:x>=0", "x>=0,x>=1", "x>=0,", "L" * 101 + ":x>=0", "x" * 4001],
)
def test_bad_cuts_in_a_link_fall_back_and_the_rest_holds(text):
    recipe = Recipe.from_link({"cuts": text, "depth": "2"})[0]
    mended, notes = recipe.mended(recipe.table())
    assert mended.given == {"depth": 2} and len(notes) == 1


def test_flags_spell_the_same_model_and_refuse_cuts_that_would_do_nothing():
    flags = {"cuts": "x>=0,L:y>=0,R:y>=0", "uncut": "leaf"}
    search = Recipe.from_flags(flags).model().search
    assert (search.cuts, search.then) == (QUARTERS, None)
    with pytest.raises(ex.InputError, match="single tree"):
        Recipe.from_flags(flags | {"sharpener": "fern"})
