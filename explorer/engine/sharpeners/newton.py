"""A round of gradient boosting: a tree or a fern whose leaves are Newton steps."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Bools
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.goals import GainOverCells, NewtonGain
from explorer.engine.measures import Newton
from explorer.engine.sharpeners.fern import Fern
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.steps.gradient import Slopes, as_newton_steps
from explorer.engine.steps.step import Step


@dataclass(repr=False, eq=False, kw_only=True)
class NewtonTree(Tree):
    """It learns minus the gradient. A question's score is the loss that it saves."""

    l2: float = 1

    @property
    def impurity(self) -> Newton:
        return Newton(self.l2)

    @property
    def goal(self) -> NewtonGain:
        return NewtonGain(self.impurity, self.min_leaf)

    def steps(self, order: str = "breadth") -> list[Step]:
        return as_newton_steps(super().steps(order), Slopes(self.sample_, self.impurity))


@dataclass(repr=False, eq=False, kw_only=True)
class NewtonFern(Fern):
    """CatBoost's symmetric tree: one question a level, by the loss that it saves in all cells."""

    l2: float = 1
    min_gain: float = 0

    @property
    def impurity(self) -> Newton:
        return Newton(self.l2)

    @property
    def goal(self) -> GainOverCells:
        return GainOverCells(NewtonGain(self.impurity))

    def worth_asking(self, questions: Questions, root: Nodes) -> Bools:
        return np.asarray(questions.score >= self.min_gain - self.goal.gain.slack(root))

    def steps(self, order: str = "breadth") -> list[Step]:
        return as_newton_steps(super().steps(order), Slopes(self.sample_, self.impurity))
