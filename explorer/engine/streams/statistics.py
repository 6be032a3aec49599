"""What an active leaf remembers of its rows, and the two uses of that: gains and naive Bayes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.measures import Measure
from explorer.engine.streams.categories import CategoryCounts, CategoryTotals
from explorer.engine.streams.gaussian import Gaussian, GaussianTotals
from explorer.engine.streams.histogram import Histogram, HistogramTotals
from explorer.engine.streams.observer import Observer, RunningTotals
from explorer.engine.streams.rows import QueuedRows, running, widened
from explorer.engine.streams.schema import Seen
from explorer.engine.table.dataset import Dataset

TOTALS: dict[type, Callable[..., RunningTotals]] = {
    Gaussian: GaussianTotals,
    Histogram: HistogramTotals,
    CategoryCounts: CategoryTotals,
}


@dataclass(eq=False, repr=False)
class Statistics:
    """They never change: counting rows makes new ones. So all new leaves can share the empty."""

    counts: Floats  # of each class
    source: list[Observer] | Callable[[], list[Observer]]  # of its observers
    n: int = 0  # rows counted
    dropped: tuple[int, ...] = ()  # features that the leaf has given up
    lead: float = 0.0  # how many more rows naive Bayes got right than the majority

    @classmethod
    def empty(cls, known: Dataset, numeric: str) -> Self:
        numbers = Histogram.empty(known) if numeric == "histogram" else Gaussian.empty(known)
        return cls(np.zeros(len(np.asarray(known.classes))), [numbers, CategoryCounts.empty(known)])

    @property
    def observers(self) -> list[Observer]:
        """One for the numbers, and one for the categories. A watch seldom needs them worked out."""
        if callable(self.source):
            self.source = self.source()
        return self.source

    def adapted(self, known: Dataset, moved: Ints) -> Self:
        """Return them with room for new categories, and classes: the old ones have `moved`."""
        counts = widened(self.counts, len(np.asarray(known.classes)), moved)
        observers = [observer.adapted(known, moved, self.dropped) for observer in self.observers]
        return replace(self, counts=counts, source=observers)

    def without(self, columns: list[int], known: Dataset) -> Self:
        fewer = replace(self, dropped=tuple(sorted({*self.dropped, *columns})))
        return fewer.adapted(known, np.arange(len(self.counts)))

    def features(self) -> dict[int, tuple[Observer, int]]:
        """Return who looks after each column, and its place among their features."""
        found = {j: (o, i) for o in self.observers for i, j in enumerate(o.columns.tolist())}
        return dict(sorted(found.items()))


class RunningStatistics:
    """The statistics of some leaves with the same features, at each place in their queues."""

    def __init__(self, before: list[Statistics], rows: QueuedRows) -> None:
        self.before, self.rows = before, rows
        self.counts = rows.counts([own.counts for own in before])
        self.n: Ints = rows.totals(
            np.array([own.n for own in before]), running(rows.weight[:-1].astype(np.int64))
        )
        self.leads: Floats | None = None
        self.totals = {
            kind: TOTALS[type(observer)]([own.observers[kind] for own in before], rows)
            for kind, observer in enumerate(before[0].observers)
            if len(observer.columns)
        }

    def at(self, place: int) -> Statistics:
        before = self.before[self.rows.leaves.owner[place]]
        lead = before.lead if self.leads is None else float(self.leads[place])
        observers = partial(self._observers, before.observers, place)
        counts, n = self.counts[:, place].copy(), int(self.n[place])
        return Statistics(counts, observers, n, before.dropped, lead)

    def _observers(self, before: list[Observer], place: int) -> list[Observer]:
        return [self.totals[k].at(place) if k in self.totals else o for k, o in enumerate(before)]

    def gains(self, places: Ints, measure: Measure) -> tuple[Floats, Floats]:
        """Return each feature's best gain (NaN if dropped) and threshold: places × features."""
        gains, thresholds = np.zeros((2, len(places), self.rows.X.shape[1]))
        for kind, totals in self.totals.items():
            columns = self.before[0].observers[kind].columns
            gain, thresholds[:, columns], known = totals.best(places, measure)
            # As in C4.5, a feature earns its gain only on the rows that have it.
            gains[:, columns] = np.maximum(gain, 0) * (known / self.n[places, None])
        gains[:, list(self.before[0].dropped)] = np.nan
        return gains, thresholds

    def naive_bayes(self, seen: Seen) -> Floats:
        """Return ln[(n_c + 1) · Π P(value | class)] from the rows before each: classes × places."""
        score = np.log(self.counts + 1)
        for totals in self.totals.values():
            score += totals.log_likelihood(self.counts, seen)
        return np.where(self.counts > 0, score, -np.inf)

    def guesses(self, rule: str, majority: Ints, seen: Seen) -> Ints:
        """Guess each row by the majority, by naive Bayes, or by whichever has done better."""
        if rule == "majority":
            return majority
        bayes = leader(self.naive_bayes(seen), floor=-np.inf, otherwise=majority)
        if rule == "bayes":
            return bayes
        won = self.rows.weight * (1 * (bayes == self.rows.y) - (majority == self.rows.y))
        self.leads = self.rows.totals(
            np.array([own.lead for own in self.before]), running(won[:-1])
        )
        return np.where(self.leads >= 0, bayes, majority)


def leader(scores: Floats, floor: float = 0.0, otherwise: Ints | int = -1) -> Ints:
    """Return each column's first class with the highest score, if that is above the floor."""
    best = scores.max(axis=0)
    # The first leader has the highest rank. NumPy's argmax is slow along a short axis.
    rank = (scores >= best - 1e-12) * np.arange(len(scores), 0, -1, dtype=np.int16)[:, None]
    return np.where(best > floor, len(scores) - rank.max(axis=0), otherwise)


def shares(counts: Floats) -> Floats:
    """Return the share of each class; equal shares where there are no counts."""
    counts = counts + ~counts.any(axis=-1, keepdims=True)
    return counts / counts.sum(axis=-1, keepdims=True)
