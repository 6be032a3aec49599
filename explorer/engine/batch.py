"""The rows of many nodes, laid end to end so that all the nodes are searched at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, Runs
from explorer.engine.dice import Dice
from explorer.engine.measures import Measure

TIE = 1e-9  # scores about this close are equal, and the first candidate wins


@dataclass(eq=False, repr=False)
class Batch(Runs):
    """One run for each node. An *item* is one row in one node, with its weight there."""

    member: Ints  # for each node: which member of the forest it belongs to
    dice: Dice
    rows: Ints  # for each item
    weight: Array  # whole numbers as long as they are counts
    outcome: Array
    classes: int  # 0 for a numeric target
    cell: Ints | None = None  # in a fern, the cell that the item is in so far

    def regroup(self, items: Ints, sizes: Ints, parent: Ints) -> "Batch":
        """Return new nodes with these items, each with the member and dice of its `parent`."""
        cell = None if self.cell is None else self.cell.take(items)
        per_item = self.rows.take(items), self.weight.take(items), self.outcome.take(items)
        return Batch(
            sizes, self.member.take(parent), self.dice[parent], *per_item, self.classes, cell
        )

    def take(self, nodes: Ints) -> "Batch":
        return self._inherit(self.regroup(self.items(nodes), self.sizes.take(nodes), nodes), nodes)

    def _inherit(self, batch: "Batch", nodes: Ints | slice) -> "Batch":
        """Hand what is already worked out about some nodes to a batch of just those."""
        for name in vars(self).keys() & {"total", "mean", "scale", "totals", "tie"}:
            setattr(batch, name, getattr(self, name)[..., nodes])
        return batch

    def where(self, keep: Bools) -> "Batch":
        """Return the nodes for which `keep` is true."""
        return self if keep.all() else self.take(keep.nonzero()[0])

    def filter(self, keep: Bools) -> "Batch":
        """Return the items for which `keep` is true. A node left with none is dropped."""
        sizes = np.bincount(self.owner[keep], minlength=len(self))
        nodes = sizes.nonzero()[0]
        return self.regroup(keep.nonzero()[0], sizes[nodes], nodes)

    def copies(self, count: int) -> "Batch":
        """Return all the nodes, `count` times over."""

        def again(values: Array) -> Array:
            return np.concatenate([values] * count, axis=-1)

        _ = self.totals  # worked out once, for all the copies
        if count == 1:
            return self
        per_node = again(self.sizes), again(self.member), Dice(again(self.dice.keys))
        per_item = again(self.rows), again(self.weight), again(self.outcome)
        batch = Batch(*per_node, *per_item, self.classes)
        batch.cell = None if self.cell is None else again(self.cell)
        for name in ("total", "scale", "tie", "tallies", "totals"):
            setattr(batch, name, again(getattr(self, name)))
        return batch

    def parts(self, items: int) -> Iterator["Batch"]:
        """Yield the nodes in turn, in batches of at most so many items (or of one larger node)."""
        if len(self.rows) <= items:
            yield self
            return
        first = 0
        while first < len(self):
            start = self.starts[first]
            last = max(first + 1, int(self.ends.searchsorted(start + items, side="right")))
            nodes, part = slice(first, last), slice(start, self.ends[last - 1])
            per_node = self.sizes[nodes], self.member[nodes], self.dice[nodes]
            per_item = self.rows[part], self.weight[part], self.outcome[part]
            cell = None if self.cell is None else self.cell[part]
            yield self._inherit(Batch(*per_node, *per_item, self.classes, cell), nodes)
            first = last

    def split(self, branch: Ints, branches: Ints) -> "Batch":
        """Return the children, given each item's branch and each node's number of branches."""
        children = Runs(branches)
        keys, order = self.order_within(branch)
        if not branches.all():  # the items of a node with no branches are left out
            items = self.items(branches.nonzero()[0])
            keys, order = keys.take(items), order.take(items)
        batch = self.regroup(order, Runs.of_equal(keys).sizes, children.owner)
        batch.dice = batch.dice.fork(children.place)
        return batch

    def rolled(self, dice: Dice) -> "Batch":
        """Return the same nodes with other dice, sharing all that has been worked out."""
        twin = replace(self)
        twin.__dict__ = self.__dict__ | {"dice": dice}
        return twin

    @cached_property
    def total(self) -> Array:
        """The weight of each node."""
        return self.each(np.add, self.weight)

    @cached_property
    def pure(self) -> Bools:
        if self.classes:
            return (self.totals > 0).sum(axis=0) == 1
        return self.each(np.minimum, self.outcome) == self.each(np.maximum, self.outcome)

    @cached_property
    def mean(self) -> Floats:
        # Measured from one of the node's own values, the mean of equal values is exact.
        origin = self.outcome.take(self.starts)
        offsets = self.outcome - origin.take(self.owner)
        return origin + self.each(np.add, self.weight * offsets) / self.total

    @cached_property
    def scale(self) -> Floats:
        """What turns a node's tallied impurity into the target's units: its variance, or 1."""
        if self.classes:
            return np.ones(len(self))
        deviation = self.outcome - self.mean.take(self.owner)
        return self.each(np.add, self.weight * deviation**2) / self.total

    @cached_property
    def tie(self) -> Floats:
        """How close two scores must be to count as equal. With little to gain, it is less."""
        if not self.classes:
            return TIE * self.scale
        minority = 1 - self.totals.max(axis=0) / self.total
        return TIE * np.maximum(minority, 1e-4)  # but always above the rounding error

    @cached_property
    def tallies(self) -> Array:
        """Each item's own tally, as a column."""
        if self.classes:
            return (self.outcome == np.arange(self.classes)[:, None]) * self._exact_weight
        # In z-scores, sums lose no digits however large the target's values are.
        spread = np.sqrt(np.where(self.scale > 0, self.scale, 1))
        z = (self.outcome - self.mean.take(self.owner)) / spread.take(self.owner)
        return np.array([self._exact_weight, self._exact(self._exact_weight * z)])

    @cached_property
    def _exact_weight(self) -> Array:
        return self._exact(self.weight)

    def _exact(self, values: Array) -> Array:
        """Round off the last few binary digits, so that a node's sums are exact in any order."""
        if values.dtype.kind == "i":
            return values
        grain = (4 * np.spacing(self.total)).take(self.owner)
        return np.rint(values / grain) * grain

    @cached_property
    def totals(self) -> Array:
        """Each node's tally, as a column."""
        if self.classes:  # counted directly, it takes one pass however many classes there are
            counts = np.zeros(self.classes * len(self), self.weight.dtype)
            np.add.at(counts, self.outcome * len(self) + self.owner, self._exact_weight)
            return counts.reshape(self.classes, -1)
        return self.each(np.add, self.tallies)

    def tally(self, bin: Ints, bins: int) -> Array:
        """Return the tally of each bin, given the bin of each item."""
        sums = [np.bincount(bin, weights=row, minlength=bins) for row in self.tallies]
        return np.array(sums, dtype=self.tallies.dtype)

    def summary(self, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Return each node's class counts, class shares and impurity; or weight, mean, variance."""
        if not self.classes:
            return self.total[:, None].astype(float), self.mean[:, None], self.scale
        counts = self.totals.T.astype(float)
        return counts, counts / counts.sum(axis=1, keepdims=True), measure.impurity(self.totals)

    def random_item(self, dice: Dice, among: Bools | bool = True) -> Ints:
        """Return an item of each node, drawn in proportion to its weight."""
        weight = self._exact(self.weight * among)
        point = dice.uniform() * self.each(np.add, weight)
        passed = self.running(weight) <= point.take(self.owner)
        return self.starts + self.each(np.add, passed.astype(np.int64)) - 1
