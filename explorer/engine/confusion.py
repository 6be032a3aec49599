"""Scores for when one kind of mistake costs more than the other."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Ints
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.cells import as_column, holds_numbers
from explorer.engine.table.columns import Feature, in_order, labels_of
from explorer.engine.table.reading import is_missing
from explorer.engine.table.target import MOST_CLASSES

BETA = Option(3.0, "β", "How many times more recall matters than precision.", float, 0, 1000)


@dataclass(frozen=True, eq=False, repr=False)
class Confusion:
    """`matrix[i, j]` counts the rows of `classes[i]` that were predicted as `classes[j]`."""

    matrix: Ints
    classes: list[Any]
    positive: Any  # the class that is being looked for; all the others are negative

    @classmethod
    def count(cls, true: Ints, said: Ints, classes: list[Any], positive: Any) -> Self:
        """Count rows, given each one's true and predicted index into `classes`."""
        K = len(classes)
        return cls(np.bincount(true * K + said, minlength=K * K).reshape(K, K), classes, positive)

    @property
    def wanted(self) -> int:
        if self.positive is None:
            raise InputError(f"Say which class is looked for: positive, among {self.classes}.")
        return self.classes.index(self.positive)

    @property
    def tp(self) -> int:
        """True positives: found."""
        return int(self.matrix[self.wanted, self.wanted])

    @property
    def fn(self) -> int:
        """False negatives: missed."""
        return int(self.matrix[self.wanted].sum()) - self.tp

    @property
    def fp(self) -> int:
        """False positives: false alarms."""
        return int(self.matrix[:, self.wanted].sum()) - self.tp

    @property
    def tn(self) -> int:
        """True negatives: rightly left alone."""
        return int(self.matrix.sum()) - self.tp - self.fn - self.fp

    @property
    def accuracy(self) -> float:
        return _share(self.matrix.trace(), self.matrix.sum())

    @property
    def recall(self) -> float:
        """The share of the positives that were found."""
        return _share(self.tp, self.tp + self.fn)

    @property
    def precision(self) -> float:
        """The share of the alarms that were true."""
        return _share(self.tp, self.tp + self.fp)

    def f_beta(self, beta: float = BETA.default) -> float:
        """Return F_β, in which one miss weighs as much as β² false alarms."""
        beta = BETA.check("beta", beta)
        found = (1 + beta**2) * self.tp
        return _share(found, found + beta**2 * self.fn + self.fp)

    def __repr__(self) -> str:
        rows = [["", *(f"said {label}" for label in self.classes)]]
        for label, counts in zip(self.classes, self.matrix.tolist(), strict=True):
            rows.append([f"truly {label}", *(f"{count:,}" for count in counts)])
        width = max(len(cell) for row in rows for cell in row)
        return "\n".join("  ".join(cell.rjust(width) for cell in row) for row in rows)


def confusion(truth: Any, predicted: Any, positive: Any = None) -> Confusion:
    """Count who was taken for what. Of two classes, the later is `positive` unless one is named."""
    columns = as_column(truth), as_column(predicted)
    if columns[0].ndim != 1 or columns[0].shape != columns[1].shape or not len(columns[0]):
        sizes = " and ".join(str(column.size) for column in columns)
        raise InputError(f"Scoring needs two lists of labels of the same length, not {sizes}.")
    if any(map(is_missing, {*columns[0].tolist(), *columns[1].tolist()})):
        raise InputError("A label is missing, so its row cannot be scored.")
    columns = _spelt_alike(*columns)
    labels = {*columns[0].tolist(), *columns[1].tolist()}
    if positive is not None and not np.isnan(code := Feature("y", (*labels,)).read(positive)):
        positive = [*labels][int(code)]
    if len(labels) > MOST_CLASSES:
        raise InputError(f"There are {len(labels):,} different labels. Are they classes?")
    if positive is not None and positive not in labels and len(labels) > 1:
        raise InputError(f"positive is {positive!r}, but the classes are {in_order(labels)}.")
    classes = in_order(labels | {positive} - {None})
    true, said = (Feature("y", tuple(classes)).encode(column).astype(int) for column in columns)
    if positive is None and len(classes) == 2:
        positive = classes[-1]
    return Confusion.count(true, said, classes, positive)


def _spelt_alike(truth: Array, said: Array) -> tuple[Array, Array]:
    """Return both in one spelling: True beside "TRUE", or "1" beside 1, is no mistake."""

    def variety(pair: tuple[Array, Array]) -> tuple[int, int]:
        labels = {*pair[0].tolist(), *pair[1].tolist()}
        return len(labels), len(set(map(type, labels)))

    pair = min([(_respelt(truth, said), said), (truth, _respelt(said, truth))], key=variety)
    if holds_numbers(truth) != holds_numbers(said) and set(pair[0]).isdisjoint(pair[1]):
        one, other = truth.tolist()[0], said.tolist()[0]
        raise InputError(
            f"The true labels are such as {one!r}, but those predicted such as {other!r}."
        )
    return pair


def _respelt(labels: Array, like: Array) -> Array:
    spelling = Feature("y", labels_of("y", like))
    codes = spelling.encode(labels)
    return np.where(np.isnan(codes), labels.astype(object), spelling.decode(codes))


def recall(truth: Any, predicted: Any, positive: Any = None) -> float:
    return confusion(truth, predicted, positive).recall


def precision(truth: Any, predicted: Any, positive: Any = None) -> float:
    return confusion(truth, predicted, positive).precision


def f_beta(truth: Any, predicted: Any, beta: float = BETA.default, positive: Any = None) -> float:
    return confusion(truth, predicted, positive).f_beta(beta)


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
