"""ADWIN (Bifet and Gavaldà, 2007): a window of recent errors that forgets when they change."""

from itertools import chain
from math import log
from operator import add
from typing import Any

import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.wording import number

EVERY = 32  # values between two tests
BUCKETS = 5  # of each size
SMALLEST = 5  # values on either side of a boundary
RISK = 0.002


def adwin(window: "Adwin") -> bool:
    """Forget the oldest errors while they differ from the newer by more than chance."""
    width = window.width
    while window.width >= 2 * SMALLEST:
        n0, errors0 = window.older_parts()  # for every boundary between two buckets
        n1, errors1 = window.width - n0, window.total - errors0
        m = 1 / (n0 - SMALLEST + 1) + 1 / (n1 - SMALLEST + 1)
        variance = window.mean * (1 - window.mean)
        L = log(2 * log(window.width) / RISK)
        epsilon = np.sqrt(m * (2 * variance * L)) + m * (2 * L / 3)
        if not (abs(errors0 / n0 - errors1 / n1) > epsilon).any():
            break
        window.forget_oldest()
    return window.width < width


class Adwin:
    """The window is kept in buckets of 1, 2, 4, … values, so it needs only logarithmic memory."""

    __slots__ = ("levels", "seen", "total", "width")

    def __init__(self) -> None:
        self.levels: list[list[int]] = [[]]  # the sums of the buckets of size 2^level, oldest first
        self.width = self.total = self.seen = 0

    @property
    def mean(self) -> float:
        return self.total / max(self.width, 1)

    def add(self, errors: Any) -> bool:
        """Take one 0 or 1, or many. Return whether the window saw a change, and so shrank."""
        values = np.asarray(errors).ravel().tolist()
        if not {*values} <= {0, 1}:
            raise InputError("ADWIN watches errors, which must each be 0 or 1.")
        changed, start = False, 0
        while start < len(values):
            part = values[start : start + EVERY - self.seen % EVERY]
            start, self.seen = start + len(part), self.seen + len(part)
            self.width, self.total = self.width + len(part), self.total + sum(part)
            self.levels[0] += part
            if self.seen % EVERY == 0:
                self._merge()
                changed |= adwin(self)
        return changed

    def _merge(self) -> None:
        """Pair off the oldest buckets of each size that has too many."""
        for level, sums in enumerate(self.levels):
            if len(sums) <= BUCKETS:
                break
            if level + 1 == len(self.levels):
                self.levels.append([])
            merged = (len(sums) - BUCKETS + 1) // 2 * 2
            self.levels[level + 1] += map(add, sums[0:merged:2], sums[1:merged:2])
            del sums[:merged]

    def older_parts(self) -> Any:
        """Return the values and the errors before each boundary that leaves enough on each side."""
        oldest_first = self.levels[::-1]
        sizes = (2.0 ** np.arange(len(oldest_first)))[::-1].repeat([*map(len, oldest_first)])
        n, errors = sizes.cumsum(), np.fromiter(chain(*oldest_first), float).cumsum()
        first, last = n.searchsorted([SMALLEST, self.width - SMALLEST + 1])
        return n[first:last], errors[first:last]

    def forget_oldest(self) -> None:
        self.width -= 2 ** (len(self.levels) - 1)
        self.total -= self.levels[-1].pop(0)
        if not self.levels[-1]:
            self.levels.pop()

    def __repr__(self) -> str:
        return f"<Adwin: mean {number(self.mean)} over the last {self.width:,} values>"
