"""Fitted trunks as arrays: each level's claims, and where they lead a row."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints, first_largest
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Answered, Ask, Questions
from explorer.engine.batch.stored import Stored
from explorer.engine.cached import cached_property

NO_CLAIM = UNDECIDED = -1

# The nodes searched, each class's question and side, which rows that decides, and the others.
Level = tuple[Nodes, Answered, Ints, Bools, Nodes]


@dataclass(eq=False, repr=False)
class Claims:
    """One level of every member."""

    questions: Questions
    which: Ints  # members × classes: the question
    side: Ints  # members × classes: the branch that is claimed

    def verdict(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        """Return the one class that claims each row, or UNDECIDED."""
        claimants, verdict = np.zeros((2, len(rows)), dtype=int)
        for c in (self.side != NO_CLAIM).any(axis=0).nonzero()[0]:
            claimed = ask(self.questions, rows, self.which[member, c]) == self.side[member, c]
            claimants += claimed
            verdict[claimed] = c
        return np.where(claimants == 1, verdict, UNDECIDED)


@dataclass(eq=False, repr=False)
class Trunks(Stored):
    members: int
    classes: int
    levels: list[Claims]
    majority: Ints  # (levels + 1) × members: the class of rows still undecided after each level
    partial: bool = False  # shown partway through its growth

    @classmethod
    def of(cls, roots: Nodes, grown: Iterable[Level]) -> Self:
        K, levels, majority = roots.classes, [], [_majority(roots)]
        for searched, question, side, decided, rest in grown:
            claims = Claims(question.questions, *np.full((2, len(roots), K), NO_CLAIM))
            claims.which[searched.member] = np.arange(len(side)).reshape(K, -1).T
            claims.side[searched.member] = side.reshape(K, -1).T
            claims.side[searched.member[~searched.any(decided)]] = NO_CLAIM
            levels.append(claims)
            majority.append(majority[-1].copy())
            majority[-1][rest.member] = _majority(rest)
        return cls(len(roots), K, levels, np.array(majority))

    @cached_property
    def _claims(self) -> Ints:
        """How many claims each member has at each level."""
        counts = [(level.side != NO_CLAIM).sum(axis=1) for level in self.levels]
        return np.array(counts, dtype=int).reshape(-1, self.members)

    @property
    def sizes(self) -> Ints:
        return self._claims.sum(axis=0)

    def only(self, member: int) -> Self:
        depth, one = np.count_nonzero(self._claims[:, member]), slice(member, member + 1)
        levels = [Claims(c.questions, c.which[one], c.side[one]) for c in self.levels[:depth]]
        return replace(self, members=1, levels=levels, majority=self.majority[: depth + 1, one])

    def leaves(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        """Return level × K + class. Leftovers count as decided one level below the last."""
        depth = np.count_nonzero(self._claims, axis=0)
        leaves, going = (depth * self.classes + self.majority[-1])[member], np.arange(len(rows))
        for level, claims in enumerate(self.levels):
            verdict = claims.verdict(ask, member[going], rows[going])
            decided = verdict != UNDECIDED
            leaves[going[decided]] = level * self.classes + verdict[decided]
            going = going[~decided]
        return leaves

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return np.eye(self.classes).take(self.leaves(ask, member, rows) % self.classes, axis=0)


def _majority(nodes: Nodes) -> Ints:
    return first_largest((nodes.totals / nodes.total).T) if len(nodes) else nodes.member
