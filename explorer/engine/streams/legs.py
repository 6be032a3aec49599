"""Legs: a leaf's rows from one check to the next.

A Python call for every check would be slow. So the rows are lined up leaf by leaf and cut into
legs, all legs are tallied at once, and running totals give every leaf's statistics at every one of
its coming checks. The first check that decides something voids that leaf's later legs.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, Runs


@dataclass(eq=False, repr=False)
class Legs:
    rows: Runs  # of each leg
    of_leaf: Runs  # the legs of each leaf
    page: Ints  # each leg's leaf's
    checked: Bools  # whether a leg ends in a check, and not just because the rows ran out

    @classmethod
    def of(cls, pages: Ints, rows: Runs, weight: Floats, n: Floats, grace: int) -> Self:
        """Cut each leaf's rows wherever its n reaches a multiple of the grace period."""
        periods = np.floor(running(rows, n, weight) / grace)
        check = np.empty(len(periods), dtype=bool)
        check[1:] = periods[1:] > periods[:-1]
        check[rows.starts] = periods[rows.starts] > n // grace
        last = check.copy()
        last[rows.ends - 1] = True
        ends = last.nonzero()[0] + 1
        legs = _lengths(ends.searchsorted(rows.ends, side="right"))
        return cls(Runs(_lengths(ends)), Runs(legs), pages.repeat(legs), check[ends - 1])

    def afresh(self, array: Array) -> Array:
        """Return a page for each leg: its leaf's own for a first leg, and zeros for the others."""
        pages = np.zeros((len(self.page), *array.shape[1:]))
        pages[self.of_leaf.starts] = array[self.page[self.of_leaf.starts]]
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
    for run in (runs.sizes > 1).nonzero()[0].tolist():
        part = values[runs.starts[run] : runs.ends[run]]
        operation.accumulate(part, out=part)
    return values


def running(runs: Runs, start: Floats, additions: Floats) -> Floats:
    """Return each run's total after each of its items, along the last axis. For whole numbers."""
    totals = additions.cumsum(axis=-1)
    ahead = totals[..., runs.starts] - additions[..., runs.starts]
    totals += (start - ahead).repeat(runs.sizes, axis=-1)
    return totals


def before(runs: Runs, start: Floats, additions: Floats) -> Floats:
    """Return the totals as each item finds them: this is how many rows are guessed in one call."""
    return running(runs, start, additions) - additions
