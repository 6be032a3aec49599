"""Rows on their way through a tree."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.runs import Runs


@dataclass(eq=False, repr=False)
class Rows:
    """Some consecutive rows. A slice shares their memory, so what is noted in it is kept."""

    X: Floats  # like `Dataset.matrix`
    y: Ints
    weight: Floats  # whole numbers: how many times each row counts
    guess: Ints  # the class predicted before the row was learnt; −1 for none
    newest: Ints  # the number of the youngest leaf that has counted the row; 0 for none

    @classmethod
    def of(cls, X: Floats, y: Ints, weight: Floats) -> Self:
        return cls(X, y, weight, np.full(len(y), -1), np.zeros(len(y), dtype=int))

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Array | slice) -> "Rows":
        return Rows(*[column[which] for column in vars(self).values()])

    def __add__(self, later: "Rows") -> "Rows":
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return Rows(*map(np.concatenate, pairs))

    def mark(self, which: Ints | slice, leaf: Ints) -> None:
        """Note which leaf has counted these rows, so that no rescan counts them there again."""
        self.newest[which] = np.maximum(self.newest[which], leaf)


@dataclass(eq=False, repr=False)
class Arrivals:
    """Rows at active leaves: a run of them for each of some pages, in the order of the stream."""

    pages: Ints
    runs: Runs
    values: Floats  # features × rows, with NaN for a feature that the leaf has dropped
    y: Ints
    weight: Floats  # all 0 if they are only to be predicted
    history: Any = field(default=None, init=False)  # of the bell curves, once it is worked out

    def each(self, by_page: Array) -> Array:
        """Return for each row its page's line of a table, with the rows along the last axis."""
        return by_page[self.pages].T.repeat(self.runs.sizes, axis=-1)

    def of(self, columns: Ints) -> Floats:
        """Return the values of some features, to read."""
        return self.values if len(columns) == len(self.values) else self.values[columns]


def enlarged(array: Array, shape: tuple[int, ...], blank: Any = 0, *, places: Any = None) -> Array:
    """Return a larger copy. `places` says where each entry of the last axis goes."""
    larger = np.full(shape, blank, dtype=array.dtype)
    corner = [slice(size) for size in array.shape]
    larger[(*corner[:-1], corner[-1] if places is None else places)] = array
    return larger
