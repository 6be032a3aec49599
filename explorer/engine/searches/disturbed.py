"""Try everything, but misjudge it a little."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import Runs
from explorer.engine.goals import Goal
from explorer.engine.measures import TINY
from explorer.engine.options import setting
from explorer.engine.searches.exhaustive import Exhaustive

if TYPE_CHECKING:
    from explorer.engine.asker import Asker


@dataclass(repr=False, eq=False)
class Disturbed(Exhaustive):
    """Multiply every score by a random factor, so that a good cut sometimes beats the best."""

    by_chance = True
    how = "Best of {count}, once their scores were disturbed"

    strength: float = setting(
        0.3,
        "Disturbance",
        "Each score is multiplied by a random factor within this much of 1.",
        float,
        low=0,
        high=1,
    )

    def choose(self, asker: "Asker", batch: Batch, goal: Goal, slots: Ints) -> Questions:
        questions = super().choose(asker, batch, _Shaky(goal, self.strength), slots)
        questions.score = asker.rescore(batch, goal, questions)
        return questions


class _Shaky(Goal):
    def __init__(self, goal: Goal, strength: float) -> None:
        self.goal, self.strength, self.ratio = goal, strength, goal.ratio

    def _shake(self, batch: Batch, node: Ints, scores: Floats) -> Floats:
        # A score picks its own factor, whichever other candidates are scored beside it.
        name = np.rint(1e6 * scores.clip(0) / batch.scale.clip(TINY)[node]).astype(np.int64)
        luck = 1 - 2 * batch.dice[node].fork(name).uniform()
        return scores * (1 + self.strength * luck)

    def along(self, batch: Batch, order: Ints, after: Ints) -> Floats:
        return self._shake(batch, batch.owner[after], self.goal.along(batch, order, after))

    def among(self, batch: Batch, part: Ints, subsets: Bools) -> Floats:
        scores = self.goal.among(batch, part, subsets)
        node = np.arange(len(batch)).repeat(len(subsets))
        return self._shake(batch, node, scores.ravel()).reshape(scores.shape)

    def of(self, batch: Batch, branch: Ints) -> Floats:
        return self._shake(batch, np.arange(len(batch)), self.goal.of(batch, branch))

    def of_many(self, batch: Batch, branch: Ints, branches: Runs) -> Floats:
        return self._shake(batch, np.arange(len(batch)), self.goal.of_many(batch, branch, branches))
