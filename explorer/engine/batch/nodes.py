"""The rows of many nodes, laid end to end so that all the nodes are searched at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, wide
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.runs import Runs, group, stable_order
from explorer.engine.batch.tallies import Tallied
from explorer.engine.cached import cached_property

CELL_BITS = 16  # in the number of a fern's cell


@dataclass(eq=False, repr=False)
class Nodes(Runs, Tallied):
    """One run of items for each node."""

    member: Ints  # for each node: which member of the forest it belongs to
    dice: Dice
    rows: Ints  # for each item
    weight: Array
    outcome: Array
    classes: int
    cell: Ints | None = None  # in a fern, the cell that the item is in so far
    curvature: Floats | None = None
    picked: Ints | None = None  # after `where`: which of the earlier nodes each one is

    @cached_property
    def row_count(self) -> Ints:
        """How many rows each node has, even once they are lumped together."""
        return self.sizes

    def sum(self, values: Array) -> Array:
        if values.dtype.kind == "i" and 24 * len(self) > values.shape[-1] + 4000:
            # For many short runs, one long running sum is faster than starting a sum for each.
            sums = values.cumsum(axis=-1).take(self.ends - 1, axis=-1)
            return np.diff(sums, prepend=0)
        return self.each(np.add, values)

    def sides(self, branch: Ints) -> tuple[Array, Array]:
        """Return each node's tally on the left and on the right, given each item's branch."""
        if self.classes > 2:
            right = self._binned(self.owner + len(self) * branch, 2 * len(self))[:, len(self) :]
        else:
            right = self.sum(self.grains * branch)
        return self.in_rows(self.whole - right), self.in_rows(right)

    def any(self, values: Bools) -> Bools:
        return self.each(np.logical_or, values)

    def extent(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the least and the greatest known value in each node."""
        return self.each(np.fmin, values), self.each(np.fmax, values)

    def to_rows(self, values: Array) -> Array:
        """Given a value for each node, return it for each of that node's rows."""
        return values.take(self.owner)

    def first_best_of(self, scores: Floats) -> Ints:
        """Given a column of scores for each node, return the flat index of its first best."""
        best = (scores >= scores.max(axis=0) - self.tie).argmax(axis=0)
        return best * len(self) + np.arange(len(self))

    def random_item(self, dice: Dice, among: Bools | bool = True) -> Ints:
        """Return an item of each node, drawn in proportion to its weight."""
        weight = self.in_grains(self.weight * among)
        point = dice.uniform() * self.sum(weight)
        passed = self.running(weight) <= self.to_rows(point)
        return self.starts + self.sum(passed.astype(np.int64)) - 1

    # Some of the nodes, or some of their rows.

    def regroup(self, items: Ints, sizes: Ints, parent: Ints) -> "Nodes":
        """Return new nodes with these items, each with the member and dice of its `parent`."""
        member, dice = self.member.take(parent), self.dice[parent]
        return self._with_items(lambda values: values.take(items), sizes, member, dice)

    def _with_items(
        self, pick: Callable[[Array], Array], sizes: Ints, member: Ints, dice: Dice
    ) -> "Nodes":
        per_item = pick(self.rows), pick(self.weight), pick(self.outcome)
        cell = None if self.cell is None else pick(self.cell)
        curvature = None if self.curvature is None else pick(self.curvature)
        return Nodes(sizes, member, dice, *per_item, self.classes, cell, curvature)

    def take(self, which: Ints) -> "Nodes":
        nodes = self.regroup(self.items(which), self.sizes.take(which), which)
        self.hand_down(nodes, which)
        return nodes

    def where(self, keep: Bools) -> "Nodes":
        """Return the nodes for which `keep` is true."""
        picked = keep.nonzero()[0]
        nodes = self.rolled(self.dice) if len(picked) == len(self) else self.take(picked)
        nodes.picked = picked
        return nodes

    def rows_where(self, keep: Bools) -> "Nodes":
        """Return the items for which `keep` is true. A node left with none is dropped."""
        sizes = np.bincount(self.owner[keep], minlength=len(self))
        nodes = sizes.nonzero()[0]
        return self.regroup(keep.nonzero()[0], sizes[nodes], nodes)

    def parts(self, items: int) -> Iterator["Nodes"]:
        """Yield the nodes in turn, in batches of at most so many items (or of one larger node)."""
        if len(self.rows) <= items:
            yield self
            return
        first = 0
        while first < len(self):
            start = self.starts[first]
            last = max(first + 1, int(self.ends.searchsorted(start + items, side="right")))
            which, part = slice(first, last), slice(start, self.ends[last - 1])
            per_node = self.sizes[which], self.member[which], self.dice[which]
            nodes = self._with_items(itemgetter(part), *per_node)
            self.hand_down(nodes, np.arange(first, last))
            yield nodes
            first = last

    # The same nodes again.

    def rolled(self, dice: Dice) -> "Nodes":
        """Return the same nodes with other dice, sharing all that has been worked out."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"dice": dice}
        return twin

    def copies(self, count: int) -> "Nodes":
        """Return all the nodes, `count` times over."""

        def again(values: Array) -> Array:
            return np.concatenate([values] * count, axis=-1)

        _ = self.whole, self.tie  # worked out once, for all the copies
        if count == 1:
            return self
        per_node = again(self.sizes), again(self.member), Dice(again(self.dice.keys))
        nodes = self._with_items(again, *per_node)
        # With more classes, `sides` counts them directly and may never need the grains.
        for name in self.worked_out() | ({"grains"} if self.classes <= 2 else set()):
            setattr(nodes, name, again(getattr(self, name)))
        return nodes

    def one_against_rest(self, level: int) -> "Nodes":
        """Return each node once for each class, its rows relabelled 1 if of that class, else 0."""
        label, node = np.divmod(np.arange(self.classes * len(self)), len(self))
        copies = self.take(node)
        outcome = (copies.outcome == copies.to_rows(label)).astype(np.int64)
        return replace(copies, outcome=outcome, classes=2, dice=copies.dice.fork(level).fork(label))

    # A fern's cells.

    def in_cells(self, cell: Ints, level: int = 0) -> "Nodes":
        """Return the same nodes with each item in a cell, and with that level's dice."""
        nodes = self.rolled(self.dice.fork(level))
        nodes.cell = cell
        return nodes

    def cells(self, order: Ints | None = None) -> tuple["Nodes", Ints, Ints]:
        """Return the occupied cells as nodes, the node of each, and the order of their items."""
        assert self.cell is not None
        keys = wide(self.owner) << CELL_BITS | self.cell
        keys, by_cell, runs = group(keys if order is None else keys[order])
        items, node = by_cell if order is None else order[by_cell], keys >> CELL_BITS
        return self.regroup(items, runs.sizes, node), node, by_cell


class Children(Tallied):
    """The children of some nodes, siblings side by side. Their items are still where they were.

    Moving items is slow, so it waits until we know which children are leaves, and need none.
    """

    def __init__(self, parents: Nodes, branch: Ints, branches: Ints, rank: Ints) -> None:
        """Take each item's branch, and each parent's number of branches and `rank` among them."""
        if not branches.all():
            split = branches.nonzero()[0]
            branch, branches, rank = branch[parents.items(split)], branches[split], rank[split]
            parents = parents.take(split)
        ranked = np.full(rank.max(initial=0) + 1, -1)
        ranked[rank] = np.arange(len(rank))
        ranked = ranked.compress(ranked >= 0)
        families, first_child = Runs(branches.take(ranked)), np.empty_like(ranked)
        first_child[ranked] = families.starts
        self.parents = parents
        self.parent, self.branch = ranked.take(families.owner), families.place
        self.member = parents.member.take(self.parent)
        self.dice = parents.dice[self.parent].fork(self.branch)
        self.owner = first_child.repeat(parents.sizes) + branch
        self.weight, self.outcome, self.classes = parents.weight, parents.outcome, parents.classes
        self.curvature = parents.curvature

    def __len__(self) -> int:
        return len(self.member)

    def where(self, keep: Bools) -> Nodes:
        """Return the children for which `keep` is true."""
        # Putting all first children before all second ones needs no sort, just a pass for each.
        passes = int(self.branch.max()) + 1
        turn = np.where(keep, self.branch, passes).astype(np.min_scalar_type(passes))
        items = stable_order(turn.take(self.owner), below=passes)
        owner = self.owner.take(items)
        runs = Runs.of_equal(owner)
        picked = owner.take(runs.starts)
        nodes = self.parents.regroup(items, runs.sizes, self.parent.take(picked))
        nodes.dice, nodes.picked = self.dice[picked], picked
        self.hand_down(nodes, picked)
        return nodes
