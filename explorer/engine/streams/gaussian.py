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


def bell(sums: Floats, origin: Floats) -> tuple[Floats, Floats, Floats]:
    """Return count, mean and sample variance from the sums of w, w·d and w·d², d = x − origin."""
    n, total, squares = sums[:3]
    shift = total / np.maximum(n, 1)
    variance = (squares - total * shift) / np.maximum(n - 1, 1)
    return n, origin + shift, np.maximum(variance, LEAST_VARIANCE)


def below(cuts: Floats, sums: Floats, origin: Floats) -> Floats:
    """Return how many rows each bell curve puts below each cut, along a new last axis."""
    n, mean, variance = (part[..., None] for part in bell(sums, origin))
    low, high = sums[3, ..., None], -sums[4, ..., None]
    share, inside = 1.0 * (cuts > high), (low < cuts) & (cuts <= high)
    z = ((cuts - mean) / np.sqrt(variance))[inside] / math.sqrt(2)
    share[inside] = (1 + np.fromiter(map(math.erf, z.tolist()), float, len(z))) / 2
    return n * share


@dataclass(eq=False, repr=False)
class Gaussian:
    columns: Ints
    sums: Floats  # (Σw, Σw·d, Σw·d², min x, min −x) × features × classes
    origin: Floats  # features × classes: the first value. Measuring from it keeps d² small

    @classmethod
    def empty(cls, known: Dataset) -> "Gaussian":
        columns = known.numeric.nonzero()[0]
        sums = np.zeros((5, len(columns), len(np.asarray(known.classes))))
        sums[3:] = np.inf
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
        n, mean, variance = bell(self.sums[:, feature], self.origin[feature])
        sd = np.sqrt(variance) * (variance > LEAST_VARIANCE)
        table = np.array([n, mean, sd, self.sums[3, feature], -self.sums[4, feature]])
        table[1:, n == 0] = np.nan
        return ["rows", "mean", "sd", "min", "max"], table

    def likelihoods(self, feature: int, counts: Floats, known: Dataset, seen: Seen) -> list[Any]:
        n, mean, variance = bell(self.sums[:, feature], self.origin[feature])
        ready = (n[counts > 0] >= 2).all()
        return list(zip(mean.tolist(), variance.tolist(), strict=True)) if ready else []


class GaussianTotals:
    """A row changes only the curves of its own class.

    So the rows are lined up by class, each line headed by the sums so far, and a cumulative sum
    gives every state that a curve goes through. The additions are those that one row at a time
    would make, so not even the rounding depends on how the stream is cut into calls.
    """

    def __init__(self, before: Gaussian, rows: Rows) -> None:
        self.columns, (features, classes) = before.columns, before.origin.shape
        self.x = rows.X.T.take(self.columns, axis=0)
        line = np.concatenate([np.arange(classes), rows.y]).astype(np.int16)
        order, self.sizes = line.argsort(kind="stable"), np.bincount(line)
        heads = self.sizes.cumsum() - self.sizes
        x = np.concatenate([before.origin, self.x], axis=1).take(order, axis=1)
        w = np.concatenate([np.zeros(classes), rows.weight]).take(order) * ~np.isnan(x)
        counted = w > 0

        self.origin = before.origin
        if not before.sums[0].all():
            last = len(order) - 1
            first = np.minimum.reduceat(np.where(counted, np.arange(last + 1), last), heads, axis=1)
            first = np.arange(features)[:, None], first
            self.origin = np.where(counted[first] & (before.sums[0] == 0), x[first], self.origin)

        d = np.where(counted, x - self.origin.repeat(self.sizes, axis=1), 0)
        x = np.where(counted, x, np.nan)
        self.sums = sums = np.array([w, w * d, w * d * d, x, -x])
        sums[..., heads] = before.sums
        for head, size in zip(heads.tolist(), self.sizes.tolist(), strict=True):
            if size > 1:
                totals, ends = sums[:3, :, head : head + size], sums[3:, :, head : head + size]
                np.add.accumulate(totals, axis=2, out=totals)
                np.fmin.accumulate(ends, axis=2, out=ends)
        # Where each class's line has got to after 0, 1, 2, … rows.
        self.latest = heads[:, None] + running(rows.y == np.arange(classes)[:, None])

    def after(self, rows: int) -> Gaussian:
        return Gaussian(self.columns, self.sums.take(self.latest[:, rows], axis=2), self.origin)

    def best(self, ends: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Try ten evenly spaced cuts inside the range of each feature."""
        sums = self.sums.take(self.latest[:, ends], axis=2).transpose(0, 2, 3, 1).copy()
        low = sums[3].min(axis=0)[..., None]
        span = np.maximum(-sums[4].min(axis=0)[..., None] - low, 0)
        cuts = span * np.arange(1, CUTS + 1) / (CUTS + 1) + np.where(span > 0, low, 0)
        cuts = tidy(cuts, span / 1000)
        left = below(cuts, sums, self.origin.T[:, None])
        return *best_cuts(cuts, left, sums[0], measure), sums[0].sum(axis=0)

    def log_likelihood(self, counts: Floats, seen: Seen) -> Floats:
        n, mean, variance = bell(self.sums, self.origin.repeat(self.sizes, axis=1))
        x, found = self.x[:, None], np.ascontiguousarray(self.latest[:, :-1])
        with np.errstate(over="ignore"):  # −2 ln density + a constant: features × classes × rows
            surprise = (x - mean.take(found, axis=1)) ** 2 / variance.take(found, axis=1)
        surprise += np.log(variance).take(found, axis=1)
        # A feature has a say only once every class that is here has shown it two values.
        ready = ((n >= 2).take(found, axis=1) | (counts == 0)).all(axis=1, keepdims=True)
        return np.maximum(surprise.sum(axis=0, where=ready & ~np.isnan(x)) / -2, -1e300)
