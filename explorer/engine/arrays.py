"""Array types, and two small helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# How many items to treat in one call: enough to outweigh the call, few enough to stay in cache.
BATCH = 2**16


def one_hot(y: Array, weight: Array, classes: int) -> Array:
    """Return each row's weight in the line of its class: classes × rows."""
    return (y == np.arange(classes)[:, None]) * weight


def first_largest(values: Floats) -> Ints:
    """Return the argmax of the last axis, not letting a rounding error break a tie."""
    return (values >= values.max(axis=-1, keepdims=True) - 1e-12).argmax(axis=-1)
