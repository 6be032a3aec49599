"""Numbers, remembered as one bell curve for each feature and class."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.runs import Runs
from explorer.engine.cached import cached_property
from explorer.engine.measures import Measure
from explorer.engine.streams.observer import best_cuts, tidy
from explorer.engine.streams.rows import QueuedRows, running, widened
from explorer.engine.streams.schema import Seen
from explorer.engine.table.dataset import Dataset

CUTS = 10
LEAST_VARIANCE = 1e-9
FAR, FINE = 9, 1024  # the table of Φ: how many standard deviations, and entries in each


def bell(n: Floats, total: Floats, squares: Floats, origin: Floats) -> tuple[Floats, Floats]:
    """Return the mean and sample variance, from the sums of w, w·d and w·d², d = x − origin."""
    shift = total / np.maximum(n, 1)
    variance = squares - total * shift
    variance /= np.maximum(n - 1, 1)
    return origin + shift, np.maximum(variance, LEAST_VARIANCE, out=variance)


def below(cuts: Floats, sums: Floats, origin: Floats) -> Floats:
    """Return how many rows each class's bell curve puts below each cut: classes × cuts × …"""
    n, total, squares, low, high = sums[:, :, None]
    mean, variance = bell(n, total, squares, origin[:, None])
    share, inside = 1.0 * (cuts > high), ((low < cuts) & (cuts <= high)).ravel().nonzero()[0]
    share.put(inside, normal_cdf(((cuts - mean) / np.sqrt(variance)).take(inside)))
    return n * share


def normal_cdf(z: Floats) -> Floats:
    """Return Φ(z) to 15 places, by Taylor's series from the nearest entry. NumPy has no erf."""
    z = z.clip(-FAR, FAR) * FINE
    nearest = np.rint(z)
    a, b, c, d = _taylor_table().take(nearest.astype(np.intp) + FAR * FINE, axis=0).T
    z -= nearest
    return a + z * (b + z * (c + z * d))


@cache
def _taylor_table() -> Floats:
    z = np.arange(-FAR * FINE, FAR * FINE + 1) / FINE
    cdf = [(1 + math.erf(x)) / 2 for x in (z / math.sqrt(2)).tolist()]
    slope = np.exp(-z * z / 2) / math.sqrt(2 * math.pi) / FINE
    return np.column_stack([cdf, slope, slope * -z / 2 / FINE, slope * (z * z - 1) / 6 / FINE**2])


@dataclass(eq=False, repr=False)
class Gaussian:
    columns: Ints
    sums: Floats  # (Σw, Σw·d, Σw·d², min x, max x) × features × classes
    origin: Floats  # features × classes: the first value. Measuring from it keeps d² small

    @classmethod
    def empty(cls, known: Dataset) -> "Gaussian":
        columns = known.numeric.nonzero()[0]
        sums = np.zeros((5, len(columns), len(np.asarray(known.classes))))
        sums[3], sums[4] = np.inf, -np.inf
        return Gaussian(columns, sums, sums[0].copy())

    def adapted(self, known: Dataset, moved: Ints, dropped: Collection[int]) -> "Gaussian":
        # A column that has had no value yet may turn out to hold text.
        kept = known.numeric[self.columns] & ~np.isin(self.columns, list(dropped))
        sums = Gaussian.empty(known).sums[:, : kept.sum()].copy()
        sums[..., moved] = self.sums[:, kept]
        return Gaussian(self.columns[kept], sums, widened(self.origin[kept], sums.shape[2], moved))

    def numbers(self, seen: Seen) -> list[int]:
        return [6 * seen.classes * bool(seen.values(j)) for j in self.columns.tolist()]

    def branches(self, feature: int, threshold: float) -> Floats:
        left = below(np.array([threshold]), self.sums[:, feature], self.origin[feature])[:, 0]
        return np.array([left, self.sums[0, feature] - left])

    def counters(self, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        n, total, squares, low, high = self.sums[:, feature]
        mean, variance = bell(n, total, squares, self.origin[feature])
        sd = np.sqrt(variance) * (variance > LEAST_VARIANCE)
        table = np.array([n, mean, sd, low, high])
        table[1:, n == 0] = np.nan
        return ["rows", "mean", "sd", "min", "max"], table

    def likelihoods(self, feature: int, counts: Floats, known: Dataset, seen: Seen) -> list[Any]:
        n, total, squares = self.sums[:3, feature]
        mean, variance = bell(n, total, squares, self.origin[feature])
        ready = (n[counts > 0] >= 2).all()
        return list(zip(mean.tolist(), variance.tolist(), strict=True)) if ready else []


class GaussianTotals:
    """A row changes only the curves of its own leaf and class.

    So the rows are lined up by those, each line headed by the sums so far, and a cumulative sum
    gives every state that a curve goes through. The additions are those that one row at a time
    would make, so not even the rounding depends on how the stream is cut into calls.
    """

    def __init__(self, before: list[Gaussian], rows: QueuedRows) -> None:
        self.columns, self.rows = before[0].columns, rows
        self.classes = classes = before[0].origin.shape[1]
        self.first = first = np.concatenate([own.sums for own in before], axis=2)
        self.origin = np.concatenate([own.origin for own in before], axis=1)  # features × lines
        lines = first.shape[2]
        line = np.concatenate([np.arange(lines), rows.leaves.owner * classes + rows.y])
        order = line.astype(np.min_scalar_type(lines)).argsort(kind="stable")  # a radix sort
        self.lines = Runs(np.bincount(line))
        heads = self.lines.starts
        # Where the line of each class has got to, at each place.
        mine = rows.y[:-1] == np.arange(classes)[:, None]
        self.latest = rows.totals(heads.reshape(-1, classes).T, running(mine))

        self.x = x = rows.X.take(order - lines, 0, mode="clip").T.take(self.columns, axis=0)
        weight = np.concatenate([np.zeros(lines), rows.weight]).take(order)
        x[:, weight == 0] = np.nan
        uncounted = np.isnan(x)
        if not first[0].all():
            self._find_origins(first[0] == 0, uncounted)
        d = x - self.origin.repeat(self.lines.sizes, axis=1)
        d[uncounted] = 0

        self.n = weight.astype(int) * ~uncounted  # whole numbers, so one long sum will do
        self.n[:, heads] = first[0]
        self.n[:, heads[1:]] -= self.lines.each(np.add, self.n)[:, :-1]
        self.n.cumsum(axis=1, out=self.n)

        # Σw·d and Σw·d² as one complex number: two cumulative sums for the price of one.
        self.both = both = np.empty(x.shape, dtype=complex)
        np.multiply(np.multiply(weight, d, out=both.real), d, out=both.imag)
        both.real[:, heads], both.imag[:, heads] = first[1:3]
        for head, end in zip(heads.tolist(), self.lines.ends.tolist(), strict=True):
            np.add.accumulate(both[:, head:end], 1, None, both[:, head:end])

    def _find_origins(self, empty: Bools, uncounted: Bools) -> None:
        """A curve that has had no value yet takes the first in its line."""
        last = self.x.shape[1] - 1
        first = self.lines.each(np.minimum, np.where(uncounted, last, np.arange(last + 1)))
        value = np.take_along_axis(self.x, first, axis=1)
        self.origin = np.where(empty & ~np.isnan(value), value, self.origin)

    def at(self, place: int) -> Gaussian:
        leaf = self.rows.leaves.owner[place]
        lines = slice(leaf * self.classes, (leaf + 1) * self.classes)
        last = place == self.rows.leaves.ends[leaf] - 1
        sums = self._last[..., lines].copy() if last else self._up_to(lines, self.latest[:, place])
        return Gaussian(self.columns, sums, self.origin[:, lines].copy())

    @cached_property
    def _last(self) -> Floats:
        return self._up_to(slice(None), self.lines.ends - 1)

    def _up_to(self, lines: slice, latest: Ints) -> Floats:
        """Return the sums of some neighbouring lines, each as far as its `latest`."""
        spans = np.array([self.lines.starts[lines], latest + 1]).T.ravel()
        x = self.x[:, : spans[-1]]
        low, high = (f.reduceat(x, spans[:-1], axis=1)[:, ::2] for f in (np.fmin, np.fmax))
        return self._sums(lines, latest, low, high)

    def _sums(self, lines: Ints | slice, latest: Ints, low: Floats, high: Floats) -> Floats:
        n, both = self.n.take(latest, axis=1), self.both.take(latest, axis=1)
        low, high = np.fmin(low, self.first[3][:, lines]), np.fmax(high, self.first[4][:, lines])
        return np.array([n, both.real, both.imag, low, high])

    def _extremes(self, latest: Ints) -> tuple[Floats, Floats]:
        """Return the extremes of some lines up to `latest`, from those of the parts between."""
        cut = np.zeros(self.x.shape[1] + 1, dtype=bool)
        cut[self.lines.starts] = cut[latest + 1] = True
        starts = cut[:-1].nonzero()[0]
        least = np.array(
            [np.fmin.reduceat(self.x, starts, 1), -np.fmax.reduceat(self.x, starts, 1)]
        )
        for head, end in pairwise([*starts.searchsorted(self.lines.starts).tolist(), len(starts)]):
            if end > head + 1:
                np.fmin.accumulate(least[..., head:end], 2, None, least[..., head:end])
        least = least.take(starts.searchsorted(latest, side="right") - 1, axis=2)
        return least[0], -least[1]

    def best(self, places: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Try ten evenly spaced cuts inside the range of each feature."""
        latest = self.latest[:, places]
        lines = self.rows.leaves.owner[places] * self.classes + np.arange(self.classes)[:, None]
        sums = self._sums(lines, latest, *self._extremes(latest)).transpose(0, 2, 3, 1).copy()
        low = sums[3].min(axis=0)
        span = np.maximum(sums[4].max(axis=0) - low, 0)
        cuts = span * np.arange(1, CUTS + 1)[:, None, None] / (CUTS + 1) + np.where(
            span > 0, low, 0
        )
        cuts = tidy(cuts, span / 1000)
        left = below(cuts, sums, self.origin.T[lines])
        return *best_cuts(cuts, left, sums[0], measure), sums[0].sum(axis=0)

    def log_likelihood(self, counts: Floats, seen: Seen) -> Floats:
        n, origin = self.n.astype(float), self.origin.repeat(self.lines.sizes, axis=1)
        mean, variance = bell(n, self.both.real, self.both.imag, origin)
        x, found = self.rows.X.T.take(self.columns, axis=0)[:, None], self.latest
        # −2 ln density, but for a constant: features × classes × rows. In place, as it is large.
        surprise = mean.take(found, axis=1)
        with np.errstate(over="ignore"):
            np.square(np.subtract(x, surprise, out=surprise), out=surprise)
            surprise /= variance.take(found, axis=1)
        logs = np.log(variance, out=variance)
        total = surprise.sum(axis=0) + logs.sum(axis=0).take(found)
        # A feature has a say only once every class that is here has shown it two values.
        young = ((n.min(axis=0) < 2).take(found) & (counts > 0)).any(axis=0)
        if len(some := (young | np.isnan(x[:, 0]).any(axis=0)).nonzero()[0]):
            found, here = found[:, some], counts[:, some] > 0
            silent = np.isnan(x[..., some]) | ((n[:, found] < 2) & here).any(axis=1)[:, None]
            total[:, some] = np.where(silent, 0, surprise[..., some] + logs[:, found]).sum(axis=0)
        return np.maximum(total / -2, -1e300)
