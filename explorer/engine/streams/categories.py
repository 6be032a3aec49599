"""The n_ijk counters: how many rows of class k had value j of feature i."""

from copy import copy
from typing import Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints, one_hot
from explorer.engine.batch.runs import Runs, group
from explorer.engine.measures import TINY, Measure
from explorer.engine.streams.legs import Legs, before
from explorer.engine.streams.observer import Observer
from explorer.engine.streams.rows import Arrivals
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.shelf import Pages, Shelf
from explorer.engine.table.dataset import Dataset


class Categories(Observer):
    paged = ("n",)

    def __init__(self) -> None:
        self.columns = np.zeros(0, dtype=int)
        self.values = Runs(np.zeros(0, dtype=int))  # the values of all features, end to end
        self.n: Pages = Shelf(0)  # pages × values × classes

    def adapt(self, known: Dataset, moved: Ints) -> None:
        columns = np.array([j for j, f in enumerate(known.features) if f.categories], dtype=int)
        values = Runs(np.array([len(known.features[j].categories or ()) for j in columns], int))
        starts = values.starts[columns.searchsorted(self.columns)]
        self.n.widen(values.sizes.sum(), starts[self.values.owner] + self.values.place)
        self.n.reclass(len(np.asarray(known.classes)), moved)
        self.columns, self.values = columns, values

    def forget(self, page: int, features: Bools) -> None:
        super().forget(page, features.repeat(self.values.sizes))

    def numbers(self, seen: Seen) -> Ints:
        return np.array([seen.values(j) * seen.classes for j in self.columns], dtype=int)

    def _lines(self, rows: Arrivals, page: Ints) -> tuple[Bools, Ints]:
        """Return which values are known, and their lines, pages end to end: features × rows."""
        codes = rows.of(self.columns)
        lines = np.fmax(codes, 0).astype(int) + self.values.starts[:, None]
        return ~np.isnan(codes), lines + page * self.values.ends[-1]

    def ahead(self, legs: Legs, rows: Arrivals) -> Self:
        ahead, (known, lines) = copy(self), self._lines(rows, legs.rows.owner)
        ahead.n = legs.afresh(self.n)
        cells = lines * ahead.n.shape[2] + rows.y
        np.add.at(ahead.n.reshape(-1), cells.ravel(), (known * rows.weight).ravel())
        legs.chain(ahead.n)
        return ahead

    def best(self, pages: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """A category has just one split: a branch for every value."""
        branches = np.ascontiguousarray(self.n[pages].transpose(2, 0, 1))
        whole = self.values.each(np.add, branches)
        removed = measure.cost(whole) - self.values.each(np.add, measure.cost(branches))
        rows = measure.weight(whole)
        return removed / np.maximum(rows, TINY), np.full(rows.shape, np.nan), rows

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        return self.n[page, self.values.starts[feature] : self.values.ends[feature]]

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        """P(value | class) = (n_vc + 1) / (n_c + number of values)."""
        known, lines = self._lines(rows, rows.pages.repeat(rows.runs.sizes))
        if rows.weight.any():
            distinct, order, runs = group(lines.ravel())
            n = self.n[divmod(distinct, self.values.ends[-1])].T
            ones = one_hot(rows.y, rows.weight, len(counts))[:, None] * known
            n_vc = np.empty((len(counts), lines.size))
            n_vc[:, order] = before(runs, n, ones.reshape(len(counts), -1)[:, order])
        else:
            n_vc = self.n[divmod(lines.ravel(), self.values.ends[-1])].T
        values = np.array([[max(seen.values(j), 1)] for j in self.columns])
        likelihood = (n_vc.reshape(-1, *lines.shape) + 1) / (counts[:, None] + values)
        return (np.log(likelihood) * known).sum(axis=1)

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        about = known.features[self.columns[feature]]
        labels = list(map(str, about.categories or ()))
        return labels, self.branches(page, feature, np.nan)
