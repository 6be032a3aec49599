"""The rows of many nodes in order of a response, and the gaps between them at which to cut."""

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.runs import Runs, edges

_EITHER_SIDE = np.array([[0], [1]])


class LineUp:
    def __init__(self, nodes: Nodes, ranks: Array, borders_only: bool = False) -> None:
        keys, self.order = nodes.order_within(ranks)
        differs = edges(keys)
        gap = differs[1:]  # never between equal values
        if borders_only:
            # Nor between two rows of one class, unless either shares its value with other rows.
            outcome, shares = nodes.outcome.take(self.order), ~(differs[:-1] & differs[1:])
            gap[:-1] &= (outcome[:-1] != outcome[1:]) | shares[:-1] | shares[1:]
        gap[nodes.ends - 1] = True  # no cut at all, but it gives every node an entry
        self.gaps: Ints = gap.nonzero()[0]  # the place in the line that each one follows
        self._by_node, self._tie = Runs(nodes.sum(gap)), nodes.tie

    def real(self, scores: Floats) -> Floats:
        """Rule out the gap after each node's last row. Overwrites `scores`."""
        scores[self._by_node.ends - 1] = -np.inf
        return scores

    def best(self, scores: Floats) -> Ints:
        """Return the first gap of each node with its best score."""
        return self._by_node.first_best(self.real(scores), self._tie)

    def beside(self, gaps: Ints) -> Ints:
        """Return the items just below, and those just above."""
        return self.order.take(self.gaps.take(gaps) + _EITHER_SIDE, mode="clip")
