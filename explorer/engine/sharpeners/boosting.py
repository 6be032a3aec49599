"""Boosting: small trees in a chain, each one working on what those before it got wrong.

Among K classes, a tree's say, α, is 0 at the error of mere guessing, 1 − 1/K, and grows as its
error falls. `rate`, the learning rate, shrinks every say. To predict, each tree votes for a class
with its α, and the class with the most α wins.

The loop yields one round at a time, and `Chains.of` stops taking them in two cases. A tree with no
error has an infinite say, so it alone votes. A tree that is no better than guessing is dropped,
unless it is the first.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

import numpy as np
from numpy import exp, log

from explorer.engine.arrays import Floats
from explorer.engine.batch.chains import PERFECT, USELESS, Chains, Round
from explorer.engine.batch.losses import SquaredLoss
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import for_each
from explorer.engine.batch.trees import Trees
from explorer.engine.model import check_step
from explorer.engine.options import declared, setting
from explorer.engine.question import Question
from explorer.engine.rectangles import Rectangles, rectangles
from explorer.engine.searches import Search
from explorer.engine.sharpeners.gradient_boosting import gradient_boost
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.steps.boosting import RoundStep
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset

Grow = Callable[[Samples], Trees]


def adaboost(rows: Samples, grow: Grow, rounds: int, rate: float) -> Iterator[Round]:
    """Give each tree a say, α, and make the rows it got wrong heavier."""
    K = max(rows.classes, 2)  # with two classes, ln(K − 1) is 0
    for _ in range(rounds):
        tree = grow(rows)
        wrong = tree.predict(rows) != rows.outcome
        error = rows.weighted_mean(wrong)
        alpha = rate * (log((1 - error) / error) + log(K - 1))
        rows = rows.reweighed(exp(alpha * wrong))  # multiplied, and scaled to the old sum
        yield tree, error, alpha, rows


def least_squares(rows: Samples, grow: Grow, rounds: int, rate: float) -> Iterator[Round]:
    """For numbers it is gradient boosting: the squared loss's gradient is minus the residual."""
    for tree, score in gradient_boost(SquaredLoss(rows), grow, rounds, rate):
        residual = rows.outcome - score
        yield tree, rows.weighted_mean(residual**2), rate, rows.with_outcome(residual)


@dataclass(repr=False, eq=False, kw_only=True)
class Boosting(Sharpener[Chains]):
    """For classes, the trees vote, each with its α. For numbers, their corrections add up."""

    form = "boosting"

    rounds: int | None = setting(
        None, "Rounds", "How many small trees to chain.", int, low=1, optional=True
    )
    rate: float | None = setting(
        None,
        "Learning rate",
        "The share of each tree's say, or of its correction, that is applied.",
        float,
        low=0.001,
        high=1,
        optional=True,
    )
    depth: int | None = declared(DEPTH.but(low=1))

    def in_force(self, classes: bool) -> dict[str, float]:
        rounds, depth, rate = (50, 1, 1.0) if classes else (100, 3, 0.1)
        return {
            "rounds": self.rounds or rounds,
            "depth": self.depth or depth,
            "rate": self.rate or rate,
        }

    def sharpen(self, rows: Samples, search: Search) -> Chains:
        learner, dice = self._learner(), map(rows.dice.fork, count())

        def grow(sample: Samples) -> Trees:
            return learner.sharpen(replace(sample, dice=next(dice)), search)

        return Chains.of(rows.classes, rows.start, self._rounds(rows, grow))

    def _rounds(self, rows: Samples, grow: Grow) -> Iterator[Round]:
        settings = self.in_force(rows.classes > 0)
        method = adaboost if rows.classes else least_squares
        return method(rows, grow, int(settings["rounds"]), settings["rate"])

    def _learner(self) -> Tree:
        depth = int(self.in_force(self.classes_ is not None)["depth"])
        shared = {name: getattr(self, name) for name in ("measure", "features")}
        tree = Tree(self.pivot, search=self.searcher, depth=depth, **shared)
        given = {"given_": self.given_, "given_noun": self.given_noun}
        return tree.with_state(data_=self.data, pivot_=self.pivot_, **given)

    def passes(self, full_depth: float, classes: int) -> float:
        settings = self.in_force(classes > 0)
        return settings["rounds"] * min(settings["depth"], full_depth)

    def effort(self, data: Dataset) -> float:
        # Each round also sends every row down its tree.
        return super().effort(data) * (1 + 1 / self.in_force(data.classes is not None)["depth"])

    # Looking at the fitted chain.

    @property
    def start(self) -> float:
        """For a numeric target, the mean from which the corrections start."""
        return 0.0 if self.stored.classes else float(self.stored.start[0, 0])

    @property
    def votes(self) -> Floats:
        """How much each round counts in the end."""
        return self.stored.votes[:, 0]

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        """Yield each round's ballot on every row: rows × classes, or one column of numbers."""
        ask = self.asking(matrix)
        return (next(for_each(tree.ballots, ask, 1, len(matrix))) for tree in self.stored.trees)

    def rectangles(self, diagonal: Floats, up: int | None) -> Rectangles | None:
        return rectangles([(tree, 1) for tree in self.stored.trees], self.pivot_, diagonal, up)

    @property
    def history(self) -> list[RoundStep]:
        """Every round, the last perhaps one that ended the chain. Each has its `tree`."""
        chain, learner = self.stored, self._learner()
        trees: list[Tree] = []

        def recall(sample: Samples) -> Trees:
            sample = replace(sample, dice=self.sample_.dice.fork(len(trees)))
            state = {"menu_": self.menu_, "sample_": sample, "weights_": sample.weights[0]}
            trees.append(learner.with_state(stored_=chain.trees[len(trees)], **state))
            return trees[-1].built

        # Only the trees are kept. The same loop, run again on those, gives all else.
        rounds, history = self._rounds(self.sample_, recall), []
        rate = self.in_force(chain.classes > 0)["rate"]
        for say, vote in zip(chain.says[:, 0].tolist(), self.votes.tolist(), strict=True):
            with np.errstate(divide="ignore", invalid="ignore"):
                _, error, _, after = next(rounds)
            before = trees[-1].sample_
            parts = trees[-1], before, before if say in (PERFECT, USELESS) else after
            numbers = error.item(), say, vote, rate
            about = self.data, self.impurity, len(trees)
            method = None if self.given_ else adaboost if chain.classes else gradient_boost
            history.append(RoundStep(*about, *parts, *numbers, method=method))
        return history

    @property
    def questions(self) -> list[Question]:
        return [question for step in self.history if step.vote for question in step.tree.questions]

    def steps(self, order: str = "breadth") -> list[Step]:
        self.check_order(order)
        return list(self.history)

    def at(self, step: int, order: str = "breadth") -> Self:
        self.check_order(order)
        chain = self.stored
        check_step(step, len(chain.trees))
        so_far = replace(chain, trees=chain.trees[:step], says=chain.says[:step])
        return self.with_state(stored_=so_far)
