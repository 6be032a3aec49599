"""Rows on their way through a tree, and the arithmetic that lets many be treated at once."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, group


@dataclass(eq=False, repr=False)
class Rows:
    """Some consecutive rows. A slice shares their memory, so what is noted in it is kept."""

    X: Floats  # like `Dataset.matrix`
    y: Ints
    weight: Floats  # whole numbers: how many times each row counts
    guess: Ints  # the class predicted before the row was learnt; −1 for none
    newest: Ints  # the number of the newest node when the row was last counted; 0 for never

    @classmethod
    def of(cls, X: Floats, y: Ints, weight: Floats) -> Self:
        return cls(X, y, weight, np.full(len(y), -1), np.zeros(len(y), dtype=int))

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Array | slice) -> "Rows":
        return Rows(*(column[which] for column in vars(self).values()))

    def __add__(self, later: "Rows") -> "Rows":
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return Rows(*map(np.concatenate, pairs))


def before(totals: Array, where: Ints, additions: Array) -> Array:
    """Return `totals[where[i]]` as row i finds it, if each row in turn makes its addition.

    This is how many rows are predicted in one call, each from just the rows ahead of it.
    """
    places, order, runs = group(where)
    # A line for each place: its total, and then its additions in order.
    lines = np.zeros((len(places), runs.sizes.max() + 1, *totals.shape[1:]))
    lines[:, 0] = totals[places]
    lines[runs.owner, runs.place + 1] = additions[order]
    found = np.empty((len(where), *totals.shape[1:]))
    found[order] = lines.cumsum(axis=1, out=lines)[runs.owner, runs.place]
    return found


def one_hot(y: Ints, weight: Floats, classes: int) -> Floats:
    """Return each row's weight in the column of its class."""
    return (y[:, None] == np.arange(classes)) * weight[:, None]


def enlarged(array: Array, shape: tuple[int, ...], blank: Any = 0, *, classes: Any = None) -> Array:
    """Return a larger copy. `classes` gives the new place of each entry of the last axis."""
    larger = np.full(shape, blank, dtype=array.dtype)
    corner = [slice(size) for size in array.shape]
    larger[(*corner[:-1], corner[-1] if classes is None else classes)] = array
    return larger
