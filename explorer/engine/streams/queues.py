"""The scheduler: it brings the leaves' checks up one by one, in the order of the stream.

A NumPy call for every row, or even for every check, would be slow. So a leaf takes a *queue* of
the rows that reach it, and running totals give its statistics at each check among them. A leaf
that splits passes the rest of its queue on to its children.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import ceil

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.measures import Measure
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.rows import Rows
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.statistics import RunningStatistics, leader, running_counts

CHECKS = 20  # in a new leaf's queue. One that has waited longer takes as many rows as it has had


@dataclass(slots=True)
class Check:
    """A leaf as it stands when it is asked whether to split."""

    counts: Floats  # of each class, among the rows in its statistics
    gains: Floats  # of each feature's best split; NaN if the feature was dropped
    thresholds: Floats
    node: GrowingNode | None = None
    on_split: Callable[["Check"], None] = lambda check: None

    @property
    def n(self) -> int:
        return int(sum(self.counts.tolist()))  # NumPy is slow to add up so few

    @property
    def majority(self) -> float:
        return max(self.counts.tolist()) / self.n

    def two_best_gains(self) -> list[float]:
        """Not splitting is in the race too, and gains 0."""
        return sorted([0.0, 0.0, *(gain for gain in self.gains.tolist() if gain > 0)])[:-3:-1]

    def split(self) -> None:
        self.on_split(self)


@dataclass(frozen=True)
class Counting:
    """How the leaves of a tree count and guess."""

    grace: int
    measure: Measure
    leaves: str
    seen: Seen
    tie: int  # the n at which ε falls below τ: few leaves wait longer
    longest: int  # rows in one queue
    again: bool = False  # whether these rows are being rescanned: they were guessed before

    def queue(self, n: int) -> int:
        """Return how many rows a leaf should queue. Those past a split it must pass on."""
        to_tie = ceil(self.tie / self.grace) * self.grace - n if n < self.tie else self.longest
        return min(max(n, CHECKS * self.grace), to_tie, self.longest)


class Queue:
    """The rows `which` at one leaf. It guesses them at once, and learns them in `count`."""

    def __init__(self, leaf: GrowingNode, rows: Rows, which: Ints, how: Counting) -> None:
        self.leaf, self.rows, self.which, self.version = leaf, rows, which, leaf.version
        self.counted, self.checks = 0, np.zeros(0, dtype=int)
        own = rows.take(which[: how.queue(leaf.statistics.n) if leaf.statistics else how.longest])
        self.size = len(own)
        if how.again:  # such a row counts only at a leaf that has been born since
            own.weight *= leaf.number > own.newest
        self.counts = None if how.again else running_counts(leaf.counts, own)
        self.running = RunningStatistics(leaf.statistics, own) if leaf.statistics else None
        if self.counts is not None:
            guess = leader(self.counts[:, :-1])
            guess = self.running.guesses(how.leaves, guess, how.seen) if self.running else guess
            rows.guess[which[: self.size]] = guess
        if self.running:
            periods = self.running.counts.sum(axis=0).astype(int) // how.grace
            self.checks = (periods[1:] > periods[:-1]).nonzero()[0]
            if len(self.checks):
                self.gains, self.thresholds = self.running.gains(self.checks + 1, how.measure)
                self.standing = self.running.counts.T[self.checks + 1]

    def count(self, stop: int) -> None:
        """Bring the leaf up to a row."""
        if self.counted < self.size and self.which[self.counted] < stop:
            rows = int(self.which.searchsorted(stop))
            self.rows.mark(self.which[self.counted : rows], self.leaf.number)
            if self.counts is not None:
                self.leaf.counts = self.counts[:, rows].copy()
            self.leaf.statistics = self.running.after(rows) if self.running else None
            self.counted = rows


class Queues:
    """Some rows on their way down from one node."""

    def __init__(self, top: GrowingNode, rows: Rows, how: Counting) -> None:
        self.top, self.rows, self.how = top, rows, how
        self.now = 0  # how many of the rows have arrived
        self._open: dict[GrowingNode, Queue] = {}
        self._due: list[tuple[int, int, int, Queue]] = []  # a heap of checks and ends of queues
        self._serial = count()
        self._send(top, np.arange(len(rows)))

    def _send(self, node: GrowingNode, which: Ints) -> None:
        for leaf, own in node.sort(self.rows.X, which):
            queue = self._open[leaf] = Queue(leaf, self.rows, own, self.how)
            for k, row in enumerate([*own[queue.checks].tolist(), int(own[queue.size - 1])]):
                heappush(self._due, (row, next(self._serial), k, queue))

    def checks(self, stop: int, on_split: Callable[[Check], None]) -> Iterator[Check]:
        """Let the rows arrive, up to `stop`. Yield each check as it falls due."""
        while self._due and self._due[0][0] < stop:
            row, _, k, queue = heappop(self._due)
            if self._open.get(leaf := queue.leaf) is queue:
                self.now = row + 1
                if k < len(queue.checks):
                    yield Check(
                        queue.standing[k], queue.gains[k], queue.thresholds[k], leaf, on_split
                    )
                else:
                    self.count(leaf)
                    self.pass_on(leaf)
        self.now = stop

    def count(self, leaf: GrowingNode | None = None) -> None:
        """Bring a leaf, or all of them, up to date with the rows that have arrived."""
        for queue in [self._open[leaf]] if leaf else self._open.values():
            queue.count(self.now)

    def pass_on(self, node: GrowingNode) -> None:
        """Send the rest of a leaf's rows to its children or, if it has none, to it afresh."""
        self._send(node, self._rest(node))

    def follow_changes(self) -> None:
        """Send down again the rows of leaves that have slept, woken or been replaced."""
        changed = [leaf for leaf, queue in self._open.items() if leaf.version != queue.version]
        if changed:
            self._send(self.top, np.sort(np.concatenate([self._rest(leaf) for leaf in changed])))

    def _rest(self, leaf: GrowingNode) -> Ints:
        which = self._open.pop(leaf).which
        return which[which.searchsorted(self.now) :]
