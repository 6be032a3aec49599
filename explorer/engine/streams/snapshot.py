"""A streaming tree as it stands, as the same linked nodes that a batch tree is drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.questions import Questions, Routes
from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.pivots import Multiway
from explorer.engine.question import Question
from explorer.engine.streams.budget import promises
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.race import Race
from explorer.engine.streams.statistics import shares
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount

ASLEEP = "it is asleep, as the memory for counters has gone to more promising leaves"


@dataclass(eq=False, repr=False)
class StreamNode(Node):
    """Nodes are numbered in order of birth, and `rows` are among the latest, in `tree.data`.

    A leaf's counts are the rows that reached it, on top of its share of its parent's,
    which is an estimate. An inner node's are the sum of its children's.
    """

    born: int = 0  # rows that the stream had brought
    race: Race | None = None  # its latest check; in an inner node, the one that split it
    alternate: "StreamNode | None" = None
    # In a leaf only.
    n: int = 0  # rows in its statistics
    asleep: bool = False
    promise: float = 0.0
    dropped: list[str] = field(default_factory=list)

    @property
    def how(self) -> str:
        """What split it: "bound", "tie" or "offline"; "" for a leaf."""
        return "" if not self.question else self.race.verdict if self.race else "offline"


def snapshot(
    top: GrowingNode, data: Dataset, most: float = np.inf, asked: Mapping[int, Question] = {}
) -> dict[GrowingNode, StreamNode]:
    """Return linked nodes, from the top down. Past `most`, only those `asked` get children."""
    made, pending, pivot = {}, [(top, 0)], None
    for node, depth in pending:
        made[node] = shown = StreamNode(node.number, node.counts, node.counts, 0.0, depth=depth)
        shown.born, shown.race = node.born, node.race
        pending += [(node.alternate, depth)] if node.alternate else []
        if node.children and node.number in asked:
            shown.question = asked[node.number]
        elif node.children:
            shown.question = question_of(
                node, pivot := pivot or Multiway().adapted(data), data.matrix
            )
        elif node.statistics:
            shown.dropped = [data.names[column] for column in node.statistics.dropped]
        shown.asleep = not node.children and not node.statistics
        if len(pending) < most or node.number in asked:
            pending += [(child, depth + 1) for child in node.children]
    for node, shown in reversed(made.items()):
        shown.alternate = made[node.alternate] if node.alternate else None
        shown.children = [made[child] for child in node.children if child in made]
        below: list[Any] = shown.children or [leaf for leaf in node.walk() if not leaf.children]
        shown.counts = sum(part.counts for part in below) + np.zeros(1)
    return made


def described(
    top: GrowingNode, data: Dataset, measure: Measure, row: int, grace: int
) -> dict[GrowingNode, StreamNode]:
    """Return all the nodes, with their rows, impurities and reasons."""
    made = snapshot(top, data)
    made[top].reached_by = np.arange(len(data))
    for node, shown in made.items():
        shown.value, shown.impurity = shares(shown.counts), float(measure.impurity(shown.counts))
        if shown.alternate:
            shown.alternate.reached_by = shown.rows
        if shown.question:
            shown.question = question_of(node, shown.question.pivot, data.matrix[shown.rows])
            for child, rows in node.divide(data.matrix, shown.rows):
                made[child].reached_by = rows
        else:
            shown.n = node.statistics.n if node.statistics else 0
            shown.promise = float(promises([node], row)[0])
            first = f"its first check comes after {amount(grace - shown.n, 'more row')}"
            shown.reason = ASLEEP if shown.asleep else node.race.reason if node.race else first
    return made


def question_of(node: GrowingNode, pivot: Any, recent: Floats) -> Question:
    """A question words itself to suit the rows that reach it. Those are gone, so some stand in."""
    column, gain, threshold, routes, missing = node.fork
    p, s, t, m, b = map(
        np.array, ([[column]], [gain], [threshold], [missing], [len(node.children)])
    )
    table = Questions(p, s, t, m, b)
    if routes:
        table.routes = Routes(np.array([len(routes)]), *np.array(sorted(routes.items()), int).T)
    categories = pivot.data.features[column].categories
    edge = [np.nextafter(threshold, -np.inf), threshold] if np.isfinite(threshold) else []
    values = [*(range(len(categories)) if categories else edge)]
    values += [np.nan] * bool(np.isnan(recent[:, column]).any())
    inputs = np.repeat(np.array(values, dtype=float)[:, None], len(pivot.data.features), axis=1)
    return Question(pivot, table, 0, inputs, np.arange(len(inputs)))
