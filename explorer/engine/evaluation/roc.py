"""Every threshold at once: the ROC and precision-recall curves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.confusion import confusion
from explorer.engine.errors import InputError
from explorer.engine.table.cells import as_column, holds_numbers
from explorer.engine.table.columns import Feature


@dataclass(frozen=True, eq=False)
class Roc:
    """At point i, every row that scores `thresholds[i]` or more is called positive."""

    thresholds: Floats  # falling, from ∞
    tp: Ints
    fp: Ints

    @classmethod
    def of(cls, positive: Bools, scores: Floats) -> "Roc":
        """Lower the threshold past one score at a time. Rows that tie cross it together."""
        order = np.argsort(-scores)
        positive, scores = positive[order], scores[order]
        last = np.append(scores[1:] != scores[:-1], True)
        tp, fp = positive.cumsum()[last], (~positive).cumsum()[last]
        return cls(np.append(np.inf, scores[last]), np.append(0, tp), np.append(0, fp))

    @property
    def recall(self) -> Floats:
        """The share of the positives that are found: the true positive rate."""
        return self.tp / self.tp[-1]

    @property
    def false_alarm_rate(self) -> Floats:
        """The share of the negatives that are called positive: the false positive rate."""
        return self.fp / self.fp[-1]

    @property
    def precision(self) -> Floats:
        """The share of the alarms that are true. With no alarm, none is false: it is 1."""
        return np.append(1, self.tp[1:] / (self.tp + self.fp)[1:])

    @property
    def auc(self) -> float:
        """The area under the ROC curve: the chance that a positive outscores a negative."""
        return float(np.diff(self.false_alarm_rate) @ (self.recall[1:] + self.recall[:-1]) / 2)

    @property
    def average_precision(self) -> float:
        """The area under the steps of the precision-recall curve."""
        return float(np.diff(self.recall) @ self.precision[1:])


def roc(truth: Any, scores: Any, positive: Any = None) -> Roc:
    """Rank rows by a score for the class `positive`: of two, the later unless one is named."""
    truth, scores = as_column(truth), as_column(scores)
    if truth.ndim != 1:
        raise InputError("Give the true labels, then a score for each: roc(y, scores).")
    if scores.ndim != 1 or scores.shape != truth.shape:
        raise InputError(
            f"An ROC curve needs one score for each of the {len(truth):,} labels, such as "
            f"predict_proba(X)[:, 1], and these have the shape {scores.shape}."
        )
    counts = confusion(truth, truth, positive)
    if not holds_numbers(scores) or not np.isfinite(scores.astype(float)).all():
        raise InputError("Every score must be a number, and none may be missing.")
    if len(present := np.flatnonzero(counts.matrix.diagonal())) < 2:
        only = counts.classes[present[0]]
        raise InputError(f"An ROC curve compares two classes, and every row here is {only!r}.")
    wanted = Feature("y", tuple(counts.classes)).encode(truth) == counts.wanted
    return Roc.of(wanted, scores.astype(float))
