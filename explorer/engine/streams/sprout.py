"""A node of a tree that is still growing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.questions import Questions, Routes
from explorer.engine.batch.runs import group
from explorer.engine.streams.adwin import Adwin
from explorer.engine.streams.race import Race


@dataclass(eq=False, repr=False, slots=True)
class Sprout:
    number: int  # from 1, in order of birth; never used twice
    born: int  # rows that the stream had brought
    seat: int  # while it is a leaf, where `Leaves` keeps its counts
    race: Race | None = None  # the latest; in an inner node, the one that split it
    question: Questions | None = None  # a table of one
    children: list["Sprout"] = field(default_factory=list)
    errors: Adwin | None = None  # of its subtree, if drift is watched for
    alternate: "Sprout | None" = None
    trial: Adwin | None = None  # the alternate's errors

    def branch(self, X: Floats, rows: Ints) -> Array:
        assert self.question is not None
        values = X[:, self.question.parameters[0, 0]][rows]
        if self.question.routes is None:  # the same rule, for one threshold
            threshold = self.question.threshold[0]
            return ~(values < threshold) if self.question.missing[0] else values >= threshold
        return self.question.branch(np.zeros(len(rows), dtype=int), values)

    def sort(self, X: Floats, rows: Ints) -> Iterator[tuple["Sprout", Ints]]:
        """Yield every node from here down that some of these rows reach, with those rows."""
        stack = [(self, rows)]  # not recursion: a tree can be thousands of levels deep
        while stack:
            node, rows = stack.pop()
            yield node, rows
            if len(node.children) == 2:
                right = node.branch(X, rows).astype(bool, copy=False)
                parts = zip(
                    node.children, (rows.compress(~right), rows.compress(right)), strict=True
                )
                stack += [(child, part) for child, part in parts if len(part)]
            elif node.children and len(rows):
                branches, order, runs = group(node.branch(X, rows))
                children = [node.children[b] for b in branches]
                stack += zip(children, np.split(rows[order], runs.ends[:-1]), strict=True)

    def queues(self, X: Floats, rows: Ints) -> dict[int, Ints]:
        """Return the rows that reach each leaf, by its seat."""
        return {node.seat: own for node, own in self.sort(X, rows) if not node.children}

    def seats(self, X: Floats) -> Ints:
        """Return the seat of the leaf that each row reaches."""
        seats = np.empty(len(X), dtype=int)
        for seat, rows in self.queues(X, np.arange(len(X))).items():
            seats[rows] = seat
        return seats

    def walk(self, alternates: bool = False) -> Iterator["Sprout"]:
        """Yield it and all below it, each parent before its children."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if alternates and node.alternate:
                stack.append(node.alternate)
            stack += reversed(node.children)

    def become(self, other: "Sprout") -> None:
        """Take another subtree's place, keeping our own place under our parent."""
        for name in self.__slots__:
            setattr(self, name, getattr(other, name))


def ask(
    column: int, gain: float, threshold: float, missing: int, codes: Sequence[int]
) -> Questions:
    """Return a threshold on a number or, given codes, a branch for each of these categories."""
    routes = None
    if len(codes):
        routes = Routes(np.array([len(codes)]), np.sort(codes), np.argsort(codes))
    columns = [column], gain, threshold, missing, len(codes) or 2
    p, s, t, m, b = (np.array([value]) for value in columns)
    return Questions(p, s, t, m, b, routes)
