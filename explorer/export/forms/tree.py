"""A tree: questions in plain cards, and leaves in the colour of what they predict."""

from collections.abc import Callable, Iterator
from itertools import accumulate, count
from math import isnan

from explorer.engine.node import Node
from explorer.engine.wording import amount, number
from explorer.export.cards import Cards
from explorer.export.graph import Box, Graph
from explorer.export.histogram import histogram
from explorer.export.labels import Words
from explorer.export.program import PythonProgram
from explorer.export.room import Room
from explorer.export.rules import deepest
from explorer.export.subject import Subject

INDENTED = 30  # levels; a deeper subtree starts again at the margin, under its node's number


def diagram(subject: Subject, room: Room) -> Graph:
    note = (lambda node: "") if subject.settings.brief else _fate
    return draw(subject, room, note, lambda node: node.children)


def draw(
    subject: Subject,
    room: Room,
    note: Callable[[Node], str],
    below: Callable[[Node], list[Node]],
) -> Graph:
    """Draw the levels that there is room for, and look at no others.

    Each card may have a `note`. What is `below` it is its children, and perhaps an alternate.
    """
    root, graph = subject.model.root, Graph()
    levels = [[root]]

    def sizes() -> Iterator[int]:
        for level in levels:
            yield len(level)
            if lower := [child for node in level for child in below(node)]:
                levels.append(lower)

    last = room.levels(accumulate(sizes()))
    shown = {node: depth for depth, level in enumerate(levels[: last + 1]) for node in level}
    subject.tell_apart(shown)
    cards = Cards(subject, room.histograms(len(shown)))
    lit = set() if subject.row is None else set(root.path(subject.row))
    for i, (node, depth) in enumerate(shown.items()):
        subject.progress(i, len(shown))
        name = f"node{node.number}"
        graph.boxes[name] = _box(cards, node, note(node), node in lit, cut_off=depth == last)
        for branch, child in enumerate(below(node) if depth < last else []):
            assert node.question is not None
            trial = branch >= len(node.children)
            label = "alternate" if trial else node.question.labels[branch]
            share = 0 if trial else min(1, child.weight / (root.weight or 1))
            edge = cards.edge(name, f"node{child.number}", label, share, child in lit, trial)
            graph.edges.append(edge)
    return graph


def _box(cards: Cards, node: Node, note: str, lit: bool, cut_off: bool) -> Box:
    if node.question is None:
        return Box(cards.leaf(node, note), cards.outline(lit, node.value, bool(_fate(node))))
    if cut_off:
        more = cards.more(_questions_under(node), "question")
        return Box(cards.card(node, more, note=note), cards.outline(lit, dashed=True))
    question = cards.subject.shows(node.question)
    chart, own = histogram(cards, question), cards.own_answer(question) if lit else None
    heading = Words(question.subject, bold=True), own, chart
    return Box(cards.card(node, *heading, wide=bool(chart), note=note), cards.outline(lit))


def _fate(node: Node) -> str:
    """Return why a leaf is one, if that is not simply that its growth stopped."""
    fates = {"was pruned": "pruned to a leaf", "not been opened": "not opened yet"}
    return next((fate for sign, fate in fates.items() if sign in node.reason[-30:]), "")


def _questions_under(node: Node) -> int:
    return sum(bool(below.children) for below in node.walk())


def rules(subject: Subject) -> Iterator[str]:
    return write(subject, subject.model.root, "all rows", lambda node: "")


def write(subject: Subject, root: Node, rows: str, note: Callable[[Node], str]) -> Iterator[str]:
    """Yield a line for each node under a root, which holds these `rows`."""
    limit, starts, done = deepest(subject), [root], 0
    leaves = [node for node in root.walk() if not node.children]
    subject.tell_apart(leaves)
    for start in starts:
        yield from [""] * (start is not root)
        stack = [(start, rows if start is root else f"node {start.number}", "", "")]
        while stack:
            subject.progress(done, len(leaves))
            node, condition, twig, margin = stack.pop()
            remark = f"  [{words}]" if (words := note(node)) else ""
            if node.question is None:
                done += 1
                yield f"{twig}{condition} {subject.outcome(node)}{remark}"
            elif node.depth >= limit:
                more = amount(_questions_under(node), "more question")
                yield f"{twig}{condition} … {more}  ({subject.contents(node)}){remark}"
            elif node.depth == start.depth + INDENTED:
                starts.append(node)
                yield f"{twig}{condition}: go on at node {node.number}"
            else:
                facts = subject.size(node)
                if not isnan(node.impurity):  # another library's file may not hold it
                    facts += f", {subject.impurity(node)}, gain {number(node.gain)}"
                yield f"{twig}{condition}  ({facts}){remark}"
                question = subject.shows(node.question)
                for b, child in reversed(list(enumerate(node.children))):
                    fork, stem = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
                    stack.append((child, question.condition(b), margin + fork, margin + stem))


def code(subject: Subject, program: PythonProgram, name: str) -> Iterator[str]:
    return branches(subject, program, lambda leaf: program.answer(leaf.value))


def branches(
    subject: Subject, program: PythonProgram, answer: Callable[[Node], str]
) -> Iterator[str]:
    """Only the smaller branches are indented, so the deepest tree nests a few levels."""
    root, done = subject.model.root, count()
    sizes: dict[Node, int] = {}
    for node in reversed(list(root.walk())):
        sizes[node] = 1 + sum(sizes[child] for child in node.children)

    def subtree(node: Node, margin: str) -> Iterator[str]:
        while (question := node.question) is not None:
            subject.progress(2 * next(done), len(sizes))
            # Between equals, the default branch is left to last, which spares it a condition.
            rank = {c: (sizes[c], b == question.missing) for b, c in enumerate(node.children)}
            largest = max(rank, key=rank.__getitem__)
            for branch, child in enumerate(node.children):
                if child is not largest:
                    yield f"{margin}if {program.takes(question, branch)}:"
                    yield from subtree(child, margin + "    ")
            node = largest
        yield f"{margin}return {answer(node)}"

    return subtree(root, "")
