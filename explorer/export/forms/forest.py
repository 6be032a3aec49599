"""A forest: a sheet with one frame a member, each in its own form."""

from collections.abc import Iterator

from explorer.engine.arrays import Floats
from explorer.engine.sharpeners import Tree
from explorer.engine.wording import amount, apart
from explorer.export.cards import Cards
from explorer.export.graph import Graph
from explorer.export.program import VOTE, Program
from explorer.export.room import Room
from explorer.export.rules import indented
from explorer.export.subject import Subject
from explorer.forms import Form, form_of

LEAST = 4  # boxes of a member: a stump, and its frame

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


class SoftProgram(Program):
    """Writes the members of a soft vote, which return a share for each class and not one class."""

    shares = True

    def answer(self, value: Floats) -> str:
        return repr(value.tolist())

    def combined(self, ballots: list[tuple[float, str]], total: str) -> Iterator[str]:
        self.needs(SHARES)
        yield "return shares(["
        yield from (f"    ({weight!r}, {call})," for weight, call in ballots)
        yield "])"


def name(subject: Subject, method: str = "") -> str:
    each = _each(subject).name
    return f"{method or type(subject.model).__name__} of {amount(len(subject.model.votes), each)}"


def reading(subject: Subject) -> str:
    if not len(subject.model.votes):
        return "No member has joined yet."
    if getattr(subject.model, "by_median", False):
        return "The prediction is the weighted median of the members' predictions."
    if subject.data.classes is None:
        return "The prediction is the mean of the members' predictions."
    if _is_soft(subject):
        return "The members' class shares are averaged, and the class with the largest mean wins."
    if election := _each(subject).election:
        return election[0]
    return "Each member votes for one class, and the class with the most votes wins."


def diagram(subject: Subject, room: Room) -> Graph:
    graph, cards, weights = Graph(), Cards(subject), _weights(subject)
    shown = weights[: room.parts]
    room.check(LEAST * len(shown))
    room.spend(len(shown))
    for i, weight in enumerate(shown):
        member = subject.part(subject.model.member(i), i, len(shown))
        part = member.form.diagram(member, room.shared(len(shown)))
        about = amount(member.model.size, "question") + (weight and f" · vote weighs {weight}")
        graph.parts[f"member{i + 1}"] = cards.framed(part, f"Member {i + 1}", about)
        graph.scale = part.scale
    if len(shown) < len(weights):
        graph.left_out = f"These are the first {len(shown)} members of {len(weights):,}."
    return graph


def rules(subject: Subject) -> Iterator[str]:
    weights = _weights(subject)
    for i, weight in enumerate(weights):
        yield from [""] * (i > 0)
        yield f"Member {i + 1}" + (weight and f" (its vote weighs {weight})")
        member = subject.part(subject.model.member(i), i, len(weights))
        yield from indented(member.form.rules(member))


def code(subject: Subject, program: Program, name: str) -> Iterator[str]:
    forest, votes = subject.model, subject.model.votes.tolist()
    if not votes:
        leaf = subject.part(Tree(depth=0).fit(subject.data, sample_weight=forest.weights_))
        return leaf.form.code(leaf, program, name)
    if getattr(forest, "by_median", False):
        program.needs(MEDIAN)
        ballots = (f"    ({vote!r}, {call})," for vote, call in _ballots(subject, program, name))
        return iter(["return median([", *ballots, "])"])
    if _is_soft(subject):
        return _soft_vote(subject, program, name)
    if (election := _each(subject).election) and subject.classes:
        return election[1](subject, program)
    return program.combined(_ballots(subject, program, name), f"{{}} / {sum(votes)!r}")


def _ballots(subject: Subject, program: Program, name: str) -> list[tuple[float, str]]:
    """Define a function for each member. Return the weight of its vote, and a call of it."""
    forest, votes, ballots = subject.model, subject.model.votes.tolist(), []
    for i, vote in enumerate(votes):
        member, called = subject.part(forest.member(i), i, len(votes)), f"{name}member_{i + 1}"
        body = member.form.code(member, program, f"{called}_")
        ballots.append((vote, program.function(called, body)))
    return ballots


def _soft_vote(subject: Subject, program: Program, name: str) -> Iterator[str]:
    soft = SoftProgram(program.data)
    soft.definitions, soft.helpers = program.definitions, program.helpers
    program.needs(VOTE)
    yield "ballots = ["
    yield from (f"    ({weight!r}, {call})," for weight, call in _ballots(subject, soft, name))
    yield "]"
    yield "totals = [sum(w * own[c] for w, own in ballots) for c in range(len(CLASSES))]"
    yield "return vote(zip(totals, CLASSES))"


def _is_soft(subject: Subject) -> bool:
    return bool(subject.classes) and getattr(subject.model, "vote", "") == "soft"


def _each(subject: Subject) -> Form:
    return form_of(subject.model.sharpener)


def _weights(subject: Subject) -> list[str]:
    """Spell each member's vote; as "" if all of them are 1."""
    votes = subject.model.votes.tolist()
    spelt = apart(votes) if set(votes) != {1} else {1: ""}
    return [spelt[vote] for vote in votes]
