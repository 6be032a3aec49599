"""A sharpener of a new form, written outside the package, is stepped, shown and exported."""

import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pytest

import explorer as ex
from explorer.engine.batch.stored import Stored
from explorer.engine.goals import Gain
from explorer.engine.steps.step import Step
from explorer.export import render
from explorer.export.cards import Cards
from explorer.export.graph import Box, Graph, Pen
from explorer.export.labels import Words
from tests.app.driver import App, chromium


@dataclass(eq=False)
class Lists(Stored):
    """Each level has a question for each member, and what a yes predicts."""

    members: int
    classes: int
    levels: list
    otherwise: list  # what is predicted of the rows that no level, one level, ... leave over

    @property
    def sizes(self):
        return np.full(self.members, len(self.levels))

    def only(self, member):
        own = np.array([member])
        levels = [(questions.take(own), says[own]) for questions, says in self.levels]
        return Lists(1, self.classes, levels, [says[own] for says in self.otherwise])

    def leaves(self, ask, member, rows):
        answers = [ask(questions, rows, member) for questions, _ in self.levels]
        return np.argmax([*answers, np.ones(len(rows))], axis=0)

    def outputs(self, ask, member, rows):
        says = np.array([*(says for _, says in self.levels), self.otherwise[len(self.levels)]])
        return says[self.leaves(ask, member, rows), member]


def decision_list(rest, search, measure, depth):
    for _ in range(depth):
        question = search.best_question(rest, Gain(measure))
        yes, rest = rest.rows_where(question.answer == 1), rest.rows_where(question.answer == 0)
        yield question.questions, *(nodes.summary(measure)[1] for nodes in (yes, rest))


@dataclass(eq=False, repr=False)
class Rule(Step):
    kind = "rule"

    question: object
    says: np.ndarray

    def __str__(self):
        return f"If {self.question}, say {self.data.classes[self.says.argmax()]}."


def rules(subject):
    yield from map(str, subject.model.steps())
    yield f"Otherwise say {subject.classes[subject.model.otherwise.argmax()]}."


def diagram(subject, room):
    pen = Pen("#000000", 1, "#ffffff")
    boxes = {line: Box(Words(line), pen) for line in rules(subject)}
    edges = [Cards(subject).edge(one, other, "no", 1, False) for one, other in pairwise(boxes)]
    return Graph(boxes, edges)


def code(subject, program, prefix):
    for rule in subject.model.steps():
        yield f"if {program.takes(rule.question, 1)}:"
        yield f"    return {program.answer(rule.says)}"
    yield f"return {program.answer(subject.model.otherwise)}"


class DecisionList(ex.Sharpener):
    form = ex.Form("decision list", diagram=diagram, rules=rules, code=code)

    def sharpen(self, rows, search):
        root = rows.roots()
        found = list(decision_list(root, search, self.impurity, self.depth))
        otherwise = [root.summary(self.impurity)[1], *(level[2] for level in found)]
        return Lists(len(root), root.classes, [level[:2] for level in found], otherwise)

    @property
    def questions(self):
        everyone = np.arange(len(self.data))
        return [self.menu_.question(questions, 0, everyone) for questions, _ in self.stored.levels]

    @property
    def otherwise(self):
        return self.stored.otherwise[self.size][0]

    def steps(self, order="breadth"):
        levels = zip(self.questions, self.stored.levels, strict=True)
        about = self.data, self.impurity
        return [Rule(*about, asks, says[0], method=decision_list) for asks, (_, says) in levels]

    def at(self, step, order="breadth"):
        return self.with_state(stored_=replace(self.stored, levels=self.stored.levels[:step]))


# Ten rows of a, then ten of b, then twenty of c: the first cut takes off c, and the second b.
DATA = ex.Dataset.of({"x": range(40), "y": [0, 1] * 20}, [*"a" * 10, *"b" * 10, *"c" * 20])
RULES = ["If x ≥ 19.5, say c.", "If x ≥ 9.5, say b.", "Otherwise say a."]


def test_it_is_stepped_and_shown(tmp_path):
    model = DecisionList(depth=2).fit(DATA)
    assert [str(step) for step in model.steps()] == RULES[:2]
    ex.export(model, tmp_path / "list.html")
    with chromium() as browser, App(browser) as app:
        assert (
            "A decision list will learn from 40 rows" in app.open(tmp_path / "list.html").narration
        )
        assert app.press("Step").narration == RULES[0]
        assert app.panel("structure").inner_text() == "x ≥ 19.5"
        assert "training 25%" in app.panel("readings").inner_text()
        assert app.rows("plane.surface")["image"]
        assert "the error is 0% on training rows" in app.press("Step").narration
    assert "def decision_list(" in ex.show(model).recording.panels["source"].values[1]


def test_it_is_exported():
    model = DecisionList(depth=2).fit(DATA)
    assert render(model, "txt").decode().splitlines()[2:] == RULES
    assert render(model, "txt", step=1).decode().splitlines()[2:] == [RULES[0], RULES[2]]
    assert all(rule in render(model, "svg").decode() for rule in RULES)
    exec(render(model, "py"), program := {})
    assert [program["predict"]({"x": x, "y": 0}) for x in (3, 15, 30)] == ["a", "b", "c"]


def test_it_works_under_a_conditioner():
    forest = ex.Bagging(DecisionList(depth=2), members=3).fit(DATA)
    assert "A forest of 3 decision lists" in ex.show(forest).recording.narration[0]
    assert len(ex.show(forest, member=1).recording.narration) == 3
    assert render(forest, "txt").decode().count("Otherwise say") == 3
    assert "Bagging of 3 decision lists" in render(forest, "svg").decode()


def test_a_name_is_enough_to_show_it_and_an_export_says_what_it_lacks():
    class Bare(DecisionList):
        form = ex.Form("list")

    model = Bare(depth=2).fit(DATA)
    assert ex.show(model).recording.narration[1] == RULES[0]
    with pytest.raises(ex.InputError, match="its Form has no rules"):
        render(model, "txt")


def test_exporting_a_diagram_loads_no_part_of_the_screen():
    program = (
        "import sys, explorer as ex; from explorer.export import render;"
        "render(ex.Fern().fit(ex.load('iris')), 'dot'); sys.exit('bokeh' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
