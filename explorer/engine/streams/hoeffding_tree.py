"""`HoeffdingTree`: it learns the stream in stretches, with each refinement at its own rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Self

from explorer.engine.arrays import make_room
from explorer.engine.errors import InputError
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step
from explorer.engine.streams import budget, drift, offline
from explorer.engine.streams.events import Event
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.hoeffding import grow
from explorer.engine.streams.race import Race
from explorer.engine.streams.rows import StreamRows
from explorer.engine.streams.stretch import Stretch
from explorer.engine.streams.tree import GrowingTree
from explorer.engine.wording import amount

COUNTING = Listing(grow, "for leaf, check in checks")


@dataclass(repr=False, eq=False, kw_only=True)
class HoeffdingTree(GrowingTree):
    """A decision tree that sees each row once. A leaf splits when one feature is clearly best."""

    def digest(self, rows: StreamRows, pause: bool = True) -> Iterator[Step]:
        """R and naive Bayes change with each new class or category, so a stretch ends there too."""
        make_room(len(rows) * rows.X.shape[1] * len(self.empty_.counts))
        news, first = self.seen_.news(self.known_, rows), self.rows_
        ends = {0, len(rows), *news}
        ends.update([self.start - first] * (0 < self.start - first < len(rows)))
        if self.rescan:
            ends.update(range(-first % self.rescan, len(rows), self.rescan))
        for start, end in pairwise(sorted(ends)):
            while (done := self.rows_ - first) < end and not self.stopping_:
                self.seen_.add(news.get(start, []))
                yield from self._learn_new(rows[done : min(end, done + 4 * self.room)], pause)

    def _learn_new(self, rows: StreamRows, pause: bool) -> Iterator[Step]:
        period = drift.EVERY if self.drift else budget.EVERY if self.budgeted else 0
        stretch = Stretch(self, self.top_, rows, pause)
        while stretch.now < len(rows) and not self.stopping_:
            done = stretch.now
            due = done + period - self.rows_ % period if period else len(rows)
            races = stretch.advance(min(due, len(rows)))
            self.note(rows[done : stretch.now])
            yield from self._with_budget(races, stretch)
            yield from self._refine(stretch)
        stretch.close()

    def _learn_old(self, stretch: Stretch, *main: Stretch) -> Iterator[Step]:
        """Teach an alternate the latest rows, or rescan them. The stream stands still."""
        while stretch.now < stretch.end:
            yield from self._with_budget(stretch.advance(stretch.end), stretch, *main)
        stretch.close()

    # The refinements, each at its own times.

    def _refine(self, stretch: Stretch) -> Iterator[Step]:
        if self.drift and self.rows_ % drift.EVERY == 0:

            def learn(alternate: GrowingNode, rows: StreamRows) -> Iterator[Step]:
                return self._learn_old(
                    Stretch(self, alternate, rows, stretch.pause, "lent"), stretch
                )

            latest = self.recent_[-drift.EVERY :]
            review = drift.Review(
                self.top_, latest, self.now, self.new_leaf, learn, stretch.requeue
            )
            for step in drift.follow_drift(review):
                yield from [step, *(self._ration(stretch) if step.kind == "alarm" else [])]
        if self.rows_ == self.start and self.recent_.weight.any():
            self.top_.become(offline.head_start(self.recent_, self.known_, self.new_leaf))
            yield from [offline.Started(*self.now, self.nodes), *self._ration()]
        if self.rescan and self.rows_ % self.rescan == 0:
            yield from self._rescan(stretch.pause)
        if self.rows_ % budget.EVERY == 0:
            yield from self._ration(stretch)

    def _with_budget(self, races: list[Race], *open: Stretch) -> list[Step]:
        return [*races, *(self._ration(*open) if races and races[-1].splits else [])]

    def _ration(self, *open: Stretch) -> list[Step]:
        if not self.budgeted:
            return []
        room = self.budget
        slept, woken = budget.ration(room, room.leaves, self.rows_)
        for stretch, leaf in product(open, room.changed):
            stretch.requeue(leaf, [leaf])
        return [budget.Rationed(*self.now, slept, woken)] if slept or woken else []

    def _rescan(self, pause: bool) -> Iterator[Step]:
        stored = self.recent_[-self.rescan :]
        yield Rescanned(*self.now, len(stored))
        yield from self._learn_old(Stretch(self, self.top_, stored, pause, "again"))

    def replay(self) -> Self:
        """Rescan the stored rows now, as when the stream has paused or a small table has ended."""
        if not self.rescan:
            raise InputError("There are no stored rows to replay. Set rescan to how many to keep.")
        _ = self.data  # refuses if it has seen no rows
        with self.learning():
            list(self._rescan(pause=False))
        return self


@dataclass(eq=False, repr=False)
class Rescanned(Event):
    kind = "rescan"

    stored: int

    @property
    def news(self) -> str:
        return f"the last {amount(self.stored, 'row')} are replayed, to count at leaves new to them"

    @property
    def code(self) -> Listing:
        return COUNTING
