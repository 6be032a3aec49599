"""Writing trees down while they grow, a level at a time."""

import numpy as np

from explorer.engine.arrays import Array, Bools, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Children, Nodes
from explorer.engine.batch.questions import Answered, Questions
from explorer.engine.batch.samples import Samples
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
            self.nodes.append((level.member, level.dice.keys, *level.summary(self.measure)))
        return level

    def split(self, nodes: Nodes, question: Answered, where: Bools) -> Nodes | Children:
        """Give some nodes of the newest level their questions, and return their children."""
        assert nodes.picked is not None
        questions = question.questions if where.all() else question.questions.dropped(~where)
        self.searched.append(self.levels[-2] + nodes.picked)
        self.questions.append(questions)
        return self._add(Children(nodes, question.answer, questions.branches, nodes.picked))

    def finished(self) -> Trees:
        member, keys, counts, value, impurity = map(np.concatenate, zip(*self.nodes, strict=True))
        questions = Questions.join(self.questions or [Questions.none(0)])
        searched = np.concatenate([np.zeros(0, dtype=int), *self.searched])
        question, asks = np.full(len(member), -1), np.zeros(len(member), dtype=bool)
        question[searched], asks[searched] = np.arange(len(searched)), questions.branches > 0
        nodes = member, Dice(keys), counts, value, impurity
        return Trees(self.classes, np.array(self.levels), *nodes, question, questions, asks)
