"""The unit of a search's work: each node of a batch tries one response of the pivot."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import UNDECIDED, Questions
from explorer.engine.goals import Goal

if TYPE_CHECKING:
    from explorer.engine.asker import Asker

Cutter = Callable[["Trial"], Questions]


@dataclass(eq=False, repr=False)
class Trial:
    asker: "Asker"
    batch: Batch
    goal: Goal
    parameters: Array  # a row for each node

    @cached_property
    def responses(self) -> Floats:
        """Each item's response."""
        return self.asker.responses(self.batch.rows, self.parameters, self.batch.owner)

    def response_of(self, items: Ints) -> Floats:
        rows, node = self.batch.rows.take(items), self.batch.owner.take(items)
        return self.asker.responses(rows, self.parameters, node)

    def where(self, keep: Bools) -> "Trial":
        return replace(self, batch=self.batch.where(keep), parameters=self.parameters[keep])

    def either(self, test: Bools, if_true: Cutter, if_false: Cutter) -> Questions:
        """Return a question for each node, from one of two functions."""
        if test.all() or not test.any():
            return if_true(self) if test[0] else if_false(self)
        both = Questions.join([if_false(self.where(~test)), if_true(self.where(test))])
        return both.take(np.argsort(np.argsort(test, kind="stable")))

    def by_kind(self, numbers: Cutter, categories: Cutter) -> Questions:
        return self.either(self.asker.pivot.categorical(self.parameters), categories, numbers)

    def scored(self, questions: Questions, try_both_sides: bool = True) -> Questions:
        """Score one two-way question for each node, and give its missing values a side."""
        batch = self.batch
        questions.missing[:] = UNDECIDED
        branch = questions.branch(batch.owner, self.responses)
        gaps = branch == UNDECIDED
        if not gaps.any():
            questions.score = self._score(branch)
            return questions
        left, right = self._score(np.where(gaps, 0, branch)), self._score(np.where(gaps, 1, branch))
        weights = [batch.each(np.add, batch.weight * (branch == side)) for side in (0, 1)]
        better = right > left + batch.tie if try_both_sides else weights[1] > weights[0]
        # If all known values go one way, the missing ones must go the other.
        side = np.where(np.isinf(left) | np.isinf(right), right > left, better)
        questions.score = np.where(side, right, left)
        questions.missing = np.where(batch.each(np.logical_or, gaps), side, UNDECIDED)
        return questions

    def _score(self, branch: Ints) -> Floats:
        right = self.batch.each(np.add, branch)
        two_ways = (right > 0) & (right < self.batch.sizes)
        return np.where(two_ways, self.goal.of(self.batch, branch), -np.inf)
