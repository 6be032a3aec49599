"""Writing trees down while they grow, a level at a time."""

import numpy as np

from explorer.engine.arrays import BATCH, Array, Bools, Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Children, Nodes
from explorer.engine.batch.questions import Answered, Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import summary_of_counts
from explorer.engine.batch.trees import Trees
from explorer.engine.measures import Measure


class Growing:
    def __init__(self, rows: Samples, measure: Measure) -> None:
        self.measure, self.classes = measure, rows.classes
        self.levels = [0]
        self.nodes: list[tuple[Array, ...]] = []
        self.searched: list[Ints] = []
        self.questions: list[Questions] = []
        self.root: Nodes | Children = self._add(rows.roots())

    def _add(self, level: Nodes | Children) -> Nodes | Children:
        if len(level):
            self.levels.append(self.levels[-1] + len(level))
            # Class counts are summarised at the end, for all levels at once.
            summary = [level.totals.T] if self.classes else level.summary(self.measure)
            self.nodes.append((level.member, level.dice.keys, *summary))
        return level

    def split(self, nodes: Nodes, question: Answered, where: Bools) -> Nodes | Children:
        """Give some nodes of the newest level their questions, and return their children."""
        assert nodes.picked is not None
        questions = question.questions if where.all() else question.questions.dropped(~where)
        self.searched.append(self.levels[-2] + nodes.picked)
        self.questions.append(questions)
        return self._add(Children(nodes, question.answer, questions.branches, nodes.picked))

    def finished(self) -> Trees:
        members, dice, *summary = zip(*self.nodes, strict=True)
        member, keys = np.concatenate(members), np.concatenate(dice)
        counts, value, impurity = (
            self._summarised(*summary) if self.classes else map(np.concatenate, summary)
        )
        questions = Questions.join(self.questions or [Questions.none(0)])
        searched = np.concatenate([np.zeros(0, dtype=int), *self.searched])
        question, asks = np.full(len(member), -1), np.zeros(len(member), dtype=bool)
        question[searched], asks[searched] = np.arange(len(searched)), questions.branches > 0
        nodes = member, Dice(keys), counts, value, impurity
        return Trees(self.classes, np.array(self.levels), *nodes, question, questions, asks)

    def _summarised(self, levels: tuple[Array, ...]) -> tuple[Floats, Floats, Floats]:
        """Return every node's counts, shares and impurity, with no large array but those."""
        shape, step = (self.levels[-1], self.classes), BATCH // self.classes + 1
        counts = np.concatenate(levels, out=np.empty(shape))
        value, impurity = np.empty(shape), np.empty(len(counts))
        for start in range(0, len(counts), step):
            some = slice(start, start + step)
            tallies = np.ascontiguousarray(counts[some].T)
            _, value[some], impurity[some] = summary_of_counts(tallies, self.measure)
        return counts, value, impurity
