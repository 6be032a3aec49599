"""The Hoeffding tree (Domingos and Hulten, 2000).

Each row goes down to its leaf, is counted there, and is forgotten. From its counters a leaf can
work out the information gain of splitting on each feature, but only on the n rows that it has seen.
Would the leader still lead after many more? Hoeffding's bound says that the mean of n values from a
range of width R is too high by more than ε with a chance of at most δ.

So every `grace` rows the leaf is checked. If the leader gains anything, the leaf splits on it once
the gap between the two best gains exceeds ε. Two features that are equally good would keep it
waiting for ever, so it also splits once ε is below τ, a gap too small to matter. No such tie is
broken while the commonest class's share, the `majority`, is above `purity`.

A gain is in bits, and with K classes lies between 0 and log₂ K. That is R: 1 for two classes.
A gain is no mean of independent values, so the bound is a rule of thumb, which promise.py tests.
"""

from collections.abc import Callable, Iterator
from math import floor, log, sqrt
from typing import Any

import numpy as np

from explorer.engine.batch.tallies import TIE
from explorer.engine.errors import InputError
from explorer.engine.options import Option

Checks = Iterator[tuple[Any, Any]]  # each a leaf, and its `Race`
Split = Callable[[Any, Any], None]


def grow(checks: Checks, split: Split, R: float, delta: float, tau: float, purity: float) -> Checks:
    for leaf, check in checks:  # whenever a leaf has counted `grace` more rows
        n = check.n
        best, second = check.two_best_gains()
        gap = best - second
        epsilon = sqrt(R**2 * -log(delta) / (2 * n))  # the Hoeffding bound
        if best <= TIE:  # 0, but for rounding
            verdict = "pure" if check.majority == 1 else "no gain"
        elif gap > epsilon:
            verdict = "bound"  # a clear win
        elif check.majority > purity:
            verdict = "nearly pure"  # a tie would split on noise
        elif epsilon < tau:
            verdict = "tie"  # too close to matter
        else:
            verdict = "wait"
        if verdict in ("bound", "tie"):
            split(leaf, check)  # its children take its later rows
        yield leaf, check.decided(gap, epsilon, verdict)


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
    return np.sqrt(R**2 * -log(delta) / (2 * n))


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
    return floor((hoeffding_bound(1, delta, R) / epsilon) ** 2) + 1
