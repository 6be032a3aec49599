"""From a sharpener to a cut.

A sharpener, such as a tree, calls `best_question` with some nodes and a goal, such as the gain. A
pivot turns a row into a number to ask about, its *response*: usually just one feature's value.
Each node is dealt its candidates: all the responses, or `features` of them by lot. The search's own
method, `choose`, cuts each of those and keeps the question that the goal scores highest. A score of
−∞ means that there is no cut.

In `choose`, one `response` stands for many pairs of a node and a candidate. Read it as one feature
at one node.
"""

from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Ints
from explorer.engine.batch.lumps import worth_lumping
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Answered, Questions
from explorer.engine.configured import Configured
from explorer.engine.goals import Goal
from explorer.engine.listing import Listing
from explorer.engine.searches.candidates import Candidates
from explorer.engine.searches.lottery import Lottery
from explorer.engine.searches.menu import Menu
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False)
class Search(Configured):
    """To make your own, write `choose`."""

    scans: ClassVar[bool] = False  # whether it scores every cut of a response
    lumps: ClassVar[bool] = False  # whether rows with a column's usual value may be taken as one
    one_each: ClassVar[bool] = True  # whether it finds one question a response, as gain ratio needs
    how: ClassVar[str] = "Best of {count}"  # opens the sentence about its choice

    def best_question(self, nodes: Nodes, goal: Goal) -> Answered:
        """Return each node's question. One that cannot be split gets one with no branches."""
        found = []
        for part in nodes.parts(min(self._room(nodes), self.lottery.room)):  # to cap the memory
            candidates = self._candidates(part, self.lottery.draw(part))
            best = self.choose(candidates, goal)
            if np.isinf(best.score).any():
                best = self._drawing_again(part, best, goal)
            found.append(self.menu.answered(part, best))
        return Answered.join(found)

    def choose(self, candidates: Candidates, goal: Goal) -> Questions:
        """Return a scored question for each node, about one of its candidates."""
        raise NotImplementedError

    def adapted(self, menu: Menu) -> Self:
        """Return a copy that knows what there is to ask about."""
        search = copy(self)
        search.menu, search.lottery = menu, Lottery(menu, self.wants)
        tries = int(search.lottery.wanted.max())
        search.sparse = self.lumps and menu.pivot.plain and worth_lumping(menu.data.ranks, tries)
        self.menu: Menu
        self.lottery: Lottery
        self.sparse: bool
        return search

    def _candidates(self, nodes: Nodes, choices: Ints) -> Candidates:
        by_chance = self.by_chance or self.menu.pivot.by_chance
        return Candidates(self.menu, nodes, choices, by_chance, self._room(nodes), self.sparse)

    def _drawing_again(self, nodes: Nodes, best: Questions, goal: Goal) -> Questions:
        """Let the nodes that nothing so far can split try other responses."""
        turn = np.zeros(len(nodes), dtype=int)
        while (stuck := self.lottery.move_on(nodes, turn, np.isinf(best.score))).any():
            some = nodes.where(stuck)
            choices = self.lottery.draw(some, turn[stuck])
            some = some.rolled(some.dice.fork("again").fork(turn[stuck]))
            others = self.choose(self._candidates(some, choices), goal)
            best = best.replaced(stuck.nonzero()[0], others)
        return best

    def _room(self, nodes: Nodes) -> int:
        """Return how many items fit in one call: fewer if each brings many numbers with it."""
        numbers = nodes.classes or 4
        if nodes.classes and not self.scans:  # only a scan keeps a tally for every item
            numbers //= 8
        if self.sparse:
            numbers = max(numbers, len(self.menu.data.ranks.unusual) // 4)
        return max(1, 4 * arrays.BATCH // max(2, numbers))

    @property
    def by_chance(self) -> bool:
        """Whether the seed changes its choice."""
        return True

    @property
    def gives_up(self) -> str:
        """Why a node that it leaves uncut is a leaf, if not for the data."""
        return ""

    @property
    def code(self) -> Listing:
        return Listing(type(self).choose)

    def check_use(self, sharpener: Any, data: Dataset) -> None:
        """Refuse a sharpener or a table that it cannot serve."""

    def at(self, node: Nodes) -> "Search":
        """Return the search that decides one node: itself, unless it shares out the work."""
        return self

    def wants(self, allowed: Ints) -> Ints:
        """Return how many responses each node should draw, given how many it may."""
        return allowed

    def effort(self, allowed: int) -> int:
        """Return how many tries it makes at a node that may try so many responses."""
        return int(self.wants(np.array(allowed)))
