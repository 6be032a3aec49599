"""Gradient boosting: a start, and each round's trees or ferns to add to it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from explorer.engine.arrays import Floats
from explorer.engine.wording import amount, listed, number, quoted
from explorer.export.forms.chain import start_of, sum_of
from explorer.export.graph import Graph
from explorer.export.program import PythonProgram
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


class _ScoreProgram(PythonProgram):
    """Writes rounds, whose leaves are numbers even where the target has classes."""

    def answer(self, value: Floats) -> str:
        return repr(float(value[0]))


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
    model, scores = subject.model, len(subject.model.start)
    most = room.rounds(model.kept * scores)
    most = most // scores * scores or most  # whole rounds, if there is room for one
    shown = [(title, loss and f"then {loss}", own) for _, title, loss, own in _trees(subject, most)]
    graph = sum_of(subject, room, shown, "the start is all it knows")
    graph.scale = "lowers the score", "raises it"
    if scores > 1:  # neighbours add to different scores
        graph.between = None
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
        yield from ["", f"{title}: {about}", *indented(own)]


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    start, rate = subject.model.start.tolist(), subject.model.rate
    scores, plain, calls = len(start), _ScoreProgram(**vars(program)), []
    for i, (step, _, _, own) in enumerate(_trees(subject)):
        called = f"{name}round_{step.number}" + f"_class_{i % scores}" * (scores > 1)
        calls.append(plain.call(called, own))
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
    yield f"return {program.elected(shares)}"
