"""A boosted chain: one small tree a round, each with its say."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from explorer.engine.wording import amount, apart, number, percent
from explorer.export.cards import Cards
from explorer.export.graph import Graph
from explorer.export.labels import Words
from explorer.export.program import PythonProgram
from explorer.export.room import Room
from explorer.export.rules import indented
from explorer.export.subject import DIGITS, Subject


def reading(subject: Subject) -> str:
    if subject.data.classes is None:
        return "The prediction is the start plus a share of each round's correction."
    return "Each round gives its say, α, to one class, and the largest sum wins."


def diagram(subject: Subject, room: Room) -> Graph:
    numbers, rounds = subject.data.classes is None, _counted(subject)
    start, parts = f"the mean, {_start(subject)}," if numbers else "", []
    shown = rounds[: room.rounds(len(rounds))]
    for i, round in enumerate(shown):
        if numbers:
            before = f"start at {start} and " * (round.number == 1)
            about = f"{before}add {number(round.vote)} × this · MSE {number(round.error, 4)}"
        else:
            about = f"α = {number(round.vote)} · error {percent(round.error)}"
        parts.append((f"Round {round.number}", about, subject.part(round.tree, i, len(shown))))
    graph = sum_of(subject, room, parts, start and f"{start} is all it knows")
    graph.scale = ("lowest residual", "highest") if numbers else None
    if hidden := len(rounds) - len(shown):
        graph.left_out = f"{amount(hidden, 'later round')} not shown"
    return graph


def sum_of(
    subject: Subject, room: Room, parts: Sequence[tuple[str, str, Subject]], bare: str
) -> Graph:
    """Return rounds added up, each under its title and a note. With none, say `bare`."""
    cards = Cards(subject)
    graph = Graph(between=Words("+", cards.theme.muted, 15, bold=True))
    if not parts:
        graph.parts["start"] = cards.framed(Graph(), "No round counts yet", bare)
    for i, (title, about, own) in enumerate(parts, 1):
        part = own.form.diagram(own, room.shared(len(parts)))
        graph.parts[f"round{i}"] = cards.framed(part, title, about)
    return graph


def rules(subject: Subject) -> Iterator[str]:
    numbers, rounds = subject.data.classes is None, _counted(subject)
    yield f"Start at the mean, {_start(subject)}" if numbers else "Start at 0 votes"
    for i, round in enumerate(rounds):
        if numbers:
            about = f"add {number(round.vote)} × this; then MSE {number(round.error, 4)}"
        else:
            about = f"α = {number(round.vote)}; weighted error {percent(round.error)}"
        yield from ["", f"Round {round.number}: {about}"]
        yield from indented(subject.part(round.tree, i, len(rounds)))


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    rounds, ballots = _counted(subject), []
    for i, round in enumerate(rounds):
        own = subject.part(round.tree, i, len(rounds))
        ballots.append((round.vote, program.call(f"{name}round_{round.number}", own)))
    return program.combined(ballots, f"{subject.model.start!r} + {{}}")


def _counted(subject: Subject) -> list[Any]:
    return [round for round in subject.model.history if round.vote]


def _start(subject: Subject) -> str:
    return start_of(subject, float(subject.model.start))


def start_of(subject: Subject, start: float) -> str:
    """Spell the mean finely enough for the corrections that are added to it."""
    correction = np.ptp(subject.data.outcome) / 100 if len(subject.data) else 1
    return apart([start, start + correction], DIGITS)[start]
