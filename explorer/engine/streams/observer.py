"""What a leaf remembers of its rows, in place of the rows themselves.

An observer keeps the statistics of some features for all active leaves, on shelves with one *page*
for each leaf. A single NumPy call can then count rows that went to different leaves.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.tallies import TIE
from explorer.engine.measures import TINY, Measure
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.rows import Arrivals
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.shelf import Shelf
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import number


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
    paged: ClassVar[tuple[str, ...]]  # the names of its shelves
    columns: Ints  # the features that it looks after

    @property
    def shelves(self) -> list[Shelf]:
        return [getattr(self, name) for name in self.paged]

    def adapt(self, known: Dataset, moved: Ints) -> None:
        """Make room for more features, categories or classes."""
        raise NotImplementedError

    def lengthen(self, pages: int) -> None:
        """Make room for more leaves."""
        for shelf in self.shelves:
            shelf.lengthen(pages)

    def forget(self, page: int, features: Bools) -> None:
        """Free what a leaf has kept of some of these features."""
        for shelf in self.shelves:
            shelf.release((page, features))

    def numbers(self, seen: Seen) -> Ints:
        """Return how many numbers a leaf keeps for each feature."""
        raise NotImplementedError

    def ahead(self, legs: Legs, rows: Arrivals) -> Self:
        """Return an observer with a page for each leg: its leaf's statistics at the end of it."""
        raise NotImplementedError

    def foreseeable(self, pages: Ints) -> Bools | bool:
        """Return whether `ahead` can be trusted beyond a leaf's next check."""
        return True

    def adopt(self, ahead: Self, legs: Ints, pages: Ints) -> None:
        """Let the statistics at the end of some legs be those of their leaves."""
        for name in self.paged:
            getattr(self, name)[pages] = getattr(ahead, name)[legs]

    def best(self, pages: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Return by page and feature the best gain, its threshold, and the rows with a value."""
        raise NotImplementedError

    def branches(self, page: int, feature: int, threshold: float) -> Floats:
        """Return the class counts that a split would send down each branch."""
        raise NotImplementedError

    def log_likelihood(self, rows: Arrivals, counts: Floats, seen: Seen) -> Floats:
        """Return ln P(values | class), given the class counts that each finds: classes × rows."""
        raise NotImplementedError

    def counters(self, page: int, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        """Return the labels and the table of `Counters`."""
        raise NotImplementedError


def best_cuts(cuts: Floats, left: Floats, total: Floats, measure: Measure) -> tuple[Floats, Floats]:
    """Return the best gain and cut along the last axis. The tallies have the classes first."""
    total = total[..., None]
    removed = measure.cost(total) - measure.cost(left) - measure.cost(total - left)
    gains = removed / np.maximum(measure.weight(total), TINY)
    first = (gains >= gains.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)
    first += np.arange(0, gains.size, gains.shape[-1]).reshape(first.shape)
    return gains.take(first), cuts.take(first)


def tidy(cuts: Floats, within: Floats) -> Floats:
    """Round cuts to a power of ten no larger than `within`, so that they print as they are."""
    digits = -np.floor(np.log10(np.maximum(within, 1e-150)))
    up, down = 10.0 ** np.maximum(digits, 0), 10.0 ** np.maximum(-digits, 0)
    return np.rint(cuts * up / down) * down / up + 0.0
