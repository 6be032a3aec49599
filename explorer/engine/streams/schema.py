"""A stream's columns and classes, which are only discovered as its rows arrive."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Bools, Ints
from explorer.engine.errors import InputError
from explorer.engine.table.columns import Feature, as_column, holds_numbers, in_order, is_missing
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.target import MOST_CLASSES

HEAD = 500  # rows in which everything usually turns up
MOST_CATEGORIES = 1000  # in one column: every active leaf keeps a counter for each, and each class


def read(known: Dataset | None, filled: Bools | None, X: Any, y: Any) -> Dataset:
    """Return new rows in the codes of `known`, extended by any new classes and categories.

    `filled` tells which columns have had a value yet: the others may still turn out to be text.
    """
    if isinstance(X, Dataset) != (y is None):
        raise InputError("Call learn(data) with a Dataset, or learn(X, y) with rows and labels.")
    new = X if y is None else Dataset.of(X, y, task="classification")
    _check_classes(new)
    if known is not None and filled is not None:
        new = _recoded(_aligned(known, new), known, filled)
    if len(np.asarray(new.classes)) > MOST_CLASSES:
        raise InputError(f"A stream may have at most {MOST_CLASSES:,} classes.")
    for feature in new.features:
        if len(feature.categories or ()) > MOST_CATEGORIES:
            raise InputError(
                f"Column {feature.name!r} has over {MOST_CATEGORIES:,} categories, and every leaf "
                "would keep counters for each. If it names the rows, leave it out."
            )
    return new


def is_empty(X: Any, y: Any) -> bool:
    """Whether a call brings no rows, as a poll of a quiet source does."""
    if y is None:
        return isinstance(X, Dataset) and not len(X)
    columns = X.values() if isinstance(X, dict) else [X]
    return not as_column(y).size and not any(np.size(column) for column in columns)


def _check_classes(data: Dataset) -> None:
    if data.classes is None or any(isinstance(c, float) and c % 1 for c in data.classes.tolist()):
        raise InputError(
            f"A Hoeffding tree predicts classes, but the target {data.target!r} is a number."
        )


def _aligned(known: Dataset, new: Dataset) -> Dataset:
    """Put the columns in the order that the first rows had."""
    if len(new.features) != len(known.features):
        raise InputError(
            f"The stream had {len(known.features)} columns until now, "
            f"but these rows have {len(new.features)}."
        )
    if not (known.named and new.named) or new.names == known.names:
        return new
    if absent := [name for name in known.names if name not in new.names]:
        raise InputError(f"The stream had a column called {absent[0]!r}, and these rows have none.")
    return new.select(*known.names)


def _recoded(new: Dataset, known: Dataset, filled: Bools) -> Dataset:
    features, matrix = list(known.features), new.matrix.copy()
    for j, (ours, theirs) in enumerate(zip(known.features, new.features, strict=True)):
        if ours.categories != theirs.categories:
            values = theirs.decode(new.matrix[:, j])
            features[j] = _extended(ours, theirs, values, filled[j])
            matrix[:, j] = features[j].encode(values)
    classes = _merged(np.asarray(known.classes), np.asarray(new.classes))
    outcome = places(np.asarray(new.classes), classes)[new.outcome]
    return replace(known, matrix=matrix, outcome=outcome, features=tuple(features), classes=classes)


def _extended(ours: Feature, theirs: Feature, values: Array, filled: bool) -> Feature:
    """Old categories keep their codes, and new ones take the next."""
    if ours.categories is None and (filled or holds_numbers(values)):
        return ours  # which refuses text, naming the column
    offered = theirs.categories or [v for v in np.unique(values).tolist() if not is_missing(v)]
    return Feature(ours.name, tuple(dict.fromkeys([*(ours.categories or ()), *offered])))


def _merged(ours: Array, theirs: Array) -> Array:
    labels = in_order({*ours.tolist(), *theirs.tolist()})
    return ours if len(labels) == len(ours) else as_column(labels)


def places(some: Array, among: Array) -> Ints:
    """Return where each of some classes stands among more."""
    place = {label: i for i, label in enumerate(among.tolist())}
    return np.array([place[label] for label in some.tolist()], dtype=int)


class Seen:
    """The classes, categories and columns that have really come. A table may declare more."""

    def __init__(self) -> None:
        self.labels: dict[int, set[Any]] = {}  # by column; the target is column −1

    @property
    def classes(self) -> int:
        return len(self.labels.get(-1, ()))

    def values(self, column: int) -> int:
        return len(self.labels.get(column, ()))

    def news(self, data: Dataset) -> dict[int, list[tuple[int, Any]]]:
        """Return the rows that bring something new, each with its (column, label) pairs."""
        news: dict[int, list[tuple[int, Any]]] = {}
        columns = {-1: (np.asarray(data.classes).tolist(), data.outcome)}
        for j, feature in enumerate(data.features):
            # A number has just one label, None, for "has a value".
            columns[j] = feature.categories or [None], data.matrix[:, j]
        for j, (labels, codes) in columns.items():
            if self.values(j) < len(labels):
                firsts = _firsts(codes[:HEAD], labels)
                firsts = firsts if min(firsts) >= 0 else _firsts(codes, labels)
                for label, row in zip(labels, firsts, strict=True):
                    if row >= 0 and label not in self.labels.get(j, ()):
                        news.setdefault(row, []).append((j, label))
        return news

    def add(self, news: list[tuple[int, Any]]) -> None:
        for column, label in news:
            self.labels.setdefault(column, set()).add(label)


def _firsts(codes: Array, labels: Any) -> list[int]:
    """Return the first row with each label, or −1."""
    firsts, known = np.full(len(labels), -1), (~np.isnan(codes)).nonzero()[0][::-1]
    firsts[(codes[known] * (len(labels) > 1)).astype(int)] = known  # backwards: the earliest stays
    return firsts.tolist()
