"""What gradient boosting says after each round, and what a round's tree says as it grows."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.samples import Samples
from explorer.engine.listing import Listing
from explorer.engine.measures import Newton
from explorer.engine.node import Node
from explorer.engine.steps.fern import FernStep
from explorer.engine.steps.step import Step, in_brief
from explorer.engine.steps.tree import LeafStep, SplitStep
from explorer.engine.wording import amount, apart, number, operands, percent


@dataclass(frozen=True, eq=False)
class Slopes:
    """The gradient and the curvature of the loss at each row, as one tree was given them."""

    rows: Samples
    newton: Newton

    @property
    def gradient(self) -> Floats:
        return -self.rows.outcome[0]

    @property
    def curvature(self) -> Floats:
        return (
            np.ones(len(self.gradient)) if self.rows.curvature is None else self.rows.curvature[0]
        )

    def sums(self, node: Node) -> tuple[float, float]:
        """Return G and H: the weighted sums over a node's rows."""
        rows = node.reached_by
        weight, gradient = self.rows.weights[0, rows], self.gradient[rows]
        G = float(weight @ gradient)
        noise = abs(G) < 1e-12 * float(weight @ np.abs(gradient))
        return 0.0 if noise else G, float(weight @ self.curvature[rows])

    def leaf(self, node: Node) -> str:
        """Return a leaf's sum: "−G / (H + λ) = -1.29 / (0.735 + 1) = -0.741"."""
        (G, H), newton = self.sums(node), self.newton
        minus_G, spelt_H, l2 = operands(lambda a, H, l2: a / (H + l2), -G, H or 1e-300, newton.l2)
        value = number(-G / (H + newton.l2)) if H + newton.l2 > 1e-9 else number(node.value[0])
        return f"−G / (H + λ) = {minus_G} / ({spelt_H} + {l2}) = {value}"


@dataclass(eq=False, repr=False)
class GradientStep(Step):
    kind = "gradient"

    number: int  # from 1
    trees: list[Any]  # fitted trees or ferns: one for each class, if there are over two
    slopes: list[Slopes]
    rate: float
    loss: str  # its name
    training: tuple[float, float]  # the loss before and after
    validation: tuple[float, float] | None  # on the rows that `patience` set aside

    @property
    def tree(self) -> Any:
        return self.trees[0]

    @property
    def code(self) -> Listing | None:
        values = {"tree": self._grown, "rate": self.rate}
        return self.method and Listing(self.method, "score = score", values)

    @property
    def _grown(self) -> str:
        size = amount(sum(tree.size for tree in self.trees), "question")
        if len(self.trees) > 1:
            return f"a {self.tree.form} for each class, with {size} in all"
        return f"a {self.tree.form} of {size}"

    def __str__(self) -> str:
        text = f"Round {self.number} fits {self._grown} to the gradients"
        if len(self.trees) == 1 and self.tree.size == 1:
            text = f"Round {self.number} asks {in_brief(self.tree.questions[0])}"
        text += f", and {percent(self.rate)} of each leaf is added. "
        text += f"The {self.loss} goes {_from_to(self.training)}"
        return (
            f"{text}; on the rows set aside, {_from_to(self.validation)}."
            if self.validation
            else f"{text}."
        )


@dataclass(eq=False, repr=False)
class StopStep(Step):
    """The last step under `patience`: back to the round that did best on the rows set aside."""

    kind = "stop"

    grown: int
    kept: int
    patience: int
    loss: str
    least: float

    def __str__(self) -> str:
        why = f"{amount(self.patience, 'round')} brought no improvement"
        why = why if self.grown - self.kept >= self.patience else "its rounds are used up"
        best = f"after round {self.kept}" if self.kept else "at the start"
        return (
            f"Boosting stops: {why}. On the rows set aside the {self.loss} was least {best}, "
            f"{number(self.least, 4)}, so it keeps {amount(self.kept, 'round')} of {self.grown}."
        )


def _from_to(losses: tuple[float, float]) -> str:
    spelt = apart(losses, 4)
    return f"from {spelt[losses[0]]} to {spelt[losses[1]]}"


@dataclass(eq=False, repr=False)
class NewtonSplit(SplitStep):
    kind = "newton-split"

    slopes: Slopes = field(kw_only=True)

    @property
    def gain(self) -> float:
        assert self.node.question is not None
        return self.node.question.score

    def __str__(self) -> str:
        node, (G, H) = self.node, self.slopes.sums(self.node)
        assert self.audit is not None and node.question is not None
        return (
            f"Node {node.number} holds {amount(node.weight, self.noun)}, with G = {number(G)} and "
            f"H = {number(H)}. {self.audit.how}: {in_brief(node.question)}, "
            f"gain {number(self.gain)}."
        )


@dataclass(eq=False, repr=False)
class NewtonLeaf(LeafStep):
    kind = "newton-leaf"

    slopes: Slopes = field(kw_only=True)

    def __str__(self) -> str:
        node, reason = self.node, self.node.reason
        if self.rules.pure(node, self.data):
            reason = (
                "one row cannot be split" if node.weight == 1 else "its rows' gradients are equal"
            )
        elif self.audit is not None:
            spelt = apart([gain := self.audit.chosen.score, self.rules.min_gain])
            reason = f"its question would gain {spelt[gain]}, and γ = {spelt[self.rules.min_gain]}"
        return (
            f"Node {node.number} holds {amount(node.weight, self.noun)}, and becomes a leaf: "
            f"{reason}. Its value is {self.slopes.leaf(node)}."
        )


@dataclass(eq=False, repr=False)
class NewtonLevel(FernStep):
    kind = "newton-level"

    slopes: Slopes = field(kw_only=True)

    @property
    def gain(self) -> float:
        return self.question.score

    def __str__(self) -> str:
        return (
            f"Level {self.level} asks every row the same question. {self.audit.how}: "
            f"{in_brief(self.question)}, which gains {number(self.gain)} over all the cells. "
            f"Each of the {2**self.level:,} cells is worth its own −G / (H + λ)."
        )


def as_newton_steps(steps: list[Step], slopes: Slopes) -> list[Step]:
    """Return a tree's or a fern's steps, told in sums of gradients."""
    kinds = {SplitStep: NewtonSplit, LeafStep: NewtonLeaf, FernStep: NewtonLevel}
    return [
        kinds[type(step)](**{f.name: getattr(step, f.name) for f in fields(step)}, slopes=slopes)
        if type(step) in kinds
        else step
        for step in steps
    ]
