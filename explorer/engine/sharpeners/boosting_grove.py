"""Fitted chains as arrays: each round's trees, and their say in the vote."""

from dataclasses import dataclass, field

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.sharpeners.grove import Ask, Grove
from explorer.engine.sharpeners.tree_grove import TreeGrove

PERFECT, USELESS = np.inf, 0.0  # the say of a round that ends the chain


@dataclass(eq=False, repr=False)
class Chain(Grove):
    members: int
    classes: int
    start: Floats
    trees: list[TreeGrove] = field(default_factory=list)  # a tree for each member, for each round
    says: list[Floats] = field(default_factory=list)  # NaN once a member's chain has ended

    def length(self, member: int) -> int:
        return sum(not np.isnan(say[member]) for say in self.says)

    def votes(self) -> Floats:
        """Return how much each round counts in the end: rounds × members."""
        says = np.reshape(self.says, (-1, self.members))
        perfect = says == PERFECT
        votes = np.where(perfect.any(axis=0), perfect, np.nan_to_num(says))
        if self.classes:  # a useless first round is all that there is
            votes[:1] += votes.sum(axis=0) == 0
        return votes

    def _counting(self, member: int) -> list[TreeGrove]:
        return [t for t, vote in zip(self.trees, self.votes()[:, member], strict=True) if vote]

    def size(self, member: int) -> int:
        return sum(trees.size(member) for trees in self._counting(member))

    def places(self, ask: Ask, member: int, rows: Ints) -> list[Ints]:
        counting = self._counting(member)
        return [trees.places(ask, member, rows)[0] for trees in counting] or [0 * rows]

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        total = np.zeros((len(rows), self.classes or 1))
        for trees, votes in zip(self.trees, self.votes(), strict=True):
            total += votes.take(member)[:, None] * trees.ballots(ask, member, rows)
        if not self.classes:
            return total + self.start.take(member)[:, None]
        return total / total.sum(axis=1, keepdims=True) if self.trees else total + 1 / self.classes
