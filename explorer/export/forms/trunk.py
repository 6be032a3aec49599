"""A trunk: a ladder, from which the rows that one class alone claims leave at the sides."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from explorer.engine.wording import amount
from explorer.export.cards import Cards
from explorer.export.graph import Box, Graph
from explorer.export.histogram import histogram
from explorer.export.labels import NOTHING, Label, LabelGrid, Phrase, Words
from explorer.export.program import PythonProgram
from explorer.export.room import Room
from explorer.export.rules import deepest
from explorer.export.subject import Subject


def reading(subject: Subject) -> str:
    return "A row that exactly one class claims is decided. The others go on."


def diagram(subject: Subject, room: Room) -> Graph:
    trunk, graph = subject.model, Graph()
    rungs, rest = trunk.levels, trunk.rest
    sizes = list(accumulate((1 + len(rung.decided) for rung in rungs), initial=1))
    levels = room.levels(sizes)
    cards = Cards(subject, room.histograms(2 * sizes[levels]))  # a question for each class
    own = -1 if subject.row is None else int(trunk.leaves(subject.row[None])[0])
    reached = own // len(subject.classes)
    spine = [*(rung.node for rung in rungs), rest][: levels + 1]
    for level, node in enumerate(spine):
        subject.progress(level, len(spine))
        lit = level <= reached
        if level < levels:
            claims = _claims(cards, rungs[level].claims, lit)
            card = cards.card(node, Words(f"Level {level + 1}", bold=True), claims, wide=True)
            pen = cards.outline(lit)
        elif level < len(rungs):
            card = cards.card(node, cards.more(len(rungs) - level, "level"))
            pen = cards.outline(lit, dashed=True)
        else:
            card, pen = cards.leaf(node, "all that is left"), cards.outline(lit, node.value)
        graph.boxes[f"level{level + 1}"] = Box(card, pen, spine=True)
    for level, rung in enumerate(rungs[:levels]):
        exits = []
        for node in rung.decided.values():
            name, lit = f"node{node.number}", node.number == own
            graph.boxes[name] = Box(cards.leaf(node), cards.outline(lit, node.value))
            exits.append((name, f"only {subject.verdict(node)}", node, lit))
        onward = f"level{level + 2}", "none or several", rung.rest, level < reached
        exits.insert((len(exits) + level % 2) // 2, onward)
        for name, label, node, lit in exits:
            share = node.weight / spine[0].weight
            graph.edges.append(cards.edge(f"level{level + 1}", name, label, share, lit))
    return graph


def _claims(cards: Cards, claims: list[Any], lit: bool) -> LabelGrid:
    rows: list[list[Label]] = []
    for claim in claims:
        question = cards.subject.shows(claim.question)
        who = Phrase(
            *cards.verdict(claim.claimed, 10).parts, Words(" claims", cards.theme.muted, 10)
        )
        own = cards.own_answer(question) if lit else NOTHING
        rows.append([who, Words(claim, size=10), own, histogram(cards, question) or NOTHING])
    return LabelGrid(rows, "rll", (3, 2))


def rules(subject: Subject) -> Iterator[str]:
    rungs = subject.model.levels
    for rung in rungs:
        subject.progress(rung.level - 1, len(rungs))
        if rung.level > deepest(subject):
            yield f"… {amount(len(rungs) - rung.level + 1, 'more level')}"
            return
        yield f"Level {rung.level}  ({subject.contents(rung.node)})"
        for claim in rung.claims:
            subject.shows(claim.question)
            decided = rung.decided[claim.label]
            decides = subject.contents(decided)
            yield f"    {subject.verdict(decided)} claims {claim}  (decides {decides})"
    yield f"All that is left {subject.outcome(subject.model.rest)}"


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    for rung in subject.model.levels:
        yield f"claims = []  # level {rung.level}"
        for claim in rung.claims:
            yield f"if {program.takes(claim.question, claim.side)}:"
            yield f"    claims.append({program.answer(claim.claimed.value)})"
        yield "if len(claims) == 1:"
        yield "    return claims[0]"
    yield f"return {program.answer(subject.model.rest.value)}"
