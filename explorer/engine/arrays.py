"""Array types, and a few small helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# How many items to treat in one call: enough to outweigh the call, few enough to stay in cache.
BATCH = 2**16


def make_room(items: int) -> None:
    """Ask for a fit's scratch memory in one piece, and give it back untouched.

    Linux returns freed memory to the system at once, only to fetch it again for the next batch,
    until it has seen a block of that size freed (mallopt(3), "dynamic mmap threshold"). Any array
    as large does the same. Without it a large forest takes up to twice as long.
    """
    np.empty(16 * min(items, BATCH))


def wide(numbers: Array) -> Ints:
    """Return whole numbers with 64 bits, fit to make keys of. A browser's NumPy gives them 32."""
    return numbers.astype(np.int64, copy=False)


def one_hot(y: Array, weight: Array, classes: int) -> Array:
    """Return each row's weight in the line of its class: classes × rows."""
    return (y == np.arange(classes)[:, None]) * weight


def first_largest(values: Floats) -> Ints:
    """Return the argmax of the last axis, not letting a rounding error break a tie."""
    return (values >= values.max(axis=-1, keepdims=True) - 1e-12).argmax(axis=-1)


def as_verdicts(outputs: Floats, classes: bool) -> Array:
    """Return the likeliest class of each row of probabilities, or else its one number."""
    return first_largest(outputs) if classes else outputs[:, 0]
