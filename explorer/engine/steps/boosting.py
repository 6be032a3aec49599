"""What boosting says after each round."""

from dataclasses import dataclass
from math import exp, inf

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.steps.step import Step, in_brief
from explorer.engine.wording import amount, number, percent


@dataclass(eq=False, repr=False)
class RoundStep(Step):
    kind = "round"

    number: int  # from 1
    tree: Tree
    before: Samples  # what the tree learnt from: `.weights[0]`, and the residuals `.outcome[0]`
    after: Samples  # what the next one will
    error: float  # the tree's weighted error; for numbers, the chain's mean squared error so far
    say: float  # α, or the learning rate; ∞ if the tree is perfect, and 0 if it is useless
    vote: float  # how much it counts in the end: its say, unless some round ended the chain

    def __str__(self) -> str:
        root, size = self.tree.root, self.tree.size
        opening = f"Round {self.number} grows a tree of {amount(size, 'question')}"
        if size <= 1:
            asks = in_brief(root.question) if root.question else f"nothing, as {root.reason}"
            opening = f"Round {self.number} asks {asks}"
            verdicts = {child.verdict(self.data) for child in root.children}
            if len(verdicts) == 1:
                opening += f", and predicts {verdicts.pop()} whatever the answer"
        return f"{opening}. {self._numbers() if self.data.classes is None else self._classes()}"

    def _classes(self) -> str:
        error = f"Its weighted error is {percent(self.error)}"
        if self.say == inf:
            return "It makes no mistake, so it stands alone, and boosting ends."
        if self.say == 0:
            fate = "it is dropped" if self.number > 1 else "there is nothing to build on"
            return f"{error}, no better than guessing, so {fate}, and boosting ends."
        return (
            f"{error}, so its vote weighs α = {number(self.say)}, "
            f"and the rows that it got wrong become {number(exp(self.say))} times as heavy."
        )

    def _numbers(self) -> str:
        if self.say == 0:
            return "No tree can shrink the residuals any further, so boosting ends."
        before = float(np.average(self.before.outcome[0] ** 2, weights=self.before.weights[0]))
        return (
            f"It is fitted to the residuals, and {percent(self.say)} of its correction is added: "
            f"the mean squared error goes from {number(before, 4)} to {number(self.error, 4)}."
        )
