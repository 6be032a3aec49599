"""What passes from a conditioner to a sharpener."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Bools, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Batch
from explorer.engine.table.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Samples:
    """What a conditioner hands to each member: row weights, usable columns and dice."""

    weights: Array  # members × rows
    outcome: Array  # members × rows: the target or, in boosting, what is left of it
    columns: Bools  # members × features
    dice: Dice
    classes: int

    @classmethod
    def whole(cls, data: Dataset, weights: Array, dice: Dice) -> "Samples":
        """Return the whole table for each die."""
        shape = len(dice), len(data)
        per_row = np.broadcast_to(weights, shape), np.broadcast_to(data.outcome, shape)
        columns = np.ones((len(dice), len(data.features)), dtype=bool)
        return cls(*per_row, columns, dice, 0 if data.classes is None else len(data.classes))

    def __len__(self) -> int:
        return len(self.weights)

    def lottery(self, purpose: str, share: float) -> Bools:
        """Return for each member a random `share` of the rows that it has."""
        has = self.weights > 0
        place = self.dice.fork(purpose).shuffle(has).argsort()
        return place < np.rint(share * has.sum(axis=1, keepdims=True))

    def roots(self) -> Batch:
        """Return one node for each member, with all its rows of any weight."""
        drawn = self.weights > 0
        sizes, at = drawn.sum(axis=1), drawn.ravel().nonzero()[0]
        rows = at - np.arange(0, drawn.size, drawn.shape[1]).repeat(sizes)
        per_item = rows, self.weights.take(at), self.outcome.take(at)
        return Batch(sizes, np.arange(len(self)), self.dice, *per_item, self.classes)

    def node(self, rows: Ints, dice: Dice) -> Batch:
        """Return the one node that holds the first member's share of `rows`."""
        rows = rows[self.weights[0, rows] > 0]
        per_item = rows, self.weights[0, rows], self.outcome[0, rows]
        return Batch(np.array([len(rows)]), np.zeros(1, dtype=int), dice, *per_item, self.classes)
