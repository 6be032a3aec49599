"""A whole forest on bits as blocks: each node lies under its parent, as wide as its weight."""

from collections.abc import Iterator
from typing import NamedTuple

from explorer.engine.bits.question import BitQuestion
from explorer.engine.node import Node


class Slab(NamedTuple):
    node: Node
    left: float  # as shares of the root's weight
    right: float

    @property
    def question(self) -> BitQuestion | None:
        return self.node.question  # type: ignore[return-value]


def blocks(root: Node) -> Iterator[Slab]:
    lefts = {root: 0.0}
    for node in root.walk():
        left = edge = lefts.pop(node)
        for child in node.children:
            lefts[child] = edge
            edge += child.weight / root.weight
        yield Slab(node, left, left + node.weight / root.weight)
