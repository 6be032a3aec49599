"""Numbers, remembered as one bell curve for each feature and class."""

import math
from copy import copy
from typing import ClassVar, Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.dataset import Dataset
from explorer.engine.measures import Measure
from explorer.engine.streams.legs import Legs, accumulate
from explorer.engine.streams.observer import Arrivals, Observer, best_cuts, tidy
from explorer.engine.streams.rows import enlarged, one_hot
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
    paged: ClassVar[tuple[str, ...]] = ("sums", "old", "new", "origin", "low", "high")

    def __init__(self) -> None:
        self.columns = np.zeros(0, dtype=int)
        # Pages × features × (w, w·d, w·d²) × classes: in all, up to the last check, and since.
        # Always adding them up that way makes even the rounding independent of the calls.
        self.sums, self.old, self.new = np.zeros((3, 0, 0, 3, 0))
        # Pages × features × classes. Measuring from the first value keeps the squares small.
        self.origin, self.low, self.high = np.zeros((3, 0, 0, 0))

    def resize(self, pages: int, known: Dataset, moved: Ints) -> None:
        still = known.numeric[self.columns]  # a column with no value yet may turn out to be text
        self.columns = known.numeric.nonzero()[0]
        p, classes = len(self.columns), len(np.asarray(known.classes))
        self.sums, self.old, self.new = (
            enlarged(array[:, still], (pages, p, 3, classes), classes=moved)
            for array in (self.sums, self.old, self.new)
        )
        self.origin, self.low, self.high = (
            enlarged(array[:, still], (pages, p, classes), blank, classes=moved)
            for array, blank in ((self.origin, 0), (self.low, np.inf), (self.high, -np.inf))
        )

    def clear(self, page: int) -> None:
        self.sums[page] = self.old[page] = self.new[page] = self.origin[page] = 0
        self.low[page], self.high[page] = np.inf, -np.inf

    def numbers(self, seen: Seen) -> Ints:
        return np.array([12 * seen.classes * seen.values(j) for j in self.columns], dtype=int)

    def _terms(self, rows: Arrivals) -> tuple[Floats, list[Floats]]:
        """Return the values that count (else NaN), and their w, w·d and w·d²: features × rows."""
        x, (_, p, classes) = rows.values[self.columns], self.origin.shape
        w = np.broadcast_to(rows.weight, x.shape)
        if gaps := np.isnan(x).any() or not rows.weight.all():
            x[w == 0] = np.nan
            w = w * ~np.isnan(x)
        cell = (rows.pages * p * classes).repeat(rows.runs.sizes) + rows.y
        cell = cell + classes * np.arange(p)[:, None]
        if (self.low[rows.pages] == np.inf).any():
            first = ((self.low.take(cell) == np.inf) & (w > 0)).ravel().nonzero()[0][::-1]
            self.origin.put(cell.take(first), x.take(first))  # backwards, so the earliest stays
        d = x - self.origin.take(cell)
        if gaps:
            d[w == 0] = 0
        wd = w * d
        return x, [w, wd, wd * d]

    def ahead(self, legs: Legs, rows: Arrivals) -> Self:
        ahead, (x, terms), (_, p, classes) = copy(self), self._terms(rows), self.origin.shape
        ahead.origin, ahead.low, ahead.high = (
            a[legs.page] for a in (self.origin, self.low, self.high)
        )
        line = (np.arange(len(legs.page)) * p).repeat(legs.rows.sizes) + np.arange(p)[:, None]
        cell = (line * classes + rows.y).ravel()
        np.fmin.at(ahead.low.reshape(-1), cell, x.ravel())
        np.fmax.at(ahead.high.reshape(-1), cell, x.ravel())
        legs.chain(ahead.low, np.minimum)
        legs.chain(ahead.high, np.maximum)

        new, cell = legs.afresh(self.new), cell + line.ravel() * (2 * classes)
        for i, term in enumerate(terms):
            np.add.at(new.reshape(-1)[i * classes :], cell, term.ravel())
        old = legs.afresh(self.old)
        ahead.sums = legs.chain(old + new)
        later = legs.of_leaf.place.nonzero()[0]
        old[later] = ahead.sums[later - 1]
        old[legs.checked], new[legs.checked] = ahead.sums[legs.checked], 0
        ahead.old, ahead.new = old, new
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
        cuts, total = self.cuts(pages), _by_class(self.sums[pages, :, 0])
        return *best_cuts(cuts, self.left(pages, cuts), total, measure), total.sum(axis=0)

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        cuts = np.full((1, len(self.columns), 1), threshold)
        left = self.left(np.array([page]), cuts)[:, 0, feature, 0]
        return np.array([left, self.sums[page, feature, 0] - left])

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        x, classes = rows.values[self.columns, None], len(counts)
        if rows.weight.any():  # each row finds its leaf's sums, plus the terms of those ahead of it
            terms, own = self._terms(rows)[1], one_hot(rows.y, np.ones(1), classes)[:, :-1]
            sums = np.empty((len(x), 3, *counts.shape))
            for i, term in enumerate(terms):
                np.multiply(term[:, None, :-1], own, out=sums[:, i, :, 1:])
            sums[..., rows.runs.starts] = np.moveaxis(self.sums[rows.pages], 0, -1)
            accumulate(rows.runs, sums.T)
        else:
            sums = rows.each(self.sums)
        n, mean, variance = bell(sums.swapaxes(1, 2), rows.each(self.origin))
        with np.errstate(over="ignore"):
            surprise = np.square(np.subtract(x, mean, out=mean), out=mean)
            surprise /= variance
        surprise += np.log(variance, out=variance)  # −2 ln density, but for a constant
        # A feature has a say only once every class that is here has shown it two values.
        usable = ((n >= 2) | (counts == 0)).all(axis=1, keepdims=True) & ~np.isnan(x)
        return np.maximum(surprise.sum(axis=0, where=usable) / -2, -1e300)

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        n, mean, variance = bell(self.sums[page, feature], self.origin[page, feature])
        sd = np.sqrt(variance) * (variance > LEAST_VARIANCE)
        shape = [mean, sd, self.low[page, feature], self.high[page, feature]]
        table = np.array([n, *np.where(n > 0, shape, np.nan)])
        labels = ["rows", "mean", "sd", "min", "max"]
        return labels, table
