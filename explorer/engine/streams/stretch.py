"""The scheduler: it takes some rows through a tree, and brings up each check at its own row.

The rows are sorted into a queue for each leaf. Counting a queue tells at which rows its leaf is due
for a check, and those go on an agenda. `grow` takes them in the order of the stream, and each
decision is carried out at once. When a node changes, by a split, a swap or the budget, the rows
that have yet to reach it are queued afresh.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.hoeffding import grow
from explorer.engine.streams.queues import Queue, counted
from explorer.engine.streams.race import Race
from explorer.engine.streams.rows import StreamRows
from explorer.engine.streams.tree import GrowingTree


class Stretch:
    """Rows go by their place in it. Those before `now` have been learnt.

    They are "new" to the stream, are "lent" to an alternate, or come "again" in a rescan.
    """

    def __init__(
        self, tree: GrowingTree, top: GrowingNode, rows: StreamRows, pause: bool, kind: str = "new"
    ) -> None:
        self.tree, self.rows, self.pause, self.kind = tree, rows, pause, kind
        self.first, self.now, self.end = tree.rows_, 0, len(rows)
        self.waiting: dict[GrowingNode, Ints] = {}  # to be counted, all together
        self.soonest = self.end  # the place at which that can be put off no longer
        self.queues: dict[GrowingNode, Queue] = {}
        self.agenda: list[tuple[Any, ...]] = [(self.end, -1)]  # a heap, by place
        self._order = count()
        # Unless the stretch may stop on its way, nothing needs counting until a check can be due.
        stops = pause or tree.budgeted or tree.drift
        self._heaviest = np.inf if stops else rows.weight.max(initial=1)
        self._send(top, np.arange(self.end))

    def advance(self, stop: int) -> list[Race]:
        """Go on to `stop`, or to a check that is to be watched or that strains the budget."""
        tree, races = self.tree, []
        for leaf, race in grow(self._checks(stop), self._split, *tree.rules):
            races.append(race)
            if tree.drop_poor and not race.splits and (poor := race.poor):
                self.queues[leaf].deliver(self.now)
                leaf.statistics = leaf.statistics.without(poor, tree.known_)
                self.requeue(leaf, [leaf])
            if self.pause or (tree.budgeted and race.splits):
                break
        if self.pause or tree.budgeted or tree.rescan or self.now == self.end:
            self.deliver()
        return races

    def deliver(self) -> None:
        """Bring all the leaves up to date."""
        for queue in self.queues.values():
            queue.deliver(self.now)

    def _checks(self, stop: int) -> Iterator[tuple[GrowingNode, Race]]:
        while min(self.soonest, self.agenda[0][0]) < stop:
            if self.soonest < self.agenda[0][0]:
                self._count()
                continue
            place, _, queue, standing = heappop(self.agenda)
            if queue != self.queues.get(leaf := queue.leaf):  # it has been queued afresh
                continue
            if standing:
                self.now = place + 1
                row = self.first + (self.now if self.kind == "new" else 0)
                leaf.race = self.tree.check_of(row, leaf.number, *standing)
                yield leaf, leaf.race
            else:  # it has had all the rows that were counted, and goes on to the others
                queue.deliver(place)
                self._send(leaf, self.queues.pop(leaf).which[queue.size :])
        self.now = stop

    def _split(self, leaf: GrowingNode, race: Race) -> None:
        self.queues[leaf].deliver(self.now)
        leaf.split(race, self.tree.new_leaf)
        self.requeue(leaf, [leaf])

    def requeue(self, node: GrowingNode, leaves: Iterable[GrowingNode]) -> None:
        """Send down from a node that has changed the rows that these leaves have yet to get."""
        parts = [np.arange(0)]
        for leaf in leaves:
            queue = self.queues.pop(leaf, None)
            parts.append(queue.which if queue else self.waiting.pop(leaf, parts[0]))
        rows = np.sort(np.concatenate(parts), kind="stable")
        self._send(node, rows[rows.searchsorted(self.now) :])

    def _send(self, node: GrowingNode, rows: Ints) -> None:
        for leaf, own in node.sort(self.rows.X, rows):
            self.waiting[leaf] = own
            short = (
                self.tree.grace - (leaf.statistics.n if leaf.statistics else 0) % self.tree.grace
            )
            first = min(int((short - 1) // self._heaviest), len(own) - 1)
            self.soonest = min(self.soonest, int(own[first]))

    def _count(self) -> None:
        for queue in counted(self.tree, self.rows, self.waiting, again=self.kind == "again"):
            self.queues[queue.leaf] = queue
            for place, standing in queue.agenda:
                heappush(self.agenda, (place, next(self._order), queue, standing))
        self.waiting, self.soonest = {}, self.end

    def close(self) -> None:
        self.deliver()
        for leaf in self.queues:
            _ = leaf.statistics and leaf.statistics.observers  # so that none holds on to a tally
