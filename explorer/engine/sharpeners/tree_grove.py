"""Fitted trees as arrays with one entry for each node, level by level."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.questions import Questions
from explorer.engine.sharpeners.grove import Ask, Grove


class Stop:
    """Why a node is a leaf."""

    NONE, PURE, DEEP, SMALL, NO_QUESTION, LOW_GAIN, PRUNED, WAITING = range(8)


class Cut(NamedTuple):
    """A pruned subtree, and the two numbers whose comparison doomed it."""

    node: int
    cost: float
    limit: float


@dataclass
class Level:
    member: Ints
    dice: Dice
    counts: Floats
    value: Floats
    impurity: Floats
    stop: Ints = field(init=False)
    asked: Ints | None = None  # the node that each of the `questions` was searched for
    questions: Questions | None = None


@dataclass(eq=False, repr=False)
class TreeGrove(Grove):
    """Node i is the root of member i, and the children of a node lie side by side."""

    members: int
    classes: int
    levels: Ints  # the first node of each level, and then the number of nodes
    member: Ints
    dice: Dice
    counts: Floats
    value: Floats
    impurity: Floats
    stop: Ints  # as grown
    question: Ints  # an index into `questions`
    questions: Questions | None  # None if no node was searched
    branches: Ints
    state: Ints  # `stop` after pruning, or partway through the growth
    pruned: list[Cut] = field(default_factory=list)

    @classmethod
    def of(cls, levels: list[Level], classes: int) -> "TreeGrove":
        member, counts, value, impurity, stop = (
            np.concatenate([getattr(level, name) for level in levels])
            for name in ("member", "counts", "value", "impurity", "stop")
        )
        dice = Dice(np.concatenate([level.dice.keys for level in levels]))
        starts = np.array([0, *accumulate(len(level.member) for level in levels)])
        question, branches = np.zeros((2, len(member)), dtype=int)
        questions = None
        if searched := [level.questions for level in levels if level.questions is not None]:
            questions = Questions.join(searched)
            firsts = zip(levels, starts, strict=False)
            asked = np.concatenate([at + lv.asked for lv, at in firsts if lv.asked is not None])
            question[asked], branches[asked] = np.arange(len(asked)), questions.branches
        nodes = member, dice, counts, value, impurity, stop, question, questions, branches
        return cls(int(starts[1]), classes, starts, *nodes, stop)

    @cached_property
    def asks(self) -> Bools:
        return self.state == Stop.NONE

    @property
    def grown(self) -> Questions:
        assert self.questions is not None
        return self.questions

    @cached_property
    def first_child(self) -> Ints:
        return self.members + self.branches.cumsum() - self.branches

    @cached_property
    def parent(self) -> Ints:
        """−1 for a root."""
        below_roots = np.arange(len(self.branches)).repeat(self.branches)
        return np.concatenate([np.full(self.members, -1), below_roots])

    @cached_property
    def weight(self) -> Floats:
        return self.counts.sum(axis=1)

    @cached_property
    def removed(self) -> Floats:
        """Weight × gain: how much of the whole tree's impurity each node's question removes."""
        cost = self.weight * self.impurity
        return np.where(self.branches > 0, cost - self.over_children(cost), 0)

    def over_children(self, values: Array) -> Array:
        """Return for each node the sum of its children's values."""
        roots = self.members
        return np.bincount(self.parent[roots:], values[roots:], minlength=len(values))

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.branches[node])

    def own(self, member: int) -> Ints:
        return (self.member == member).nonzero()[0]

    def cuts(self, member: int) -> list[Cut]:
        return [cut for cut in self.pruned if self.member[cut.node] == member]

    def each_level(self) -> list[slice]:
        return list(map(slice, self.levels[:-1], self.levels[1:]))

    def reached(self, asks: Bools) -> Bools:
        """Return the nodes that a row can get to if only these ask their questions."""
        reached = np.ones(len(asks), dtype=bool)
        for level in self.each_level()[1:]:
            reached[level] = reached[self.parent[level]] & asks[self.parent[level]]
        return reached

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self.member[self.asks & self.reached(self.asks)], minlength=self.members)

    def size(self, member: int) -> int:
        return int(self._sizes[member])

    @cached_property
    def _signposts(self) -> tuple[Questions, Ints]:
        """A question and a first child for every node. A leaf leads back to itself."""
        questions = self.grown.silenced(~self.asks, self.question)
        return questions, np.where(self.asks, self.first_child, np.arange(len(self.asks)))

    def leaves(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        leaves = member.copy()
        if self.questions is None:
            return leaves
        questions, first_child = self._signposts
        node, pair = member, np.arange(len(member))
        while len(pair):
            # Setting arrived rows aside costs as much as a step, so take a few steps at a time.
            for _ in range(min(4, len(self.levels) - 2)):
                node = first_child.take(node) + ask(questions, rows, node)
            leaves[pair] = node
            going = self.asks.take(node).nonzero()[0]
            node, pair, rows = node.take(going), pair.take(going), rows.take(going)
        return leaves

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self.value.take(self.leaves(ask, member, rows), axis=0)

    @cached_property
    def _ballots(self) -> Floats:
        return self.as_ballots(self.value)

    def ballots(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self._ballots.take(self.leaves(ask, member, rows), axis=0)
