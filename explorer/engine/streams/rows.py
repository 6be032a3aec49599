"""Rows on their way through a tree."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints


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
        return Rows(*(column[which] for column in vars(self).values()))

    def __add__(self, later: "Rows") -> "Rows":
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return Rows(*map(np.concatenate, pairs))


def one_hot(y: Ints, weight: Floats, classes: int) -> Floats:
    """Return each row's weight in the line of its class: classes × rows."""
    return (y == np.arange(classes)[:, None]) * weight


def enlarged(array: Array, shape: tuple[int, ...], blank: Any = 0, *, classes: Any = None) -> Array:
    """Return a larger copy. `classes` gives the new place of each entry of the last axis."""
    larger = np.full(shape, blank, dtype=array.dtype)
    corner = [slice(size) for size in array.shape]
    larger[(*corner[:-1], corner[-1] if classes is None else classes)] = array
    return larger
