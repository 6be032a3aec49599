"""A boosted chain: one small tree a round, each with its say."""

from collections.abc import Iterator

import numpy as np

from explorer.engine.wording import amount, apart, number, percent
from explorer.export.cards import Cards
from explorer.export.graph import Graph
from explorer.export.labels import Words
from explorer.export.program import Program
from explorer.export.room import Room
from explorer.export.rules import indented
from explorer.export.subject import DIGITS, Subject


def reading(subject: Subject) -> str:
    if subject.data.classes is None:
        return "The prediction is the start plus a share of each round's correction."
    return "Each round gives its say, α, to one class, and the largest sum wins."


def diagram(subject: Subject, room: Room) -> Graph:
    cards, numbers = Cards(subject), subject.data.classes is None
    rounds = [round for round in subject.model.history if round.vote]
    shown = rounds[: room.parts]
    if not room.alone and subject.settings.levels != "all":
        shown = shown[: max(1, room.boxes // 7)]
    graph = Graph(between=Words("+", cards.theme.muted, 15, bold=True))
    graph.scale = ("lowest residual", "highest") if numbers else None
    start = f"the mean, {_start(subject)}," if numbers else ""
    if not rounds:
        about = start and f"{start} is all it knows"
        graph.parts["start"] = cards.framed(Graph(), "No round counts yet", about)
    for i, round in enumerate(shown):
        if numbers:
            before = f"start at {start} and " * (round.number == 1)
            about = f"{before}add {number(round.vote)} × this · MSE {number(round.error, 4)}"
        else:
            about = f"α = {number(round.vote)} · error {percent(round.error)}"
        own = subject.part(round.tree, i, len(shown))
        part = own.form.diagram(own, room.shared(len(shown)))
        graph.parts[f"round{round.number}"] = cards.framed(part, f"Round {round.number}", about)
    if hidden := len(rounds) - len(shown):
        graph.left_out = f"{amount(hidden, 'later round')} not shown"
    return graph


def rules(subject: Subject) -> Iterator[str]:
    numbers, history = subject.data.classes is None, subject.model.history
    yield f"Start at the mean, {_start(subject)}" if numbers else "Start at 0 votes"
    for i, round in enumerate(history):
        if round.vote:
            if numbers:
                about = f"add {number(round.vote)} × this; then MSE {number(round.error, 4)}"
            else:
                about = f"α = {number(round.vote)}; weighted error {percent(round.error)}"
            yield from ["", f"Round {round.number}: {about}"]
            own = subject.part(round.tree, i, len(history))
            yield from indented(own.form.rules(own))


def code(subject: Subject, program: Program, name: str) -> Iterator[str]:
    history, ballots = subject.model.history, []
    for i, round in enumerate(history):
        if round.vote:
            own, called = subject.part(round.tree, i, len(history)), f"{name}round_{round.number}"
            body = own.form.code(own, program, f"{called}_")
            ballots.append((round.vote, program.function(called, body)))
    return program.combined(ballots, f"{subject.model.start!r} + {{}}")


def _start(subject: Subject) -> str:
    return start_of(subject, float(subject.model.start))


def start_of(subject: Subject, start: float) -> str:
    """Spell the mean finely enough for the corrections that are added to it."""
    correction = np.ptp(subject.data.outcome) / 100 if len(subject.data) else 1
    return apart([start, start + correction], DIGITS)[start]
