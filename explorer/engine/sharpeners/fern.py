"""The fern (Özuysal and others, 2007): the same few questions for every row, and a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.ferns import Ferns
from explorer.engine.batch.nodes import CELL_BITS, Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.goals import Gain, GainOverCells, Goal
from explorer.engine.measures import Measure, prior
from explorer.engine.model import check_step
from explorer.engine.node import Node, Values
from explorer.engine.options import declared, index_into
from explorer.engine.question import Question
from explorer.engine.searches import Random, Search
from explorer.engine.sharpeners.given import GivenCut, given_question, given_value
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.steps.fern import BareStep, FernStep
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset

USUAL = 5

Level = tuple[Questions, Ints]


def grow_fern(root: Nodes, search: Search, goal: Goal, depth: int) -> Iterator[Level]:
    """Ask every row the same questions. Its answers spell its cell."""
    cell = np.zeros(len(root.rows), dtype=int)
    for level in range(depth):
        cells = root.in_cells(cell, level)
        question = search.best_question(cells, goal)
        cell = cell + question.answer * 2**level
        yield question.questions, cell


def tabulate(levels: list[Questions], root: Nodes, cell: Ints, measure: Measure) -> Ferns:
    """Work out what each cell predicts. One with no rows says what the whole sample does."""
    cells, member, _ = root.in_cells(cell).cells()
    counts, table, _ = cells.summary(measure)
    all_counts, empty, _ = root.summary(measure)
    if K := root.classes:
        # Each cell gets K imaginary rows, in the proportions of the whole sample.
        empty = prior(all_counts)
        table = (counts + K * empty[member]) / (counts.sum(axis=1, keepdims=True) + K)
    elif measure.corrects:
        empty = 0 * empty  # no rows, no correction
    assert cells.cell is not None
    return Ferns(len(root), K, levels, member << CELL_BITS | cells.cell[cells.starts], table, empty)


@dataclass(repr=False, eq=False, kw_only=True)
class Fern(Sharpener[Ferns]):
    """A row's answers, read as a binary number with the first answer lowest, are its *cell*."""

    form = "fern"
    binary = "A fern reads its answers as binary digits"
    by_bayes = True
    usual_search = Random("rows")

    depth: int | None = declared(DEPTH.but(default=USUAL, low=1, high=CELL_BITS))

    def sharpen(self, rows: Samples, search: Search) -> Ferns:
        root, levels = rows.roots(), []
        going, size = ~root.pure, np.zeros(len(root), dtype=int)
        for questions, cell in grow_fern(root, search, self.goal, self.depth or USUAL):  # noqa: B007
            going &= self.worth_asking(questions, root)  # or else the member ends here
            levels.append(questions.dropped(~going))
            size += going
        return tabulate(levels, root, cell % root.to_rows(2**size), self.impurity)

    def worth_asking(self, questions: Questions, root: Nodes) -> Bools:
        return questions.branches > 0

    @property
    def goal(self) -> Goal:
        return GainOverCells(Gain(self.impurity))

    def given(
        self, data: Dataset, cuts: Sequence[GivenCut], values: Mapping[int, Any] | None = None
    ) -> Self:
        """Return a fitted fern with these questions, and these cells' values. None is searched."""
        fern = replace(self, depth=len(cuts), search="exhaustive").unlearnt(data)
        root, cell = fern.member_rows().roots(), 0
        levels = [given_question(fern.menu_, cut) for cut in cuts]
        for level, question in enumerate(levels):
            cell += fern.sample_.ask(question, root.rows, root.owner) * 2**level
        stored = tabulate(levels, root, np.asarray(cell), fern.impurity)
        table = dict(zip(stored.keys.tolist(), stored.table, strict=True))
        for key, value in (values or {}).items():
            table[index_into("A cell", key, 2 ** len(cuts))] = given_value(value, data)
        stored.keys, stored.table = map(np.array, zip(*sorted(table.items()), strict=True))
        return fern.with_state(stored_=fern.count(stored), given_="hand")

    def count(self, given: Ferns) -> Ferns:
        root, levels = self.sample_.roots(), []
        cell = given.leaves(self.sample_.ask, root.owner, root.rows)
        for level, question in enumerate(given.levels):
            score = self.goal.of(root.in_cells(cell % 2**level, level), cell >> level & 1)
            levels.append(replace(question, score=score))
        return replace(given, levels=levels, uncounted=False)

    def in_force(self, classes: bool) -> dict[str, float]:
        return {"depth": self.depth or USUAL}

    def passes(self, full_depth: float, classes: int) -> float:
        return self.depth or USUAL

    def effort(self, data: Dataset) -> float:
        return 2 * super().effort(data)  # a pass by cell, and one by response

    # Looking at the fitted fern.

    @property
    def questions(self) -> list[Question]:
        everyone = np.arange(len(self.data))
        return [self.menu_.question(q, 0, everyone) for q in self.stored.levels[: self.size]]

    @property
    def cells(self) -> dict[int, Node]:
        """The cells that hold rows or were given a value, by number, with what each predicts."""
        fern, held = self.stored, self._held()
        table = dict(zip(fern.keys.tolist(), fern.table, strict=True))
        values = Values(np.concatenate([fern.table, fern.empty]))
        for key in table.keys() | held.keys():
            value = table.get(key, self.empty)
            node = held.setdefault(key, Node(key, 0 * value, value, 0))
            node.value, node.depth, node.values = value, self.size, values
        return dict(sorted(held.items()))

    def _held(self) -> dict[int, Node]:
        """Return the cells that hold rows: ours or, if we have none, those of its maker."""
        fern = self.stored
        if not len(self.data) and fern.weights is not None:
            given = zip(fern.keys.tolist(), fern.weights[:, None], fern.table, strict=True)
            return {key: Node(key, weight, value, np.nan) for key, weight, value in given}
        cells = self._root(self.size).cells()[0]
        assert cells.cell is not None
        return {node.number: node for node in self.nodes(cells, cells.cell[cells.starts].tolist())}

    @property
    def empty(self) -> Floats:
        """What a cell with no rows predicts: the smoothed class shares, or the mean."""
        return self.stored.empty[0]

    def _root(self, level: int) -> Nodes:
        """Return its rows, each in the cell that the questions before a level give it."""
        root = self.sample_.roots()
        cell = self.stored.leaves(self.sample_.ask, root.owner, root.rows)
        return root.in_cells(cell % 2**level, level)

    def steps(self, order: str = "breadth") -> list[Step]:
        self.check_order(order)
        about, audit_of = (self.data, self.impurity), self.audits(self.goal)
        cells = [self.at(level).cells for level in range(self.size + 1)]
        method = None if self.given_ else grow_fern
        steps: list[Step] = []
        for level, question in enumerate(self.questions):
            before, after = cells[level : level + 2]
            audit = audit_of(partial(self._root, level))
            steps.append(FernStep(*about, level + 1, question, before, after, audit, method=method))
        return steps or [BareStep(*about, cells[0][0], noun=self.noun, method=method)]

    def at(self, step: int, order: str = "breadth") -> Self:
        self.check_order(order)
        check_step(step, max(self.size, 1))
        if step >= self.size:
            return self.with_state()
        if self.stored.weights is not None:
            return self.with_state(stored_=self.stored.merged(step))
        root = self._root(step)
        assert root.cell is not None
        return self.with_state(
            stored_=tabulate(self.stored.levels[:step], root, root.cell, self.impurity)
        )
