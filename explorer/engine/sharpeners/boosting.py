"""Boosting: small trees in a chain, each one working on what those before it got wrong."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.asker import Asker
from explorer.engine.batch import Samples
from explorer.engine.model import check_step
from explorer.engine.options import declared, setting
from explorer.engine.question import Question
from explorer.engine.sharpeners.boosting_steps import RoundStep
from explorer.engine.sharpeners.grove import Ask, Grove, for_each
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.sharpeners.tree_grove import TreeGrove
from explorer.engine.step import Step

PERFECT, USELESS = np.inf, 0.0  # the say of a round that ends the chain


@dataclass(repr=False, eq=False, kw_only=True)
class Boosting(Sharpener["Chain"]):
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
        return (
            (self.rounds or 50, self.depth or 1)
            if classes
            else (self.rounds or 100, self.depth or 3)
        )

    def passes(self, full_depth: float, classes: int) -> float:
        rounds, depth = self.length(classes > 0)
        return rounds * (min(depth, full_depth) + 1)

    def _learner(self) -> Tree:
        depth = self.length(self.classes_ is not None)[1]
        layers = {"search": self.searcher, "measure": self.measure, "features": self.features}
        tree = Tree(self.pivot, depth=depth, **layers)  # type: ignore[arg-type]
        return tree.with_state(data_=self.data, pivot_=self.pivot_, inputs_=self.inputs_)

    def sharpen(self, asker: Asker, samples: Samples) -> "Chain":
        learner, rounds = self._learner(), self.length(samples.classes > 0)[0]
        task, start = _first_task(samples)
        chain, going = (
            Chain(len(samples), samples.classes, start),
            np.ones(len(samples), dtype=bool),
        )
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
        ballots = np.array(list(for_each(trees.ballots, ask, members, len(self.data))))
        if task.classes:
            return reweigh(task, wrong=ballots.argmax(axis=2) != task.outcome)
        say = np.where(trees.asks[members], self.rate, USELESS)
        residual = task.outcome - say[:, None] * ballots[..., 0]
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


def reweigh(task: Samples, wrong: np.ndarray) -> tuple[Samples, Floats, Floats]:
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


@dataclass(eq=False, repr=False)
class Chain(Grove):
    members: int
    classes: int
    start: Floats
    trees: list[TreeGrove] = field(default_factory=list)  # a tree for each member, for each round
    says: list[Floats] = field(default_factory=list)  # NaN once a member's chain has ended

    def length(self, member: int) -> int:
        return sum(not np.isnan(say[member]) for say in self.says)

    def votes(self) -> Floats:
        """Return how much each round counts in the end: rounds × members."""
        says = np.reshape(self.says, (-1, self.members))
        perfect = says == PERFECT
        votes = np.where(perfect.any(axis=0), perfect, np.nan_to_num(says))
        if self.classes:  # a useless first round is all that there is
            votes[:1] += votes.sum(axis=0) == 0
        return votes

    def _counting(self, member: int) -> list[TreeGrove]:
        return [t for t, vote in zip(self.trees, self.votes()[:, member], strict=True) if vote]

    def size(self, member: int) -> int:
        return sum(trees.size(member) for trees in self._counting(member))

    def places(self, ask: Ask, member: int, rows: Ints) -> list[Ints]:
        counting = self._counting(member)
        return [trees.places(ask, member, rows)[0] for trees in counting] or [0 * rows]

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        total = np.zeros((len(rows), self.classes or 1))
        for trees, votes in zip(self.trees, self.votes(), strict=True):
            total += votes.take(member)[:, None] * trees.ballots(ask, member, rows)
        if not self.classes:
            return total + self.start.take(member)[:, None]
        return total / total.sum(axis=1, keepdims=True) if self.trees else total + 1 / self.classes
