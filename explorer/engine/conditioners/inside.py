"""What a forest can tell about itself and its data."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Bools, Floats, Ints, first_largest
from explorer.engine.batch.dice import Dice
from explorer.engine.conditioners.forest import Voters
from explorer.engine.errors import InputError
from explorer.engine.importance import importance, labelled
from explorer.engine.options import index_into
from explorer.engine.predictor import output_losses

MOST_FOR_A_MATRIX = 10_000  # rows; their dissimilarities take 800 MB


@dataclass(repr=False, eq=False)
class Inspectable(Voters):
    def out_of_bag(self) -> Iterator[Bools]:
        """Yield, for each member, which training rows it never saw."""
        raise NotImplementedError

    def _oob_polls(self) -> Iterator[tuple[Floats, Floats, Floats]]:
        """After each member, yield each row's votes from the members that never saw it."""
        data = self.data
        total, votes, voters = (
            np.zeros((len(data), n)) for n in (self.stored_[0].classes or 1, 1, 1)
        )
        polled = zip(self.votes, self.out_of_bag(), self.ballots(data.matrix), strict=True)
        for vote, unseen, ballot in polled:
            weight = vote * unseen[:, None]
            total += weight * ballot
            votes += weight
            voters += unseen[:, None]
            yield total, votes, voters

    def _oob_error(self, total: Floats, votes: Floats, voters: Floats) -> float:
        rows = voters[:, 0].nonzero()[0]  # a row that every member saw has no honest prediction
        if not len(rows):
            return np.nan
        outputs = self.elect(total[rows], votes[rows], voters[rows])
        losses = output_losses(outputs, self.data.outcome[rows])
        return float(np.average(losses, weights=self.sample_weight_[rows]))

    @property
    def oob_error(self) -> float | None:
        if not any(unseen.any() for unseen in self.out_of_bag()):
            return None
        return self._oob_error(*deque(self._oob_polls(), maxlen=1)[0])

    def errors(self, test: Any = None, y: Any = None) -> Floats:
        """Return the error of the first 1, 2, … members: on `test`, or else out of bag (or NaN).

        `test` is a `Dataset`, or rows whose targets are `y`.
        """
        if test is None:
            return np.array([self._oob_error(*poll) for poll in self._oob_polls()])
        rows = labelled(self.data, test, y)
        return np.array([output_losses(o, rows.outcome).mean() for o in self.stages(rows.matrix)])

    def disagreement(self, X: Any) -> Floats:
        """Return each row's share of members outside the largest camp, or their spread (sd)."""
        matrix = self.data.encode(X)
        if not len(self.votes):
            return np.zeros(len(matrix))
        if self.classes_ is None:
            mean = self.outputs(matrix)
            return np.sqrt(
                sum((b - mean)[:, 0] ** 2 for b in self.ballots(matrix)) / len(self.votes)
            )
        camps = np.zeros((len(matrix), len(self.classes_)))
        for ballot in self.ballots(matrix):
            camps[np.arange(len(matrix)), first_largest(ballot)] += 1
        return 1 - camps.max(axis=1) / len(self.votes)

    def importance(
        self, test: Any = None, y: Any = None, *, kind: str | None = None
    ) -> dict[str, float]:
        """Return how much a member's loss rises, on average, when each feature is shuffled.

        A member is judged on its out-of-bag rows, or on `test`. The loss is its error or, for a
        fern, minus its score for the true class. With kind="impurity", it is as for any model.
        """
        if kind not in (None, "permutation"):
            return importance(self, test, y, kind)
        data = self.data if test is None else labelled(self.data, test, y)
        matrix, outcome = data.matrix, data.outcome
        rngs = Dice.seeded(self.seed).fork("shuffle").fork(np.arange(len(self.votes))).generators()
        rises = []
        for (stored, i), unseen, rng in zip(
            self.each_member(), self.out_of_bag(), rngs, strict=True
        ):
            rows = unseen.nonzero()[0] if test is None else np.arange(len(matrix))
            if len(rows):
                losses, weights = [], self.sample_weight_[rows] if test is None else None
                for copies in _shuffled(matrix[rows], rng):
                    stacked = np.concatenate(copies)
                    pairs = np.full(len(stacked), i), np.arange(len(stacked))
                    ballots = stored.ballots(self.sharpener_.asking(stacked), *pairs)
                    loss = stored.loss(ballots, np.tile(outcome[rows], len(copies)))
                    losses += np.average(loss.reshape(len(copies), -1), 1, weights).tolist()
                rises.append(np.array(losses[1:]) - losses[0])
        if not rises:
            raise InputError("No member left a row out, so importance needs test rows to judge by.")
        return dict(zip(data.names, np.mean(rises, axis=0).tolist(), strict=True))

    def _places(self, matrix: Floats) -> Iterator[tuple[Ints, float]]:
        """Yield where the rows end in each part of each member, and that part's share."""
        ask, rows = self.sharpener_.asking(matrix), np.arange(len(matrix))
        for stored, i in self.each_member():
            parts = stored.places(ask, i, rows)
            yield from ((leaves, 1 / len(parts) / len(self.votes)) for leaves in parts)

    def proximity(self, row: Any, X: Any = None) -> Floats:
        """Return the share of members in which each row of X ends in the same leaf as `row`.

        X is the training rows unless given. `row` is an index into X, or one row of values.
        """
        matrix = self.data.matrix if X is None else self.data.encode(X)
        if isinstance(row, Iterable) and not isinstance(row, str):
            one = self.data.encode_row(row)
        else:
            one = matrix[index_into("row", row, len(matrix))]
        near = np.zeros(len(matrix))
        for leaves, share in self._places(np.vstack([one, matrix])):
            near += share * (leaves[1:] == leaves[0])
        return near.round(12)

    def dissimilarity(self, X: Any = None) -> Array:
        """Return √(1 − proximity) between every two rows of X, or of the training rows."""
        matrix = self.data.matrix if X is None else self.data.encode(X)
        if len(matrix) > MOST_FOR_A_MATRIX:
            raise InputError(
                f"Dissimilarity takes at most {MOST_FOR_A_MATRIX:,} rows, not {len(matrix):,}. "
                "Pass fewer rows, or use proximity(row)."
            )
        apart = np.zeros((len(matrix), len(matrix)))
        for leaves, share in self._places(matrix):
            np.add(apart, share, out=apart, where=leaves[:, None] != leaves)
        return np.sqrt(apart.clip(max=1, out=apart), out=apart)


def _shuffled(matrix: Floats, rng: np.random.Generator) -> Iterator[list[Floats]]:
    """Yield the table as it is and then with each column shuffled, several copies at a time."""
    copies = [matrix]
    for column in range(matrix.shape[1]):
        if len(copies) * matrix.size > 16 * arrays.BATCH:
            yield copies
            copies = []
        copies.append(matrix.copy())
        rng.shuffle(copies[-1][:, column])
    yield copies
