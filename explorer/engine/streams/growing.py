"""A node of a tree that is still growing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.arrays import Floats, Ints, first_largest
from explorer.engine.batch.runs import group
from explorer.engine.streams.adwin import Adwin
from explorer.engine.streams.race import Race
from explorer.engine.streams.statistics import Statistics
from explorer.engine.table.columns import in_order


class Fork(NamedTuple):
    """The question of an inner node."""

    column: int
    gain: float
    threshold: float  # branch 1 if the value is at least this; NaN for categories
    routes: dict[float, int]  # the branch of each category's code
    missing: int  # the branch of any other value

    def branch(self, value: float) -> int:
        if value < self.threshold:
            return 0
        return 1 if value >= self.threshold else self.routes.get(value, self.missing)

    def divide(self, values: Floats, rows: Ints) -> Iterable[tuple[int, Ints]]:
        """Return branches, each with those of the rows that take it."""
        if self.routes and len(rows):
            branches, order, runs = group(np.fromiter(map(self.branch, values.tolist()), int))
            return zip(branches.tolist(), np.split(rows[order], runs.starts[1:]), strict=True)
        right = ~(values < self.threshold) if self.missing else values >= self.threshold
        return enumerate([rows.compress(~right), rows.compress(right)])


@dataclass(eq=False, repr=False, slots=True)
class GrowingNode:
    number: int  # from 1, in order of birth; never used twice
    born: int  # rows that the stream had brought
    counts: Floats  # of each class, in a leaf: what it inherited, and the rows since
    statistics: Statistics | None  # only an active leaf has any
    since: int  # the row from which its class counts were gathered
    race: Race | None = None  # the latest; in an inner node, the one that split it
    fork: Any = None  # in an inner node, its `Fork`
    children: list["GrowingNode"] = field(default_factory=list)
    # If drift is watched for.
    errors: Adwin | None = None
    watched_as_leaf: bool = False  # only the root can be
    alternate: "GrowingNode | None" = None
    trial: Adwin | None = None  # the alternate's errors

    def split(self, race: Race, new_leaf: Callable[..., "GrowingNode"]) -> None:
        """Ask about the best feature, in place of keeping statistics. Its children start afresh."""
        (column, gain), _ = race.ranking
        assert self.statistics is not None and column is not None
        feature, threshold = race.data.features[column], float(race.thresholds[column])
        observer, place = self.statistics.features()[column]
        branches, codes = observer.branches(place, threshold), []
        if feature.categories and not feature.numeric:
            present = {feature.categories[code]: code for code, n in enumerate(branches) if n.any()}
            codes = [present[category] for category in in_order(present)]
            branches = branches[codes]
        heaviest = int(first_largest(branches.sum(axis=1) / self.statistics.n))
        routes = {float(code): branch for branch, code in enumerate(codes)}
        self.fork = Fork(column, gain, threshold, routes, heaviest)
        self.children = [new_leaf(own, self.since) for own in inheritance(self.counts, branches)]
        self.statistics = None
        for child in self.children:
            child.born = race.row

    def divide(self, X: Floats, rows: Ints) -> list[tuple["GrowingNode", Ints]]:
        """Return each child that some of these rows reach, with those rows."""
        parts = self.fork.divide(X[:, self.fork.column][rows], rows)
        return [(self.children[branch], own) for branch, own in parts if len(own)]

    def sort(self, X: Floats, rows: Ints) -> Iterator[tuple["GrowingNode", Ints]]:
        """Yield each leaf below it that some of these rows reach, with those rows."""
        stack = [(self, rows)] * bool(len(rows))  # not recursion: a tree can be very deep
        while stack:
            node, rows = stack.pop()
            if node.children:
                stack += node.divide(X, rows)
            else:
                yield node, rows

    def walk(self, alternates: bool = False) -> list["GrowingNode"]:
        """Return it and all below it, each parent before its children."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
            if alternates and node.alternate:
                nodes.append(node.alternate)
        return nodes

    def become(self, other: "GrowingNode") -> None:
        """Give up its own subtree for another, keeping its place under its parent."""
        for name in self.__slots__:
            setattr(self, name, getattr(other, name))


def inheritance(counts: Floats, branches: Floats) -> Floats:
    """Share a leaf's class counts out in whole rows, as its statistics say that they divide."""
    unknown = ~branches.any(axis=0)  # a class that they have not met divides as the rest does
    so_far = (branches + unknown * branches.sum(axis=1, keepdims=True)).cumsum(axis=0)
    shares = np.rint(counts * so_far / so_far[-1])
    shares[1:] -= shares[:-1]
    return shares
