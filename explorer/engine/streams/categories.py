"""The n_ijk counters: how many rows of class k had value j of feature i."""

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints, Runs
from explorer.engine.dataset import Dataset
from explorer.engine.measures import TINY, Measure
from explorer.engine.streams.observer import Arrivals, Observer
from explorer.engine.streams.rows import before, one_hot
from explorer.engine.streams.schema import Seen


class Categories(Observer):
    def __init__(self) -> None:
        self.columns = np.zeros(0, dtype=int)
        self.values = Runs(np.zeros(0, dtype=int))  # the values of all features, end to end
        self.n = np.zeros((0, 0, 0))  # pages × values × classes

    def resize(self, pages: int, known: Dataset, moved: Ints) -> None:
        columns = np.array([j for j, f in enumerate(known.features) if f.categories], dtype=int)
        values = Runs(np.array([len(known.features[j].categories or ()) for j in columns], int))
        starts = values.starts[columns.searchsorted(self.columns)]
        old = starts[self.values.owner] + self.values.place
        n = np.zeros((pages, values.sizes.sum(), len(np.asarray(known.classes))))
        n[: len(self.n), old[:, None], moved] = self.n
        self.columns, self.values, self.n = columns, values, n

    def clear(self, page: int) -> None:
        self.n[page] = 0

    def numbers(self, seen: Seen) -> Ints:
        return np.array([seen.values(j) * seen.classes for j in self.columns], dtype=int)

    def _lines(self, rows: Arrivals) -> tuple[Bools, Ints, Ints]:
        """Return which values are known and, for each that is, its row and its line of `n`."""
        codes = rows.X[:, self.columns]
        known = ~np.isnan(codes)
        lines = rows.page[:, None] * self.n.shape[1] + self.values.starts + codes
        return known, known.nonzero()[0], lines[known].astype(int)

    def add(self, rows: Arrivals) -> None:
        assert rows.y is not None and rows.weight is not None
        _, row, line = self._lines(rows)
        np.add.at(self.n.reshape(-1), line * self.n.shape[2] + rows.y[row], rows.weight[row])

    def best(self, page: int, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """A category has just one split: a branch for every value."""
        branches = self.n[page].T
        whole = self.values.each(np.add, branches)
        removed = measure.cost(whole) - self.values.each(np.add, measure.cost(branches))
        rows = measure.weight(whole)
        return removed / np.maximum(rows, TINY), np.full(len(rows), np.nan), rows

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        return self.n[page, self.values.starts[feature] : self.values.ends[feature]].copy()

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        """P(value | class) = (n_vc + 1) / (n_c + number of values)."""
        known, row, line = self._lines(rows)
        n, classes = self.n.reshape(-1, self.n.shape[2]), counts.shape[1]
        n_vc = np.zeros((*known.shape, classes))
        if rows.y is None or rows.weight is None or not len(line):
            n_vc[known] = n[line]
        else:
            n_vc[known] = before(n, line, one_hot(rows.y, rows.weight, classes)[row])
        values = np.array([max(seen.values(j), 1) for j in self.columns])
        likelihood = (n_vc + 1) / (counts[:, None] + values[:, None])
        return (np.log(likelihood) * known[:, :, None]).sum(axis=1)

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        about = known.features[self.columns[feature]]
        labels = list(map(str, about.categories or ()))
        return labels, self.branches(page, feature, np.nan)
