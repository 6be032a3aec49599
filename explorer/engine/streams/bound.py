"""The Hoeffding bound.

Take n independent values from a range of width R. With probability at least 1 − δ, their mean
exceeds its expectation by less than ε. A gain is not such a mean, so a tree that applies the bound
to gains follows a rule of thumb: `promise` measures how well it does.
"""

import math
from typing import Any

import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.options import Option

DELTA = Option(
    1e-7,
    "δ (risk)",
    "The chance of picking the wrong feature that each split may take.",
    float,
    low=0,
    high=1,
    strict=True,
)
_POSITIVE = Option(1, "", "", float, low=0, strict=True)


def bound(n: Any, delta: float, R: float) -> Any:
    """Return ε, for numbers that are known to be good."""
    return np.sqrt(R**2 * -math.log(delta) / (2 * n))


def hoeffding_bound(n: Any, delta: float = DELTA.default, R: float = 1.0) -> Any:
    """Return ε = √(R²·ln(1/δ) / 2n), for one n or for an array of them."""
    DELTA.check("delta", delta)
    _POSITIVE.check("R", R)
    if not (np.asarray(n) > 0).all():
        raise InputError("The bound needs at least one row: n must be above 0.")
    epsilon = bound(np.asarray(n), delta, R)
    return epsilon if epsilon.ndim else float(epsilon)


def rows_needed(epsilon: float, delta: float = DELTA.default, R: float = 1.0) -> int:
    """Return the first n at which the bound is below `epsilon`."""
    _POSITIVE.check("epsilon", epsilon)
    return math.floor((hoeffding_bound(1, delta, R) / epsilon) ** 2) + 1
