"""What a leaf remembers of its features, in place of the rows themselves."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.tallies import TIE
from explorer.engine.measures import TINY, Measure
from explorer.engine.streams.schema import Seen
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


class Observer(Protocol):
    """One leaf's statistics of some features. It never changes: counting makes another.

    Each kind has its `RunningTotals`, which count rows for several leaves at once.
    """

    columns: Ints

    def adapted(self, known: Dataset, moved: Ints, dropped: Collection[int]) -> "Observer":
        """Return it with room for new categories and classes, and none for dropped features."""

    def numbers(self, seen: Seen) -> list[int]:
        """Return how many numbers it keeps for each feature."""

    def branches(self, feature: int, threshold: float) -> Floats:
        """Return the class counts that a split would send down each branch."""

    def counters(self, feature: int, known: Dataset) -> tuple[list[str], Floats]:
        """Return the labels and the table of `Counters`."""

    def likelihoods(self, feature: int, counts: Floats, known: Dataset, seen: Seen) -> list[Any]:
        """Return what naive Bayes assumes of a feature in each class; [] if it has no say."""


class RunningTotals(Protocol):
    """The observers of some leaves, as they stand at each place in their queues."""

    def at(self, place: int) -> Observer: ...

    def best(self, places: Ints, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Return the best gain, its threshold, and the rows with a value: places × features."""

    def log_likelihood(self, counts: Floats, seen: Seen) -> Floats:
        """Return ln P(values | class) for each row, from the rows before it: classes × places."""


def best_cuts(cuts: Floats, left: Floats, total: Floats, measure: Measure) -> tuple[Floats, Floats]:
    """Return the best gain and cut, along the first axis of `cuts`. Tallies have classes first."""
    total = total[:, None]
    removed = measure.cost(total) - measure.cost(left) - measure.cost(total - left)
    gains = removed / np.maximum(measure.weight(total), TINY)
    first = (gains >= gains.max(axis=0) - TIE).argmax(axis=0)
    first = first * first.size + np.arange(first.size).reshape(first.shape)
    return gains.take(first), cuts.take(first)


def tidy(cuts: Floats, within: Floats) -> Floats:
    """Round cuts to a power of ten no larger than `within`, so that they print as they are."""
    digits = -np.floor(np.log10(np.maximum(within, 1e-150)))
    up, down = 10.0 ** np.maximum(digits, 0), 10.0 ** np.maximum(-digits, 0)
    return np.rint(cuts * up / down) * down / up + 0.0
