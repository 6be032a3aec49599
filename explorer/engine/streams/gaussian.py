"""Numbers, remembered as one bell curve for each feature and class."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.measures import Measure
from explorer.engine.streams.observer import best_cuts, tidy
from explorer.engine.streams.rows import Rows, running, widened
from explorer.engine.streams.schema import Seen
from explorer.engine.table.dataset import Dataset

CUTS = 10
LEAST_VARIANCE = 1e-9


def bell(n: Floats, total: Floats, squares: Floats, origin: Floats) -> tuple[Floats, Floats]:
    """Return the mean and sample variance, from the sums of w, w·d and w·d², d = x − origin."""
    shift = total / np.maximum(n, 1)
    variance = squares - total * shift
    variance /= np.maximum(n - 1, 1)
    return origin + shift, np.maximum(variance, LEAST_VARIANCE, out=variance)


def below(cuts: Floats, sums: Floats, origin: Floats) -> Floats:
    """Return how many rows each bell curve puts below each cut, along a new last axis."""
    n, total, squares, low, high = sums[..., None]
    mean, variance = bell(n, total, squares, origin[..., None])
    share, inside = 1.0 * (cuts > high), (low < cuts) & (cuts <= high)
    z = ((cuts - mean) / np.sqrt(variance))[inside] / math.sqrt(2)
    share[inside] = (1 + np.fromiter(map(math.erf, z.data), float, len(z))) / 2
    return n * share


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

    def running(self, rows: Rows) -> "GaussianTotals":
        return GaussianTotals(self, rows)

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
    """A row changes only the curves of its own class.

    So the rows are lined up by class, each line headed by the sums so far, and a cumulative sum
    gives every state that a curve goes through. The additions are those that one row at a time
    would make, so not even the rounding depends on how the stream is cut into calls.
    """

    def __init__(self, before: Gaussian, rows: Rows) -> None:
        self.before, classes = before, before.origin.shape[1]
        self.x = rows.X.T.take(before.columns, axis=0)
        line = np.concatenate([np.arange(classes), rows.y]).astype(np.int16)
        order, self.sizes = line.argsort(kind="stable"), np.bincount(line)
        self.heads = heads = self.sizes.cumsum() - self.sizes
        # Where each class's line has got to after 0, 1, 2, … rows.
        self.latest = heads[:, None] + running(rows.y == np.arange(classes)[:, None])

        x = np.concatenate([before.origin, self.x], axis=1).take(order, axis=1)
        self.sums = np.empty((5, *x.shape))
        w, wd, wdd, low, high = self.sums
        weight = np.concatenate([np.zeros(classes), rows.weight]).take(order)
        np.multiply(weight, ~np.isnan(x), out=w)
        self.origin = before.origin if before.sums[0].all() else self._origins(x, w)
        d, uncounted = x - self.origin.repeat(self.sizes, axis=1), w == 0
        d[uncounted], x[uncounted] = 0, np.nan
        wd[:], low[:], high[:] = w * d, x, x
        np.multiply(wd, d, out=wdd)

        self.sums[..., heads] = before.sums
        for head, size in zip(heads.tolist(), self.sizes.tolist(), strict=True):
            for sums, operation in ((slice(3), np.add), (3, np.fmin), (4, np.fmax)) * (size > 1):
                own = self.sums[sums, :, head : head + size]
                operation.accumulate(own, axis=-1, out=own)

    def _origins(self, x: Floats, w: Floats) -> Floats:
        """A curve that has had no value yet takes the first in its line."""
        last = x.shape[1] - 1
        first = np.minimum.reduceat(np.where(w > 0, np.arange(last + 1), last), self.heads, axis=1)
        value = x[np.arange(len(x))[:, None], first]
        return np.where((self.before.sums[0] == 0) & ~np.isnan(value), value, self.before.origin)

    def after(self, rows: int) -> Gaussian:
        return Gaussian(
            self.before.columns, self.sums.take(self.latest[:, rows], axis=2), self.origin
        )

    def best(self, ends: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Try ten evenly spaced cuts inside the range of each feature."""
        sums = self.sums.take(self.latest[:, ends], axis=2).transpose(0, 2, 3, 1).copy()
        low = sums[3].min(axis=0)[..., None]
        span = np.maximum(sums[4].max(axis=0)[..., None] - low, 0)
        cuts = span * np.arange(1, CUTS + 1) / (CUTS + 1) + np.where(span > 0, low, 0)
        cuts = tidy(cuts, span / 1000)
        left = below(cuts, sums, self.origin.T[:, None])
        return *best_cuts(cuts, left, sums[0], measure), sums[0].sum(axis=0)

    def log_likelihood(self, counts: Floats, seen: Seen) -> Floats:
        n, total, squares = self.sums[:3]
        mean, variance = bell(n, total, squares, self.origin.repeat(self.sizes, axis=1))
        x, found = self.x[:, None], np.ascontiguousarray(self.latest[:, :-1])
        # −2 ln density, but for a constant: features × classes × rows. In place, as it is large.
        surprise = mean.take(found, axis=1)
        with np.errstate(over="ignore"):
            np.square(np.subtract(x, surprise, out=surprise), out=surprise)
            surprise /= variance.take(found, axis=1)
        surprise += np.log(variance, out=variance).take(found, axis=1)
        # A feature has a say only once every class that is here has shown it two values.
        silent = np.isnan(x) | ((n < 2).take(found, axis=1) & (counts > 0)).any(axis=1)[:, None]
        if len(some := silent.any(axis=(0, 1)).nonzero()[0]):
            surprise[..., some] = np.where(silent[..., some], 0, surprise[..., some])
        return np.maximum(surprise.sum(axis=0) / -2, -1e300)
