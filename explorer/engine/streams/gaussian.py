"""Numbers, remembered as one bell curve for each feature and class."""

import math

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.dataset import Dataset
from explorer.engine.measures import Measure
from explorer.engine.streams.observer import Arrivals, Observer, best_cuts, tidy
from explorer.engine.streams.rows import before, enlarged
from explorer.engine.streams.schema import Seen

CUTS = 10
LEAST_VARIANCE = 1e-9


def normal_cdf(z: Floats) -> Floats:
    """Return Φ(z), the share of a standard bell curve that lies below z."""
    erf = np.fromiter(map(math.erf, (z / math.sqrt(2)).ravel().tolist()), float, z.size)
    return (1 + erf.reshape(z.shape)) / 2


def bell(sums: Floats, origin: Floats) -> tuple[Floats, Floats, Floats]:
    """Return count, mean and sample variance from the sums of w, w·d and w·d², d = x − origin."""
    n, total, squares = sums[..., 0, :], sums[..., 1, :], sums[..., 2, :]
    shift = total / np.maximum(n, 1)
    variance = (squares - total * shift) / np.maximum(n - 1, 1)
    return n, origin + shift, np.maximum(variance, LEAST_VARIANCE)


class Gaussian(Observer):
    def __init__(self) -> None:
        self.columns = np.zeros(0, dtype=int)
        self.sums = np.zeros((0, 0, 3, 0))  # pages × features × (w, w·d, w·d²) × classes
        # Pages × features × classes. Measuring from the first value keeps the squares small.
        self.origin, self.low, self.high = np.zeros((3, 0, 0, 0))

    def resize(self, pages: int, known: Dataset, moved: Ints) -> None:
        still = known.numeric[self.columns]  # a column with no value yet may turn out to be text
        self.columns = known.numeric.nonzero()[0]
        p, classes = len(self.columns), len(np.asarray(known.classes))
        self.sums = enlarged(self.sums[:, still], (pages, p, 3, classes), classes=moved)
        self.origin, self.low, self.high = (
            enlarged(array[:, still], (pages, p, classes), blank, classes=moved)
            for array, blank in ((self.origin, 0), (self.low, np.inf), (self.high, -np.inf))
        )

    def clear(self, page: int) -> None:
        self.sums[page], self.origin[page] = 0, 0
        self.low[page], self.high[page] = np.inf, -np.inf

    def numbers(self, seen: Seen) -> Ints:
        return np.full(len(self.columns), 6 * seen.classes)

    def _terms(self, rows: Arrivals) -> tuple[Bools, Floats, Ints, list[Floats]]:
        """Return which values count and, for each that does: itself, its cell, w, w·d and w·d²."""
        assert rows.y is not None and rows.weight is not None
        X, (_, p, classes) = rows.X[:, self.columns], self.origin.shape
        counted = ~np.isnan(X) & (rows.weight > 0)[:, None]
        row, feature = counted.nonzero()
        x, w = X[counted], rows.weight[row]
        cell = (rows.page[row] * p + feature) * classes + rows.y[row]
        origin = self.origin.reshape(-1)
        if (empty := self.low.take(cell) == np.inf).any():
            cells, first = np.unique(cell[empty], return_index=True)
            origin[cells] = x[empty][first]
        d = x - origin[cell]
        return counted, x, cell, [w, w * d, w * d * d]

    def add(self, rows: Arrivals) -> None:
        _, x, cell, terms = self._terms(rows)
        classes = self.origin.shape[2]
        first = cell + cell // classes * 2 * classes
        for i, term in enumerate(terms):
            np.add.at(self.sums.reshape(-1), first + i * classes, term)
        np.minimum.at(self.low.reshape(-1), cell, x)
        np.maximum.at(self.high.reshape(-1), cell, x)

    def cuts(self, page: int) -> Floats:
        """Return ten evenly spaced thresholds inside the range of each feature."""
        low, high = self.low[page].min(axis=1)[:, None], self.high[page].max(axis=1)[:, None]
        span = np.maximum(high - low, 0)
        cuts = np.where(span > 0, low, 0) + span * np.arange(1, CUTS + 1) / (CUTS + 1)
        return tidy(cuts, span / 1000)

    def left(self, page: int, cuts: Floats) -> Floats:
        """Return the rows of each class that lie below each cut: features × cuts × classes."""
        n, mean, variance = (a[:, None] for a in bell(self.sums[page], self.origin[page]))
        t = cuts[:, :, None]
        share = normal_cdf((t - mean) / np.sqrt(variance))
        share[t > self.high[page, :, None]] = 1
        share[t <= self.low[page, :, None]] = 0
        return n * share

    def best(self, page: int, measure: Measure) -> tuple[Floats, Floats, Floats]:
        cuts, total = self.cuts(page), self.sums[page, :, 0]
        return *best_cuts(cuts, self.left(page, cuts), total, measure), total.sum(axis=1)

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        left = self.left(page, np.full((len(self.columns), 1), threshold))[feature, 0]
        return np.array([left, self.sums[page, feature, 0] - left])

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        if rows.y is None:
            sums = self.sums[rows.page]
        else:
            counted, _, _, terms = self._terms(rows)
            row, feature = counted.nonzero()
            additions = np.zeros((len(rows.page), *self.sums.shape[1:]))
            additions[row, feature, :, rows.y[row]] = np.transpose(terms)
            sums = before(self.sums, rows.page, additions)
        n, mean, variance = bell(sums, self.origin[rows.page])
        x = rows.X[:, self.columns, None]
        with np.errstate(over="ignore"):
            density = np.maximum(-(np.log(variance) + (x - mean) ** 2 / variance) / 2, -1e300)
        # A feature has a say only once every class that is here has shown it two values.
        usable = ((n >= 2) | (counts == 0)[:, None]).all(axis=2, keepdims=True) & ~np.isnan(x)
        return np.where(usable, density, 0).sum(axis=1)

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        n, mean, variance = bell(self.sums[page, feature], self.origin[page, feature])
        shape = [mean, np.sqrt(variance), self.low[page, feature], self.high[page, feature]]
        table = np.array([n, *np.where(n > 0, shape, np.nan)])
        labels = ["rows", "mean", "sd", "min", "max"]
        return labels, table
