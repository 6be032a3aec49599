"""Counting the rows that queue at the leaves.

A NumPy call for every row, or even for every check, would be slow. So running totals along a queue
give a leaf's statistics after each of its rows, and many leaves share their calls.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.hoeffding import bound
from explorer.engine.streams.rows import QueuedRows, StreamRows
from explorer.engine.streams.statistics import RunningStatistics, leader
from explorer.engine.streams.tree import GrowingTree

CHECKS = 20  # that a new leaf counts at once. One that has waited longer doubles its rows


@dataclass(eq=False, repr=False, slots=True)
class Queue:
    """The rows `which` reach a leaf. The running totals cover the first `size`, from `start`."""

    leaf: GrowingNode
    which: Ints
    size: int
    start: int = 0
    counts: Floats | None = None  # of the classes; a rescan leaves them as they are
    statistics: RunningStatistics | None = None
    marked: StreamRows | None = None  # the rows, if they are to remember who has counted them
    # The place of each check, with the class counts, gains and thresholds there. With None, the
    # place of the first row that has still to be counted.
    due: list[tuple[int, Any]] = field(default_factory=list)
    had: int = 0  # how many the leaf has had

    def deliver(self, now: int) -> None:
        """Bring the leaf up to date with the rows before `now`."""
        if self.had < self.size and self.which[self.had] < now:
            before, self.had = self.had, int(self.which.searchsorted(now))
            if self.counts is not None:
                self.leaf.counts = self.counts[:, self.start + self.had].copy()
            if self.statistics:
                self.leaf.statistics = self.statistics.at(self.start + self.had)
            if self.marked:
                self.marked.mark(self.which[before : self.had], self.leaf.number)


def counted(
    tree: GrowingTree, rows: StreamRows, waiting: dict[GrowingNode, Ints], again: bool
) -> Iterator[Queue]:
    """Count the leaves' rows, in groups that have the same features and need little memory."""
    room, groups, total = tree.room_, defaultdict(list), 0
    # The totals past a split are of no use, and few leaves wait beyond a tie.
    tie = (bound(1, tree.delta, tree.R) / max(tree.tau, 1e-6)) ** 2  # the n at which ε = τ
    tie = ceil(tie / tree.grace) * tree.grace
    for leaf, which in waiting.items():
        own, size = leaf.statistics, min(len(which), room)
        if own:
            size = min(size, max(n := own.n, CHECKS * tree.grace), max(tie - n, 0) or room)
        total += size + tree.grace  # a leaf takes about as much memory as a check
        groups[own and own.dropped, total // room].append(Queue(leaf, which, size))
    for queues in groups.values():
        _count(tree, rows, queues, again)
        yield from queues


def _count(tree: GrowingTree, rows: StreamRows, queues: list[Queue], again: bool) -> None:
    leaves = [queue.leaf for queue in queues]
    own = QueuedRows(rows, [queue.which[: queue.size] for queue in queues])
    owner, ends = own.leaves.owner, own.leaves.ends
    if again:  # a rescanned row counts only at a leaf that has been born since
        own.weight *= np.array([leaf.number for leaf in leaves])[owner] > rows.newest[own.which]
    counts = None if again else own.counts([leaf.counts for leaf in leaves])
    active = [leaf.statistics for leaf in leaves if leaf.statistics]
    running = RunningStatistics(active, own) if active else None
    if counts is not None:
        guess = leader(counts)
        guess = running.guesses(tree.leaves, guess, tree.seen_) if running else guess
        guess[ends - 1] = guess[ends - 2]  # the last row is there twice
        rows.guess[own.which] = guess
    for k, place, standing in _checks(tree, running) if running else ():
        queues[k].due.append((place, standing))
    for queue, start in zip(queues, own.leaves.starts.tolist(), strict=True):
        queue.start, queue.counts, queue.statistics = start, counts, running
        queue.marked = rows if tree.rescan else None
        if queue.size < len(queue.which):
            queue.due.append((int(queue.which[queue.size]), None))


def _checks(tree: GrowingTree, running: RunningStatistics) -> Iterable[tuple[int, int, Any]]:
    """Return each row that completes a grace period: its queue, its place, and the standing."""
    rows, graces = running.rows, running.n // tree.grace
    last = ((graces[1:] > graces[:-1]) & (rows.weight[:-1] > 0)).nonzero()[0]
    if not len(last):
        return ()
    gains, thresholds = running.gains(last + 1, tree.impurity)
    standings = zip(running.counts.T[last + 1], gains, thresholds, strict=True)
    return zip(rows.leaves.owner[last].tolist(), rows.which[last].tolist(), standings, strict=True)
