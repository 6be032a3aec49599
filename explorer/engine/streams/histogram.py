"""Numbers, remembered as class counts in bins. No bell curve is assumed in choosing a cut."""

from typing import Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints, one_hot
from explorer.engine.streams.gaussian import Gaussian
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.observer import tidy
from explorer.engine.streams.rows import Arrivals, enlarged
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.shelf import Pages, Shelf
from explorer.engine.table.dataset import Dataset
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

    paged = (*Gaussian.paged, "edges", "bins")

    def __init__(self) -> None:
        super().__init__()
        self.edges: Pages = Shelf(BINS - 1, blank=np.inf)  # pages × features × edges
        self.bins: Pages = Shelf(BINS, 0)  # pages × features × bins × classes
        self.fixed = np.zeros((0, 0), dtype=bool)
        # Until its bins are fixed, a (page, column) keeps a line (value, class, weight) a row.
        self.early: dict[tuple[int, int], Floats] = {}

    def adapt(self, known: Dataset, moved: Ints) -> None:
        still = known.numeric[self.columns]
        super().adapt(known, moved)
        self.bins.reclass(len(np.asarray(known.classes)), moved)
        self.fixed = enlarged(self.fixed[:, still], (len(self.fixed), len(self.columns)))
        for lines in self.early.values():
            lines[:, 1] = moved[lines[:, 1].astype(int)]

    def lengthen(self, pages: int) -> None:
        super().lengthen(pages)
        self.fixed = enlarged(self.fixed, (pages, len(self.columns)))

    def forget(self, page: int, features: Bools) -> None:
        super().forget(page, features)
        self.fixed[page] &= not features.all()  # the next leaf on this page draws its own bins
        for column in self.columns[features].tolist():
            self.early.pop((page, column), None)

    def numbers(self, seen: Seen) -> Ints:
        filled = np.array([seen.values(j) for j in self.columns], dtype=int)
        return super().numbers(seen) + filled * (BINS - 1 + BINS * seen.classes)

    def foreseeable(self, pages: Ints) -> Bools:
        return np.asarray(self.fixed[pages].all(axis=1))

    def ahead(self, legs: Legs, rows: Arrivals) -> Self:
        ahead, x = super().ahead(legs, rows), rows.of(self.columns)
        ahead.edges, ahead.fixed = self.edges[legs.page], self.fixed[legs.page]
        ahead.bins, ahead.early = legs.afresh(self.bins), {}
        leg, counted = legs.rows.owner, ~np.isnan(x) & (rows.weight > 0)

        feature, row = (counted & ahead.fixed[leg].T).nonzero()
        line, values = leg[row] * len(x) + feature, x[feature, row]
        bins = np.zeros(len(row), dtype=int)
        for step in (16, 8, 4, 2, 1):  # a binary search for every value at once
            bins += step * (values >= ahead.edges.take(line * (BINS - 1) + bins + step - 1))
        cells = (line * BINS + bins) * ahead.bins.shape[3] + rows.y[row]
        np.add.at(ahead.bins.reshape(-1), cells, rows.weight[row])
        legs.chain(ahead.bins)

        for first in legs.of_leaf.starts[
            ~self.foreseeable(legs.page[legs.of_leaf.starts])
        ].tolist():
            page, own = legs.page[first], slice(legs.rows.starts[first], legs.rows.ends[first])
            for j in (~self.fixed[page]).nonzero()[0].tolist():
                if (early := self.early.get((page, self.columns[j]))) is not None:
                    ahead.early[first, self.columns[j]] = early
                if counted[j, own].any():
                    lines = np.column_stack([x[j, own], rows.y[own], rows.weight[own]])
                    ahead._wait(first, j, lines[counted[j, own]])
        return ahead

    def adopt(self, ahead: Self, legs: Ints, pages: Ints) -> None:
        waiting = ~self.foreseeable(pages)
        super().adopt(ahead, legs, pages)
        self.fixed[pages] = ahead.fixed[legs]
        for leg, page in zip(legs[waiting].tolist(), pages[waiting].tolist(), strict=True):
            for column in self.columns.tolist():
                self.early.pop((page, column), None)
                if (leg, column) in ahead.early:
                    self.early[page, column] = ahead.early[leg, column]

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
            classes = len(self.low[page, feature])
            self.bins[page, feature] = inside @ one_hot(y, weight, classes).T

    def cuts(self, pages: Ints) -> Floats:
        for i, feature in np.argwhere(~self.fixed[pages]).tolist():
            self._draw_bins(pages[i], feature)
        return self.edges[pages]

    def left(self, pages: Ints, cuts: Floats) -> Floats:
        """The cuts are the edges."""
        return np.moveaxis(self.bins[pages], 3, 0)[..., :-1].cumsum(axis=3)

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        first_right = self.edges[page, feature].searchsorted(threshold) + 1
        return np.add.reduceat(self.bins[page, feature], [0, first_right])

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        edges = [
            number(edge, 6) for edge in self.cuts(np.array([page]))[0, feature] if edge < np.inf
        ]
        labels = [*(f"< {edge}" for edge in edges), f"≥ {edges[-1]}" if edges else "all"]
        table = self.bins[page, feature][: len(labels)]
        return labels, table
