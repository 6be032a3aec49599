"""Fitted trees as arrays with one entry for each node, level by level."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from typing import NamedTuple, Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, as_verdicts
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.questions import Ask, Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import Stored
from explorer.engine.cached import cached_property


class Cut(NamedTuple):
    """A pruned subtree, and the two numbers whose comparison doomed it."""

    node: int
    cost: float
    limit: float


@dataclass(eq=False, repr=False)
class Trees(Stored):
    """Node i is the root of member i, and the children of a node lie side by side."""

    classes: int
    levels: Ints  # the first node of each level, and then the number of nodes
    member: Ints
    dice: Dice
    counts: Floats
    value: Floats
    impurity: Floats
    question: Ints  # an index into `questions`; −1 if the node was never searched
    questions: Questions
    asks: Bools  # whether it has children now: after pruning, or partway through the growth
    waiting: Bools | None = None  # whether, partway through the growth, it is still to be opened
    cuts: list[Cut] = field(default_factory=list)
    uncounted: bool = False
    imposed: Bools | None = None  # whether it was given a value that is not what its rows say

    def __post_init__(self) -> None:
        self.members = int(self.levels[1])

    def pruned(self, cuts: list[Cut]) -> Self:
        asks = self.asks.copy()
        asks[[cut.node for cut in cuts]] = False
        return replace(self, asks=asks, cuts=cuts)

    def unpruned(self) -> Self:
        return replace(self, asks=self.branches > 0, waiting=None)

    def partway(self, opened: list[int], cuts: int) -> Self:
        """Return them as they stood with only these nodes opened, and the first so many cuts."""
        waiting = np.ones(len(self.asks), dtype=bool)
        waiting[opened] = False
        asks = (self.branches > 0) & ~waiting
        asks[[cut.node for cut in self.cuts[:cuts]]] = False
        return replace(self, asks=asks, waiting=waiting)

    def only(self, member: int) -> Self:
        own = (self.member == member).nonzero()[0]
        cuts = [cut for cut in self.cuts if self.member[cut.node] == member]
        cuts = [cut._replace(node=int(own.searchsorted(cut.node))) for cut in cuts]
        return replace(self._some(own), member=0 * own, cuts=cuts)

    def best_first(self, leaves: int) -> Self:
        """Open each tree's most useful node next, until it has so many leaves. Drop the rest."""
        asks = np.zeros(len(self.asks), dtype=bool)
        for root in range(self.members):
            waiting, spare = [(0.0, root)], leaves - 1
            while waiting and spare:
                node = heappop(waiting)[1]
                if 0 < self.branches[node] <= spare + 1:
                    asks[node], spare = True, spare + 1 - self.branches[node]
                    for child in self.children(node):
                        heappush(waiting, (-self.removed[child], child))
        unopened = np.zeros(len(self.questions), dtype=bool)
        unopened[self.question[self.asks & ~asks]] = True
        trees = replace(self, asks=asks, questions=self.questions.dropped(unopened))
        return trees._some(self.reached(asks).nonzero()[0])

    def _some(self, nodes: Ints) -> Self:
        searched = self.question[nodes] >= 0
        same = "member", "dice", "counts", "value", "impurity", "asks"
        return replace(
            self,
            imposed=None if self.imposed is None else self.imposed[nodes],
            levels=np.unique(nodes.searchsorted(self.levels)),
            question=np.where(searched, searched.cumsum() - 1, -1),
            questions=self.questions.take(self.question[nodes[searched]]),
            **{name: getattr(self, name)[nodes] for name in same},
        )

    # The shape, as grown.

    @cached_property
    def branches(self) -> Ints:
        return np.append(self.questions.branches, 0).take(self.question)

    @cached_property
    def first_child(self) -> Ints:
        return self.members + self.branches.cumsum() - self.branches

    @cached_property
    def parent(self) -> Ints:
        """−1 for a root."""
        below_roots = np.arange(len(self.branches)).repeat(self.branches)
        return np.concatenate([np.full(self.members, -1), below_roots])

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.branches[node])

    def top_down(self) -> list[Ints]:
        """Return the nodes that have children, a level at a time."""
        inner = self.branches.nonzero()[0]
        return np.split(inner, inner.searchsorted(self.levels[1:-1]))[:-1]

    def bottom_up(self) -> Iterator[Ints]:
        return reversed(self.top_down())

    def over_children(self, values: Array, nodes: Ints) -> Array:
        """Return the sum of each one's children's values, for the nodes of some whole levels."""
        owner = np.arange(len(nodes)).repeat(self.branches[nodes])
        first = self.first_child[nodes[:1]].sum()
        return np.bincount(owner, values[first : first + len(owner)], len(nodes))

    def reached(self, asks: Bools) -> Bools:
        """Return the nodes that a row can get to if only these ask their questions."""
        reached = np.ones(len(asks), dtype=bool)
        for level in map(slice, self.levels[1:-1], self.levels[2:]):
            reached[level] = reached[self.parent[level]] & asks[self.parent[level]]
        return reached

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.member[self.asks & self.reached(self.asks)], minlength=self.members)

    # What each node is worth.

    @cached_property
    def weight(self) -> Floats:
        return self.counts.sum(axis=1)

    @cached_property
    def score(self) -> Floats:
        """What the search made of its question; −∞ if there was none."""
        return np.append(self.questions.score, -np.inf).take(self.question)

    @cached_property
    def removed(self) -> Floats:
        """Weight × gain: how much of the whole tree's impurity each node's question removes."""
        cost, everyone = self.weight * self.impurity, np.arange(len(self.weight))
        return np.where(self.branches > 0, cost - self.over_children(cost, everyone), 0)

    @property
    def numbers(self) -> Floats:
        return self.value.ravel()

    @cached_property
    def verdict(self) -> Array:
        """The class or the number that each node would predict as a leaf."""
        return as_verdicts(self.value, self.classes > 0)

    def errors(self, rows: Samples) -> Floats:
        """Return the mistakes, or the squared error, that each node would make as a leaf."""
        member, row = rows.weights.nonzero()
        node = self.leaves(rows.ask, member, row)
        weight, y = rows.weights[member, row], rows.outcome[member, row]
        errors = np.zeros(len(self.verdict))
        while len(node):  # each row climbs from its leaf to the root
            loss = self.verdict[node] != y if self.classes else (self.verdict[node] - y) ** 2
            np.add.at(errors, node, 1.0 * weight * loss)
            below_root = node >= self.members
            node, weight, y = self.parent[node[below_root]], weight[below_root], y[below_root]
        return errors

    # Sending rows down.

    @cached_property
    def _signposts(self) -> tuple[Questions, Ints]:
        """A question and a first child for every node. A leaf leads back to itself."""
        questions = self.questions.dropped(~self.asks, self.question)
        return questions, np.where(self.asks, self.first_child, np.arange(len(self.asks)))

    def leaves(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        leaves = member.copy()
        if not len(self.questions):
            return leaves
        questions, first_child = self._signposts
        node, pair = member, np.arange(len(member))
        while len(pair):
            # Setting arrived rows aside costs as much as a step, so take a few steps at a time.
            for _ in range(min(4, len(self.levels) - 2)):
                branch, node = ask(questions, rows, node), first_child.take(node)
                node += branch
            leaves[pair] = node
            going = self.asks.take(node).nonzero()[0]
            node, pair, rows = node.take(going), pair.take(going), rows.take(going)
        return leaves

    def verdicts(self, ask: Ask, member: Ints, rows: Ints) -> Array:
        return self.verdict.take(self.leaves(ask, member, rows))

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self.value.take(self.leaves(ask, member, rows), axis=0)

    @cached_property
    def _ballots(self) -> Floats:
        return self.as_ballots(self.value)

    def ballots(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self._ballots.take(self.leaves(ask, member, rows), axis=0)

    def rows_of_nodes(self, leaves: Ints) -> list[Ints]:
        """Given where each row ends in a single tree, return the rows that reach each node.

        A subtree's rows lie together in one shared array, so a deep tree costs no more memory.
        """
        size = np.bincount(leaves, minlength=len(self.asks))
        for nodes in self.bottom_up():
            size[nodes] += self.over_children(size, nodes).astype(int)
        start, before = np.zeros_like(size), size.cumsum() - size
        for level in map(slice, self.levels[1:-1], self.levels[2:]):
            parent = self.parent[level]
            start[level] = start[parent] + before[level] - before[self.first_child[parent]]
        rows = start.take(leaves).argsort(kind="stable")
        return [rows[a : a + n] for a, n in zip(start.tolist(), size.tolist(), strict=True)]
