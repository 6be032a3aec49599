"""Models built from given questions and numbers."""

import numpy as np
import pytest
from pytest import approx

import explorer as ex

DATA = ex.Dataset.of(
    {"x": [1, 2, 3, 4, None, 6], "soil": ["clay", "sand", "loam", "clay", "sand", "loam"]},
    [1.5, 2.5, 3.5, 4.5, 5.5, 6.5],
)
NEW = {"x": [0, 9, 9, None], "soil": ["clay", "clay", "sand", "loam"]}


def test_a_tree_asks_what_it_was_given_and_fills_in_the_other_leaves(monkeypatch):
    monkeypatch.setattr(ex.Search, "best_question", None)  # no search may run
    tree = ex.Tree().given(DATA, {"": ("x", 3, 1), "R": ("soil", ["clay"])}, {"RR": 40})
    assert tree.predict(NEW) == approx([2, 40, (3.5 + 5.5 + 6.5) / 3, (3.5 + 5.5 + 6.5) / 3])
    assert [node.weight for node in tree.root.walk()] == [6, 2, 4, 3, 1]
    assert tree.at(1).predict(NEW) == approx([2, 5, 5, 5])


def test_its_steps_claim_no_search_and_its_diagram_can_be_drawn(tmp_path):
    tree = ex.Tree().given(DATA, {"": ("x", 100), "R": ("x", 200)}, {"RR": -1})
    said = [str(step) for step in tree.steps()]
    assert "Chosen by hand: x ≥ 100" in said[0]
    assert said[2] == "No row reaches node 3. Its question is x ≥ 200."
    assert not any("Best of" in sentence for sentence in said)
    assert tree.predict({"x": [150, 250], "soil": ["clay"] * 2}) == approx([4, -1])
    ex.export(tree, tmp_path / "tree.svg")
    assert "200" in (tmp_path / "tree.svg").read_text(encoding="utf-8")


def test_a_fitted_tree_can_be_rebuilt_from_its_questions():
    iris = ex.load("iris")
    tree, cuts = ex.Tree(depth=4).fit(iris), {}
    pending = [("", tree.root)]
    for path, node in pending:
        if question := node.question:
            cuts[path] = question.subject, question.threshold
            pending += zip([path + "L", path + "R"], node.children, strict=True)
    rows = np.random.default_rng(0).uniform(0, 8, (500, 4))
    assert ex.Tree().given(iris, cuts).predict_proba(rows) == approx(tree.predict_proba(rows))


def test_a_fern_takes_values_for_its_cells_even_empty_ones():
    fern = ex.Fern().given(DATA, [("x", 5), ("soil", ["clay"])], {3: 30, 2: 20})
    assert fern.predict(NEW) == approx([20, 30, 6.5, (2.5 + 3.5 + 5.5) / 3])
    assert all("Chosen by hand" in str(step) for step in fern.steps())


@pytest.mark.parametrize(
    ("cuts", "values", "words"),
    [
        ({"L": ("x", 1)}, {}, "no node L"),
        ({"": ("x", ["clay"])}, {}, "needs a threshold"),
        ({"": ("x", 1, 2)}, {}, "perhaps 0 or 1"),
        ({"": ("x", 1)}, {"L": "many"}, "must be a number"),
    ],
)
def test_what_makes_no_tree_is_refused(cuts, values, words):
    with pytest.raises(ex.InputError, match=words):
        ex.Tree().given(DATA, cuts, values)
