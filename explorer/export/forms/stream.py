"""A tree that learnt from a stream: how each split was won, who sleeps, and who is on trial."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.engine.node import Node
from explorer.engine.wording import amount
from explorer.export.forms.forest import MAJORITY, name
from explorer.export.forms.tree import branches, draw, write
from explorer.export.graph import Graph
from explorer.export.program import PythonProgram, literal
from explorer.export.room import Room
from explorer.export.subject import Subject
from explorer.views.card import WON

BAYES = "Each leaf shows its commonest class, which its naive Bayes model may overrule."

NAIVE_BAYES = '''
def naive_bayes(row, leaf):
    """Return the likeliest class. For each, a leaf holds its prior and a model of each feature.

    A number has a bell curve, (mean, variance); a category has the probability of each value.
    """
    scores = {}
    for label, (prior, features) in leaf.items():
        score = math.log(prior)
        for name, model in features.items():
            value = row[name]
            if isinstance(model, dict):
                score += math.log(model.get(value, 1))
            elif not math.isnan(value):
                mean, variance = model
                score -= (math.log(variance) + (value - mean) * (value - mean) / variance) / 2
        scores[label] = score
    best = max(scores.values())
    return next(label for label, score in scores.items() if score >= best - 1e-12)
'''


def moment(subject: Subject) -> str:
    return f"after {amount(subject.model.rows, 'row')}"


def unit(subject: Subject) -> str:
    return "row" if subject.model is subject.whole else "draw"


def reading(subject: Subject) -> str:
    inherited = "A leaf's counts include an estimated share of its parent's."
    trial = " An alternate is on trial, and may take the place of the node that it comes from."
    words = inherited if subject.model.leaves == "majority" else BAYES
    return words + trial * bool(_rivals(subject))


def forest_name(subject: Subject) -> str:
    return name(subject, "Online bagging")


def forest_reading(subject: Subject) -> str:
    return MAJORITY if subject.model.sharpener.leaves == "majority" else BAYES


def diagram(subject: Subject, room: Room) -> Graph:
    # The rows that a histogram would show are gone.
    room = replace(room, settings=replace(room.settings, histograms=False))
    return draw(subject, room, _mark, _below)


def rules(subject: Subject) -> Iterator[str]:
    yield from write(subject, subject.model.root, "all rows", _mark)
    for rival in _rivals(subject):
        yield ""
        yield from write(subject, rival.alternate, f"alternate of node {rival.number}", _mark)


def _mark(node: Any) -> str:
    marks = [f"node {node.number}", WON.get(node.how), "asleep" * node.asleep]
    return " · ".join(filter(None, marks))


def _below(node: Any) -> list[Any]:
    return [*node.children, *filter(None, [node.alternate])]


def _rivals(subject: Subject) -> list[Any]:
    """Return the nodes that have an alternate."""
    nodes = [subject.model.root]
    for node in nodes:
        nodes += _below(node)
    return [node for node in nodes if node.alternate]


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    def answer(leaf: Node) -> str:
        if subject.model.leaves == "majority" or not (
            own := subject.model.naive_bayes(leaf.number)
        ):
            return program.answer(leaf.value)
        program.needs(NAIVE_BAYES)
        entries = {literal(subject.classes[c]): literal(model) for c, model in own.items()}
        return f"naive_bayes(row, {program.table(f'{name}leaf_{leaf.number}', entries)})"

    return branches(subject, program, answer)
