"""The scheduler: it takes some rows through a tree, and brings up each check at its own row.

The rows are sorted into a queue for each leaf. Counting a queue tells at which rows its leaf is due
for a check, and those go on an agenda. `grow` takes them in the order of the stream, and each
decision is carried out at once. When a node changes, by a split, a swap or the budget, the rows
that have yet to reach it are queued afresh.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import product
from typing import Any

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.steps.step import Step
from explorer.engine.streams.budget import Rationed, ration
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.hoeffding import grow
from explorer.engine.streams.queues import Queue, counted
from explorer.engine.streams.race import Race
from explorer.engine.streams.rows import StreamRows
from explorer.engine.streams.tree import GrowingTree


class Stretch:
    """Rows go by their place in it. Those before `now` have been learnt.

    They are new to the stream, unless a `main` stretch lends them to an alternate, or they come
    `again` in a rescan. With `pause`, the tree is as each check left it when that check is told.
    """

    def __init__(
        self,
        tree: GrowingTree,
        top: GrowingNode,
        rows: StreamRows,
        pause: bool,
        main: "Stretch | None" = None,
        again: bool = False,
    ) -> None:
        self.tree, self.rows, self.pause, self.main, self.again = tree, rows, pause, main, again
        self.new, self.first, self.now, self.end = not (main or again), tree.rows_, 0, len(rows)
        self.waiting: dict[GrowingNode, Ints] = {}  # to be counted, all together
        self.soonest = self.end  # the place at which that can be put off no longer
        self.queues: dict[GrowingNode, Queue] = {}
        self.agenda: list[tuple[Any, ...]] = [(self.end, -1)]  # a heap, by place
        self._heaviest = int(rows.weight.max(initial=1))
        self._send(top, np.arange(self.end))

    def advance(self, stop: int) -> list[Step]:
        """Go on to `stop`, or to a check that is to be watched or that strains the budget."""
        tree, before, budgeted = self.tree, self.now, self.tree.budgeted
        races: list[Race] = []
        for leaf, race in grow(self._checks(stop), self._split, *tree.rules):
            races.append(race)
            if tree.drop_poor and not race.splits and (poor := race.poor):
                self.queues[leaf].deliver(self.now)
                leaf.statistics = leaf.statistics.without(poor, tree.known_)
                self.requeue(leaf, [leaf])
            if self.pause or (budgeted and race.splits):
                break
        if self.pause or budgeted or tree.rescan or self.now == self.end:
            self.deliver()
        if self.new:
            tree.note(self.rows[before : self.now])
        return [*races, *(self.ration() if races and races[-1].splits else [])]

    def finish(self) -> Iterator[Step]:
        """Go on to the end."""
        while self.now < self.end:
            yield from self.advance(self.end)
        self.close()

    def close(self) -> None:
        self.deliver()
        for leaf in self.queues:
            _ = leaf.statistics and leaf.statistics.observers  # which lets go of the running totals

    def deliver(self) -> None:
        """Bring all the leaves up to date."""
        for queue in self.queues.values():
            queue.deliver(self.now)

    def ration(self) -> list[Step]:
        """Put leaves to sleep, and wake others, as any budget demands."""
        tree = self.tree
        if not tree.budgeted:
            return []
        budget = tree.budget
        slept, woken = ration(budget, budget.leaves, tree.rows_)
        for stretch, leaf in product(filter(None, [self, self.main]), slept + woken):
            stretch.requeue(leaf, [leaf])
        numbers = (sorted(leaf.number for leaf in leaves) for leaves in (slept, woken))
        return [Rationed(*tree.now, *numbers)] if slept or woken else []

    def _checks(self, stop: int) -> Iterator[tuple[GrowingNode, Race]]:
        """Yield the checks before `stop`, in the order of their rows."""
        while min(self.soonest, self.agenda[0][0]) < stop:
            if self.soonest < self.agenda[0][0]:
                self._count()
                continue
            place, _, queue, standing = heappop(self.agenda)
            if queue != self.queues.get(leaf := queue.leaf):  # it has been queued afresh
                continue
            if standing:
                self.now = place + 1
                row = self.first + self.now * self.new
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
        tree = self.tree
        for leaf, own in node.sort(self.rows.X, rows):
            # Unless the stretch may stop on its way, no row need be counted until a check is due.
            spare = 0
            if leaf.statistics and not (self.pause or tree.budgeted or tree.drift):
                spare = (-1 - leaf.statistics.n) % tree.grace // self._heaviest
            self.waiting[leaf] = own
            self.soonest = min(self.soonest, int(own[min(spare, len(own) - 1)]))

    def _count(self) -> None:
        for queue in counted(self.tree, self.rows, self.waiting, self.again):
            self.queues[queue.leaf] = queue
            for place, standing in queue.due:
                heappush(self.agenda, (place, id(queue), queue, standing))
        self.waiting, self.soonest = {}, self.end
