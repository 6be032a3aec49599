"""A round of gradient boosting: a tree or a fern whose leaves are Newton steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Bools
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.goals import GainOverCells, NewtonGain
from explorer.engine.measures import Newton
from explorer.engine.node import Node
from explorer.engine.sharpeners.fern import Fern
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.steps.newton import as_newton_step
from explorer.engine.steps.step import Step


@dataclass(repr=False, eq=False, kw_only=True)
class NewtonTree(Tree):
    """It learns minus the gradient. A question's score is the loss that it saves."""

    form = "newton-tree"

    l2: float = 1

    @property
    def impurity(self) -> Newton:
        return Newton(self.l2)

    @property
    def goal(self) -> NewtonGain:
        return NewtonGain(self.impurity, self.min_leaf)

    @property
    def root(self) -> Node:
        return _summed(super().root, self.sample_)

    def steps(self, order: str = "breadth") -> list[Step]:
        steps: list[Any] = super().steps(order)
        _summed(steps[0].node, self.sample_)
        return [as_newton_step(step, self.given_) for step in steps]


@dataclass(repr=False, eq=False, kw_only=True)
class NewtonFern(Fern):
    """CatBoost's symmetric tree: one question a level, by the loss that it saves in all cells."""

    form = "newton-fern"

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

    @property
    def cells(self) -> dict[int, Node]:
        return {key: _summed(cell, self.sample_) for key, cell in super().cells.items()}

    def steps(self, order: str = "breadth") -> list[Step]:
        return [as_newton_step(step, self.given_) for step in super().steps(order)]


def _summed(top: Node, rows: Samples) -> Node:
    """Give a node, and all below it, G and H: the weighted sums of gradient and curvature."""
    for node in top.walk():
        own = node.reached_by
        weight, gradient = rows.weights[0, own], -rows.outcome[0, own]
        H = weight.sum() if rows.curvature is None else weight @ rows.curvature[0, own]
        G = weight @ gradient
        noise = abs(G) < 1e-12 * (weight @ np.abs(gradient))  # as at the first round's root
        node.sums = 0.0 if noise else float(G), float(H)
    return top
