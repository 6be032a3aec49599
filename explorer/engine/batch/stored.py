"""What a sharpener builds: the questions and numbers of several members, in shared arrays."""

from collections.abc import Callable, Iterator
from typing import Self

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Floats, Ints, as_verdicts, first_largest
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples


class Stored:
    """A new form writes `sizes`, `only`, `leaves` and `outputs`.

    The last two take pairs: row `rows[i]` is given to member `member[i]`.
    """

    members: int
    classes: int  # 0 for a numeric target
    soft = False  # whether its ballots are its class shares, not a vote for one class
    uncounted = False  # whether it was given, and our rows have yet to be sent through it

    @property
    def sizes(self) -> Ints:
        """How many questions each member holds."""
        raise NotImplementedError

    @property
    def numbers(self) -> Floats:
        """The numbers in its leaves or cells, if it has those of its own."""
        return np.zeros(1)

    def only(self, member: int) -> Self:
        """Return one member by itself."""
        raise NotImplementedError

    def leaves(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        """Return a number that is the same for two rows only if they end in the same place."""
        raise NotImplementedError

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        """Return class probabilities, or one column of numbers."""
        raise NotImplementedError

    def places(self, ask: Ask, member: int, rows: Ints) -> list[Ints]:
        """Return the `leaves` of the rows in each part of one member."""
        return [self.leaves(ask, np.full(len(rows), member), rows)]

    def ballots(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        """Return what a member adds to a forest's vote: 1 for its class, or its number."""
        return self.as_ballots(self.outputs(ask, member, rows))

    def as_ballots(self, outputs: Floats) -> Floats:
        if self.soft or not self.classes:
            return outputs
        return np.eye(self.classes).take(first_largest(outputs), axis=0)

    def verdicts(self, ask: Ask, member: Ints, rows: Ints) -> Array:
        """Return a number, or the index of a class."""
        return as_verdicts(self.outputs(ask, member, rows), self.classes > 0)

    def predict(self, rows: Samples) -> Array:
        """Return each member's verdict on every training row."""
        return np.array(list(for_each(self.verdicts, rows.ask, *rows.weights.shape)))

    def elect(self, mean_ballot: Floats, voters: Array, class_weights: Floats) -> Floats:
        """Return a forest's `outputs`, given its voters' mean ballot."""
        return mean_ballot

    def loss(self, ballots: Floats, outcome: Array) -> Floats:
        """Return how far each ballot is from the truth."""
        if self.classes:
            return -ballots[np.arange(len(outcome)), outcome] * (outcome >= 0)
        return (ballots[:, 0] - outcome) ** 2


def for_each(
    method: Callable[[Ask, Ints, Ints], Array], ask: Ask, members: range | int, rows: Ints | int
) -> Iterator[Array]:
    """Yield what a method of `Stored` gives on some rows, for one member after another.

    A number stands for the first so many.
    """
    members = members if isinstance(members, range) else range(members)
    rows = rows if isinstance(rows, np.ndarray) else np.arange(rows)
    batch, together = arrays.BATCH, max(1, arrays.BATCH // max(len(rows), 1))
    for first in members[::together]:
        some = np.arange(first, min(first + together, members.stop))
        member, row = some.repeat(len(rows)), np.concatenate([rows] * len(some))
        starts = range(0, max(len(row), 1), batch)
        parts = [method(ask, member[i : i + batch], row[i : i + batch]) for i in starts]
        results = parts[0] if len(parts) == 1 else np.concatenate(parts)
        yield from results.reshape(len(some), len(rows), *results.shape[1:])
