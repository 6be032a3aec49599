"""Each sharpener in its own shape: a tree, a fern's table, a trunk's ladder, a boosted chain."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.steps.trunk import Claim
from explorer.engine.wording import amount, number, percent
from explorer.export.cards import Cards
from explorer.export.graph import Graph
from explorer.export.histogram import histogram
from explorer.export.look import cell, table, text
from explorer.export.subject import Subject, questions_under

DEEPEST = 8  # levels that `auto` shows at most
WITH_HISTOGRAMS = 31  # boxes, up to which they are drawn unasked


@dataclass
class Room:
    """How much of one model to draw."""

    boxes: int  # what `auto` aims for
    alone: bool  # it is not one of many on a sheet
    spend: Callable[[int], None]  # is told of boxes before they are drawn, and may refuse

    def levels(self, subject: Subject, sizes: list[int]) -> int:
        """Return how many levels to show, given the boxes that 0, 1, 2... levels would take."""
        wanted = subject.settings.levels
        if wanted == "auto":
            wanted = max(1, sum(size <= self.boxes for size in sizes[: DEEPEST + 1]) - 1)
        levels = len(sizes) - 1 if wanted == "all" else min(int(wanted), len(sizes) - 1)
        self.spend(sizes[levels])
        return levels

    def cards(self, subject: Subject, boxes: int) -> Cards:
        wanted = subject.settings.histograms
        return Cards(subject, self.alone and boxes <= WITH_HISTOGRAMS if wanted is None else wanted)


def draw_tree(graph: Graph, subject: Subject, room: Room) -> None:
    root = subject.model.root
    sizes = np.cumsum(list(Counter(node.depth for node in root.walk()).values())).tolist()
    levels = room.levels(subject, sizes)
    cards = room.cards(subject, sizes[levels])
    lit = [] if subject.row is None else root.path(subject.row)
    pending: list[tuple[Node, str, str]] = [(root, "", "")]
    for node, parent, answer in pending:
        cut_off = bool(node.children) and node.depth == levels
        if node.question is None:
            card = cards.leaf(node, _fate(node))
            frame = cards.frame(node in lit, node.value, cut_off=bool(_fate(node)))
        elif cut_off:
            card = cards.card(node, _more(cards, questions_under(node), "question"))
            frame = cards.frame(node in lit, cut_off=True)
        else:
            chart = histogram(cards, node.question)
            own = cards.own_answer(node.question) if node in lit else ""
            heading = text(node.question.subject, bold=True), own, chart
            card = cards.card(node, *heading, wide=bool(chart))
            frame = cards.frame(node in lit)
        name = graph.node(f"node{node.number}", card, **frame)
        if parent:
            share = min(1, node.weight / (root.weight or 1))
            graph.edge(parent, name, **cards.line(answer, share, node in lit))
        if node.question is not None and not cut_off:
            branches = zip(node.children, node.question.labels, strict=True)
            pending += [(child, name, label) for child, label in branches]


def _fate(leaf: Node) -> str:
    """Return why a leaf is one, if that is not simply that its growth stopped."""
    fates = {"was pruned": "pruned to a leaf", "not been opened": "not opened yet"}
    return next((fate for sign, fate in fates.items() if sign in leaf.reason[-30:]), "")


def _more(cards: Cards, count: int, noun: str) -> str:
    return text(f"… {amount(count, f'more {noun}')}", cards.theme.muted, bold=True)


def draw_fern(graph: Graph, subject: Subject, room: Room) -> None:
    fern = subject.model
    questions, cells = fern.questions, fern.cells
    lengths = [min(len(cells), 2**level) for level in range(len(questions) + 1)]
    length = lengths[room.levels(subject, [len(questions) + length for length in lengths])]
    cards = room.cards(subject, len(questions))
    own = None if subject.row is None else int(fern.leaves(subject.row[None])[0])
    fullest = sorted(cells, key=lambda c: (c != own, -cells[c].weight))
    lookup = _lookup(cards, cells, sorted(fullest[:length]), len(questions), own)
    end = cards.frame(False)
    if not questions:
        graph.node("table", lookup, **end)
        return
    asked = [_asked(cards, i, question, own) for i, question in enumerate(questions)]
    most = 1 if subject.settings.direction == "right" else 5 if room.alone else 2
    across = math.ceil(len(asked) / math.ceil(len(asked) / most))
    lines = [asked[i : i + across] for i in range(0, len(asked), across)]
    start = graph.node("questions", table(*lines, cellspacing="6"), **end)
    graph.edge(start, graph.node("table", lookup, **end), **cards.line("the answers", 0.2, False))


def _asked(cards: Cards, index: int, question: Question, own: int | None) -> str:
    answers = [
        _digit(cards, digit, own is not None and own >> index & 1 == digit)
        + text(f" if {label}", size=10, line=30)
        for digit, label in enumerate(question.labels)
    ]
    name = text(f"Q{index + 1}  ", cards.theme.muted, bold=True)
    card = table(
        [cell(name + text(question.subject, bold=True), align="left")],
        "" if own is None else cards.own_answer(question),
        histogram(cards, question),
        *([cell(answer, align="left", balign="left")] for answer in answers),
        cellspacing="2",
    )
    return cell(card, valign="top")


def _digit(cards: Cards, digit: int, lit: bool) -> str:
    return text(digit, cards.theme.accent if lit else cards.theme.ink, 10, bold=True)


def _lookup(
    cards: Cards, cells: dict[int, Node], shown: list[int], depth: int, own: int | None
) -> str:
    subject, theme = cards.subject, cards.theme
    names = [*(f"Q{i + 1}" for i in range(depth)), "cell", "holds", "", "", "predicts"]
    rows = [[cell(cards.small(name, bold=True)) for name in names]]

    def line(start: list[str], node: Node, shade: str) -> list[str]:
        middle = [
            cards.small(subject.size(node)),
            cards.bar(node),
            table(*cards.counts(node) or [" "]),
        ]
        parts = [*start, *middle, cards.verdict(node, 10)]
        sides = [*["center"] * (len(start) + 3), "left"]
        return [cell(p, bgcolor=shade, align=s) for p, s in zip(parts, sides, strict=True)]

    for i, key in enumerate(shown):
        digits = [_digit(cards, key >> level & 1, key == own) for level in range(depth)]
        stripe = theme.washed(theme.grid, 0.45) if i % 2 == 0 else ""
        shade = theme.washed(theme.accent, 0.18) if key == own else stripe
        rows.append(line([*digits, cards.small(str(key))], cells[key], shade))
    if hidden := len(cells) - len(shown):
        rows.append([cell(_more(cards, hidden, "cell"), colspan=len(names))])
    if empty := 2**depth - len(cells):
        lit = own is not None and own not in cells
        shade = theme.washed(theme.accent, 0.18) if lit else ""
        verdict = cards.verdict(Node(0, np.zeros(1), subject.model.empty, 0), 10)
        words = cards.small(f"{amount(empty, 'other cell')}, with no rows")
        rows.append(
            [
                cell(words, colspan=len(names) - 1, bgcolor=shade, align="right"),
                cell(verdict, bgcolor=shade, align="left"),
            ]
        )
    return table(*rows, cellpadding="3")


def draw_trunk(graph: Graph, subject: Subject, room: Room) -> None:
    trunk = subject.model
    rungs, rest = trunk.levels, trunk.rest
    sizes = np.cumsum([1, *(1 + len(rung.decided) for rung in rungs)]).tolist()
    levels = room.levels(subject, sizes)
    cards = room.cards(subject, 2 * sizes[levels])  # a card holds a question for each class
    own = -1 if subject.row is None else int(trunk.leaves(subject.row[None])[0])
    reached = own // len(subject.classes)
    spine = [*(rung.node for rung in rungs), rest][: levels + 1]
    names = []
    for level, node in enumerate(spine):
        if level < levels:
            claims = _claims(cards, rungs[level].claims, lit=level <= reached)
            heading = text(f"Level {level + 1}", bold=True), claims
            card, frame = cards.card(node, *heading, wide=True), cards.frame(level <= reached)
        elif level < len(rungs):
            card = cards.card(node, _more(cards, len(rungs) - level, "level"))
            frame = cards.frame(level <= reached, cut_off=True)
        else:
            card = cards.leaf(node, "all that is left")
            frame = cards.frame(level <= reached, node.value)
        names.append(graph.node(f"level{level + 1}", card, group=f"{graph.name}spine", **frame))
    for level, rung in enumerate(rungs[:levels]):
        exits = []
        for node in rung.decided.values():
            card, lit = cards.leaf(node), node.number == own
            name = graph.node(f"node{node.number}", card, **cards.frame(lit, node.value))
            exits.append((name, f"only {node.verdict(subject.data)}", node, lit))
        onward = names[level + 1], "none or several", rung.rest, level < reached
        exits.insert((len(exits) + level % 2) // 2, onward)
        for name, label, node, lit in exits:
            graph.edge(names[level], name, **cards.line(label, node.weight / spine[0].weight, lit))


def _claims(cards: Cards, claims: list[Claim], lit: bool) -> str:
    rows = []
    for claim in claims:
        words = f"{cards.verdict(claim.claimed, 10)}{text(' claims ', cards.theme.muted, 10)}"
        rows.append([cell(words, align="right"), cell(text(claim, size=10), align="left")])
        if lit:
            rows[-1].append(cell(cards.own_answer(claim.question), align="left", cellpadding=3))
        if chart := histogram(cards, claim.question):
            rows[-1].append(cell(chart, cellpadding=3))
    return table(*rows, cellspacing="2")


def draw_boosting(graph: Graph, subject: Subject, room: Room) -> None:
    history, cards = subject.model.history, Cards(subject)
    rounds = [round for round in history if round.vote]
    shown = len(rounds)
    if not room.alone and subject.settings.levels != "all":
        shown = max(1, room.boxes // 7)
    numbers = subject.data.classes is None
    start = f"the mean, {number(subject.model.start, 4)}," if numbers else ""
    if not rounds:
        panel(graph, "start", cards, "No round counts yet", start and f"{start} is all it knows")
    each = replace(room, boxes=share_of_sheet(len(rounds)) if room.alone else 7, alone=False)
    for round in rounds[:shown]:
        if numbers:
            before = f"start at {start} and " * (round.number == 1)
            about = f"{before}add {number(round.vote)} × this · MSE {number(round.error, 4)}"
        else:
            about = f"α = {number(round.vote)} · error {percent(round.error)}"
        part = panel(graph, f"round{round.number}", cards, f"Round {round.number}", about)
        draw_tree(part, replace(subject, model=round.tree), each)
    if hidden := len(rounds[shown:]):
        more = cards.small(f"{amount(hidden, 'later round')} not shown", bold=True)
        graph.attributes["label"] = table(graph.attributes["label"], more)
    graph.between = text("+", cards.theme.muted, 15, bold=True)


def share_of_sheet(models: int) -> int:
    """Return the boxes that `auto` gives each of so many models."""
    return int(np.clip(1050 // max(models, 1), 3, 31))


def panel(graph: Graph, key: str, cards: Cards, name: str, about: str = "") -> Graph:
    """Return a framed part of a sheet, with its heading."""
    theme = cards.theme
    heading = table(text(name, size=13, bold=True), about and text(about, theme.muted, 10, line=70))
    return graph.part(
        key,
        label=heading,
        style="rounded,filled",
        color=theme.grid,
        fillcolor=theme.washed(theme.grid, 2.5 * theme.wash),
    )


subject_of = Subject.of
FORMS = {"tree": draw_tree, "fern": draw_fern, "trunk": draw_trunk, "boosting": draw_boosting}
