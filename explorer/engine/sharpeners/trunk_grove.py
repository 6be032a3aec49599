"""Fitted trunks as arrays: each level's claims, and where they lead a row."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.sharpeners.grove import Ask, Grove

NO_CLAIM = UNDECIDED = -1


@dataclass(eq=False, repr=False)
class Rung:
    """One level of every member."""

    questions: Questions
    which: Ints  # members × classes: the question
    side: Ints  # members × classes: the branch that is claimed

    @classmethod
    def of(cls, questions: Questions, side: Ints, searched: Batch, grove: "TrunkGrove") -> Self:
        rung = cls(questions, *np.full((2, grove.members, grove.classes), NO_CLAIM))
        rung.which[searched.member] = np.arange(len(side)).reshape(grove.classes, -1).T
        rung.side[searched.member] = side.reshape(grove.classes, -1).T
        return rung

    def verdict(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        """Return the one class that claims each row, or UNDECIDED."""
        claimants, verdict = np.zeros((2, len(rows)), dtype=int)
        for c in (self.side != NO_CLAIM).any(axis=0).nonzero()[0]:
            claimed = ask(self.questions, rows, self.which[member, c]) == self.side[member, c]
            claimants += claimed
            verdict[claimed] = c
        return np.where(claimants == 1, verdict, UNDECIDED)


@dataclass(eq=False, repr=False)
class TrunkGrove(Grove):
    members: int
    classes: int
    rungs: list[Rung]
    majority: Ints  # (levels + 1) × members: the class of rows still undecided after each level
    partial: bool = False  # shown partway through its growth

    def depth(self, member: int) -> int:
        return sum(bool((rung.side[member] != NO_CLAIM).any()) for rung in self.rungs)

    def size(self, member: int) -> int:
        return sum(int((rung.side[member] != NO_CLAIM).sum()) for rung in self.rungs)

    def leaves(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        """Return level × K + class. Leftovers count as decided one level below the last."""
        leaves, going = self.majority[-1, member], np.arange(len(rows))
        depth = np.zeros(self.members, dtype=int)
        for level, rung in enumerate(self.rungs):
            verdict = rung.verdict(ask, member[going], rows[going])
            decided = verdict != UNDECIDED
            leaves[going[decided]] = level * self.classes + verdict[decided]
            going = going[~decided]
            depth += (rung.side != NO_CLAIM).any(axis=1)
        leaves[going] += depth[member[going]] * self.classes
        return leaves

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return np.eye(self.classes).take(self.leaves(ask, member, rows) % self.classes, axis=0)
