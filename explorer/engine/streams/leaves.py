"""All that a streaming tree remembers about its rows, which it keeps in its leaves.

Every leaf has a *seat*, which holds its class counts. An active leaf also has a *page* in each
observer, with the statistics from which its split will be chosen. A sleeping leaf has none.
"""

from copy import copy
from typing import Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.runs import Runs
from explorer.engine.measures import Measure
from explorer.engine.streams.categories import Categories
from explorer.engine.streams.gaussian import Gaussian
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.observer import Observer
from explorer.engine.streams.rows import Arrivals, enlarged
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.sprout import Sprout
from explorer.engine.table.dataset import Dataset

ASLEEP = -1


class Leaves:
    def __init__(self, numeric: Gaussian, grace: int) -> None:
        self.grace, self.seen = grace, Seen()
        self.newest = 0  # the highest number that a node has been given
        self.nodes = 0  # how many there are now, inner ones and alternates included

        # By seat.
        self.sitting: dict[int, Sprout] = {}
        self.number, self.page = np.zeros((2, 0), dtype=int)
        self.counts = np.zeros((0, 0))  # of each class: what it inherited, and the rows since
        self.since = np.zeros(0, dtype=int)  # the row from which those counts were gathered

        # By page.
        self.all_observers: tuple[Observer, ...] = (numeric, Categories())
        self.counted = np.zeros((0, 0))  # the class counts of the rows in its statistics
        self.dropped = np.zeros((0, 0), dtype=bool)  # features that it has given up
        self.lead = np.zeros(0)  # how many more rows naive Bayes got right than the majority

        self.free_seats: list[int] = []
        self.free_pages: list[int] = []

    # Room.

    def adapt(self, known: Dataset, moved: Ints) -> None:
        self.known, self.classes = known, len(np.asarray(known.classes))
        self.counts, self.counted = (
            enlarged(array, (len(array), self.classes), places=moved)
            for array in (self.counts, self.counted)
        )
        self.dropped = enlarged(self.dropped, (len(self.dropped), len(known.features)))
        for observer in self.all_observers:
            observer.adapt(known, moved)
        self.observers = [observer for observer in self.all_observers if len(observer.columns)]
        self.page_size = sum(shelf.page_size for o in self.observers for shelf in o.shelves)

    def _add_seats(self) -> None:
        seats = 2 * len(self.page) + 8
        self.free_seats += reversed(range(len(self.page), seats))
        self.number, self.page, self.since, self.counts = (
            enlarged(array, (seats, *array.shape[1:]))
            for array in (self.number, self.page, self.since, self.counts)
        )

    def _add_pages(self) -> None:
        pages = 2 * len(self.lead) + 8
        self.free_pages += reversed(range(len(self.lead), pages))
        self.counted, self.dropped, self.lead = (
            enlarged(array, (pages, *array.shape[1:]))
            for array in (self.counted, self.dropped, self.lead)
        )
        for observer in self.all_observers:
            observer.lengthen(pages)

    # The life of a leaf.

    def sprout(self, row: int, inherited: Floats | float = 0, since: int | None = None) -> Sprout:
        """Return a new leaf, asleep."""
        if not self.free_seats:
            self._add_seats()
        self.newest, self.nodes, seat = self.newest + 1, self.nodes + 1, self.free_seats.pop()
        self.number[seat], self.page[seat] = self.newest, ASLEEP
        self.counts[seat], self.since[seat] = inherited, row if since is None else since
        self.sitting[seat] = Sprout(self.newest, row, seat)
        return self.sitting[seat]

    def wake(self, seat: int) -> None:
        """Give a leaf empty statistics: its n starts again from 0."""
        if not self.free_pages:
            self._add_pages()
        self.page[seat] = page = self.free_pages.pop()
        self.counted[page], self.dropped[page], self.lead[page] = 0, False, 0

    def drop(self, seat: int, columns: list[int] | slice) -> None:
        """Stop counting some features at an active leaf, and free their statistics."""
        page = self.page[seat]
        self.dropped[page, columns] = True
        for observer in self.observers:
            observer.forget(page, self.dropped[page, observer.columns])

    def sleep(self, seat: int) -> None:
        if self.page[seat] != ASLEEP:
            self.drop(seat, slice(None))
            self.free_pages.append(int(self.page[seat]))
        self.page[seat], self.sitting[seat].race = ASLEEP, None

    def vacate(self, seat: int) -> None:
        self.sleep(seat)
        del self.sitting[seat]
        self.free_seats.append(seat)

    def fell(self, subtree: Sprout) -> None:
        for node in subtree.walk(alternates=True):
            self.nodes -= 1
            if not node.children:
                self.vacate(node.seat)

    # Counting.

    def n(self, seat: int) -> int:
        """Return how many rows are in a leaf's statistics."""
        return 0 if self.page[seat] == ASLEEP else int(self.counted[self.page[seat]].sum())

    def waits(self) -> Floats:
        """Return for each seat how many more rows it needs until its next check."""
        n = self.counted.sum(axis=1)[self.page]
        return np.where(self.page == ASLEEP, np.inf, self.grace - n % self.grace)

    def arrivals(self, pages: Ints, runs: Runs, X: Floats, y: Ints, weight: Floats) -> Arrivals:
        rows = Arrivals(pages, runs, X.T.copy(), y, weight)
        if self.dropped[pages].any():
            rows.values[rows.each(self.dropped)] = np.nan
        return rows

    def ahead(self, legs: Legs, rows: Arrivals) -> Self:
        """Return leaves with a page for each leg: the statistics as they are at the end of it."""
        ahead = copy(self)
        ahead.observers = [observer.ahead(legs, rows) for observer in self.observers]
        ahead.dropped, ahead.counted = self.dropped[legs.page], legs.afresh(self.counted)
        np.add.at(ahead.counted.reshape(-1), legs.rows.owner * self.classes + rows.y, rows.weight)
        legs.chain(ahead.counted)
        return ahead

    def foreseeable(self, pages: Ints) -> Bools:
        sure = np.ones(len(pages), dtype=bool)
        for observer in self.observers:
            sure &= observer.foreseeable(pages)
        return sure

    def adopt(self, ahead: Self, legs: Ints, pages: Ints) -> None:
        self.counted[pages] = ahead.counted[legs]
        for observer, later in zip(self.observers, ahead.observers, strict=True):
            observer.adopt(later, legs, pages)

    # Choosing a split.

    def best_splits(self, pages: Ints, measure: Measure) -> tuple[Floats, Floats]:
        """Return by page and feature the best gain (NaN if it was dropped), and its threshold."""
        gains, thresholds = np.zeros((2, len(pages), len(self.known.features)))
        n = self.counted[pages].sum(axis=1, keepdims=True)
        for observer in self.observers:
            gain, thresholds[:, observer.columns], known = observer.best(pages, measure)
            # As in C4.5, a feature earns its gain only on the rows that have it.
            gains[:, observer.columns] = np.maximum(gain, 0) * (known / n)
        gains[self.dropped[pages]] = np.nan
        return gains, thresholds

    def inheritance(self, seat: int, branches: Floats) -> Floats:
        """Share a leaf's class counts out in whole rows, as its statistics say that they divide."""
        unknown = ~branches.any(axis=0)  # a class that they have not met divides as the rest does
        so_far = (branches + unknown * branches.sum(axis=1, keepdims=True)).cumsum(axis=0)
        shares = np.rint(self.counts[seat] * so_far / so_far[-1])
        shares[1:] -= shares[:-1]
        return shares

    def observer_of(self, column: int) -> tuple[Observer, int]:
        """Return who looks after a column, and its place among their features."""
        observer = self.all_observers[0 if self.known.numeric[column] else 1]
        return observer, int(observer.columns.searchsorted(column))
