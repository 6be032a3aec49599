"""A fern: its questions, and the table that their answers index."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.wording import amount
from explorer.export.cards import GAP, Cards
from explorer.export.graph import Box, Graph
from explorer.export.histogram import histogram
from explorer.export.labels import NOTHING, Label, LabelGrid, Phrase, Words, stack
from explorer.export.program import PythonProgram
from explorer.export.room import Room
from explorer.export.subject import Subject

APART = 13, 5  # round each question, so that two histograms never read as one


def reading(subject: Subject) -> str:
    return "Every row is asked every question, and its answers pick a line of the table."


def diagram(subject: Subject, room: Room) -> Graph:
    fern = subject.model
    questions, cells = fern.questions, fern.cells
    lengths = [min(len(cells), 2**level) for level in range(len(questions) + 1)]
    length = lengths[room.levels(len(questions) + length for length in lengths)]
    cards = Cards(subject, room.histograms(len(questions)))
    own = None if subject.row is None else int(fern.leaves(subject.row[None])[0])
    fullest = sorted(cells, key=lambda c: (c != own, -cells[c].weight))
    lookup = _lookup(cards, cells, sorted(fullest[:length]), len(questions), own)
    table = Box(lookup, pen := cards.outline(False))
    if not questions:
        return Graph({"table": table})
    asked = [_asked(cards, i, subject.shows(q), own) for i, q in enumerate(questions)]
    most = 1 if subject.settings.direction == "right" else 5 if room.alone else 2
    across = math.ceil(len(asked) / math.ceil(len(asked) / most))
    asked += [NOTHING] * (-len(asked) % across)
    lines = [asked[i : i + across] for i in range(0, len(asked), across)]
    start = Box(LabelGrid(lines, "l" * across, APART, top=True), pen)
    edge = cards.edge("questions", "table", "the answers", 0.2, False)
    return Graph({"questions": start, "table": table}, [edge])


def _asked(cards: Cards, index: int, question: Question, own: int | None) -> Label:
    answers = [
        Phrase(
            _digit(cards, digit, own is not None and own >> index & 1 == digit),
            Words(f" if {label}", size=10, line=30),
        )
        for digit, label in enumerate(question.labels)
    ]
    name = Words(f"Q{index + 1}  ", cards.theme.muted, bold=True)
    return stack(
        Phrase(name, Words(question.subject, bold=True)),
        None if own is None else cards.own_answer(question),
        histogram(cards, question),
        *answers,
        gap=GAP,
        align="l",
    )


def _digit(cards: Cards, digit: int, lit: bool) -> Words:
    return Words(digit, cards.theme.accent if lit else "", 10, bold=True)


def _lookup(
    cards: Cards, cells: dict[int, Node], shown: list[int], depth: int, own: int | None
) -> LabelGrid:
    subject, theme, empty = cards.subject, cards.theme, _empty(cards.subject)
    subject.tell_apart([empty, *(cells[key] for key in shown)])
    lit, stripe = theme.washed(theme.accent, 0.18), theme.washed(theme.grid, 0.45)
    names = [*(f"Q{i + 1}" for i in range(depth)), "cell", "holds", "", "", "predicts"]
    rows: list[list[Label]] = [[cards.small(name, bold=True) for name in names]]
    shades = [""]
    for i, key in enumerate(shown):
        subject.progress(i, len(shown))
        node, digits = cells[key], (_digit(cards, key >> q & 1, key == own) for q in range(depth))
        holds = cards.small(subject.size(node)), cards.bar(node), stack(*cards.counts(node))
        rows.append([*digits, cards.small(str(key)), *holds, cards.verdict(node, 10)])
        shades.append(lit if key == own else stripe * (i % 2 == 0))
    if hidden := len(cells) - len(shown):
        rows.append([cards.more(hidden, "cell")])
        shades.append("")
    if unused := 2**depth - len(cells):
        words = cards.small(f"{amount(unused, 'other cell')}, with no rows")
        rows.append([words, cards.verdict(empty, 10)])
        shades.append(lit * (own is not None and own not in cells))
    return LabelGrid(rows, "c" * (len(names) - 1) + "l", (4, 3), shades)


def _empty(subject: Subject) -> Node:
    """Return a cell that no training row reached."""
    return Node(0, np.zeros(1), subject.model.empty, 0)


def rules(subject: Subject) -> Iterator[str]:
    questions, cells, empty = subject.model.questions, subject.model.cells, _empty(subject)
    subject.tell_apart([empty, *cells.values()])
    for i, question in enumerate(map(subject.shows, questions)):
        yield f"Q{i + 1} is 1 if {question.condition(1)}, and 0 if {question.condition(0)}"
    names = [f"Q{i + 1}" for i in range(len(questions))]
    yield from ["", " ".join(names)] * bool(names)
    for done, (key, node) in enumerate(cells.items()):
        subject.progress(done, len(cells))
        digits = [f"{key >> i & 1:>{len(name)}}" for i, name in enumerate(names)]
        yield f"{' '.join(digits) or 'all rows'} {subject.outcome(node)}"
    if len(cells) < 2 ** len(questions):
        yield f"any other answers {subject.outcome(empty)}"


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    return _looked_up(subject.model, program, name, program.answer)


def _looked_up(
    fern: Any, program: PythonProgram, name: str, entry: Callable[[Floats], str]
) -> Iterator[str]:
    questions = fern.questions
    cells = {
        str(tuple(key >> i & 1 for i in range(len(questions)))): entry(node.value)
        for key, node in fern.cells.items()
    }
    yield "answers = ("
    yield from (f"    {program.takes(question, 1)}," for question in questions)
    yield ")"
    yield f"return {program.table(f'{name}cells', cells)}.get(answers, {entry(fern.empty)})"


def by_bayes(subject: Subject, program: PythonProgram) -> Iterator[str]:
    """Yield the code of a forest of ferns, which starts from the prior and adds up evidence."""
    forest, votes = subject.model, subject.model.votes.tolist()
    counts = np.bincount(subject.data.outcome, forest.weights_, len(subject.classes)) + 1
    yield f"scores = {np.log(counts / counts.sum()).tolist()!r}  # the logarithm of each prior"
    yield "for weight, evidence in ["
    for i, vote in enumerate(votes):
        subject.progress(i, len(votes))
        fern, name = forest.member(i), f"member_{i + 1}"
        body = _looked_up(fern, program, f"{name}_", partial(_evidence, fern.empty))
        yield f"    ({vote * len(votes) / sum(votes)!r}, {program.function(name, body)}),"
    yield "]:"
    yield "    scores = [score + weight * e for score, e in zip(scores, evidence)]"
    yield "return " + program.elected("[math.exp(score - max(scores)) for score in scores]")


def _evidence(prior: Floats, shares: Floats) -> str:
    return repr(np.log(shares / prior).tolist())
