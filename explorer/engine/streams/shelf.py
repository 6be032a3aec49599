"""Room for the leaves' statistics, which is taken only while something is kept in it."""

from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Ints
from explorer.engine.streams.rows import enlarged


class Shelf:
    """An array of pages × lines × …, where a line holds what a leaf knows of one feature or value.

    In a plain array a dropped feature would keep its room. Here each line points to a slot of the
    store, and all blank lines share slot 0. Index it by page, or by page and line.
    """

    def __init__(self, *line: int, blank: float = 0.0) -> None:
        self.blank = blank
        self.slots = np.zeros((0, 0), dtype=np.int32)
        self.store = np.full((1, *line), blank)
        self.free = np.zeros(0, dtype=np.int32)

    def __getitem__(self, index: Any) -> Array:
        return self.store.take(self.slots[index], axis=0)

    def __setitem__(self, index: Any, lines: Array) -> None:
        slots = np.array(self.slots[index])
        if not slots.all():
            written = (lines != self.blank).any(axis=tuple(range(slots.ndim, lines.ndim)))
            new = written & (slots == 0)
            slots[new] = self._claim(int(new.sum()))
            self.slots[index] = slots
        self.store[slots] = lines

    def _claim(self, count: int) -> Array:
        if count > len(self.free):
            size, larger = len(self.store), len(self.store) * 3 // 2 + count
            self.store = enlarged(self.store, (larger, *self.store.shape[1:]), self.blank)
            self.free = np.concatenate([self.free, np.arange(size, larger, dtype=np.int32)])
        claimed, self.free = self.free[:count], self.free[count:]
        return claimed

    def release(self, index: Any) -> None:
        """Make some lines blank, and free their slots for other leaves."""
        slots = self.slots[index]
        self.free = np.concatenate([self.free, slots[slots > 0]])
        self.slots[index] = 0

    def widen(self, lines: int, places: Ints, kept: Any = slice(None)) -> None:
        """Give every page so many lines. The old ones that are `kept` move to new `places`."""
        self.slots = enlarged(self.slots[:, kept], (len(self.slots), lines), places=places)

    def reclass(self, classes: int, moved: Ints) -> None:
        """Make room for more classes, along the last axis."""
        shape = *self.store.shape[:-1], classes
        self.store = enlarged(self.store, shape, self.blank, places=moved)

    def lengthen(self, pages: int) -> None:
        self.slots = enlarged(self.slots, (pages, self.slots.shape[1]))

    @property
    def page_size(self) -> int:
        """How many numbers a page holds when no line is blank."""
        return self.slots.shape[1] * self.store[0].size


# Leaves keep their statistics on shelves. The short-lived pages of legs are plain arrays.
Pages = Any
