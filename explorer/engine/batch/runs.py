"""Arithmetic on runs: many short lists laid end to end in one array.

A Python call for each node of each tree would be slow, so the engine puts the rows of many nodes
one after another and treats them all in one NumPy call.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.cached import cached_property


@dataclass(eq=False, repr=False)
class Runs:
    """Sizes [2, 3] mean five items: run 0 owns the first two, and run 1 the rest."""

    sizes: Ints

    def __post_init__(self) -> None:
        self.ends: Ints = self.sizes.cumsum()
        self.starts: Ints = self.ends - self.sizes

    @staticmethod
    def of_equal(keys: Array) -> "Runs":
        """Return the runs of equal neighbours."""
        at = edges(keys).nonzero()[0]
        return Runs(at[1:] - at[:-1])

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owner(self) -> Ints:
        """The run of each item."""
        return np.arange(len(self)).repeat(self.sizes)

    @cached_property
    def place(self) -> Ints:
        """Each item's position in its run."""
        return np.arange(len(self.owner)) - self.starts.take(self.owner)

    def items(self, runs: Ints) -> Ints:
        """Return the items of the chosen runs, end to end."""
        sizes = self.sizes.take(runs)
        shift = (self.ends.take(runs) - sizes.cumsum()).repeat(sizes)
        return shift + np.arange(len(shift))

    def each(self, operation: np.ufunc, values: Array) -> Array:
        """Reduce every run with, say, `np.add` or `np.maximum`. No run may be empty."""
        return operation.reduceat(values, self.starts, axis=-1)

    def running(self, values: Array, sums: Array | None = None) -> Array:
        """Return the sum of each run so far, but 0 at its last item. Overwrites `values`."""
        # Taking a run's sum off its last item restarts one long cumulative sum.
        last = self.ends - 1
        sums = self.each(np.add, values) if sums is None else sums
        values[..., last] = values.take(last, axis=-1) - sums
        return values.cumsum(axis=-1, out=values)

    def order_within(self, keys: Array) -> tuple[Array, Ints]:
        """Sort each run by whole numbers from 0 up, equal ones keeping their order.

        Return numbers that rise with the key and differ between neighbouring runs, and the order.
        """
        # One number holds run, key and place, so a plain sort does the work of a slower argsort.
        place_bits = int(self.sizes.max()).bit_length()
        bits = int(keys.max()).bit_length() + place_bits
        # Numbers of 32 bits sort twice as fast. When run numbers wrap round, a new sort begins.
        dtype, together = (np.uint32, 2 ** (32 - bits)) if bits < 32 else (np.int64, len(self))
        packed = np.left_shift(keys, place_bits, dtype=dtype, casting="unsafe")
        shift = (np.arange(len(self), dtype=np.int64) << bits) - self.starts
        packed += shift.astype(dtype).take(self.owner)
        packed += np.arange(len(keys), dtype=dtype)
        for start, end in pairwise([*self.starts[::together].tolist(), len(keys)]):
            packed[start:end].sort()
        order = self.starts.take(self.owner)
        order += packed & ((1 << place_bits) - 1)
        return packed >> place_bits, order

    def first_best(self, scores: Floats, tie: Floats) -> Ints:
        """Return each run's first item within `tie` of the run's highest score."""
        good_enough = self.each(np.maximum, scores) - tie
        contenders = (scores >= good_enough.take(self.owner)).nonzero()[0]
        return contenders.take(contenders.searchsorted(self.starts))


def edges(keys: Array) -> Bools:
    """Return whether the key changes before each item, and after the last."""
    changes = np.empty(len(keys) + 1, dtype=bool)
    changes[0] = changes[-1] = True
    np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
    return changes


def stable_order(keys: Array, below: int) -> Ints:
    """Return the items with key 0, then those with key 1, and so on for the keys `below`."""
    if below > 8:
        return keys.argsort(kind="stable")[: np.count_nonzero(keys < below)]
    return np.concatenate([(keys == key).nonzero()[0] for key in range(below)])


def group(keys: Ints) -> tuple[Ints, Ints, Runs]:
    """Return the distinct keys, the order that brings equal keys together, and their runs."""
    keys, order = Runs(np.array([len(keys)])).order_within(keys)
    runs = Runs.of_equal(keys)
    return keys.take(runs.starts).astype(np.int64), order, runs
