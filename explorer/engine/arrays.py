"""Array types, and arithmetic on runs: many short lists laid end to end in one array.

A Python call for each node of each tree would be slow, so the engine puts the rows of many nodes
one after another and treats them all in one NumPy call.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# How many items to treat in one call: enough to outweigh the call, few enough to stay in cache.
BATCH = 2**15


@dataclass(eq=False, repr=False)
class Runs:
    """Sizes [2, 3] mean five items: run 0 owns the first two, and run 1 the rest."""

    sizes: Ints

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def ends(self) -> Ints:
        return self.sizes.cumsum()

    @cached_property
    def starts(self) -> Ints:
        return self.ends - self.sizes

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

    def running(self, values: Array) -> Array:
        """Return the sum of each run so far, but 0 at its last item. Overwrites `values`."""
        # Taking a run's total off its last item restarts one long cumulative sum.
        values[..., self.ends - 1] -= self.each(np.add, values)
        return values.cumsum(axis=-1, out=values)

    def first_best(self, scores: Floats, tie: Floats) -> Ints:
        """Return each run's first item within `tie` of the run's highest score."""
        good_enough = self.each(np.maximum, scores) - tie
        contenders = (scores >= good_enough.take(self.owner)).nonzero()[0]
        return contenders.take(contenders.searchsorted(self.starts))


def sort(keys: Ints) -> tuple[Ints, Ints]:
    """Return whole numbers from 0 up in order, and where each came from. Equal keys keep order."""
    # With its position in the low bits of each key, a plain sort does what the slower argsort does.
    bits = len(keys).bit_length()
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def group(keys: Ints) -> tuple[Ints, Ints, Runs]:
    """Return the distinct keys, the order that brings equal keys together, and their runs."""
    keys, order = sort(keys)
    ends = np.append((keys[1:] != keys[:-1]).nonzero()[0] + 1, len(keys))
    return keys.take(ends - 1), order, Runs(np.diff(ends, prepend=0))


def first_largest(values: Floats) -> Ints:
    """Return the argmax of the last axis, not letting a rounding error break a tie."""
    return (values >= values.max(axis=-1, keepdims=True) - 1e-12).argmax(axis=-1)
