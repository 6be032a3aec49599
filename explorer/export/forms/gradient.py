"""Gradient boosting: a start, and each round's trees or ferns to add to it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from explorer.engine.wording import amount, listed, number, quoted
from explorer.export.cards import Cards
from explorer.export.forms.chain import start_of
from explorer.export.graph import Graph
from explorer.export.labels import Words
from explorer.export.program import VOTE, Program
from explorer.export.room import Room
from explorer.export.rules import indented
from explorer.export.subject import Subject

NAMED = 12  # classes whose start a heading gives

SOFTMAX = '''
def probabilities(scores):
    """Return each class's probability: its share of e to the power of the score."""
    odds = [math.exp(score - max(scores)) for score in scores]
    return [own / sum(odds) for own in odds]
'''


def reading(subject: Subject) -> str:
    model, classes = subject.model, subject.classes
    rate = model.rate
    start = f"its start ({_start(subject, NAMED)})" if len(model.start) > 1 else _start(subject)
    total = f"{start} plus {f'{number(rate)} × ' * (rate != 1)}its leaf in each round"
    if not classes:
        return f"A row's prediction is {total}."
    if len(model.start) > 1:
        return f"A row's score for each class is {total}. The class with the largest wins."
    last = quoted(classes[-1])
    return f"A row's score is {total}. It is the log odds of {last}."


def _start(subject: Subject, most: int | None = None) -> str:
    start = subject.model.start.tolist()
    if not subject.classes:
        return start_of(subject, start[0])
    if len(start) == 1:
        return number(start[0], 4)
    pairs = zip(start, subject.classes, strict=True)
    return listed((f"{number(s, 4)} for {quoted(c)}" for s, c in pairs), most=most)


def _trees(subject: Subject, most: int | None = None) -> Iterator[tuple[Any, str, str, Subject]]:
    """Yield the first so many trees that count: each one's step, title, loss and subject."""
    model = subject.model
    scores = len(model.start)
    among = min(model.kept * scores, most or model.kept * scores)
    trees = ((step, c) for step in model.replay() for c in range(scores))
    for i, (step, c) in enumerate(islice(trees, among)):
        title = f"Round {step.number}" + (
            f", for {quoted(subject.classes[c])}" if scores > 1 else ""
        )
        after = len(subject.data) and c == scores - 1
        loss = f"{step.loss} {number(step.training[1], 4)}" if after else ""
        yield step, title, loss, subject.part(step.trees[c], i, among)


def diagram(subject: Subject, room: Room) -> Graph:
    cards, model = Cards(subject), subject.model
    scores, most = len(model.start), room.parts or model.kept * len(model.start)
    if not room.alone and subject.settings.levels != "all":
        most = min(most, max(1, room.boxes // 7))
    most = most // scores * scores or most  # whole rounds, if there is room for one
    shown = list(_trees(subject, most))
    graph = Graph(between=Words("+", cards.theme.muted, 15, bold=True) if scores == 1 else None)
    graph.scale = "lowers the score", "raises it"
    if not shown:
        about = "the start is all it knows"
        graph.parts["start"] = cards.framed(Graph(), "No round counts yet", about)
    for i, (_, title, loss, own) in enumerate(shown):
        part = own.form.diagram(own, room.shared(len(shown)))
        graph.parts[f"round{i + 1}"] = cards.framed(part, title, loss and f"then {loss}")
    if hidden := model.kept * scores - len(shown):
        graph.left_out = (
            f"{amount(hidden, f'later {model.shape}' if scores > 1 else 'later round')} not shown"
        )
    return graph


def rules(subject: Subject) -> Iterator[str]:
    rate = subject.model.rate
    yield f"Start at {_start(subject)}"
    for _, title, loss, own in _trees(subject):
        about = f"add {f'{number(rate)} × ' * (rate != 1)}this{loss and f'; then {loss}'}"
        yield from ["", f"{title}: {about}", *indented(own.form.rules(own))]


def code(subject: Subject, program: Program, name: str) -> Iterator[str]:
    start, rate = subject.model.start.tolist(), subject.model.rate
    scores, plain = len(start), Program(subject.data)
    plain.definitions, plain.helpers = program.definitions, program.helpers
    plain.answer = lambda value: repr(float(value[0]))  # type: ignore[method-assign]
    calls = []
    for i, (step, _, _, own) in enumerate(_trees(subject)):
        called = f"{name}round_{step.number}" + f"_class_{i % scores}" * (scores > 1)
        calls.append(program.function(called, own.form.code(own, plain, f"{called}_")))
    yield "rounds = ["
    yield from (f"    [{', '.join(calls[i : i + scores])}]," for i in range(0, len(calls), scores))
    yield "]"
    yield f"scores = {start!r}"
    yield "for leaves in rounds:"
    yield f"    scores = [score + {float(rate)!r} * leaf for score, leaf in zip(scores, leaves)]"
    if not subject.classes:
        yield "return scores[0]"
        return
    program.needs(SOFTMAX)
    shares = f"probabilities({'[0.0, *scores]' if len(subject.classes) == 2 else 'scores'})"
    if getattr(program, "shares", False):
        yield f"return {shares}"
    else:
        program.needs(VOTE)
        yield f"return vote(zip({shares}, CLASSES))"
