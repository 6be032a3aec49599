"""The fern (Özuysal and others, 2007): the same few questions for every row, and a table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.asker import Asker
from explorer.engine.audit import Audit
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.runs import Runs
from explorer.engine.batch.samples import Samples
from explorer.engine.goals import Gain, Goal
from explorer.engine.model import check_step
from explorer.engine.node import Node
from explorer.engine.options import declared
from explorer.engine.question import Question
from explorer.engine.searches import Random
from explorer.engine.sharpeners.fern_grove import DEEPEST, FernGrove, cells_of
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.steps.fern import BareStep, FernStep
from explorer.engine.steps.step import Step

USUAL = 5


@dataclass(repr=False, eq=False, kw_only=True)
class Fern(Sharpener[FernGrove]):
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

    def sharpen(self, asker: Asker, samples: Samples) -> FernGrove:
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
        cells, batch = self.leaves(self.data.matrix), self.sample_.roots()
        batch.cell = cells[batch.rows] % 2**depth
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
