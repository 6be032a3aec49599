"""Fitted chains as arrays: each round's trees, and their say in the vote."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import Stored
from explorer.engine.batch.trees import Trees
from explorer.engine.cached import cached_property

PERFECT, USELESS = np.inf, 0.0  # the say of a round that ends the chain

# Its tree, its error, its say, and the rows as the next round gets them.
Round = tuple[Trees, Floats, Floats | float, Samples]


@dataclass(eq=False, repr=False)
class Chains(Stored):
    members: int
    classes: int
    start: Floats  # what each member predicts before its first round: class shares, or the mean
    trees: list[Trees]  # for each round, a tree for each member
    says: Floats  # rounds × members; NaN once a member's chain has ended

    @classmethod
    def of(cls, classes: int, start: Floats, rounds: Iterable[Round]) -> Self:
        """Take rounds until every member has had one that is perfect or useless."""
        trees, says, going = [], [], np.ones(len(start), dtype=bool)
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect round's α is infinite
            for tree, error, say, _ in rounds:
                guessing = 1 - 1 / max(classes, 2) - 1e-12
                useful = error[:, 0] < guessing if classes else tree.asks[: len(start)]
                says.append(np.where(going, np.where(useful, np.ravel(say), USELESS), np.nan))
                trees.append(tree)
                going &= useful & (says[-1] != PERFECT)
                if not going.any():
                    break
        return cls(len(start), classes, start, trees, np.array(says))

    @cached_property
    def votes(self) -> Floats:
        """How much each round counts in the end: rounds × members."""
        perfect = self.says == PERFECT
        votes = np.where(perfect.any(axis=0), perfect, np.nan_to_num(self.says))
        if self.classes:  # a useless first round is all that there is
            votes[:1] += votes.sum(axis=0) == 0
        return votes

    @cached_property
    def sizes(self) -> Ints:
        rounds = zip(self.trees, self.votes, strict=True)
        return sum((t.sizes * (vote > 0) for t, vote in rounds), np.zeros(self.members, int))

    def only(self, member: int) -> Self:
        length, one = np.count_nonzero(~np.isnan(self.says[:, member])), slice(member, member + 1)
        trees, says = [t.only(member) for t in self.trees[:length]], self.says[:length, one]
        return replace(self, members=1, start=self.start[one], trees=trees, says=says)

    def places(self, ask: Ask, member: int, rows: Ints) -> list[Ints]:
        rounds = zip(self.trees, self.votes[:, member], strict=True)
        return [t.places(ask, member, rows)[0] for t, vote in rounds if vote] or [0 * rows]

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        total, start = np.zeros((len(rows), self.classes or 1)), self.start.take(member, axis=0)
        for trees, votes in zip(self.trees, self.votes, strict=True):
            total += votes.take(member)[:, None] * trees.ballots(ask, member, rows)
        if self.classes and self.trees:
            return total / total.sum(axis=1, keepdims=True)
        return total + start
