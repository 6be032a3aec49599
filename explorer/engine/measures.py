"""How mixed some rows are.

A measure reads *tallies*, one column for each set of rows: the weight of every class or, for a
numeric target, the sums of w and of w·y. Tallies add up, so the right side of a cut is the
whole minus the left.
"""

from contextlib import suppress

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.errors import InputError

TINY = np.finfo(float).tiny  # in place of a 0 that would be divided by, or have its log taken
FLATTEST = 1e-9  # in place of a curvature of 0, where probabilities have reached 0 or 1


def x_log_x(x: Array) -> Floats:
    """Return x·log2(x), which is 0 at 0."""
    if x.dtype.kind == "i":
        try:
            return _SMALL_COUNTS.take(x)  # looking a count up is faster than its logarithm
        except IndexError:
            pass
    return x * np.log2(np.maximum(x, TINY))


_SMALL_COUNTS = x_log_x(np.arange(2.0**16))


class Measure:
    name: str
    symbol: str
    unit = ""
    ratio = False  # whether gains are divided by the entropy of the branches' sizes
    corrects = False  # whether a leaf holds a correction to a score, and not a prediction

    def weight(self, tally: Array) -> Array:
        return tally.sum(axis=0)

    def cost(self, tally: Array) -> Floats:
        """Return weight × impurity: unlike impurity, it adds up over branches."""
        raise NotImplementedError

    def impurity(self, tally: Array) -> Floats:
        return np.maximum(self.cost(tally), 0) / np.maximum(self.weight(tally), TINY)

    def gain(self, *branches: Array) -> Floats:
        """Return the parent's impurity minus the weighted mean impurity of its branches."""
        parent = np.sum(branches, axis=0)
        removed = self.cost(parent) - sum(self.cost(branch) for branch in branches)
        return removed / np.maximum(self.weight(parent), TINY)


class Entropy(Measure):
    """H = −Σ q·log2 q over the class shares q. With counts c, n·H = n·log2 n − Σ c·log2 c."""

    name, symbol, unit = "entropy", "H", "bits"

    def cost(self, tally: Array) -> Floats:
        return x_log_x(self.weight(tally)) - x_log_x(tally).sum(axis=0)


class GainRatio(Entropy):
    """Entropy, with C4.5's handicap for questions that shatter the rows."""

    ratio = True


class Gini(Measure):
    """1 − Σ q²: the chance that two rows drawn at random differ in class."""

    name, symbol = "Gini impurity", "Gini"

    def cost(self, tally: Array) -> Floats:
        n = self.weight(tally)
        return n - (tally * tally).sum(axis=0) / np.maximum(n, TINY)


class Variance(Measure):
    """The mean of (y − mean)². With n rows, n·variance = Σ y² − (Σ y)² / n.

    No split changes Σ y², so its tallies leave that term out: they give gains, but no impurity.
    """

    name, symbol = "variance", "variance"

    def weight(self, tally: Array) -> Array:
        return tally[0]

    def cost(self, tally: Array) -> Floats:
        n, total = tally
        return total * total / (-TINY - n)


class Newton(Variance):
    """Scores rows by the sums G and H of their loss's gradient and curvature, as XGBoost does."""

    corrects = True

    def __init__(self, l2: float) -> None:
        self.l2 = l2  # λ, which shrinks every leaf towards 0

    def leaf(self, G: Floats, H: Floats) -> Floats:
        """Return the step that makes the loss least, were it a parabola."""
        return -G / (H + max(self.l2, FLATTEST))

    def saving(self, G: Floats, H: Floats) -> Floats:
        """Return how far that step lowers the loss: ½ G² / (H + λ)."""
        return G * G / (2 * H + 2 * max(self.l2, FLATTEST))


MEASURES = {"entropy": Entropy(), "gini": Gini(), "gain-ratio": GainRatio()}
VARIANCE = Variance()


def entropy(counts: Array | list[float]) -> float:
    """Return the entropy of class counts or shares, in bits."""
    return float(Entropy().impurity(_counts(counts)[0]))


def gini(counts: Array | list[float]) -> float:
    """Return the Gini impurity of class counts or shares."""
    return float(Gini().impurity(_counts(counts)[0]))


def information_gain(*branches: Array | list[float]) -> float:
    """Return the entropy that a split removes, in bits, given each branch's class counts."""
    return max(0.0, float(Entropy().gain(*_counts(*branches))))


def prior(counts: Floats) -> Floats:
    """Return class shares with one imaginary row of each class, so that none is 0."""
    return (counts + 1) / (counts.sum(axis=-1, keepdims=True) + counts.shape[-1])


def variance(y: Floats, weights: Array) -> float:
    """Return the weighted mean of (y − mean)²."""
    y = y - y[0]  # so that equal values have a variance of exactly 0
    return float(np.average((y - np.average(y, weights=weights)) ** 2, weights=weights))


def _counts(*lists: Array | list[float]) -> Floats:
    with suppress(TypeError, ValueError):
        counts = np.array(lists, dtype=float)
        if counts.ndim == 2 and (np.isfinite(counts) & (counts >= 0)).all():
            return counts
    given = ", ".join(map(repr, lists))
    raise InputError(f"Give a count of 0 or more for each class, such as [9, 5], not {given:.60}.")
