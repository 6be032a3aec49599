"""Numbers, remembered as one bell curve for each feature and class."""

import math
from copy import copy
from typing import ClassVar, Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.measures import Measure
from explorer.engine.streams.history import History
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.observer import Observer, best_cuts, tidy
from explorer.engine.streams.rows import Arrivals
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.shelf import Pages, Shelf
from explorer.engine.table.dataset import Dataset

CUTS = 10
LEAST_VARIANCE = 1e-9


def normal_cdf(z: Floats) -> Floats:
    """Return Φ(z), the share of a standard bell curve that lies below z."""
    erf = np.fromiter(map(math.erf, (z / math.sqrt(2)).ravel().tolist()), float, z.size)
    return (1 + erf.reshape(z.shape)) / 2


def bell(sums: Floats, origin: Floats) -> tuple[Floats, Floats, Floats]:
    """Return count, mean and sample variance from the sums of w, w·d and w·d², d = x − origin."""
    n, total, squares = sums[..., 0, :], sums[..., 1, :], sums[..., 2, :]
    # In place, as naive Bayes needs this for every row.
    shift, variance = np.maximum(n, 1), n - 1
    np.divide(total, shift, out=shift)
    np.divide(squares - total * shift, np.maximum(variance, 1, out=variance), out=variance)
    shift += origin
    return n, shift, np.maximum(variance, LEAST_VARIANCE, out=variance)


def _by_class(array: Floats) -> Floats:
    """Bring the last axis first: NumPy is slow along a short last axis."""
    return np.ascontiguousarray(array.transpose(2, 0, 1))


class Gaussian(Observer):
    paged: ClassVar[tuple[str, ...]] = ("sums", "origin", "low", "high")

    def __init__(self) -> None:
        self.columns = np.zeros(0, dtype=int)
        self.sums: Pages = Shelf(3, 0)  # pages × features × (w, w·d, w·d²) × classes
        self.origin: Pages = Shelf(0)  # pages × features × classes, as are the next two
        self.low: Pages = Shelf(0, blank=np.inf)
        self.high: Pages = Shelf(0, blank=-np.inf)

    def adapt(self, known: Dataset, moved: Ints) -> None:
        still = known.numeric[self.columns]  # a column with no value yet may turn out to be text
        self.columns = known.numeric.nonzero()[0]
        for shelf in self.shelves:
            shelf.widen(len(self.columns), np.arange(still.sum()), kept=still)
        for shelf in (self.sums, self.origin, self.low, self.high):
            shelf.reclass(len(np.asarray(known.classes)), moved)

    def numbers(self, seen: Seen) -> Ints:
        return np.array([6 * seen.classes * seen.values(j) for j in self.columns], dtype=int)

    def _history(self, rows: Arrivals) -> History:
        if rows.history is None:
            so_far = self.sums[rows.pages], self.origin[rows.pages]
            rows.history = History.of(rows, rows.of(self.columns), *so_far)
        return rows.history

    def ahead(self, legs: Legs, rows: Arrivals) -> Self:
        ahead, history = copy(self), self._history(rows)
        leg, label, pieces = history.by_leg(legs)
        ahead.low, ahead.high = self.low[legs.page], self.high[legs.page]
        for ends, further in ((ahead.low, np.fmin), (ahead.high, np.fmax)):
            ends[leg, :, label] = further(ends[leg, :, label], pieces.each(further, history.x).T)
            legs.chain(ends, further)

        _, features, classes = ahead.low.shape
        latest = np.zeros((len(legs.page), classes), dtype=int)
        latest[leg, label] = pieces.ends - 1
        np.maximum.accumulate(latest, out=latest)  # a leg with no row of a class changes nothing
        ahead.sums = history.sums.take(latest, axis=2).transpose(2, 0, 1, 3)
        origins = history.origin.reshape(features, -1, classes).swapaxes(0, 1)
        ahead.origin = origins.repeat(legs.of_leaf.sizes, axis=0)
        return ahead

    def cuts(self, pages: Ints) -> Floats:
        """Return ten evenly spaced thresholds inside the range of each feature."""
        low, high = (_by_class(a[pages]) for a in (self.low, self.high))
        low, span = low.min(axis=0), np.maximum(high.max(axis=0) - low.min(axis=0), 0)
        cuts = span[..., None] * np.arange(1, CUTS + 1) / (CUTS + 1)
        return tidy(cuts + np.where(span > 0, low, 0)[..., None], span[..., None] / 1000)

    def left(self, pages: Ints, cuts: Floats) -> Floats:
        """Return the rows that lie below each cut: classes × pages × features × cuts."""
        curves = *bell(self.sums[pages], self.origin[pages]), self.low[pages], self.high[pages]
        n, mean, variance, low, high = (_by_class(a)[..., None] for a in curves)
        share = 1.0 * (cuts > high)
        inside = (low < cuts) & (cuts <= high)
        share[inside] = normal_cdf(((cuts - mean) / np.sqrt(variance))[inside])
        return n * share

    def best(self, pages: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        cuts, total = self.cuts(pages), _by_class(self.sums[pages][:, :, 0])
        return *best_cuts(cuts, self.left(pages, cuts), total, measure), total.sum(axis=0)

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        cuts = np.full((1, len(self.columns), 1), threshold)
        left = self.left(np.array([page]), cuts)[:, 0, feature, 0]
        return np.array([left, self.sums[page, feature][0] - left])

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        history, x = self._history(rows), rows.of(self.columns)[:, None]
        n, mean, variance = bell(history.sums, history.origin.repeat(history.lines.sizes, axis=1))
        found = history.found_by(rows)
        # −2 ln density, but for a constant: features × classes × rows.
        surprise = mean.take(found, axis=1)
        with np.errstate(over="ignore"):
            np.square(np.subtract(x, surprise, out=surprise), out=surprise)
            surprise /= variance.take(found, axis=1)
        surprise += np.log(variance, out=variance).take(found, axis=1)
        # A feature has a say only once every class that is here has shown it two values.
        ready = ((n >= 2).take(found, axis=1) | (counts == 0)).all(axis=1, keepdims=True)
        return np.maximum(surprise.sum(axis=0, where=ready & ~np.isnan(x)) / -2, -1e300)

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        n, mean, variance = bell(self.sums[page, feature], self.origin[page, feature])
        sd = np.sqrt(variance) * (variance > LEAST_VARIANCE)
        table = np.array([n, mean, sd, self.low[page, feature], self.high[page, feature]])
        table[1:, n == 0] = np.nan
        labels = ["rows", "mean", "sd", "min", "max"]
        return labels, table
