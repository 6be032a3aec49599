"""Many fitted members, and their vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.stored import Stored, for_each
from explorer.engine.model import Model
from explorer.engine.rectangles import Rectangles, rectangles
from explorer.engine.sharpeners import Sharpener, Tree


@dataclass(repr=False, eq=False)
class Voters(Model):
    by_median = False  # whether its number is the members' weighted median, and not their mean

    @property
    def by_bayes(self) -> bool:
        """Whether it adds up its members' evidence, rather than their votes."""
        raise NotImplementedError

    def outputs(self, matrix: Floats) -> Floats:
        """Add up the members' ballots, each times the weight of its vote."""
        if not len(self.votes):  # before the first member, there is only the table as a whole
            return Tree(depth=0).fit(self.data, sample_weight=self.weights_).outputs(matrix)
        total = self._poll(self.sharpener_.asking(matrix), len(matrix), range(len(self.votes)))
        return self.elect(total, self.votes.sum(), np.array(len(self.votes)))

    def verdicts(self, matrix: Floats) -> Array:
        """Ask no more members about a row once the rest could not overturn its lead."""
        classes, members = self.stored_[0].classes, len(self.votes)
        if classes < 2 or self.by_bayes or len(matrix) * members <= arrays.BATCH:
            return super().verdicts(matrix)
        ask, share = self.sharpener_.asking(matrix), self.votes / self.votes.sum()
        total, rows = np.zeros((len(matrix), classes)), np.arange(len(matrix))
        counts = 0, *range(members // 2 + 1, members, members // 12 + 1), members
        for first, last in pairwise(counts):
            total[rows] += self._poll(ask, rows, range(first, last)) / self.votes.sum()
            second, best = np.sort(total.take(rows, axis=0))[:, -2:].T
            rows = rows.compress(best - second <= np.abs(share[last:]).sum() + 1e-9)
        return first_largest(total)

    def _poll(self, ask: Ask, rows: Ints | int, members: range) -> Floats:
        total: Any = 0.0
        for i, ballot in zip(members, self._ballots(ask, rows, members), strict=True):
            total += ballot if self.votes_[i] == 1 else self.votes_[i] * ballot
        return total

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        """Yield the `outputs` of the first member, then of the first two, and so on."""
        total: Any = 0
        for i, ballot in enumerate(self.ballots(matrix)):
            total = total + self.votes[i] * ballot
            yield self.elect(total, self.votes[: i + 1].sum(), np.array(i + 1))

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        """Yield each member's ballot on every row: rows × classes, or one column of numbers."""
        return self._ballots(self.sharpener_.asking(matrix), len(matrix), range(len(self.votes)))

    def _ballots(self, ask: Ask, rows: Ints | int, members: range) -> Iterator[Floats]:
        first, last = members.start, members.stop
        for team in self.stored_:
            own = range(max(first, 0), min(last, team.members))
            yield from for_each(team.ballots, ask, own, rows)
            first, last = first - team.members, last - team.members

    def elect(self, total: Floats, votes: Array, voters: Array) -> Floats:
        """Return `outputs`, given the sum of vote × ballot, of the votes, and of the voters."""
        class_weights: Array = np.zeros(0)
        if self.classes_ is not None:
            class_weights = np.bincount(self.data.outcome, self.weights_, len(self.classes_))
        return self.stored_[0].elect(total / votes, voters, class_weights)

    def rectangles(self, diagonal: Floats, up: int | None) -> Rectangles | None:
        return rectangles(list(self._voters()), self.sharpener_.pivot_, diagonal, up)

    @property
    def votes(self) -> Floats:
        """The weight of each member's vote."""
        _ = self.data  # refuses if it is not fitted
        self.sharpener_: Sharpener[Any]
        self.stored_: list[Stored]  # the members, a team at a time
        self.votes_: Floats
        return self.votes_

    @property
    def size(self) -> int:
        return sum(int(stored.sizes[:members].sum()) for stored, members in self._voters())

    def _voters(self) -> Iterator[tuple[Stored, int]]:
        """Yield each team, and how many of its members have joined the vote."""
        left = len(self.votes)
        for stored in self.stored_:
            if left > 0:
                yield stored, min(stored.members, left)
            left -= stored.members

    def each_member(self) -> Iterator[tuple[Stored, int]]:
        """Yield where each member is kept."""
        return ((stored, i) for stored, members in self._voters() for i in range(members))
