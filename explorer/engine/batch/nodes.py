"""The rows of many nodes, laid end to end so that all the nodes are searched at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.arrays import Array, Bools, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.runs import Runs, stable_order
from explorer.engine.batch.tallies import Tallied


@dataclass(eq=False, repr=False)
class Batch(Runs, Tallied):
    """One run of items for each node."""

    member: Ints  # for each node: which member of the forest it belongs to
    dice: Dice
    rows: Ints  # for each item
    weight: Array
    outcome: Array
    classes: int
    cell: Ints | None = None  # in a fern, the cell that the item is in so far

    def sum(self, values: Array) -> Array:
        return self.each(np.add, values)

    def regroup(self, items: Ints, sizes: Ints, parent: Ints) -> "Batch":
        """Return new nodes with these items, each with the member and dice of its `parent`."""
        cell = None if self.cell is None else self.cell.take(items)
        per_item = self.rows.take(items), self.weight.take(items), self.outcome.take(items)
        per_node = sizes, self.member.take(parent), self.dice[parent]
        return Batch(*per_node, *per_item, self.classes, cell)

    def take(self, nodes: Ints) -> "Batch":
        batch = self.regroup(self.items(nodes), self.sizes.take(nodes), nodes)
        self.hand_down(batch, nodes)
        return batch

    def gather(self, keep: Bools) -> tuple["Batch", Ints]:
        """Return the nodes for which `keep` is true, and which node each of them is."""
        return self.where(keep), keep.nonzero()[0]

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

        _ = self.totals, self.tie  # worked out once, for all the copies
        if count == 1:
            return self
        per_node = again(self.sizes), again(self.member), Dice(again(self.dice.keys))
        per_item = again(self.rows), again(self.weight), again(self.outcome)
        batch = Batch(*per_node, *per_item, self.classes)
        batch.cell = None if self.cell is None else again(self.cell)
        for name in self.worked_out() | {"tallies"}:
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
            batch = Batch(*per_node, *per_item, self.classes, cell)
            self.hand_down(batch, nodes)
            yield batch
            first = last

    def split(self, branch: Ints, branches: Ints, seats: Ints) -> "Children":
        """Return the children, given each item's branch and each node's number of branches.

        The families come in the order of their parents' `seats`.
        """
        if branches.all():
            return Children(self, branch, branches, seats)
        nodes = branches.nonzero()[0]
        return Children(self.take(nodes), branch[self.items(nodes)], branches[nodes], seats[nodes])

    def rolled(self, dice: Dice) -> "Batch":
        """Return the same nodes with other dice, sharing all that has been worked out."""
        twin = replace(self)
        twin.__dict__ = self.__dict__ | {"dice": dice}
        return twin

    def random_item(self, dice: Dice, among: Bools | bool = True) -> Ints:
        """Return an item of each node, drawn in proportion to its weight."""
        weight = self.exact(self.weight * among)
        point = dice.uniform() * self.each(np.add, weight)
        passed = self.running(weight) <= point.take(self.owner)
        return self.starts + self.each(np.add, passed.astype(np.int64)) - 1


class Children(Tallied):
    """The children of a batch, siblings side by side. Their items are still where they were.

    Moving items is slow, so it waits until we know which children are leaves, and need none.
    """

    def __init__(self, parents: Batch, branch: Ints, branches: Ints, seats: Ints) -> None:
        seated = seats.argsort(kind="stable")
        families, first_child = Runs(branches.take(seated)), np.empty_like(seated)
        first_child[seated] = families.starts
        self.parents = parents
        self.parent, self.branch = seated.take(families.owner), families.place
        self.member = parents.member.take(self.parent)
        self.dice = parents.dice[self.parent].fork(self.branch)
        self.owner = first_child.repeat(parents.sizes) + branch
        self.weight, self.outcome, self.classes = parents.weight, parents.outcome, parents.classes

    def __len__(self) -> int:
        return len(self.member)

    def gather(self, keep: Bools) -> tuple[Batch, Ints]:
        """Return the children for which `keep` is true, and which child each of them is."""
        # Putting all first children before all second ones needs no sort, just a pass for each.
        passes = int(self.branch.max()) + 1
        turn = np.where(keep, self.branch, passes).astype(np.min_scalar_type(passes))
        items = stable_order(turn.take(self.owner), below=passes)
        owner = self.owner.take(items)
        runs = Runs.of_equal(owner)
        nodes = owner.take(runs.starts)
        batch = self.parents.regroup(items, runs.sizes, self.parent.take(nodes))
        batch.dice = self.dice[nodes]
        self.hand_down(batch, nodes)
        return batch, nodes
