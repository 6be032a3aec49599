"""A round: count many rows ahead, and run every check that falls among them. See `legs` for how."""

from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.batch.runs import Runs
from explorer.engine.streams import predictions
from explorer.engine.streams.bound import bound
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.race import BOUND, TIED, VERDICTS, Race, poor, verdicts
from explorer.engine.streams.rows import Rows

if TYPE_CHECKING:
    from explorer.engine.streams.hoeffding import HoeffdingTree


class Round:
    """What some active leaves will know at the end of each leg. They learn it only in `adopt`.

    The rows `which` are a run for each seat. Legs also end where `lot`, given for each, changes.
    Rows that come `again` are in the class counts already, and were guessed.
    """

    def __init__(
        self,
        tree: "HoeffdingTree",
        rows: Rows,
        seats: Ints,
        which: Ints,
        runs: Runs,
        again: bool,
        lot: Ints | None = None,
    ) -> None:
        self.tree, self.again, leaves = tree, again, tree.leaves_
        pages, weight = leaves.page[seats], rows.weight[which]
        if again:  # such a row counts only at a leaf that has been born since
            weight *= leaves.number[seats].repeat(runs.sizes) > rows.newest[which]
        arrivals = leaves.arrivals(pages, runs, rows.X.take(which, axis=0), rows.y[which], weight)
        self.legs = Legs.of(arrivals, leaves.counted[pages].sum(axis=1), tree.grace, lot)
        self.ahead = leaves.ahead(self.legs, arrivals)
        self.seat = seats.repeat(self.legs.of_leaf.sizes)  # of each leg
        self.last_row = which[self.legs.rows.ends - 1]
        self.lead = None
        if not again:  # a row in a leg that is never adopted is guessed anew in a later round
            rows.guess[which], self.lead = predictions.guesses(leaves, tree.leaves, seats, arrivals)
        # After a decisive leg, the later legs of its leaf are void.
        self.decisive = np.zeros(len(self.seat), dtype=bool)
        self.checked = self.legs.checked.nonzero()[0]
        if len(self.checked):
            self._run_checks()

    def _run_checks(self) -> None:
        tree, self.counts = self.tree, self.ahead.counted[self.checked]
        self.gains, self.thresholds = self.ahead.best_splits(self.checked, tree.impurity)
        epsilon = bound(self.counts.sum(axis=1), tree.delta, tree.R)
        self.verdict = verdicts(self.counts, self.gains, epsilon, tree.tau, tree.purity)
        dropping = tree.drop_poor and poor(self.gains, epsilon).any(axis=1)
        self.decisive[self.checked] = (self.verdict == BOUND) | (self.verdict == TIED) | dropping

    def race(self, leg: int) -> Race:
        """Return the check that a leg ends in."""
        i = self.checked.searchsorted(leg)
        standing = self.counts[i].copy(), self.gains[i].copy(), self.thresholds[i].copy()
        race = self.tree.race_of(int(self.tree.leaves_.number[self.seat[leg]]), *standing)
        race.verdict = VERDICTS[self.verdict[i]]  # spares it working that out again
        return race

    def adopt(self, legs: Ints) -> None:
        """Bring some leaves up to the end of one of their legs."""
        leaves, pages = self.tree.leaves_, self.legs.page[legs]
        if not self.again:
            leaves.counts[self.seat[legs]] += self.ahead.counted[legs] - leaves.counted[pages]
        if self.lead is not None:
            leaves.lead[pages] = self.lead[self.legs.rows.ends[legs] - 1]
        leaves.adopt(self.ahead, legs, pages)
