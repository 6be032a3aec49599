"""What boosting says after each round."""

from dataclasses import dataclass
from math import exp, inf
from typing import Any

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step, in_brief
from explorer.engine.wording import amount, apart, number, operands, percent


@dataclass(eq=False, repr=False)
class RoundStep(Step):
    kind = "round"

    number: int  # from 1
    tree: Any  # a fitted Tree
    before: Samples  # what the tree learnt from: `.weights[0]`, and the residuals `.outcome[0]`
    after: Samples  # what the next one will
    error: float  # the tree's weighted error; for numbers, the chain's mean squared error so far
    say: float  # α, or the learning rate; ∞ if the tree is perfect, and 0 if it is useless
    vote: float  # how much it counts in the end: its say, unless some round ended the chain
    rate: float

    @property
    def code(self) -> Listing | None:
        question, size = self.tree.root.question, self.tree.size
        values = {"tree": question if size == 1 else amount(size, "question"), "rate": self.rate}
        if self.data.classes is None:
            return self.method and Listing(self.method, "rate * tree", values)
        K, weights = max(self.before.classes, 2), self.before.weights[0]
        wrong = self.tree.stored.predict(self.before)[0] != self.before.outcome[0]
        values |= {"K": K, "wrong": amount(int(np.count_nonzero(weights[wrong])), "row")}
        values |= {"error": self.error, "alpha": self.say}
        return self.method and Listing(self.method, "alpha =", values)

    def __str__(self) -> str:
        root, size = self.tree.root, self.tree.size
        maker = self.tree.given_
        name = f"Round {self.number} of {maker} " if maker else f"Round {self.number} "
        opening = f"{name}{'is' if maker else 'grows'} a tree of {amount(size, 'question')}"
        if size <= 1:
            asks = in_brief(root.question) if root.question else f"nothing, as {root.reason}"
            opening = f"{name}asks {asks}"
            verdicts = {child.verdict(self.data) for child in root.children}
            if len(verdicts) == 1:
                opening += f", and predicts {verdicts.pop()} whatever the answer"
        return f"{opening}. {self._numbers() if self.data.classes is None else self._classes()}"

    def _classes(self) -> str:
        error = f"Its weighted error is {apart([0, self.error], 1, percent)[self.error]}"
        if maker := self.tree.given_:
            return f"{error}, and {maker} gave its vote the weight α = {number(self.say)}."
        if self.say == inf:
            return "It makes no mistake, so it stands alone, and boosting ends."
        if self.say == 0:
            fate = "it is dropped" if self.number > 1 else "there is nothing to build on"
            return f"{error}, no better than guessing, so {fate}, and boosting ends."
        return (
            f"{error}, so its vote weighs α = {operands(exp, self.say)[0]}, "
            f"and the rows that it got wrong become {number(exp(self.say))} times as heavy."
        )

    def _numbers(self) -> str:
        if self.say == 0:
            return "No tree can shrink the residuals any further, so boosting ends."
        before = float(np.average(self.before.outcome[0] ** 2, weights=self.before.weights[0]))
        spelt = apart([before, self.error], 4)
        return (
            f"It is fitted to the residuals, and {percent(self.say)} of its correction is added: "
            f"the mean squared error goes from {spelt[before]} to {spelt[self.error]}."
        )
