"""A streaming tree as it stands, as the same linked nodes that a batch tree is drawn from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.node import Node
from explorer.engine.pivots import Multiway
from explorer.engine.question import Question
from explorer.engine.streams import budget
from explorer.engine.streams.leaves import ASLEEP, Leaves
from explorer.engine.streams.observer import Counters
from explorer.engine.streams.predictions import shares
from explorer.engine.streams.race import Race
from explorer.engine.streams.sprout import Sprout
from explorer.engine.wording import amount

if TYPE_CHECKING:
    from explorer.engine.streams.hoeffding import HoeffdingTree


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
        return "" if not self.children else self.race.verdict if self.race else "offline"


N = TypeVar("N", Sprout, StreamNode)


def look_at(top: N, number: int | None) -> N:
    stack: list[Any] = [top]
    while stack:
        node: Any = stack.pop()
        if number in (node.number, None):
            return node
        stack += [*node.children, *filter(None, [node.alternate])]
    raise InputError(f"The tree has no node {number!r}. Its root is node {top.number}.")


def linked(tree: "HoeffdingTree") -> StreamNode:
    leaves, data = tree.leaves_, tree.data
    pivot = Multiway().adapted(data)
    made: list[StreamNode] = []
    pending: list[tuple[Sprout, Any, StreamNode | None]] = [(tree.top_, np.arange(len(data)), None)]
    for sprout, rows, parent in pending:
        blank = np.zeros(leaves.classes)
        node = StreamNode(
            sprout.number, blank, blank, 0.0, rows, born=sprout.born, race=sprout.race
        )
        made.append(node)
        if parent and parent.question and len(parent.children) < parent.question.branches:
            node.depth = parent.depth + 1
            parent.children.append(node)
        elif parent is not None:
            node.depth, parent.alternate = parent.depth, node
        if sprout.children:
            node.question = question_of(sprout, pivot, data.matrix[rows])
            branch = sprout.branch(data.matrix, rows)
            pending += [(child, rows[branch == b], node) for b, child in enumerate(sprout.children)]
            pending += [(sprout.alternate, rows, node)] if sprout.alternate else []
        else:
            _describe_leaf(node, sprout.seat, leaves, tree.rows_)
    for node in reversed(made):
        node.counts = sum((child.counts for child in node.children), node.counts)
        node.value = shares(node.counts)
        node.impurity = float(tree.impurity.impurity(node.counts))
    return made[0]


def question_of(sprout: Sprout, pivot: Multiway, recent: Any) -> Question:
    """A question words itself to suit the rows that reach it. Those are gone, so some stand in."""
    assert sprout.question is not None
    column, threshold = int(sprout.question.parameters[0, 0]), sprout.question.threshold[0]
    categories = pivot.data.features[column].categories
    edge = [np.nextafter(threshold, -np.inf), threshold] if np.isfinite(threshold) else []
    values = [*(range(len(categories)) if categories else edge)]
    values += [np.nan] * bool(np.isnan(recent[:, column]).any())
    inputs = np.repeat(np.array(values, dtype=float)[:, None], len(pivot.data.features), axis=1)
    return Question(pivot, sprout.question, 0, inputs, np.arange(len(inputs)))


def _describe_leaf(node: StreamNode, seat: int, leaves: Leaves, row: int) -> None:
    page = leaves.page[seat]
    node.counts, node.n, node.asleep = (
        leaves.counts[seat].copy(),
        leaves.n(seat),
        bool(page == ASLEEP),
    )
    node.promise = float(budget.promise(leaves, np.array([seat]), row)[0])
    if node.asleep:
        node.reason = "it is asleep, as the memory for counters has gone to more promising leaves"
        return
    node.dropped = [leaves.known.names[j] for j in leaves.dropped[page].nonzero()[0]]
    first = f"its first check comes after {amount(leaves.grace - node.n, 'more row')}"
    node.reason = node.race.reason if node.race else first


def counters(leaves: Leaves, leaf: Sprout, columns: Iterable[int]) -> list[Counters]:
    """Return a leaf's statistics for those of these features that it keeps."""
    if leaf.children or (page := leaves.page[leaf.seat]) == ASLEEP:
        return []
    known, tables = leaves.known, []
    classes = list(map(str, np.asarray(known.classes).tolist()))
    for column in columns:
        if known.features[column].categories != () and not leaves.dropped[page, column]:
            observer, feature = leaves.observer_of(column)
            table = observer.counters(page, feature, known)
            tables.append(Counters(known.names[column], *table, classes))
    return tables
