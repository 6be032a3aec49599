"""The Hoeffding tree (Domingos and Hulten, 2000).

Each row goes down to its leaf, is counted there, and is forgotten. From its counters a leaf can
work out the gain of splitting on each feature, but only on the n rows that it has seen. Would the
leader still lead after many more? Hoeffding's bound says that the mean of n values from a range of
width R is off by more than ε with a chance of at most δ. So every `grace` rows the leaf is
checked, and it splits once the gap between the two best gains exceeds ε. Two features that are
equally good would keep it waiting for ever, so it also splits once ε is below τ, unless its
commonest class has more than the share `purity`.

A gain is in bits, and with K classes lies between 0 and log₂ K. That is R: 1 for two classes.
"""

from collections.abc import Callable, Iterable, Iterator
from math import log, sqrt
from typing import Any

from explorer.engine.batch.tallies import TIE


def grow(
    checks: Iterable, split: Callable, R: float, delta: float, tau: float, purity: float
) -> Iterator[Any]:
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
