"""Many fitted members, and their vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.batch.stored import Stored, for_each
from explorer.engine.model import Model
from explorer.engine.rectangles import Rectangles, rectangles
from explorer.engine.sharpeners import Sharpener, Tree


@dataclass(repr=False, eq=False)
class Voters(Model):
    by_median = False  # whether its number is the members' weighted median, and not their mean

    def outputs(self, matrix: Floats) -> Floats:
        """Add up the members' ballots, each times the weight of its vote."""
        if not len(self.votes):  # before the first member, there is only the table as a whole
            return Tree(depth=0).fit(self.data, sample_weight=self.weights_).outputs(matrix)
        total = np.zeros((len(matrix), self.stored_[0].classes or 1))
        for vote, ballot in zip(self.votes, self.ballots(matrix), strict=True):
            total += ballot if vote == 1 else vote * ballot
        return self.elect(total, self.votes.sum(), np.array(len(self.votes)))

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        """Yield the `outputs` of the first member, then of the first two, and so on."""
        total: Any = 0
        for i, ballot in enumerate(self.ballots(matrix)):
            total = total + self.votes[i] * ballot
            yield self.elect(total, self.votes[: i + 1].sum(), np.array(i + 1))

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        """Yield each member's ballot on every row: rows × classes, or one column of numbers."""
        ask = self.sharpener_.asking(matrix)
        for stored, members in self._voters():
            yield from for_each(stored.ballots, ask, members, len(matrix))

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
