"""Legs: a leaf's rows from one check to the next.

A Python call for every check would be slow. So the rows are lined up leaf by leaf and cut into
legs, all legs are tallied at once, and running totals give every leaf's statistics at every one of
its coming checks. The first check that decides something voids that leaf's later legs.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.runs import Runs
from explorer.engine.streams.rows import Arrivals
from explorer.engine.streams.shelf import Pages


@dataclass(eq=False, repr=False)
class Legs:
    rows: Runs  # of each leg
    of_leaf: Runs  # the legs of each leaf
    page: Ints  # each leg's leaf's
    checked: Bools  # whether a leg ends in a check, and not just where the rows or a lot do

    @classmethod
    def of(cls, arrivals: Arrivals, n: Floats, grace: int, lot: Ints | None) -> Self:
        """Cut each leaf's rows wherever its n reaches a multiple of `grace`, or `lot` changes."""
        pages, rows = arrivals.pages, arrivals.runs
        periods = np.floor(running(rows, n, arrivals.weight) / grace)
        check = np.empty(len(periods), dtype=bool)
        check[1:] = periods[1:] > periods[:-1]
        check[rows.starts] = periods[rows.starts] > n // grace
        last = check.copy()
        last[rows.ends - 1] = True
        if lot is not None:
            last[:-1] |= lot[1:] != lot[:-1]
        ends = last.nonzero()[0] + 1
        legs = _lengths(ends.searchsorted(rows.ends, side="right"))
        return cls(Runs(_lengths(ends)), Runs(legs), pages.repeat(legs), check[ends - 1])

    def afresh(self, kept: Pages) -> Array:
        """Return a page for each leg: its leaf's own for a first leg, and zeros for the others."""
        own = kept[self.page[self.of_leaf.starts]]
        pages = np.zeros((len(self.page), *own.shape[1:]))
        pages[self.of_leaf.starts] = own
        return pages

    def chain(self, pages: Array, operation: np.ufunc = np.add) -> Array:
        """Turn what each leg brought into what its leaf has by the end of it, in place."""
        return accumulate(self.of_leaf, pages, operation)


def _lengths(ends: Ints) -> Ints:
    lengths = ends.copy()
    lengths[1:] -= ends[:-1]
    return lengths


def accumulate(runs: Runs, values: Array, operation: np.ufunc = np.add) -> Array:
    """Accumulate along the first axis, in place, so that no run's rounding touches another."""
    for end, size in zip(runs.ends.tolist(), runs.sizes.tolist(), strict=True):
        if size > 1:
            part = values[end - size : end]
            operation.accumulate(part, out=part)
    return values


def running(runs: Runs, start: Array, additions: Array) -> Array:
    """Return each run's total after each of its items, along the last axis. For whole numbers."""
    totals = additions.cumsum(axis=-1)
    ahead = totals.take(runs.starts, axis=-1) - additions.take(runs.starts, axis=-1)
    shifted = (start - ahead).repeat(runs.sizes, axis=-1)
    shifted += totals
    return shifted


def before(runs: Runs, start: Array, additions: Array) -> Array:
    """Return the totals as each item finds them: this is how many rows are guessed in one call."""
    totals = running(runs, start, additions)
    totals -= additions
    return totals
