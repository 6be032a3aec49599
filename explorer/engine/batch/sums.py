"""Fitted gradient boosting as arrays: a start, and each round's trees or ferns to add to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.losses import Loss, predictions
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import Stored, for_each
from explorer.engine.cached import cached_property

Rounds = Iterable[tuple[Stored, Floats]]  # each one's trees, and the scores after it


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

    @classmethod
    def of(cls, loss: Loss, rate: float, rounds: Rounds) -> Self:
        """Take every round."""
        trees, start = [tree for tree, _ in rounds], loss.start.reshape(-1, loss.lines)
        grown = np.full(len(start), len(trees))
        return cls(len(start), loss.rows.classes, start, trees, rate, grown, grown)

    @classmethod
    def patiently(
        cls, loss: Loss, rate: float, rounds: Rounds, aside: Array, patience: int
    ) -> Self:
        """Take rounds until every member has had so many that did no better on its rows `aside`."""
        trees, start = [], loss.start.reshape(-1, loss.lines)
        least = loss.mean(loss.start, aside)
        grown, best = np.zeros((2, len(start)), dtype=int)
        going = np.ones(len(start), dtype=bool)
        for tree, score in rounds:
            trees.append(tree)
            grown += going
            now = loss.mean(score, aside)
            better = going & ((now < least) | ~aside.any(axis=1))
            least[better], best[better] = now[better], grown[better]
            going &= grown - best < patience
            if not going.any():
                break
        return cls(len(start), loss.rows.classes, start, trees, rate, grown, best)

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

    def tree(self, number: int, score: int) -> Stored:
        """Return a single member's tree of one round, for one of its scores."""
        return self.rounds[number].only(int([*self._lines(0)][score]))

    def trees(self, number: int) -> list[Stored]:
        return [self.tree(number, score) for score in range(self.start.shape[1])]

    def questions_in(self, number: int) -> list[int]:
        """Return the size of each of those."""
        return [int(self.rounds[number].sizes[line]) for line in self._lines(0)]

    def corrections(self, trees: Stored, ask: Ask, member: Ints, rows: Ints) -> Floats:
        """Return one round's values before the rate shrinks them: rows × scores."""
        return np.hstack([trees.outputs(ask, np.asarray(at), rows) for at in self._lines(member)])

    def said(self, number: int, ask: Ask, rows: int) -> Floats:
        """Return a single member's `corrections` in one round, for all of so many rows."""
        return next(for_each(partial(self.corrections, self.rounds[number]), ask, 1, rows))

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


@dataclass
class Recalled:
    """A round that was grown before, for the boosting loop to take in place of a new one."""

    sums: Sums
    number: int  # from 0
    rows: Samples  # what it learnt from

    def predict(self, rows: Samples) -> Floats:
        return self.sums.said(self.number, rows.ask, rows.weights.shape[1]).T
