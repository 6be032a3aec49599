"""ADWIN (Bifet and Gavaldà, 2007): a window of recent errors that forgets when they change.

While nothing changes, the window grows, and its mean becomes ever more exact. Every 32 values it
is tested: can it be cut into an older and a newer part whose means are further apart than chance
allows? Then the older values describe a world that has gone, and they are dropped until no such
cut is left.

To save memory, values are kept as sums in buckets of 1, 2, 4, … values, five of each size at most.
Cuts are tried between buckets, and a whole bucket is dropped at a time.
"""

from collections.abc import Collection
from itertools import compress, pairwise
from typing import Any

import numpy as np

from explorer.engine.arrays import Bools, Ints
from explorer.engine.batch.runs import Runs
from explorer.engine.errors import InputError
from explorer.engine.wording import number

EVERY = 32  # values between two tests
SMALLEST = 5  # values on either side of a cut
RISK = 0.002  # δ: the chance of a false alarm at one test


def adwin(windows: Collection["Adwin"]) -> None:
    """A tree has many windows, so those that are due for a test share their NumPy calls."""
    while windows := [window for window in windows if len(window.waiting) >= EVERY]:
        fill_buckets(tested := windows)
        while tested := list(compress(tested, has_cut(tested))):
            for window in tested:
                window.drop_oldest_bucket()


def differ(n: Ints, errors: Ints, n0: Ints, errors0: Ints) -> Bools:
    """Return whether the oldest n0 of n values, and the others, have means over ε apart."""
    n1, errors1, mean = n - n0, errors - errors0, errors / n
    m = 1 / (n0 - (SMALLEST - 1)) + 1 / (n1 - (SMALLEST - 1))  # large if either part is small
    variance = mean * (1 - mean)
    log_term = np.log(2 * np.log(n) / RISK)  # the risk is shared among about ln n cuts
    epsilon = np.sqrt(m * (2 * variance * log_term)) + m * (2 * log_term / 3)  # Bernstein's bound
    return abs(errors0 / n0 - errors1 / n1) > epsilon


def has_cut(windows: list["Adwin"]) -> Bools:
    """Return whether a cut between two of each window's buckets makes parts that differ."""
    _, runs, whole, older = _lined_up([window.buckets for window in windows])
    cuts = (older[0] >= SMALLEST) & (whole[0] - older[0] >= SMALLEST)
    cuts[cuts] = differ(*whole.compress(cuts, axis=1), *older.compress(cuts, axis=1))
    return runs.each(np.logical_or, cuts)


def fill_buckets(windows: list["Adwin"]) -> None:
    """Make each of the next 32 values a bucket. A sixth of one size makes the oldest two merge."""
    singles = np.ones((len(windows), 2, EVERY), dtype=np.int64)
    singles[:, 1] = np.array([window.waiting[:EVERY] for window in windows])
    lines = [np.concatenate([w.buckets, own], 1) for w, own in zip(windows, singles, strict=True)]
    buckets, runs, (n, _), (n0, _) = _lined_up(lines)
    # Buckets of s values meet where s is the largest power of 2 in n0. They merge once the later
    # one is followed by four more of its size, and by the 4s − 4 values that smaller ones hold.
    apart = ((n0 == 0) | (n - n0 < 9 * (n0 & -n0) - 4)).nonzero()[0]
    merged = np.add.reduceat(buckets, apart, axis=1)
    spans = pairwise([*apart.searchsorted(runs.starts).tolist(), len(apart)])
    for window, (start, end) in zip(windows, spans, strict=True):
        window.buckets = merged[:, start:end].copy()
        del window.waiting[:EVERY]


def _lined_up(lines: list[Ints]) -> tuple[Ints, Runs, Ints, Ints]:
    """Return windows' buckets end to end, with the values and errors in all, and before each."""
    buckets, runs = np.concatenate(lines, axis=1), Runs(np.array([own.shape[1] for own in lines]))
    before = buckets.cumsum(axis=1) - buckets
    before -= before.take(runs.starts, axis=1).repeat(runs.sizes, axis=1)
    return buckets, runs, runs.each(np.add, buckets).repeat(runs.sizes, axis=1), before


class Adwin:
    """The window is kept in buckets of 1, 2, 4, … values, so it needs only logarithmic memory."""

    __slots__ = ("buckets", "changed", "total", "waiting", "was", "width")

    def __init__(self) -> None:
        self.buckets = np.zeros((2, 0), dtype=np.int64)  # the size and errors of each, oldest first
        self.waiting = bytearray()  # the values since the last test
        self.width = self.total = 0
        self.was, self.changed = 0.0, False  # the mean before the latest errors, and what they did

    @property
    def mean(self) -> float:
        return self.total / (self.width or 1)

    def add(self, errors: Any) -> bool:
        """Take one 0 or 1, or many. Return whether the window saw a change, and so shrank."""
        errors = np.asarray(errors).ravel()
        if errors.dtype != bool and not {*errors.tolist()} <= {0, 1}:
            raise InputError("ADWIN watches errors, which must each be 0 or 1.")
        self.take((errors == 1).tolist())
        adwin([self])
        return self.changed

    def take(self, errors: list[bool]) -> None:
        """Take errors, but leave the tests to `adwin`."""
        self.was, self.changed = self.total / (self.width or 1), False
        self.waiting.extend(errors)
        self.width += len(errors)
        self.total += sum(errors)

    def drop_oldest_bucket(self) -> None:
        (size, errors), self.buckets = self.buckets[:, 0].tolist(), self.buckets[:, 1:]
        self.width, self.total, self.changed = self.width - size, self.total - errors, True

    def __repr__(self) -> str:
        return f"<Adwin: mean {number(self.mean)} over the last {self.width:,} values>"
