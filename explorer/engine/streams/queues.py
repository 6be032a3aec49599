"""The scheduler: it brings the leaves' checks up one by one, in the order of the stream.

A NumPy call for every row, or even for every check, would be slow. So a leaf takes a *queue* of
the rows that reach it, and running totals give its statistics at each check among them. Short
queues are totalled in groups. A leaf that splits passes the rest of its queue on to its children.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import accumulate, count, groupby
from math import ceil
from operator import itemgetter

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.measures import Measure
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.rows import Queued, Rows
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.statistics import RunningStatistics, leader

CHECKS = 20  # in a new leaf's queue. One that has waited longer takes as many rows as it has had
END = -1  # in place of a check: the queue has run out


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
        return sorted([gain for gain in self.gains.tolist() if gain > 0] + [0.0, 0.0])[:-3:-1]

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
    stored: bool  # whether rows are kept, to be rescanned
    again: bool = False  # whether these rows are being rescanned: they were guessed before

    def queue(self, n: int) -> int:
        """Return how many rows a leaf should queue. Those past a split it must pass on."""
        to_tie = ceil(self.tie / self.grace) * self.grace - n if n < self.tie else self.longest
        return min(max(n, CHECKS * self.grace), to_tie, self.longest)


@dataclass(slots=True, eq=False)
class Queue:
    """The rows `which` at one leaf. The first `size` have places in a group, from `start` on."""

    leaf: GrowingNode
    version: int
    which: Ints
    size: int
    start: int = 0
    counted: int = 0


class QueueGroup:
    """The queues of some leaves with the same features. It guesses their rows at once."""

    def __init__(self, queues: list[Queue], rows: Rows, how: Counting) -> None:
        leaves, self.rows, self.marks = [queue.leaf for queue in queues], rows, how.stored
        own = Queued(rows, [queue.which[: queue.size] for queue in queues])
        for queue, start in zip(queues, own.leaves.starts.tolist(), strict=True):
            queue.start = start
        if how.again:  # such a row counts only at a leaf that has been born since
            numbers = np.array([leaf.number for leaf in leaves])
            own.weight *= numbers[own.leaves.owner] > rows.newest[own.which]
        self.counts = None if how.again else own.counts([leaf.counts for leaf in leaves])
        active = [leaf.statistics for leaf in leaves if leaf.statistics]
        self.running = RunningStatistics(active, own) if active else None
        if self.counts is not None:
            guess = leader(self.counts)
            guess = self.running.guesses(how.leaves, guess, how.seen) if self.running else guess
            guess[own.leaves.ends - 1] = guess[own.leaves.ends - 2]  # the last row is there twice
            rows.guess[own.which] = guess
        self.checks: list[tuple[int, int]] = []  # the row and the queue of each
        if self.running:
            n = self.running.counts.sum(axis=0).astype(int)[:-1]
            due = (n % how.grace + own.weight[:-1] >= how.grace).nonzero()[0]
            if len(due):
                self.checks = [*zip(own.which[due].tolist(), own.leaves.owner[due], strict=True)]
                self.gains, self.thresholds = self.running.gains(due + 1, how.measure)
                self.standing = self.running.counts.T[due + 1]

    def count(self, queue: Queue, stop: int) -> None:
        """Bring a leaf up to a row."""
        if queue.counted < queue.size and queue.which[queue.counted] < stop:
            leaf, rows = queue.leaf, int(queue.which.searchsorted(stop))
            if self.marks:
                self.rows.mark(queue.which[queue.counted : rows], leaf.number)
            if self.counts is not None:
                leaf.counts = self.counts[:, queue.start + rows].copy()
            leaf.statistics = self.running.at(queue.start + rows) if self.running else None
            queue.counted = rows


class Queues:
    """Some rows on their way down from one node."""

    def __init__(self, top: GrowingNode, rows: Rows, how: Counting) -> None:
        self.top, self.rows, self.how = top, rows, how
        self.now = 0  # how many of the rows have arrived
        self.fresh = np.zeros(len(rows), dtype=bool)  # the first row of each queue
        self._open: dict[GrowingNode, tuple[Queue, QueueGroup]] = {}
        self._due: list[tuple[int, int, int, Queue]] = []  # a heap of checks and ends of queues
        self._serial = count()
        self._send(top, np.arange(len(rows)))

    def _send(self, node: GrowingNode, which: Ints) -> None:
        alike: dict[tuple[int, ...] | None, list[Queue]] = defaultdict(list)
        for leaf, own in node.sort(self.rows.X, which):
            most = self.how.queue(leaf.statistics.n) if leaf.statistics else self.how.longest
            dropped = leaf.statistics.dropped if leaf.statistics else None
            alike[dropped].append(Queue(leaf, leaf.version, own, min(len(own), most)))
        for queues in alike.values():
            # A leaf takes about as much memory as a check.
            totals = accumulate(queue.size + self.how.grace for queue in queues)
            parts = zip((total // self.how.longest for total in totals), queues, strict=True)
            for _, some in groupby(parts, itemgetter(0)):
                self._begin([queue for _, queue in some])

    def _begin(self, queues: list[Queue]) -> None:
        group = QueueGroup(queues, self.rows, self.how)
        for k, (row, queue) in enumerate(group.checks):
            heappush(self._due, (row, next(self._serial), k, queues[queue]))
        for own in queues:
            self._open[own.leaf], self.fresh[own.which[0]] = (own, group), True
            if own.size < len(own.which):
                heappush(self._due, (int(own.which[own.size - 1]), next(self._serial), END, own))

    def checks(self, stop: int, on_split: Callable[[Check], None]) -> Iterator[Check]:
        """Let the rows arrive, up to `stop`. Yield each check as it falls due."""
        while self._due and self._due[0][0] < stop:
            row, _, k, queue = heappop(self._due)
            current, group = self._open.get(leaf := queue.leaf, (None, None))
            if group and current is queue:
                self.now = row + 1
                if k == END:
                    self.count(leaf)
                    self.pass_on(leaf)
                else:
                    yield Check(
                        group.standing[k], group.gains[k], group.thresholds[k], leaf, on_split
                    )
        self.now = stop

    def count(self, leaf: GrowingNode | None = None) -> None:
        """Bring a leaf, or all of them, up to date with the rows that have arrived."""
        for queue, group in [self._open[leaf]] if leaf else self._open.values():
            group.count(queue, self.now)

    def pass_on(self, node: GrowingNode) -> None:
        """Send the rest of a leaf's rows to its children or, if it has none, to it afresh."""
        self._send(node, self._rest(node))

    def follow_changes(self) -> None:
        """Send down again the rows of leaves that have slept, woken or been replaced."""
        changed = [leaf for leaf, (own, _) in self._open.items() if leaf.version != own.version]
        if changed:
            self._send(self.top, np.sort(np.concatenate([self._rest(leaf) for leaf in changed])))

    def _rest(self, leaf: GrowingNode) -> Ints:
        which = self._open.pop(leaf)[0].which
        return which[which.searchsorted(self.now) :]
