"""What a sharpener wants of a question. A search only ever compares the scores given here."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.lineup import LineUp
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.runs import Runs
from explorer.engine.batch.tallies import TIE, Tallied
from explorer.engine.measures import Measure, Newton


class Goal:
    """To make your own, write `score`. A split that is not allowed scores −∞."""

    ratio = False  # whether questions are ranked by gain ratio
    wants_purity = False  # whether a pure node has nothing left to gain
    at_borders = False  # whether the best cut never parts two rows of the same class

    def score(self, nodes: Nodes, node: Ints, left: Array, right: Array) -> Floats:
        """Score two-way splits. Split i is of node `node[i]`, and has column i of both tallies."""
        raise NotImplementedError

    def is_met(self, nodes: Tallied) -> Bools:
        return nodes.pure if self.wants_purity else np.zeros(len(nodes), dtype=bool)

    def slack(self, nodes: Nodes) -> Floats:
        """Return how far a score may fall short of a least gain, for the sake of rounding."""
        return TIE * nodes.scale

    @property
    def unrestricted(self) -> "Goal | None":
        """The same goal without its rule on the size of a branch; None if it has no such rule."""
        return None

    # The ways in which a search comes by the two tallies.

    def along(self, line: LineUp) -> Floats:
        """Score a cut in each gap of a line of rows."""
        left, right = line.sides(self.reads(line.nodes))
        return self.score(line.nodes, line.node, left, right)

    def reads(self, nodes: Nodes) -> slice:
        """Return which of a tally's sums `score` needs."""
        return slice(None)

    def among(self, nodes: Nodes, part: Ints, subsets: Bools) -> Floats:
        """Score sending each subset of parts right, given each row's part: nodes × subsets."""
        count, parts = subsets.shape
        tallies = nodes.tally(nodes.owner * parts + part, np.arange(len(nodes)).repeat(parts))
        right = (tallies.reshape(-1, parts) @ subsets.T).reshape(len(tallies), -1)
        node = np.arange(len(nodes)).repeat(count)
        left = nodes.totals.take(node, axis=1) - right
        return self.score(nodes, node, left, right).reshape(-1, count)

    def of(self, nodes: Nodes, branch: Ints) -> Floats:
        """Score one two-way split of each node, given each row's branch."""
        return self.score(nodes, np.arange(len(nodes)), *nodes.sides(branch))

    def of_many(self, nodes: Nodes, branch: Ints, branches: Runs) -> Floats:
        """Score one split of each node into any number of branches, numbered through all nodes."""
        raise NotImplementedError


@dataclass
class Gain(Goal):
    """The impurity that a split removes."""

    measure: Measure
    min_leaf: float = 1

    wants_purity = True

    def __post_init__(self) -> None:
        self.ratio = self.measure.ratio
        self.at_borders = self.min_leaf <= 1  # Fayyad and Irani, 1992

    def score(self, nodes: Nodes, node: Ints, left: Array, right: Array) -> Floats:
        """(cost of the node − cost of its branches) / its weight, in the target's own units."""
        before = self.measure.cost(nodes.totals).take(node)
        gain = before - (self.measure.cost(left) + self.measure.cost(right))
        gain *= (nodes.scale / nodes.total).take(node)
        if self.min_leaf > 1:
            gain[self._too_small(left) | self._too_small(right)] = -np.inf
        return gain

    def of_many(self, nodes: Nodes, branch: Ints, branches: Runs) -> Floats:
        tallies = nodes.tally(branch, branches.owner)
        after = branches.each(np.add, self.measure.cost(tallies))
        gain = (self.measure.cost(nodes.totals) - after) * (nodes.scale / nodes.total)
        if self.min_leaf > 1:
            gain[~self.large_enough(~self._too_small(tallies), branches)] = -np.inf
        return gain

    @property
    def unrestricted(self) -> "Gain | None":
        return replace(self, min_leaf=1) if self.min_leaf > 1 else None

    def share(self, cells: Nodes, whole: Floats) -> Floats:
        """Return how much each cell's gain counts in that of the whole."""
        return cells.total / whole

    def large_enough(self, large: Bools, branches: Runs) -> Bools:
        return branches.each(np.logical_and, large)

    def _too_small(self, tally: Array) -> Bools:
        return self.measure.weight(tally) < self.min_leaf - TIE


@dataclass
class NewtonGain(Gain):
    """The loss that a split saves: ½ [G_L² / (H_L + λ) + G_R² / (H_R + λ) − G² / (H + λ)]."""

    measure: Newton

    def score(self, nodes: Nodes, node: Ints, left: Array, right: Array) -> Floats:
        after = self._saving(nodes, node, left) + self._saving(nodes, node, right)
        gain = after - self._saving(nodes, np.arange(len(nodes)), nodes.totals).take(node)
        if self.min_leaf > 1:
            gain[self._too_small(left) | self._too_small(right)] = -np.inf
        return gain

    def of_many(self, nodes: Nodes, branch: Ints, branches: Runs) -> Floats:
        tallies = nodes.tally(branch, branches.owner)
        after = branches.each(np.add, self._saving(nodes, branches.owner, tallies))
        gain = after - self._saving(nodes, np.arange(len(nodes)), nodes.totals)
        if self.min_leaf > 1:
            gain[~self.large_enough(~self._too_small(tallies), branches)] = -np.inf
        return gain

    def reads(self, nodes: Nodes) -> slice:
        weighs = nodes.curvature is None or self.min_leaf > 1
        return slice(0 if weighs else 1, None)

    def slack(self, nodes: Nodes) -> Floats:
        return -TIE * nodes.scale * nodes.total  # a split must gain more than γ, not just as much

    def share(self, cells: Nodes, whole: Floats) -> Floats:
        return np.ones(len(cells))  # its gains are sums already

    def _saving(self, nodes: Nodes, node: Ints, tally: Array) -> Floats:
        return self.measure.saving(*nodes.sums(tally, node))


class GainOverCells(Goal):
    """A fern's question splits every cell at once, so its gain is the cells' weighted mean gain."""

    def __init__(self, gain: Gain) -> None:
        self.gain, self.ratio = gain, gain.ratio

    def along(self, line: LineUp) -> Floats:
        # Moving the cut past one row changes the gain in that row's cell alone. Add the changes up.
        nodes, places = line.nodes, np.arange(len(line.order))
        cells, node, by_cell = nodes.cells(line.order)
        gains = self.gain.along(LineUp(cells, places, places))
        gains *= cells.to_rows(self.gain.share(cells, nodes.total[node]))
        changes = np.empty(len(places))
        changes[by_cell] = np.diff(gains, prepend=0)
        return nodes.running(changes).take(line.gaps)

    def of(self, nodes: Nodes, branch: Ints) -> Floats:
        return self.among(nodes, branch, np.array([[False, True]]))[:, 0]

    def among(self, nodes: Nodes, part: Ints, subsets: Bools) -> Floats:
        cells, node, by_cell = nodes.cells()
        gains = self.gain.among(cells, part[by_cell], subsets).T
        return (
            Runs(np.bincount(node))
            .each(np.add, gains * self.gain.share(cells, nodes.total[node]))
            .T
        )
