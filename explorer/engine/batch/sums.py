"""Fitted gradient boosting as arrays: a start, and each round's trees or ferns to add to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.losses import predictions
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.stored import Stored


@dataclass(eq=False, repr=False)
class Sums(Stored):
    members: int
    classes: int
    start: Floats  # members × scores
    rounds: list[Stored]  # each has one of its own members for each member and score
    rate: float
    grown: Ints  # how many rounds each member ran
    kept: Ints  # and how many of those count: fewer, if it went on past its best
    first: int = 0  # where member 0 is in the rounds, which are shared with those that were cut out

    def _lines(self, member: Ints | int) -> Iterator[Ints | int]:
        """Yield, for each score, where the members' trees for it are in a round."""
        scores = self.start.shape[1]
        return ((self.first + member) * scores + c for c in range(scores))

    @cached_property
    def sizes(self) -> Ints:
        sizes, everyone = np.zeros(self.members, dtype=int), np.arange(self.members)
        for number, trees in enumerate(self.rounds):
            sizes += sum(trees.sizes[line] for line in self._lines(everyone)) * (number < self.kept)
        return sizes

    def only(self, member: int) -> Self:
        one = slice(member, member + 1)
        own = replace(self, start=self.start[one], grown=self.grown[one], kept=self.kept[one])
        rounds = self.rounds[: self.grown[member]]
        return replace(own, members=1, rounds=rounds, first=self.first + member)

    def trees(self, number: int) -> list[Stored]:
        """Return a single member's trees of one round, one for each score."""
        return [self.rounds[number].only(int(line)) for line in self._lines(0)]

    def corrections(self, trees: Stored, ask: Ask, member: Ints, rows: Ints) -> Floats:
        """Return one round's values before the rate shrinks them: rows × scores."""
        return np.hstack([trees.outputs(ask, np.asarray(at), rows) for at in self._lines(member)])

    def scores(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        scores, kept = self.start.take(member, axis=0), self.kept.take(member)[:, None]
        for number, trees in enumerate(self.rounds[: self.kept.max()]):
            scores += self.rate * self.corrections(trees, ask, member, rows) * (number < kept)
        return scores

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return predictions(self.scores(ask, member, rows), self.classes)

    def places(self, ask: Ask, member: int, rows: Ints) -> list[Ints]:
        rounds, lines = self.rounds[: self.kept[member]], list(self._lines(member))
        places = [trees.places(ask, int(line), rows)[0] for trees in rounds for line in lines]
        return places or [0 * rows]
