"""`HoeffdingTree`: it learns the stream in stretches, with each refinement at its own rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from explorer.engine.arrays import make_room
from explorer.engine.errors import InputError
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step
from explorer.engine.streams import budget, drift, offline
from explorer.engine.streams.events import Event
from explorer.engine.streams.hoeffding import grow
from explorer.engine.streams.rows import StreamRows
from explorer.engine.streams.stretch import Stretch
from explorer.engine.streams.tree import GrowingTree
from explorer.engine.wording import amount

COUNTING = Listing(grow, "for leaf, check in checks")


@dataclass(repr=False, eq=False, kw_only=True)
class HoeffdingTree(GrowingTree):
    """A decision tree that sees each row once. A leaf splits when one feature is clearly best."""

    def digest(self, rows: StreamRows, pause: bool = True) -> Iterator[Step]:
        """A stretch ends at an offline start, at a rescan, and before a new class or category.

        Those change what all the leaves count, or R and naive Bayes. Each is known beforehand.
        """
        make_room(len(rows) * rows.X.shape[1] * len(self.empty_.counts))
        news, first = self.seen_.news(self.known_, rows), self.rows_
        ends = {0, len(rows), *news}
        ends.update([self.start - first] * (0 < self.start - first < len(rows)))
        if self.rescan:
            ends.update(range(-first % self.rescan, len(rows), self.rescan))
        for start, end in pairwise(sorted(ends)):
            while (done := self.rows_ - first) < end and not self.stopping_:
                self.seen_.add(news.get(start, []))
                some = rows[done : min(end, done + 4 * self.room_)]
                yield from self._learn(Stretch(self, self.top_, some, pause))

    def _learn(self, stretch: Stretch) -> Iterator[Step]:
        period = drift.EVERY if self.drift else budget.EVERY if self.budgeted else 0
        while stretch.now < stretch.end and not self.stopping_:
            due = stretch.now + period - self.rows_ % period if period else stretch.end
            yield from stretch.advance(min(due, stretch.end))
            if self.drift and self.rows_ % drift.EVERY == 0:
                for step in drift.follow_drift(drift.Review(stretch)):
                    yield from [step, *(stretch.ration() if step.kind == "alarm" else [])]
            if self.rows_ == self.start and self.recent_.weight.any():
                self.top_.become(offline.head_start(self.recent_, self.known_, self.new_leaf))
                yield from [offline.Started(*self.now, self.nodes), *stretch.ration()]
            if self.rescan and self.rows_ % self.rescan == 0:
                yield from self._rescan(stretch.pause)
            if self.rows_ % budget.EVERY == 0:
                yield from stretch.ration()
        stretch.close()

    def _rescan(self, pause: bool) -> Iterator[Step]:
        stored = self.recent_[-self.rescan :]
        yield Rescanned(*self.now, len(stored))
        yield from Stretch(self, self.top_, stored, pause, again=True).finish()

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
