"""What gradient boosting lowers. A *score* is the sum of the rounds so far.

Classes beyond two have a score each. Scores have a line for each member and class, and a column
for each row.
"""

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.samples import Samples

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
    start: Floats  # the best score with no question, as a column

    def __init__(self, rows: Samples) -> None:
        self.lines = scores_needed(rows.classes)
        self.member: Ints = np.arange(len(rows)).repeat(self.lines)
        self.rows = rows.take(self.member)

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
        self.truth, self.start = rows.outcome, rows.start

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
        self.classes, log_share = rows.classes, np.log(rows.start.clip(RAREST))
        label = np.arange(len(self.rows)) % self.lines if self.classes != 2 else np.ones(1)
        self.truth = self.rows.outcome == label[:, None]
        self.start = np.diff(log_share) if self.classes == 2 else log_share.reshape(-1, 1)

    def predict(self, score: Floats) -> Floats:
        by_class = score.reshape(-1, self.lines, score.shape[1]).transpose(0, 2, 1)
        p = predictions(by_class, self.classes)[..., -self.lines :]
        return p.transpose(0, 2, 1).reshape(score.shape)

    def curvature(self, p: Floats) -> Floats:
        # With a tree for each class, XGBoost doubles it: all of them step at once.
        return p * (1 - p) * (1 if self.classes == 2 else 2)

    def each_row(self, score: Floats) -> Floats:
        p = self.predict(score)
        right = np.where(self.truth, p, 1 - p if self.classes == 2 else 0)
        return -np.log(right.reshape(-1, self.lines, right.shape[1]).sum(axis=1).clip(RAREST))


def loss_for(rows: Samples) -> Loss:
    return LogLoss(rows) if rows.classes else SquaredLoss(rows)
