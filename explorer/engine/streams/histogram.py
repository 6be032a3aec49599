"""Numbers, remembered as class counts in bins. No bell curve is assumed in choosing a cut."""

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.dataset import Dataset
from explorer.engine.streams.gaussian import Gaussian
from explorer.engine.streams.observer import Arrivals, tidy
from explorer.engine.streams.rows import enlarged, one_hot
from explorer.engine.streams.schema import Seen
from explorer.engine.wording import number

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


class Histogram(Gaussian):
    """It keeps the bell curves too, for naive Bayes."""

    def __init__(self) -> None:
        super().__init__()
        self.edges = np.zeros((0, 0, BINS - 1))  # pages × features × edges
        self.bins = np.zeros((0, 0, BINS, 0))  # pages × features × bins × classes
        self.fixed = np.zeros((0, 0), dtype=bool)
        # Until its bins are fixed, a (page, column) keeps a line (value, class, weight) a row.
        self.early: dict[tuple[int, int], Floats] = {}

    def resize(self, pages: int, known: Dataset, moved: Ints) -> None:
        still = known.numeric[self.columns]
        super().resize(pages, known, moved)
        _, p, classes = self.origin.shape
        self.edges = enlarged(self.edges[:, still], (pages, p, BINS - 1), np.inf)
        self.bins = enlarged(self.bins[:, still], (pages, p, BINS, classes), classes=moved)
        self.fixed = enlarged(self.fixed[:, still], (pages, p))
        for lines in self.early.values():
            lines[:, 1] = moved[lines[:, 1].astype(int)]

    def clear(self, page: int) -> None:
        super().clear(page)
        self.edges[page], self.bins[page], self.fixed[page] = np.inf, 0, False
        for column in self.columns.tolist():
            self.early.pop((page, column), None)

    def numbers(self, seen: Seen) -> Ints:
        return super().numbers(seen) + BINS - 1 + BINS * seen.classes

    def add(self, rows: Arrivals) -> None:
        assert rows.y is not None and rows.weight is not None
        super().add(rows)
        X = rows.X[:, self.columns]
        counted, fixed = ~np.isnan(X) & (rows.weight > 0)[:, None], self.fixed[rows.page]
        row, feature = (counted & fixed).nonzero()
        page = rows.page[row]
        bins = (X[row, feature, None] >= self.edges[page, feature]).sum(axis=1)
        np.add.at(self.bins, (page, feature, bins, rows.y[row]), rows.weight[row])

        row, feature = (counted & ~fixed).nonzero()
        lines = np.column_stack([X[row, feature], rows.y[row], rows.weight[row]])
        cell = rows.page[row] * len(self.columns) + feature
        for one in np.unique(cell).tolist():
            self._wait(one // len(self.columns), one % len(self.columns), lines[cell == one])

    def _wait(self, page: int, feature: int, lines: Floats) -> None:
        key = page, int(self.columns[feature])
        self.early[key] = np.concatenate([self.early.get(key, lines[:0]), lines])
        if len(self.early[key]) >= SAMPLE:
            self._draw_bins(page, feature)
            self.fixed[page, feature] = True
            del self.early[key]

    def _draw_bins(self, page: int, feature: int) -> None:
        """Bin the early values. A leaf that is checked before it has enough makes do with fewer."""
        if (lines := self.early.get((page, int(self.columns[feature])))) is not None:
            x, y, weight = lines.T
            self.edges[page, feature] = edges = bin_edges(x[:SAMPLE])
            inside = edges.searchsorted(x, side="right") == np.arange(BINS)[:, None]
            self.bins[page, feature] = inside @ one_hot(y, weight, self.bins.shape[3])

    def cuts(self, page: int) -> Floats:
        for feature in (~self.fixed[page]).nonzero()[0]:
            self._draw_bins(page, feature)
        return self.edges[page].copy()

    def left(self, page: int, cuts: Floats) -> Floats:
        bins_below = (cuts[:, :, None] > self.edges[page, :, None]).sum(axis=2, keepdims=True)
        return np.take_along_axis(self.bins[page].cumsum(axis=1), bins_below, axis=1)

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        edges = [number(edge, 6) for edge in self.cuts(page)[feature] if edge < np.inf]
        labels = [*(f"< {edge}" for edge in edges), f"≥ {edges[-1]}" if edges else "all"]
        table = self.bins[page, feature, : len(labels)].copy()
        return labels, table
