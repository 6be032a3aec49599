"""Rows on their way through a tree."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints


@dataclass(eq=False, repr=False)
class Rows:
    """Some consecutive rows. A slice shares their memory, so what is noted in it is kept."""

    X: Floats  # like `Dataset.matrix`
    y: Ints
    weight: Floats  # whole numbers: how many times each row counts
    guess: Ints  # the class predicted before the row was learnt; −1 for none
    newest: Ints  # the number of the youngest leaf that has counted the row; 0 for none
    unseen: Bools  # whether it comes for the first time, so that its guess is a fair test

    @classmethod
    def of(cls, X: Floats, y: Ints, weight: Floats, unseen: Bools | None = None) -> Self:
        unseen = np.ones(len(y), dtype=bool) if unseen is None else unseen
        return cls(X, y, weight, np.full(len(y), -1), np.zeros(len(y), dtype=int), unseen)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Array | slice) -> "Rows":
        return Rows(*[column[which] for column in vars(self).values()])

    def __add__(self, later: "Rows") -> "Rows":
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return Rows(*map(np.concatenate, pairs))

    def mark(self, which: Ints | slice, leaf: Ints | int) -> None:
        """Note which leaf has counted these rows, so that no rescan counts them there again."""
        self.newest[which] = np.maximum(self.newest[which], leaf)

    def take(self, which: Ints) -> "Rows":
        return Rows(*[column.take(which, axis=0) for column in vars(self).values()])


def running(additions: Array) -> Array:
    """Return the totals after 0, 1, 2, … items, along the last axis."""
    *shape, items = additions.shape
    totals = np.zeros((*shape, items + 1), dtype=np.result_type(additions, 0))
    np.add.accumulate(additions, axis=-1, dtype=totals.dtype, out=totals[..., 1:])
    return totals


def widened(array: Array, size: int, places: Ints, blank: float = 0.0) -> Array:
    """Return a copy with a longer last axis, along which the old entries go to `places`."""
    wider = np.full((*array.shape[:-1], size), blank)
    wider[..., places] = array
    return wider
