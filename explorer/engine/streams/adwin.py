"""ADWIN (Bifet and Gavaldà, 2007): a window of recent errors that forgets when they change."""

import math
from typing import Any

import numpy as np

from explorer.engine.errors import InputError

EVERY = 32  # values between two tests
BUCKETS = 5  # of each size
SMALLEST = 5  # values on either side of a boundary
RISK = 0.002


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
        values = np.ravel(errors).tolist()
        if not {*values} <= {0, 1}:
            raise InputError("ADWIN watches errors, which must each be 0 or 1.")
        changed, start = False, 0
        while start < len(values):
            part = values[start : start + EVERY - self.seen % EVERY]
            start += len(part)
            self._store(part)
            while self.seen % EVERY == 0 and self._differs():
                self._forget()
                changed = True
        return changed

    def _store(self, values: list[int]) -> None:
        self.seen, self.width = self.seen + len(values), self.width + len(values)
        self.total += sum(values)
        self.levels[0] += values
        for level, sums in enumerate(self.levels):
            if len(sums) <= BUCKETS:
                break
            if level + 1 == len(self.levels):
                self.levels.append([])
            while len(sums) > BUCKETS:
                self.levels[level + 1].append(sums.pop(0) + sums.pop(0))

    def _differs(self) -> bool:
        """Whether at some boundary the older and the newer values differ by more than chance."""
        if self.width < 2 * SMALLEST:
            return False
        variance = self.mean * (1 - self.mean)
        L = math.log(2 * math.log(self.width) / RISK)
        n0 = sum0 = 0
        for level in reversed(range(len(self.levels))):
            for bucket in self.levels[level]:
                n0, sum0 = n0 + 2**level, sum0 + bucket
                n1, sum1 = self.width - n0, self.total - sum0
                if n0 >= SMALLEST and n1 >= SMALLEST:
                    m = 1 / (n0 - SMALLEST + 1) + 1 / (n1 - SMALLEST + 1)
                    if abs(sum0 / n0 - sum1 / n1) > math.sqrt(2 * m * variance * L) + 2 * m * L / 3:
                        return True
        return False

    def _forget(self) -> None:
        """Drop the oldest bucket."""
        self.width -= 2 ** (len(self.levels) - 1)
        self.total -= self.levels[-1].pop(0)
        if not self.levels[-1]:
            self.levels.pop()

    def __repr__(self) -> str:
        return f"<Adwin: mean {self.mean:.3f} over the last {self.width:,} values>"
