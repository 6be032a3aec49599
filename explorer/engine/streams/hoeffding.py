"""The Hoeffding tree (Domingos and Hulten, 2000), with the refinements of their VFDT.

Each row goes down to its leaf, is counted there, and is forgotten. Every `grace` rows a leaf is
checked: it splits once its best feature leads the second best by more than chance can explain.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import log, sqrt
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Floats, make_room
from explorer.engine.batch.tallies import TIE
from explorer.engine.errors import InputError
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step
from explorer.engine.streams import budget, drift, offline
from explorer.engine.streams.bound import bound
from explorer.engine.streams.events import Event
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.lookout import Lookout
from explorer.engine.streams.queues import Check, Counting, Queues
from explorer.engine.streams.race import Race, podium
from explorer.engine.streams.rows import Queued, Rows
from explorer.engine.streams.statistics import RunningStatistics
from explorer.engine.streams.tree import GrowingTree
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount

Decisions = Iterator[tuple[Check, float, float, str]]


def grow(checks: Iterable[Check], R: float, delta: float, tau: float, purity: float) -> Decisions:
    for leaf in checks:  # whenever a leaf has counted `grace` more rows
        n = leaf.n
        best, second = leaf.two_best_gains()
        gap = best - second
        epsilon = sqrt(R**2 * -log(delta) / (2 * n))  # the Hoeffding bound
        if best <= TIE:
            verdict = "pure" if leaf.majority == 1 else "no gain"
        elif gap > epsilon:
            verdict = "bound"  # a clear win
        elif leaf.majority > purity:
            verdict = "nearly pure"  # a tie would split on noise
        elif epsilon < tau:
            verdict = "tie"  # too close to matter
        else:
            verdict = "wait"
        if verdict in ("bound", "tie"):
            leaf.split()
        yield leaf, gap, epsilon, verdict


@dataclass(repr=False, eq=False, kw_only=True)
class HoeffdingTree(GrowingTree):
    """`Queues` brings the checks to `grow`. Watching, budgets and drift choose when to halt."""

    def digest(self, rows: Rows, pause: bool = True) -> Iterator[Step]:
        """Learn the rows in stretches, cut at each new class or category, and at each rescan."""
        make_room(len(rows) * rows.X.shape[1] * len(self.empty_.counts))
        news = self.seen_.news(Dataset(rows.X, rows.y, self.known_.features, self.known_.classes))
        ends = {len(rows), *news, *range(0, len(rows), 4 * self.room)}
        ends.update([self.start - self.rows_] * (0 < self.start - self.rows_ < len(rows)))
        if self.rescan:
            ends.update(range(-self.rows_ % self.rescan, len(rows), self.rescan))
        for start, end in pairwise(sorted(ends)):
            if not self.stopping_:
                self.seen_.add(news.get(start, []))
                yield from self._learn_new(rows[start:end], pause)

    def _learn_new(self, rows: Rows, pause: bool) -> Iterator[Step]:
        queues, first = self._queues(self.top_, rows), self.rows_
        # A watch may be left at any step, so then no window may lag behind.
        lookout = Lookout(queues, ahead=not pause and len(rows) > 2 * drift.EVERY)
        period = drift.EVERY if self.drift else budget.EVERY if self.budgeted else 0
        while queues.now < len(rows) and not self.stopping_:
            due = queues.now + period - self.rows_ % period if period else len(rows)
            races = self._advance(queues, min(due, len(rows)), pause, lambda: first + queues.now)
            self.note(rows[self.rows_ - first : queues.now])
            yield from self._with_budget(races)
            yield from self._refine(lookout, pause)
            queues.follow_changes()
        queues.count()
        lookout.finish()

    def _learn_old(self, top: GrowingNode, rows: Rows, pause: bool, again: bool) -> Iterator[Step]:
        """Teach an alternate the latest rows or, `again`, rescan them. The stream stands still."""
        queues = self._queues(top, rows, again)
        while queues.now < len(rows):
            yield from self._with_budget(
                self._advance(queues, len(rows), pause, lambda: self.rows_)
            )
            queues.follow_changes()
        queues.count()

    def _queues(self, top: GrowingNode, rows: Rows, again: bool = False) -> Queues:
        tie = int((bound(1, self.delta, self.R) / max(self.tau, 1e-6)) ** 2) + 1
        how = self.grace, self.impurity, self.leaves, self.seen_, tie, self.room
        return Queues(top, rows, Counting(*how, stored=self.rescan > 0, again=again))

    def _advance(
        self, queues: Queues, stop: int, pause: bool, row: Callable[[], int]
    ) -> list[Race]:
        """Grow up to `stop`, or up to a check that is to be watched or that strains the budget."""

        def split(check: Check) -> None:
            assert check.node is not None
            queues.count(check.node)
            self._split(check.node, check.gains, check.thresholds, row())
            queues.pass_on(check.node)

        races = []
        for decision in grow(queues.checks(stop, split), self.R, self.delta, self.tau, self.purity):
            leaf = decision[0].node
            assert leaf is not None
            leaf.race = race = self._race(row(), leaf.number, *decision)
            races.append(race)
            if self.drop_poor and leaf.statistics and race.poor:
                queues.count(leaf)
                leaf.restart(leaf.statistics.without(race.poor, self.known_))
                queues.pass_on(leaf)
            if pause or (self.budgeted and race.splits):
                break
        if pause or self.budgeted or self.rescan:
            queues.count()
        return races

    def _split(self, leaf: GrowingNode, gains: Floats, thresholds: Floats, row: int) -> None:
        (column, gain), _ = podium(gains)
        assert column is not None
        branches = leaf.ask(column, self.known_.features[column], gain, thresholds[column])
        leaf.children = [self.new_leaf(counts, leaf.since, row) for counts in branches]

    # The refinements, each at its own times.

    def _refine(self, lookout: Lookout, pause: bool) -> Iterator[Step]:
        if self.drift and self.rows_ % drift.EVERY == 0:
            learn = partial(self._learn_old, pause=pause, again=False)
            latest = self.recent_[-drift.EVERY :]
            review = drift.Review(self.top_, latest, self.now, self.new_leaf, learn, lookout)
            for step in drift.follow_drift(review):
                yield from [step, *(self._ration() if step.kind == "alarm" else [])]
        if self.rows_ == self.start and self.recent_.weight.any():
            self.top_.become(offline.head_start(self.recent_, self.known_, self.new_leaf))
            yield from [offline.Started(*self.now, self.nodes), *self._ration()]
        if self.rescan and self.rows_ % self.rescan == 0:
            yield from self._rescan(pause)
        if self.rows_ % budget.EVERY == 0:
            yield from self._ration()

    def _with_budget(self, races: list[Race]) -> list[Step]:
        return [*races, *(self._ration() if races and races[-1].splits else [])]

    def _ration(self) -> list[Step]:
        if not self.budgeted:
            return []
        room = self.budget
        slept, woken = budget.ration(room, room.leaves, self.rows_)
        return [budget.Rationed(*self.now, slept, woken)] if slept or woken else []

    def _rescan(self, pause: bool) -> Iterator[Step]:
        stored = self.recent_[-self.rescan :]
        yield Rescanned(*self.now, len(stored))
        yield from self._learn_old(self.top_, stored, pause, again=True)

    def replay(self) -> Self:
        """Rescan the stored rows now, as when the stream has paused or a small table has ended."""
        if not self.rescan:
            raise InputError("There are no stored rows to replay. Set rescan to how many to keep.")
        _ = self.data  # refuses if it has seen no rows
        with self.learning():
            list(self._rescan(pause=False))
        return self

    # Races.

    def _race(self, row: int, leaf: int, check: Check, *decided: Any) -> Race:
        standing = row, leaf, check.counts, check.gains, check.thresholds
        rules = self.R, self.delta, self.tau, self.purity, self.grace
        return Race(self.known_, self.impurity, *standing, *rules, *decided, method=grow)

    def race_of(self, leaf: int, counts: Floats, gains: Floats, thresholds: Floats) -> Race:
        """Return what a leaf would decide if it had these class counts and gains."""
        checks = [Check(counts, gains, thresholds)]
        (decision,) = grow(checks, self.R, self.delta, self.tau, self.purity)
        return self._race(self.rows_, leaf, *decision)

    def race(self, number: int | None = None) -> Race:
        """Return a leaf's race as it stands, or the race that split a node (the root)."""
        node = self.find(number)
        if node.children and node.race is None:
            raise InputError(
                f"Node {node.number} ran no race: the offline tree chose its question."
            )
        if node.children and node.race is not None:
            return node.race
        if not node.statistics or not node.statistics.n:
            why = self.node(node.number).reason
            raise InputError(f"Leaf {node.number} has no race to show: {why}.")
        standing = RunningStatistics([node.statistics], Queued.uncounted(self.recent_.X[:1]))
        gains, thresholds = standing.gains(np.zeros(1, dtype=int), self.impurity)
        return self.race_of(node.number, node.statistics.counts.copy(), gains[0], thresholds[0])


@dataclass(eq=False, repr=False)
class Rescanned(Event):
    kind = "rescan"

    stored: int

    @property
    def news(self) -> str:
        return f"the last {amount(self.stored, 'row')} are replayed, to count at leaves new to them"

    @property
    def code(self) -> Listing:
        return Listing(grow, "for leaf in checks")
