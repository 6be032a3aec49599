"""Fitted ferns as arrays: a few questions each, and a table of the cells that hold rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import group
from explorer.engine.measures import Measure
from explorer.engine.sharpeners.grove import Ask, Grove

DEEPEST = 16  # a cell's number has a bit for each question


def cells_of(batch: Batch, order: Ints | None = None) -> tuple[Ints, Batch, Ints]:
    """Return the keys of the occupied cells, those cells as nodes, and the order of their items."""
    assert batch.cell is not None
    keys = batch.owner << DEEPEST | batch.cell
    keys, by_cell, runs = group(keys if order is None else keys[order])
    items = by_cell if order is None else order[by_cell]
    return keys, batch.regroup(items, runs.sizes, keys >> DEEPEST), by_cell


@dataclass(eq=False, repr=False)
class FernGrove(Grove):
    members: int
    classes: int
    levels: list[Questions]  # each holds one question for each member
    keys: Ints  # member × 2¹⁶ + cell, for the occupied cells only
    table: Floats  # the prediction of each of those
    fallback: Floats  # for each member, the prediction of an empty cell

    @classmethod
    def of(cls, levels: list[Questions], batch: Batch, measure: Measure) -> Self:
        keys, cells, _ = cells_of(batch)
        counts, table, _ = cells.summary(measure)
        all_counts, fallback, _ = batch.summary(measure)
        if K := batch.classes:
            # Each cell gets K imaginary rows, in the proportions of the whole sample.
            fallback = prior(all_counts)
            imaginary = K * fallback[keys >> DEEPEST]
            table = (counts + imaginary) / (counts.sum(axis=1, keepdims=True) + K)
        return cls(len(batch), batch.classes, levels, keys, table, fallback)

    def size(self, member: int) -> int:
        return sum(bool(questions.branches[member]) for questions in self.levels)

    def leaves(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        keys = member << DEEPEST
        for level, questions in enumerate(self.levels):
            keys |= ask(questions, rows, member) << level
        return keys

    def _entries(self, ask: Ask, member: Ints, rows: Ints) -> Ints:
        keys = self.leaves(ask, member, rows)
        found = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys.take(found) == keys, found, len(self.keys) + member)

    @cached_property
    def _outputs(self) -> Floats:
        return np.concatenate([self.table, self.fallback])

    @cached_property
    def _scores(self) -> Floats:
        """ln(P(class | cell) / P(class)): the evidence of each cell, 0 if it is empty."""
        member = np.append(self.keys >> DEEPEST, np.arange(self.members))
        return np.log(self._outputs / self.fallback[member]) if self.classes else self._outputs

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self._outputs.take(self._entries(ask, member, rows), axis=0)

    def ballots(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self._scores.take(self._entries(ask, member, rows), axis=0)

    def elect(self, mean_ballot: Floats, voters: Array, class_weights: Floats) -> Floats:
        """Bayes' rule, as if the ferns were independent: their evidence adds to one prior."""
        if not self.classes:
            return mean_ballot
        log_odds = mean_ballot * voters + np.log(prior(class_weights))
        odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


def prior(counts: Floats) -> Floats:
    """Return class shares with one imaginary row of each class, so that none is 0."""
    return (counts + 1) / (counts.sum(axis=-1, keepdims=True) + counts.shape[-1])
