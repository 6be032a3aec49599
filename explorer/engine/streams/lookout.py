"""Which nodes a review for drift must visit. Most have nothing to report, most of the time.

Leaves guess their queues in advance, so a node can tell up to which row its ADWIN will see no
change. It is left alone until then, or until a leaf below it guesses afresh, and then takes the
errors that it missed all at once.
"""

import numpy as np

from explorer.engine.arrays import Bools, Ints
from explorer.engine.streams.adwin import Adwin
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.queues import Queues

FARTHEST = 8192  # of its own rows that a node looks ahead


class Lookout:
    """Rows go by their place in `queues.rows`. Those of an earlier call have negative places."""

    def __init__(self, queues: Queues, ahead: bool) -> None:
        self.queues, self.rows, self.ahead = queues, queues.rows, ahead
        self.before = self.reviewed = 0  # rows up to the last review but one, and the last
        self.calls = np.zeros(len(self.rows), dtype=bool)  # rows at which some node wants a visit
        self.reach: dict[GrowingNode, Ints] = {queues.top: np.arange(len(self.rows))}
        self.resting: dict[GrowingNode, tuple[Adwin, Ints]] = {}  # with the rows that it may miss

    def review(self, rows: int) -> tuple[Bools, Bools]:
        """Return which of the latest rows call for a visit, and which were guessed afresh."""
        self.reviewed, self.before = self.queues.now, self.queues.now - rows
        if not self.ahead or self.before < 0:
            return np.ones(rows, dtype=bool), np.ones(rows, dtype=bool)
        latest = slice(self.before, self.reviewed)
        return self.calls[latest] | self.queues.fresh[latest], self.queues.fresh[latest]

    def wakes(self, node: GrowingNode, afresh: bool) -> bool:
        """Return whether a node needs this review. If so, bring it up to the one before."""
        if node in self.resting and not afresh:
            steady = self.resting[node][1]
            if len(steady) and steady[-1] >= self.reviewed:
                return False
        self._catch_up(node, self.before)
        return True

    def rest(self, node: GrowingNode) -> None:
        """Leave a node alone for as many of its rows as are sure to change nothing."""
        if not self.ahead:
            return
        coming = self.reach[node][self.reach[node].searchsorted(self.reviewed) :]
        if node.children and node.children[0] not in self.reach:
            self.reach |= dict.fromkeys(node.children, coming[:0])
            self.reach |= node.divide(self.rows.X, coming)
        steady = 0
        if node.errors and not node.alternate and not node.watched_as_leaf:
            guessed = coming[: np.append(self.rows.guess[coming[:FARTHEST]], -1).argmin()]
            steady = node.errors.steady_for(self._wrong(guessed))
            self.resting[node] = node.errors, coming[:steady]
        self.calls[coming[steady : steady + 1]] = True

    def finish(self) -> None:
        for node in list(self.resting):
            self._catch_up(node, self.reviewed)

    def _catch_up(self, node: GrowingNode, stop: int) -> None:
        if node in self.resting:
            errors, steady = self.resting.pop(node)
            errors.extend(self._wrong(steady[: steady.searchsorted(stop)]))

    def _wrong(self, rows: Ints) -> Bools:
        return self.rows.guess[rows] != self.rows.y[rows]
