"""The fern (Özuysal and others, 2007): the same few questions for every row, and a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, Runs, group
from explorer.engine.asker import Asker
from explorer.engine.audit import Audit
from explorer.engine.batch import Batch, Samples
from explorer.engine.goals import Gain, Goal
from explorer.engine.measures import Measure
from explorer.engine.model import check_step
from explorer.engine.node import Node
from explorer.engine.options import declared
from explorer.engine.question import Question
from explorer.engine.questions import Questions
from explorer.engine.searches import Random
from explorer.engine.sharpeners.fern_steps import BareStep, FernStep
from explorer.engine.sharpeners.grove import Ask, Grove
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.step import Step

DEEPEST, USUAL = 16, 5


@dataclass(repr=False, eq=False, kw_only=True)
class Fern(Sharpener["FernGrove"]):
    """A row's answers, read as a binary number with the first answer lowest, are its *cell*."""

    form = "fern"
    binary = "A fern reads its answers as binary digits"
    usual_search = Random("rows")

    depth: int | None = declared(DEPTH.but(default=USUAL, low=1, high=DEEPEST))

    @property
    def goal(self) -> Goal:
        return GainOverCells(Gain(self.impurity))

    def passes(self, full_depth: float, classes: int) -> float:
        return 2 * (self.depth or USUAL)  # a pass by cell, and one by response

    def sharpen(self, asker: Asker, samples: Samples) -> "FernGrove":
        batch = samples.roots()
        batch.cell = np.zeros(len(batch.rows), dtype=int)
        depth, levels, done = self.depth or USUAL, [], batch.pure
        for level in range(depth):
            questions, branch = asker.ask(batch.rolled(samples.dice.fork(level)), self.goal)
            done = done | (questions.branches == 0)
            levels.append(questions.silenced(done))
            batch.cell = batch.cell | (branch * ~done[batch.owner]) << level
            asker.settled((level + 1) / depth)
        return FernGrove.of(levels, batch, self.impurity)

    # Looking at the fitted fern.

    @property
    def questions(self) -> list[Question]:
        everyone = np.arange(len(self.data))
        return [self.question(q, self.index_, everyone) for q in self.grove.levels[: self.size]]

    @property
    def cells(self) -> dict[int, Node]:
        """The cells that hold rows, by number. Each one's `value` is what the fern predicts."""
        batch = self._filed()
        keys, cells = cells_of(batch)[:2]
        nodes = self.nodes(cells, keys.tolist())
        for node, value in zip(
            nodes, self.outputs(self.data.matrix[cells.rows[cells.starts]]), strict=True
        ):
            node.value, node.depth = value, self.size
        return {node.number: node for node in nodes}

    @property
    def empty(self) -> Floats:
        """What a cell with no rows predicts: the smoothed class shares, or the mean."""
        return self.grove.fallback[self.index_]

    def leaves(self, matrix: Floats) -> Ints:
        return super().leaves(matrix) % 2**DEEPEST

    def _filed(self, depth: int = DEEPEST) -> Batch:
        """Return its rows, each in the cell that the first `depth` questions give it."""
        batch = self.sample_.roots()
        batch.cell = self.leaves(self.data.matrix)[batch.rows] % 2**depth
        return batch

    def steps(self, order: str = "breadth") -> list[Step]:
        about = self.data, self.impurity
        stages = [self.at(level).cells for level in range(self.size + 1)]
        steps: list[Step] = []
        for level, question in enumerate(self.questions):
            batch = self._filed(level).rolled(self.sample_.dice.fork(level))
            audit = Audit(self.asker_, batch, self.goal)
            steps.append(
                FernStep(*about, level + 1, question, stages[level], stages[level + 1], audit)
            )
        return steps or [BareStep(*about, stages[0][0], noun=self.noun)]

    def at(self, step: int, order: str = "breadth") -> Self:
        check_step(step, max(self.size, 1))
        own = [questions.take(np.array([self.index_])) for questions in self.grove.levels[:step]]
        return self.with_state(grove_=FernGrove.of(own, self._filed(step), self.impurity), index_=0)


def cells_of(batch: Batch, order: Ints | None = None) -> tuple[Ints, Batch, Ints]:
    """Return the keys of the occupied cells, those cells as nodes, and the order of their items."""
    assert batch.cell is not None
    keys = batch.owner << DEEPEST | batch.cell
    keys, by_cell, runs = group(keys if order is None else keys[order])
    items = by_cell if order is None else order[by_cell]
    return keys, batch.regroup(items, runs.sizes, keys >> DEEPEST), by_cell


class GainOverCells(Goal):
    """A fern's question splits every cell at once, so its gain is the cells' weighted mean gain."""

    def __init__(self, gain: Gain) -> None:
        self.gain, self.ratio = gain, gain.ratio

    def along(self, batch: Batch, order: Ints, after: Ints) -> Floats:
        # Moving the cut past one row changes the gain in that row's cell alone. Add the changes up.
        keys, cells, by_cell = cells_of(batch, order)
        share = cells.total / batch.total[keys >> DEEPEST]
        places = np.arange(len(order))
        gains = self.gain.along(cells, places, places) * share[cells.owner]
        changes = np.empty(len(order))
        changes[by_cell] = np.diff(gains, prepend=0)
        return batch.running(changes).take(after)

    def of(self, batch: Batch, branch: Ints) -> Floats:
        return self.among(batch, branch, np.array([[False, True]]))[:, 0]

    def among(self, batch: Batch, part: Ints, subsets: Bools) -> Floats:
        keys, cells, by_cell = cells_of(batch)
        removed = self.gain.among(cells, part[by_cell], subsets).T * cells.total
        return (Runs(np.bincount(keys >> DEEPEST)).each(np.add, removed) / batch.total).T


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
