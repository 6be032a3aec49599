"""What a leaf remembers of its rows, in place of the rows themselves.

An observer keeps the statistics of some features for all active leaves, in arrays with one *page*
for each leaf. A single NumPy call can then count rows that went to different leaves.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch import TIE
from explorer.engine.dataset import Dataset
from explorer.engine.measures import TINY, Measure
from explorer.engine.streams.schema import Seen
from explorer.engine.wording import number


@dataclass(eq=False, repr=False)
class Arrivals:
    """Rows at active leaves, in the order of the stream."""

    page: Ints
    X: Floats
    y: Ints | None = None  # None if they are only to be predicted
    weight: Floats | None = None


@dataclass(eq=False, repr=False)
class Counters:
    """One feature's statistics at one leaf, to look at: a line of numbers for each label."""

    feature: str
    labels: list[str]  # categories, bins, or "rows", "mean" and "sd"
    table: Floats  # labels × classes
    classes: list[str]

    def __repr__(self) -> str:
        lines = [[self.feature, *self.classes]]
        lines += [[a, *map(number, b)] for a, b in zip(self.labels, self.table, strict=True)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


class Observer:
    columns: Ints  # the features that it looks after

    def resize(self, pages: int, known: Dataset, moved: Ints) -> None:
        """Make room for more leaves, categories or classes."""
        raise NotImplementedError

    def clear(self, page: int) -> None:
        raise NotImplementedError

    def numbers(self, seen: Seen) -> Ints:
        """Return how many numbers a leaf keeps for each feature."""
        raise NotImplementedError

    def add(self, rows: Arrivals) -> None:
        raise NotImplementedError

    def best(self, page: int, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Return each feature's best gain, its threshold (or NaN), and the rows that had it."""
        raise NotImplementedError

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        """Return the class counts that a split would send down each branch."""
        raise NotImplementedError

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        """Return ln P(values | class) for each row, given the class counts that each row finds."""
        raise NotImplementedError

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        """Return the labels and the table of `Counters`."""
        raise NotImplementedError


def best_cuts(cuts: Floats, left: Floats, total: Floats, measure: Measure) -> tuple[Floats, Floats]:
    """Return each feature's best gain and cut. `left` is features × cuts × classes."""
    left, total = left.transpose(2, 0, 1), total.T[:, :, None]
    removed = measure.cost(total) - measure.cost(left) - measure.cost(total - left)
    gains = removed / np.maximum(measure.weight(total), TINY)
    first = (gains >= gains.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
    features = np.arange(len(cuts))
    return gains[features, first], cuts[features, first]


def tidy(cuts: Floats, within: Floats) -> Floats:
    """Round cuts to a power of ten no larger than `within`, so that they print as they are."""
    digits = -np.floor(np.log10(np.maximum(within, 1e-150)))
    up, down = 10.0 ** np.maximum(digits, 0), 10.0 ** np.maximum(-digits, 0)
    return np.rint(cuts * up / down) * down / up + 0.0
