"""Numbers, remembered as class counts in bins. No bell curve is assumed in choosing a cut."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.measures import Measure
from explorer.engine.streams.gaussian import Gaussian, GaussianTotals
from explorer.engine.streams.observer import best_cuts, tidy
from explorer.engine.streams.rows import QueuedRows, widened
from explorer.engine.streams.schema import Seen
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart

BINS = 32
SAMPLE = 100  # a leaf's first so many values fix its bins


def bin_edges(values: Floats) -> Floats:
    """Return edges that share the values out evenly, each halfway between two distinct ones."""
    ordered, edges = np.sort(values), np.full(BINS - 1, np.inf)
    distinct = np.unique(ordered)
    if len(distinct) <= BINS:
        above = np.arange(1, len(distinct))
    else:
        quantiles = ordered[np.arange(1, BINS) * len(ordered) // BINS]
        above = np.unique(np.maximum(distinct.searchsorted(quantiles), 1))
    low, high = distinct[above - 1], distinct[above]
    edges[: len(above)] = tidy((low + high) / 2, (high - low) / 2)
    return edges


@dataclass(eq=False, repr=False)
class Bins:
    """Of one feature. Until it has enough values to fix the edges, it keeps the values."""

    counts: Floats  # bins × classes
    early: Floats  # a line (value, class, weight) for each row
    edges: Floats | None = None

    def counted(self, lines: Floats) -> "Bins":
        if self.edges is None:
            waiting = Bins(self.counts, np.concatenate([self.early, lines]))
            return waiting if len(waiting.early) < SAMPLE else waiting.drawn()
        (x, y, weight), counts = lines.T, self.counts.copy()
        np.add.at(counts, (self.edges.searchsorted(x, side="right"), y.astype(int)), weight)
        return Bins(counts, self.early, self.edges)

    def drawn(self) -> "Bins":
        """Return it with edges. A leaf that is checked early makes do with the values it has."""
        if self.edges is not None:
            return self
        edges = bin_edges(self.early[:SAMPLE, 0])
        return Bins(self.counts, np.zeros((0, 3)), edges).counted(self.early)

    def adapted(self, classes: int, moved: Ints) -> "Bins":
        early = self.early.copy()
        early[:, 1] = moved[early[:, 1].astype(int)]
        return Bins(widened(self.counts, classes, moved), early, self.edges)


@dataclass(eq=False, repr=False)
class Histogram:
    columns: Ints
    bins: list[Bins]
    curves: Gaussian  # for naive Bayes

    @classmethod
    def empty(cls, known: Dataset) -> "Histogram":
        curves = Gaussian.empty(known)
        bins = Bins(np.zeros((BINS, curves.sums.shape[2])), np.zeros((0, 3)))
        return cls(curves.columns, [bins] * len(curves.columns), curves)

    def adapted(self, known: Dataset, moved: Ints, dropped: Collection[int]) -> "Histogram":
        curves = self.curves.adapted(known, moved, dropped)
        kept = self.columns.searchsorted(curves.columns)
        bins = [self.bins[j].adapted(curves.sums.shape[2], moved) for j in kept]
        return Histogram(curves.columns, bins, curves)

    def numbers(self, seen: Seen) -> list[int]:
        return [n and n + BINS - 1 + BINS * seen.classes for n in self.curves.numbers(seen)]

    def branches(self, feature: int, threshold: float) -> Floats:
        bins = self.bins[feature].drawn()
        first_right = int(np.asarray(bins.edges).searchsorted(threshold)) + 1
        return np.add.reduceat(bins.counts, [0, first_right])

    def counters(self, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        bins = self.bins[feature].drawn()
        edges = [*apart([edge for edge in np.asarray(bins.edges) if edge < np.inf], 6).values()]
        labels = [*(f"< {edge}" for edge in edges), f"≥ {edges[-1]}" if edges else "all"]
        return labels, bins.counts[: len(labels)].copy()

    def likelihoods(self, feature: int, counts: Floats, known: Dataset, seen: Seen) -> list[Any]:
        return self.curves.likelihoods(feature, counts, known, seen)


class HistogramTotals:
    def __init__(self, before: list[Histogram], rows: QueuedRows) -> None:
        self.before, self.leaves = before, rows.leaves
        self.curves = GaussianTotals([own.curves for own in before], rows)
        x = rows.X.T.take(self.curves.columns, axis=0)
        self.lines = np.stack(np.broadcast_arrays(x, rows.y, rows.weight), axis=2)
        self.counted = ~np.isnan(x) & (rows.weight > 0)

    def _count(self, bins: list[Bins], start: int, stop: int) -> list[Bins]:
        features = zip(bins, self.lines[:, start:stop], self.counted[:, start:stop], strict=True)
        return [own.counted(lines[counted]) for own, lines, counted in features]

    def at(self, place: int) -> Histogram:
        leaf = self.leaves.owner[place]
        bins = self._count(self.before[leaf].bins, self.leaves.starts[leaf], place)
        return Histogram(self.curves.columns, bins, self.curves.at(place))

    def best(self, places: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """The cuts are the edges."""
        drawn, start = [], -1
        for leaf, stop in zip(self.leaves.owner[places], places, strict=True):
            if start < self.leaves.starts[leaf]:
                bins, start = self.before[leaf].bins, self.leaves.starts[leaf]
            bins, start = self._count(bins, start, stop), stop
            drawn.append([own.drawn() for own in bins])
        cuts = np.array([[own.edges for own in check] for check in drawn])
        counts = np.array([[own.counts for own in check] for check in drawn])
        left = counts.transpose(3, 2, 0, 1).cumsum(axis=1)  # classes × bins × places × features
        total = left[:, -1]
        return *best_cuts(cuts.transpose(2, 0, 1), left[:, :-1], total, measure), total.sum(axis=0)

    def log_likelihood(self, counts: Floats, seen: Seen) -> Floats:
        return self.curves.log_likelihood(counts, seen)
