"""Quantile buckets: edges that give every bucket about the same share of the training values."""

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Floats, Ints
from explorer.engine.options import Option
from explorer.engine.table.cells import as_column
from explorer.engine.table.columns import Feature

BITS = Option(4, "Bits", "Each number falls into one of 2^bits buckets.", int, low=1, high=8)


def quantile_edges(values: ArrayLike, bits: int = 4) -> Floats:
    """Return the rising edges between at most 2^bits buckets, none of them empty."""
    numbers = Feature("values").encode(as_column(values))
    return edges_between(np.sort(numbers[~np.isnan(numbers)]), 2 ** BITS.check("bits", bits))


def edges_between(known: Floats, buckets: int) -> Floats:
    """The same, for values that are all known and in order."""
    distinct = known[np.diff(known, prepend=-np.inf) > 0]
    if len(distinct) <= buckets:  # there is room for a bucket each
        edges, below = (distinct[:-1] + distinct[1:]) / 2, np.arange(1, len(distinct))
    else:
        ranks = np.arange(1, buckets) / buckets * (len(known) - 1)
        edges = np.interp(ranks, np.arange(len(known)), known)
        below = _spread_out(np.asarray(distinct.searchsorted(edges)), len(distinct))

    # An edge must have `below` distinct values under it. If it has not, it moves onto the next
    # one. Where it can, it also sheds binary dust: 4.35, not 4.3500000000000005.
    tidy = np.array([float(f"{edge:.12g}") for edge in edges])
    fits = [distinct.searchsorted(candidate) == below for candidate in (tidy, edges)]
    return np.select(fits, [tidy, edges], distinct[below])


def _spread_out(below: Ints, distinct: int) -> Ints:
    """Ties put several edges in one gap between values. Give each a gap of its own."""
    place = np.arange(len(below))
    moved_up = np.maximum.accumulate(np.maximum(below - place, 1))
    # Near the top there may be too few gaps left, and then edges move down instead.
    return np.minimum(moved_up, distinct - len(below)) + place


def binary_search(edges: Floats, value: float) -> list[tuple[int, bool]]:
    """Return each edge that `value` is compared with, and whether it is at least that edge.

    With 2^b buckets, the b answers are the bucket's number in binary.
    """
    low, high, asked = 0, len(edges), []
    while low < high:
        middle = (low + high) // 2
        above = bool(value >= edges[middle])
        asked.append((middle, above))
        low, high = (middle + 1, high) if above else (low, middle)
    return asked
