"""Memory: only the most promising leaves may keep statistics. The others sleep."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.listing import Listing
from explorer.engine.streams.events import Event
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.statistics import Statistics
from explorer.engine.wording import listed

EVERY = 1000  # rows between two rankings of the leaves, besides the one after each split
NUMBER = 8  # bytes
NODE = 1500  # bytes, about, for a node's Python objects
NAMED = 5  # leaves that a sentence lists


def ration(
    budget: "LeafBudget", leaves: list[GrowingNode], row: int
) -> tuple[list[GrowingNode], list[GrowingNode]]:
    ranked = [leaves[i] for i in np.argsort(-promises(leaves, row).round(12), kind="stable")]
    active = budget.how_many_fit(ranked)
    slept = [leaf for leaf in ranked[active:] if leaf.statistics]
    woken = [leaf for leaf in ranked[:active] if not leaf.statistics]
    for leaf in slept:
        leaf.statistics = leaf.race = None
    for leaf in woken:
        leaf.statistics = budget.empty  # its n starts again from 0
    return slept, woken


def promises(leaves: list[GrowingNode], row: int) -> Floats:
    """Return reach × error: the share of the whole stream that each leaf gets wrong.

    No split of the leaf could lower the tree's error by more.
    """
    counts, since = np.array([leaf.counts for leaf in leaves]), [leaf.since for leaf in leaves]
    return (counts.sum(axis=1) - counts.max(axis=1)) / np.maximum(row - np.array(since), 1)


class LeafBudget:
    def __init__(
        self, top: GrowingNode, empty: Statistics, seen: Seen, active: int | None, size: int | None
    ) -> None:
        nodes = top.walk(alternates=True)
        self.empty, self.max_active, self.max_memory = empty, active, size
        self.nodes = len(nodes)
        # Oldest first, so that they win ties.
        self.leaves = sorted((n for n in nodes if not n.children), key=attrgetter("number"))
        self.bytes = {
            column: NUMBER * numbers
            for observer in empty.observers
            for column, numbers in zip(observer.columns, observer.numbers(seen), strict=True)
        }

    def sizes(self, leaves: list[GrowingNode]) -> Iterator[int]:
        """Yield what each leaf's statistics take or, if it is asleep, would take on waking."""
        whole = sum(self.bytes.values())
        for leaf in leaves:
            dropped = leaf.statistics.dropped if leaf.statistics else ()
            yield whole - sum(self.bytes.get(column, 0) for column in dropped) if dropped else whole

    @property
    def in_use(self) -> int:
        """The bytes that the nodes and the live counters take."""
        active = [leaf for leaf in self.leaves if leaf.statistics]
        return NODE * self.nodes + sum(self.sizes(active))

    def how_many_fit(self, ranked: list[GrowingNode]) -> int:
        best = ranked[: self.max_active]
        if self.max_memory is None:
            return len(best)
        spare = self.max_memory - NODE * (self.nodes + 2)  # the next split's children must fit too
        return sum(total <= spare for total in accumulate(self.sizes(best)))


@dataclass(eq=False, repr=False)
class Rationed(Event):
    kind = "budget"

    slept: list[int]
    woken: list[int]

    @property
    def news(self) -> str:
        moves = {"puts {} to sleep": self.slept, "wakes {}": self.woken}
        parts = [words.format(_leaves(numbers)) for words, numbers in moves.items() if numbers]
        return f"to stay within its memory budget, the tree {listed(parts)}"

    @property
    def code(self) -> Listing:
        values = {"row": self.row, "slept": self.slept, "woken": self.woken}
        return Listing(ration, "slept =" if self.slept else "woken =", values)


def _leaves(numbers: list[int]) -> str:
    if len(numbers) > NAMED:
        return f"{len(numbers):,} leaves"
    return f"{'leaf' if len(numbers) == 1 else 'leaves'} {listed(numbers)}"
