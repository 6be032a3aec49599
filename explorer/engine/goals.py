"""What a sharpener wants of a question. A search only ever compares the scores given here."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.runs import Runs
from explorer.engine.batch.tallies import TIE
from explorer.engine.measures import Measure


class Goal:
    """Scores ways of dividing nodes. A way that is not allowed scores −∞."""

    ratio = False
    at_borders = False  # whether the best cut never parts two rows of the same class

    def score(self, batch: Batch, node: Ints, left: Array, right: Array) -> Floats:
        """Score two-way splits, given the node and the two tallies of each."""
        raise NotImplementedError

    def along(self, batch: Batch, order: Ints, after: Ints) -> Floats:
        """Line each node's items up in this order, and score a cut after each of some places."""
        so_far = batch.running(batch.tallies.take(order, axis=1), batch.totals)
        node, left = batch.owner.take(after), so_far.take(after, axis=1)
        return self.score(batch, node, left, batch.totals.take(node, axis=1) - left)

    def among(self, batch: Batch, part: Ints, subsets: Bools) -> Floats:
        """Score sending each subset of parts right, given each item's part: nodes × subsets."""
        count, parts = subsets.shape
        tallies = batch.tally(batch.owner * parts + part, len(batch) * parts)
        right = (tallies.reshape(-1, parts) @ subsets.T).reshape(len(tallies), -1)
        node = np.arange(len(batch)).repeat(count)
        left = batch.totals.take(node, axis=1) - right
        return self.score(batch, node, left, right).reshape(-1, count)

    def of(self, batch: Batch, branch: Ints) -> Floats:
        """Score one two-way split of each node, given each item's branch."""
        right = batch.each(np.add, batch.tallies * branch)
        return self.score(batch, np.arange(len(batch)), batch.totals - right, right)

    def of_many(self, batch: Batch, branch: Ints, branches: Runs) -> Floats:
        """Score one split of each node into any number of branches, numbered through all nodes."""
        raise NotImplementedError


@dataclass
class Gain(Goal):
    """The impurity that a split removes."""

    measure: Measure
    min_leaf: float = 1

    def __post_init__(self) -> None:
        self.ratio = self.measure.ratio
        self.at_borders = self.min_leaf <= 1  # Fayyad and Irani, 1992

    def score(self, batch: Batch, node: Ints, left: Array, right: Array) -> Floats:
        gain = self._gain(batch, node, self.measure.cost(left) + self.measure.cost(right))
        if self.min_leaf > 1:
            gain[self._too_small(left) | self._too_small(right)] = -np.inf
        return gain

    def of_many(self, batch: Batch, branch: Ints, branches: Runs) -> Floats:
        tallies = batch.tally(branch, len(branches.owner))
        cost = branches.each(np.add, self.measure.cost(tallies))
        gain = self._gain(batch, np.arange(len(batch)), cost)
        if self.min_leaf > 1:
            gain[~self.large_enough(~self._too_small(tallies), branches)] = -np.inf
        return gain

    def large_enough(self, large: Bools, branches: Runs) -> Bools:
        return branches.each(np.logical_and, large)

    def _gain(self, batch: Batch, node: Ints, cost: Floats) -> Floats:
        before = self.measure.cost(batch.totals)
        return (before.take(node) - cost) * (batch.scale / batch.total).take(node)

    def _too_small(self, tally: Array) -> Bools:
        return self.measure.weight(tally) < self.min_leaf - TIE
