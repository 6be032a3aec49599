"""A forest: a sheet with one frame a member, each in its own form."""

from collections.abc import Iterator

from explorer.engine.arrays import Floats
from explorer.engine.sharpeners import Tree
from explorer.engine.wording import amount, apart
from explorer.export.cards import Cards
from explorer.export.graph import Graph
from explorer.export.program import VOTE, Ballots, PythonProgram, listing
from explorer.export.room import Room
from explorer.export.rules import indented
from explorer.export.subject import Subject
from explorer.forms import Form, form_of

LEAST = 4  # boxes of a member: a stump, and its frame
MAJORITY = "Each member votes for one class, and the class with the most votes wins."

SHARES = '''
def shares(ballots):
    """Return each class's share of the weight, given (weight, class shares) pairs."""
    totals = dict.fromkeys(CLASSES, 0.0)
    for weight, own in ballots:
        totals[vote(zip(own, CLASSES))] += weight
    return [total / sum(totals.values()) for total in totals.values()]
'''

MEDIAN = '''
def median(ballots):
    """Return the least value at which half of the weight is reached, of (weight, value) pairs."""
    ballots = sorted(ballots, key=lambda ballot: ballot[1])
    half, so_far = sum(weight for weight, _ in ballots) / 2, 0
    return next(value for weight, value in ballots if (so_far := so_far + weight) >= half)
'''


class SoftProgram(PythonProgram):
    """Writes the members of a soft vote, which return a share for each class and not one class."""

    def answer(self, value: Floats) -> str:
        return repr(value.tolist())

    def combined(self, ballots: Ballots, total: str) -> Iterator[str]:
        self.needs(SHARES)
        return listing("return shares([", ballots, "])")

    def elected(self, shares: str) -> str:
        return shares


def name(subject: Subject, method: str = "") -> str:
    each = _each(subject).name
    return f"{method or type(subject.model).__name__} of {amount(len(subject.model.votes), each)}"


def reading(subject: Subject) -> str:
    if not len(subject.model.votes):
        return "No member has joined yet."
    if subject.model.by_median:
        return "The prediction is the weighted median of the members' predictions."
    if subject.data.classes is None:
        return "The prediction is the mean of the members' predictions."
    if subject.model.vote == "soft":
        return "The members' class shares are averaged, and the class with the largest mean wins."
    return election[0] if (election := _each(subject).election) else MAJORITY


def diagram(subject: Subject, room: Room) -> Graph:
    graph, cards, weights = Graph(), Cards(subject), _weights(subject)
    shown = weights[: room.parts]
    room.check(LEAST * len(shown))
    room.spend(len(shown))
    for i, weight in enumerate(shown):
        member = _member(subject, i, len(shown))
        part = member.form.diagram(member, room.shared(len(shown)))
        about = amount(member.model.size, "question") + (weight and f" · vote weighs {weight}")
        graph.parts[f"member{i + 1}"] = cards.framed(part, f"Member {i + 1}", about)
        graph.scale = part.scale
    if len(shown) < len(weights):
        graph.left_out = f"These are the first {len(shown)} members of {len(weights):,}."
    return graph


def rules(subject: Subject) -> Iterator[str]:
    for i, weight in enumerate(_weights(subject)):
        yield from [""] * (i > 0)
        yield f"Member {i + 1}" + (weight and f" (its vote weighs {weight})")
        yield from indented(_member(subject, i))


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    forest = subject.model
    if not len(forest.votes):
        leaf = subject.part(Tree(depth=0).fit(subject.data, sample_weight=forest.weights_))
        return leaf.form.code(leaf, program, name)
    if forest.by_median:
        program.needs(MEDIAN)
        return listing("return median([", _ballots(subject, program, name), "])")
    if subject.classes and forest.vote == "soft":
        return _soft_vote(subject, program, name)
    if subject.classes and (election := _each(subject).election):
        return election[1](subject, program)
    return plain_vote(subject, program, name)


def plain_vote(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    total = sum(subject.model.votes.tolist())
    return program.combined(_ballots(subject, program, name), f"{{}} / {total!r}")


def _soft_vote(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    program.needs(VOTE)
    yield from listing("ballots = [", _ballots(subject, SoftProgram(**vars(program)), name), "]")
    yield "totals = [sum(w * own[c] for w, own in ballots) for c in range(len(CLASSES))]"
    yield f"return {program.elected('totals')}"


def _ballots(subject: Subject, program: PythonProgram, name: str) -> Ballots:
    return [
        (vote, program.call(f"{name}member_{i + 1}", _member(subject, i)))
        for i, vote in enumerate(subject.model.votes.tolist())
    ]


def _member(subject: Subject, index: int, among: int | None = None) -> Subject:
    return subject.part(subject.model.member(index), index, among or len(subject.model.votes))


def _each(subject: Subject) -> Form:
    return form_of(subject.model.sharpener)


def _weights(subject: Subject) -> list[str]:
    """Spell each member's vote; as "" if all of them are 1."""
    votes = subject.model.votes.tolist()
    spelt = apart(votes) if set(votes) != {1} else {1: ""}
    return [spelt[vote] for vote in votes]
