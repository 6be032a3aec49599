"""Boosting: small trees in a chain, each one working on what those before it got wrong."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, first_largest
from explorer.engine.asker import Asker
from explorer.engine.batch.samples import Samples
from explorer.engine.model import check_step
from explorer.engine.options import declared, setting
from explorer.engine.question import Question
from explorer.engine.sharpeners.boosting_grove import PERFECT, USELESS, Chain
from explorer.engine.sharpeners.grove import Ask, for_each
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.sharpeners.tree_grove import TreeGrove
from explorer.engine.steps.boosting import RoundStep
from explorer.engine.steps.step import Step


@dataclass(repr=False, eq=False, kw_only=True)
class Boosting(Sharpener[Chain]):
    """AdaBoost (SAMME) for classes: 50 stumps. Least squares for numbers: 100 trees of depth 3."""

    form = "boosting"

    rounds: int | None = setting(
        None, "Rounds", "How many small trees to chain.", int, low=1, optional=True
    )
    rate: float = setting(
        0.1,
        "Learning rate",
        "For a numeric target: the share of each tree's correction that is applied.",
        float,
        low=0.001,
        high=1,
    )
    depth: int | None = declared(DEPTH.but(low=1))

    def length(self, classes: bool) -> tuple[int, int]:
        """Return the number of rounds, and the depth of each round's tree."""
        rounds, depth = (50, 1) if classes else (100, 3)
        return self.rounds or rounds, self.depth or depth

    def passes(self, full_depth: float, classes: int) -> float:
        rounds, depth = self.length(classes > 0)
        return rounds * (min(depth, full_depth) + 1)

    def _learner(self) -> Tree:
        depth = self.length(self.classes_ is not None)[1]
        tree = Tree(
            self.pivot,
            search=self.searcher,
            measure=self.measure,
            features=self.features,
            depth=depth,
        )
        return tree.with_state(data_=self.data, pivot_=self.pivot_, inputs_=self.inputs_)

    def sharpen(self, asker: Asker, samples: Samples) -> Chain:
        learner, rounds = self._learner(), self.length(samples.classes > 0)[0]
        task, start = _first_task(samples)
        chain = Chain(len(samples), samples.classes, start)
        going = np.ones(len(samples), dtype=bool)
        for number in range(rounds):
            asker.stage = number / rounds, (number + 1) / rounds
            asker.settled(0)
            task = replace(task, dice=samples.dice.fork(number))
            trees = learner.sharpen(asker, task)
            task, say, _ = self._learn(task, trees, asker.branch, range(len(samples)))
            chain.trees.append(trees)
            chain.says.append(np.where(going, say, np.nan))
            going &= (say != PERFECT) & (say != USELESS)
            if not going.any():
                break
        return chain

    def _learn(
        self, task: Samples, trees: TreeGrove, ask: Ask, members: range
    ) -> tuple[Samples, Floats, Floats]:
        """Return the next round's task, and this round's say and error."""
        leaves = np.array(list(for_each(trees.leaves, ask, members, len(self.data))))
        if task.classes:
            return reweigh(task, wrong=first_largest(trees.value).take(leaves) != task.outcome)
        say = np.where(trees.asks[members], self.rate, USELESS)
        residual = task.outcome - say[:, None] * trees.value.take(leaves)
        error = np.average(residual**2, weights=task.weights, axis=1)
        return replace(task, outcome=residual), say, error

    # Looking at the fitted chain.

    @property
    def start(self) -> float:
        """For a numeric target, the mean from which the corrections start."""
        return float(self.grove.start[self.index_])

    @property
    def history(self) -> list[RoundStep]:
        """Every round, the last perhaps one that ended the chain. Each has its `tree`."""
        chain, i, learner = self.grove, self.index_, self._learner()
        task, votes, history = _first_task(self.sample_)[0], chain.votes(), []
        for number, trees in enumerate(chain.trees[: chain.length(i)]):
            task = replace(task, dice=self.sample_.dice.fork(number))
            state = {"asker_": self.asker_, "sample_": task, "weights_": task.weights[0]}
            tree = learner.with_state(grove_=trees, index_=i, **state)
            after, say, error = self._learn(task, trees, self.asker_.branch, range(i, i + 1))
            numbers = float(error[0]), float(say[0]), float(votes[number, i])
            history.append(
                RoundStep(self.data, self.impurity, number + 1, tree, task, after, *numbers)
            )
            task = after
        return history

    @property
    def questions(self) -> list[Question]:
        return [question for step in self.history if step.vote for question in step.tree.questions]

    def steps(self, order: str = "breadth") -> list[Step]:
        return list(self.history)

    def at(self, step: int, order: str = "breadth") -> Self:
        chain = self.grove
        check_step(step, chain.length(self.index_))
        return self.with_state(
            grove_=replace(chain, trees=chain.trees[:step], says=chain.says[:step])
        )


def _first_task(samples: Samples) -> tuple[Samples, Floats]:
    """Return what the first tree learns: the classes, or each target less the mean."""
    if samples.classes:
        return samples, np.zeros(len(samples))
    mean = samples.roots().mean
    return replace(samples, outcome=samples.outcome - mean[:, None]), mean


def reweigh(task: Samples, wrong: Bools) -> tuple[Samples, Floats, Floats]:
    """SAMME (Zhu and others, 2009): α = ln((1 − e) / e) + ln(K − 1); wrong rows grow by exp(α)."""
    total, K = task.weights.sum(axis=1), max(task.classes, 2)
    error = (task.weights * wrong).sum(axis=1) / total
    useful = (error > 0) & (error < 1 - 1 / K - 1e-12)
    e = np.where(useful, error, 1 - 1 / K)
    alpha = np.log((1 - e) / e) + np.log(K - 1)
    weights = task.weights * np.where(wrong, np.exp(alpha)[:, None], 1)
    weights *= (total / weights.sum(axis=1))[:, None]
    # After hundreds of rounds an easy row's weight would underflow to 0, and drop the row.
    weights = np.maximum(weights, 1e-100 * (task.weights > 0))
    say = np.where(useful, alpha, np.where(error == 0, PERFECT, USELESS))
    return replace(task, weights=weights), say, error
