"""Gradient boosting (Friedman, 2001), with Newton steps as in XGBoost (Chen and Guestrin, 2016)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.losses import Loss, loss_for, predictions, scores_needed
from explorer.engine.batch.nodes import CELL_BITS
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.sums import Sums
from explorer.engine.errors import InputError
from explorer.engine.measures import Newton
from explorer.engine.model import check_step
from explorer.engine.options import declared, index_into, setting
from explorer.engine.question import Question
from explorer.engine.rectangles import Rectangles, summed_rectangles
from explorer.engine.searches import Search
from explorer.engine.sharpeners.newton import NewtonFern, NewtonTree
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.sharpeners.tree import Tree
from explorer.engine.steps.gradient import GradientStep, Replay, StopStep
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset

SET_ASIDE = 0.1  # the share of the rows by which `patience` judges

Grow = Callable[[Samples], Any]


def gradient_boost(loss: Loss, grow: Grow, rounds: int, rate: float) -> Iterator[Any]:
    """Fit each tree to the slope of the loss, and add a share of it."""
    rows = loss.rows
    score = loss.start + np.zeros(rows.weights.shape)
    for _ in range(rounds):
        p = loss.predict(score)
        gradient = p - loss.truth
        curvature = loss.curvature(p)
        tree = grow(rows.with_outcome(-gradient, curvature))
        score = score + rate * tree.predict(rows)  # a leaf is −G / (H + λ)
        yield tree, score


@dataclass(repr=False, eq=False, kw_only=True)
class GradientBoosting(Sharpener[Sums]):
    """Squared error for numbers, and log loss for classes. Over two classes get a tree each."""

    form = "gradient-boosting"

    rounds: int = setting(100, "Rounds", "How many small trees to chain.", int, low=1)
    rate: float = setting(
        0.1, "Learning rate", "The share of each leaf that is added.", float, low=0.001, high=1
    )
    depth: int | None = declared(DEPTH.but(default=3, low=1, optional=False))
    l2: float = setting(
        1.0, "Leaf penalty, λ", "Shrinks each leaf towards 0, small leaves most.", float, low=0
    )
    min_gain: float = setting(
        0.0, "Least gain, γ", "A question must lower the loss by more than this.", float, low=0
    )
    min_leaf: int = declared(Tree.options()["min_leaf"])
    subsample: float = setting(
        1.0, "Rows a round", "The share of the rows drawn for each round.", float, low=0.01, high=1
    )
    patience: int | None = setting(
        None,
        "Patience",
        "Set a tenth of the rows aside, and stop after so many rounds do no better on them.",
        int,
        low=1,
        optional=True,
    )
    shape: str = setting(
        "tree",
        "Shape of a round",
        "A tree, as in XGBoost; or a fern, one question a level, as in CatBoost.",
        choices=("tree", "fern"),
    )

    def sharpen(self, rows: Samples, search: Search) -> Sums:
        learner, (growing, aside) = self._learner(), self._parted(rows)
        loss, number = loss_for(growing), count()
        search = search.adapted(search.menu.take(loss.member))

        def grow(sample: Samples) -> Any:
            return learner.sharpen(self._drawn(sample, loss.lines, next(number)), search)

        rounds = gradient_boost(loss, grow, self.rounds, self.rate)
        if self.patience:
            return Sums.patiently(loss, self.rate, rounds, aside, self.patience)
        return Sums.of(loss, self.rate, rounds)

    def _parted(self, rows: Samples) -> tuple[Samples, Array]:
        """Return the rows to learn from, and the weights of those set aside."""
        aside = np.zeros(rows.weights.shape, dtype=bool)
        if self.patience:  # one row at least, unless it is the only one with any weight
            have = np.count_nonzero(rows.weights, axis=1, keepdims=True)
            aside = rows.lottery("validation", np.maximum(SET_ASIDE, 1 / have) * (have > 1))
        return rows.times(~aside), rows.weights * aside

    def _drawn(self, rows: Samples, lines: int, number: int) -> Samples:
        """Return one round's rows and dice. The trees of all classes share the rows."""
        rows = replace(rows, dice=rows.dice.fork(number))
        if self.subsample < 1:
            fewest = 1 / np.count_nonzero(rows.weights, axis=1, keepdims=True)
            rows = rows.times(rows.lottery("subsample", np.maximum(self.subsample, fewest)))
        if lines > 1:
            rows = replace(rows, dice=rows.dice.fork(np.arange(len(rows)) % lines))
        return rows

    def _learner(self) -> NewtonTree | NewtonFern:
        shared = {name: getattr(self, name) for name in ("features", "depth", "l2", "min_gain")}
        if self.shape == "fern":
            learner: Any = NewtonFern(self.pivot, search=self.searcher, **shared)
        else:
            learner = NewtonTree(self.pivot, search=self.searcher, min_leaf=self.min_leaf, **shared)
        return learner.with_state(
            pivot_=self.pivot_, given_=self.given_, given_noun=self.given_noun
        )

    # Its settings.

    def check(self) -> None:
        super().check()
        if self.shape == "fern":
            NewtonFern(self.pivot)  # refuses a multiway pivot
            if (self.depth or 0) > CELL_BITS:
                raise InputError(f"A fern's depth is at most {CELL_BITS}, not {self.depth}.")

    def check_data(self, data: Dataset) -> None:
        super().check_data(data)
        if self.patience and len(data) * SET_ASIDE < 1:
            raise InputError(f"patience sets a tenth of the rows aside, and there are {len(data)}.")

    def idle(self, data: Dataset | None = None) -> dict[str, str]:
        idle = {"measure": "Gradient boosting scores its questions by the loss, not by a measure."}
        if self.shape == "fern":
            idle["min_leaf"] = "min_leaf has no effect on ferns, whose cells may even be empty."
        return super().idle(data) | idle

    @property
    def by_chance(self) -> bool:
        return super().by_chance or self.subsample < 1 or self.patience is not None

    @property
    def impurity(self) -> Newton:
        return Newton(self.l2)

    def passes(self, full_depth: float, classes: int) -> float:
        depth = min(self.depth or 1, full_depth)
        return self.rounds * depth * scores_needed(classes) * self.subsample

    def grown(self, classes: int) -> tuple[int, int]:
        return self.rounds * scores_needed(classes), 0

    def effort(self, data: Dataset) -> float:
        # Each round also sends every row down its tree; a fern makes a pass by cell as well.
        return super().effort(data) * (1 + 1 / (self.depth or 1) + (self.shape == "fern"))

    # Looking at the fitted rounds.

    @property
    def start(self) -> Floats:
        """The scores before any round: the mean, the log odds, or each class's ln share."""
        return self.stored.start[0]

    @property
    def kept(self) -> int:
        """How many rounds count."""
        return int(self.stored.kept[0])

    @property
    def validation_rows(self) -> Ints:
        """The training rows that `patience` set aside."""
        _ = self.data  # refuses if it is not fitted
        return self._parted(self.sample_)[1][0].nonzero()[0]

    @property
    def votes(self) -> Floats:
        """How much each round that was grown counts in the end: the rate, or 0 past the best."""
        return np.where(np.arange(len(self.stored.rounds)) < self.kept, self.stored.rate, 0.0)

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        """Yield each round's leaves for every row, before the rate shrinks them: rows × scores."""
        sums, ask = self.stored, self.asking(matrix)
        return (sums.said(number, ask, len(matrix)) for number in range(len(sums.rounds)))

    def rectangles(self, diagonal: Floats, up: int | None) -> Rectangles | None:
        return summed_rectangles(self.stored, self.pivot_, diagonal, up)

    def from_scores(self, scores: Floats) -> Floats:
        """Return `outputs`, given the start plus some votes × ballots."""
        return predictions(scores, self.stored.classes)

    def replay(self) -> Iterator[GradientStep]:
        """Yield every round that was grown. Each has its `trees`, fitted models of their own."""
        growing, aside = self._parted(self.sample_)
        replay = Replay(gradient_boost, self.stored, loss_for(growing), aside, self._fitted)
        return replay.steps(self.data, self.impurity, self.shape, self.given_)

    def _fitted(self, number: int, line: int, rows: Samples) -> Any:
        """Return one tree of a round as a model that predicts a number, whatever the target is."""
        rows = self._drawn(rows, len(rows), number)
        own = rows.take(np.array([line])) if len(rows) > 1 else rows  # with no copy of the weights
        target = "residual" if self.classes_ is None else "−gradient"
        data = replace(self.data, classes=None, outcome=own.outcome[0], target=target)
        state = {"data_": data, "sample_": own, "weights_": own.weights[0], "menu_": self.menu_}
        return self._learner().with_state(stored_=self.stored.tree(number, line), **state)

    @property
    def history(self) -> list[GradientStep]:
        return list(self.replay())

    def trees(self, number: int) -> list[Any]:
        """Return one round's trees, counting from 0. No later round is looked at."""
        number = index_into("A round", number, len(self.stored.rounds))
        return next(islice(self.replay(), number, None)).trees

    @property
    def questions(self) -> list[Question]:
        rounds = islice(self.replay(), self.kept)
        return [question for step in rounds for tree in step.trees for question in tree.questions]

    def steps(self, order: str = "breadth") -> list[Step]:
        self.check_order(order)
        history = self.history
        if not (self.patience and history and history[0].validation):
            return list(history)
        least = [history[0].validation[0], *(step.validation[1] for step in history)][self.kept]
        numbers = len(history), self.kept, self.patience, history[0].loss, least
        return [*history, StopStep(self.data, self.impurity, *numbers, method=Sums.patiently)]

    def at(self, step: int, order: str = "breadth") -> Self:
        self.check_order(order)
        sums = self.stored
        check_step(step, len(sums.rounds) + bool(len(self.validation_rows)))
        if step > len(sums.rounds):
            return self.with_state()
        rounds = np.array([step])
        return self.with_state(
            stored_=replace(sums, rounds=sums.rounds[:step], grown=rounds, kept=rounds)
        )
