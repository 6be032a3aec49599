"""The rows of many nodes in order of a response, and the gaps between them at which to cut."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.runs import Runs, edges

_EITHER_SIDE = np.array([[0], [1]])


@dataclass(eq=False, repr=False)
class LineUp:
    nodes: Nodes
    order: Ints
    gaps: Ints  # the place in the line that each one follows

    def __post_init__(self) -> None:
        self.full = len(self.gaps) == len(self.order)
        self.node = self.nodes.owner if self.full else self.nodes.owner.take(self.gaps)
        self._by_node = self.nodes if self.full else Runs.of_equal(self.node)
        self._by_node.owner = self.node

    @classmethod
    def by(cls, ranks: Array, nodes: Nodes, borders_only: bool = False) -> "LineUp":
        keys, order = nodes.order_within(ranks)
        differs = edges(keys)
        gap = differs[1:]  # never between equal values
        if borders_only:
            # Nor between two rows of one class, unless either shares its value with other rows.
            outcome, shares = nodes.outcome.take(order), ~(differs[:-1] & differs[1:])
            gap[:-1] &= (outcome[:-1] != outcome[1:]) | shares[:-1] | shares[1:]
        gap[nodes.ends - 1] = True  # no cut at all, but it gives every node an entry
        return cls(nodes, order, gap.nonzero()[0])

    def sides(self, lines: slice) -> tuple[Array, Array]:
        """Return some lines of the tally left of each gap, and of that on its right."""
        nodes = self.nodes
        whole = nodes.whole[lines]
        left = nodes.running(nodes.grains[lines].take(self.order, axis=1), whole)
        left = nodes.in_rows(left if self.full else left.take(self.gaps, axis=1), self.node)
        right = nodes.totals[lines].take(self.node, axis=1)
        right -= left
        return left, right

    def real(self, scores: Floats) -> Floats:
        """Rule out the gap after each node's last row. Overwrites `scores`."""
        scores[self._by_node.ends - 1] = -np.inf
        return scores

    def best(self, scores: Floats) -> Ints:
        """Return the first gap of each node with its best score."""
        return self._by_node.first_best(self.real(scores), self.nodes.tie)

    def beside(self, gaps: Ints) -> Ints:
        """Return the items just below, and those just above."""
        return self.order.take(self.gaps.take(gaps) + _EITHER_SIDE, mode="clip")
