"""Try one thing, or a few (Geurts, Ernst and Wehenkel, 2006)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.goals import Goal
from explorer.engine.options import setting
from explorer.engine.searches.search import Search
from explorer.engine.searches.subsets import one_branch_each, random_subset
from explorer.engine.searches.thresholds import midpoint
from explorer.engine.searches.trial import Trial

if TYPE_CHECKING:
    from explorer.engine.asker import Asker


@dataclass(repr=False, eq=False)
class Random(Search):
    """Take one response and one cut at random, without looking at the target."""

    how = "Drawn at random"
    compares: ClassVar[bool] = False  # whether the score may pick the side for missing values

    thresholds: str = setting(
        "uniform",
        "Random thresholds",
        "Anywhere in the range, or halfway between two random rows, which follows the data.",
        choices=("uniform", "rows"),
    )

    def wants(self, allowed: Ints) -> Ints:
        return np.minimum(allowed, 1)

    def cut(self, trial: Trial) -> Questions:
        return trial.by_kind(self._number, self._category)

    def _category(self, trial: Trial) -> Questions:
        if trial.asker.pivot.multiway:
            return one_branch_each(trial)
        return trial.scored(random_subset(trial), self.compares)

    def _number(self, trial: Trial) -> Questions:
        batch = trial.batch
        low, high = extent(trial)
        threshold = high - batch.dice.fork("threshold").uniform() * (high - low)
        if self.thresholds == "rows":
            known = ~np.isnan(trial.responses)
            a, b = (trial.responses[batch.random_item(batch.dice.fork(i), known)] for i in (0, 1))
            middle = midpoint(np.minimum(a, b), np.maximum(a, b))
            threshold = np.where(middle > low, middle, threshold)
        threshold = np.where(threshold > low, threshold, high)
        # Where the known values are all equal, all that is left to ask is "is it known?".
        threshold[~(low < high)] = -np.inf
        unscored = np.zeros(len(batch))
        questions = Questions.cuts(trial.parameters, unscored, threshold, unscored.astype(int))
        return trial.scored(questions, self.compares)


@dataclass(repr=False, eq=False)
class BestOf(Search):
    """Score a few random questions, and keep the best. Extra-Trees try one on each feature."""

    tries: int | str = setting(
        10,
        "Tries",
        "How many random questions to score; 'each' is one for each feature that a node may try.",
        int,
        low=1,
        high=1000,
        choices=("each",),
    )

    def wants(self, allowed: Ints) -> Ints:
        return allowed if self.tries == "each" else np.minimum(allowed, self.tries)

    def effort(self, allowed: int) -> int:
        return allowed if self.tries == "each" else int(self.tries)

    def choose(self, asker: "Asker", batch: Batch, goal: Goal, slots: Ints) -> Questions:
        if self.tries != "each":
            slots = filled(slots, int(self.tries), batch)
        return super().choose(asker, batch, goal, slots)

    def cut(self, trial: Trial) -> Questions:
        return _Contender().cut(trial)


class _Contender(Random):
    compares = True


def extent(trial: Trial) -> tuple[Floats, Floats]:
    """Return the least and the greatest known response in each node."""
    return trial.batch.each(np.fmin, trial.responses), trial.batch.each(np.fmax, trial.responses)


def filled(slots: Ints, count: int, batch: Batch) -> Ints:
    """Return `count` slots for each node: its own, then repeats of them at random."""
    own = (slots >= 0).sum(axis=0)
    repeats = (batch.dice.fork("repeats").uniform(count).T * own).astype(int)
    place = np.arange(count)[:, None]
    return np.take_along_axis(slots, np.where(place < own, place, repeats), axis=0)
