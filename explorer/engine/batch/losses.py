"""What gradient boosting lowers. A *score* is the sum of the rounds so far.

Classes beyond two have a score each. Scores have a line for each member and class, and a column
for each row.
"""

from copy import copy
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.samples import Samples
from explorer.engine.cached import cached_property

RAREST = 1e-15  # in place of a probability of 0, whose log would be infinite


def scores_needed(classes: int) -> int:
    return 1 if classes in (0, 2) else classes


def predictions(scores: Floats, classes: int) -> Floats:
    """Return the number, or each class's probability, given scores along the last axis."""
    if not classes:
        return scores
    if classes == 2:  # the one score is the log odds of the second class
        scores = np.concatenate([0 * scores, scores], axis=-1)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class Loss:
    name: str
    truth: Array  # what each line of scores should predict

    def __init__(self, rows: Samples) -> None:
        self.lines = scores_needed(rows.classes)
        self.member: Ints = np.arange(len(rows)).repeat(self.lines)
        self.rows = rows.take(self.member)

    @cached_property
    def start(self) -> Floats:
        """The scores before any round: the best there are with no question, as a column."""
        return self.rows.start

    def starting_at(self, score: Floats) -> Self:
        """Return the same loss, for boosting to go on from these scores."""
        resumed = copy(self)
        resumed.start = score
        return resumed

    def mean(self, score: Floats, weights: Array) -> Floats:
        """Return each member's weighted mean loss; 0 if no row has any weight."""
        total = weights.sum(axis=1)
        each = self.each_row(np.broadcast_to(score, self.truth.shape))
        return (weights * each).sum(axis=1) / np.where(total, total, 1)

    def predict(self, score: Floats) -> Floats:
        raise NotImplementedError

    def curvature(self, p: Floats) -> Floats | None:
        """None stands for 1 everywhere."""
        raise NotImplementedError

    def each_row(self, score: Floats) -> Floats:
        """Return the loss as it is reported: members × rows."""
        raise NotImplementedError


class SquaredLoss(Loss):
    """½ (score − y)². Its gradient is score − y, and its curvature 1."""

    name = "mean squared error"

    def __init__(self, rows: Samples) -> None:
        super().__init__(rows)
        self.truth = rows.outcome

    def predict(self, score: Floats) -> Floats:
        return score

    def curvature(self, p: Floats) -> None:
        return None

    def each_row(self, score: Floats) -> Floats:
        return (score - self.truth) ** 2


class LogLoss(Loss):
    """−ln p of the true class. Its gradient is p − y, and its curvature p (1 − p)."""

    name = "log loss"

    def __init__(self, rows: Samples) -> None:
        super().__init__(rows)
        self.classes = rows.classes
        label = np.arange(len(self.rows)) % self.lines if self.classes != 2 else np.ones(1)
        self.truth = self.rows.outcome == label[:, None]

    @cached_property
    def start(self) -> Floats:
        log_share = np.log(self.rows.start[:: self.lines].clip(RAREST))
        return np.diff(log_share) if self.classes == 2 else log_share.reshape(-1, 1)

    def predict(self, score: Floats) -> Floats:
        if self.classes == 2:
            return np.exp(-np.logaddexp(0, -score))  # 1 / (1 + e^−score), which cannot overflow
        by_class = self._by_member(score).transpose(0, 2, 1)
        return predictions(by_class, self.classes).transpose(0, 2, 1).reshape(score.shape)

    def curvature(self, p: Floats) -> Floats:
        # With a tree for each class, XGBoost doubles it: all of them step at once.
        return p * (1 - p) * (1 if self.classes == 2 else 2)

    def each_row(self, score: Floats) -> Floats:
        p = self.predict(score)
        right = np.where(self.truth, p, 1 - p if self.classes == 2 else 0)
        return -np.log(self._by_member(right).sum(axis=1).clip(RAREST))

    def _by_member(self, lines: Floats) -> Floats:
        return lines.reshape(len(lines) // self.lines, self.lines, lines.shape[1])


def loss_for(rows: Samples) -> Loss:
    return LogLoss(rows) if rows.classes else SquaredLoss(rows)
