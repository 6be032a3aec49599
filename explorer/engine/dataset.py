"""A table to learn from: features, and one target."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats
from explorer.engine.columns import Feature, as_column, as_columns, holds_numbers
from explorer.engine.errors import InputError
from explorer.engine.options import Option

MOST_WHOLE_CLASSES = 20

TASK = Option(
    None,
    "Task",
    "Predict a class or a number. By default the target decides.",
    choices=("classification", "regression"),
    optional=True,
)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows as the engine reads them. `X` and `y` give them back as the user wrote them."""

    matrix: Floats  # rows × features: numbers or category codes, NaN where missing
    outcome: Array  # each row's index into `classes`, or its number in regression
    features: tuple[Feature, ...]
    classes: Array | None  # sorted; None in regression
    target: str = "y"
    name: str = "data"
    notes: tuple[str, ...] = ()  # what was done to the file that it came from
    credit: str = ""
    named: bool = True  # False if the features' names are only our x0, x1, ...

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        names: Sequence[str] | None = None,
        task: str | None = None,
        **about: Any,
    ) -> Self:
        """Build one from an array, a list of rows, a dict of columns or a DataFrame."""
        own_names, columns = as_columns(X)
        names = own_names if names is None else names
        about.setdefault("named", names is not None)
        about.setdefault("target", str(getattr(y, "name", None) or "y"))
        names = [f"x{j}" for j in range(len(columns))] if names is None else list(names)
        if not columns or not len(columns[0]):
            raise InputError("X must have at least one row and one column.")
        if len(set(names)) != len(columns):
            raise InputError(f"X has {len(columns)} columns, and each needs a name of its own.")
        declared = [str(dtype) == "category" for dtype in getattr(X, "dtypes", columns[:0])]
        features = tuple(map(Feature.of, names, columns, declared or [False] * len(names)))
        matrix = np.column_stack(list(map(Feature.encode, features, columns)))
        outcome, classes = _read_target(as_column(y), len(matrix), TASK.check("task", task))
        return cls(matrix, outcome, features, classes, **about)

    def __len__(self) -> int:
        return len(self.matrix)

    def __repr__(self) -> str:
        goal = "a number" if self.classes is None else f"{len(self.classes)} classes"
        size = f"{len(self):,} rows, {len(self.features)} features"
        return f"<{self.name}: {size}, target {self.target!r} ({goal})>"

    @property
    def task(self) -> str:
        return "regression" if self.classes is None else "classification"

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def numeric(self) -> Bools:
        """Which columns hold numbers."""
        return np.array([feature.categories is None for feature in self.features])

    @cached_property
    def X(self) -> Array:
        if self.numeric.all():
            return self.matrix
        return np.column_stack(list(map(Feature.decode, self.features, self.matrix.T)))

    @property
    def y(self) -> Array:
        return self.outcome if self.classes is None else self.classes[self.outcome]

    @cached_property
    def ranks(self) -> Array:
        """The `rank` of every column: features × rows."""
        return np.array([rank(column) for column in self.matrix.T])

    def __getstate__(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self)}

    def column(self, feature: str | int) -> int:
        """Return the index of a feature, given its name or its index."""
        if feature in self.names:
            return self.names.index(str(feature))
        if not isinstance(feature, str) and 0 <= feature < len(self.features):
            return int(feature)
        raise InputError(f"There is no feature {feature!r}. There are: {', '.join(self.names)}.")

    def take(self, rows: Array | slice) -> Self:
        """Return some rows. The classes and categories stay, even those now absent."""
        return replace(self, matrix=self.matrix[rows], outcome=self.outcome[rows])

    def select(self, *features: str | int) -> Self:
        """Return the same rows with only these features."""
        columns = [self.column(feature) for feature in features]
        chosen = tuple(self.features[j] for j in columns)
        return replace(self, matrix=np.ascontiguousarray(self.matrix[:, columns]), features=chosen)

    def split(self, test: float = 0.3, seed: int = 0) -> tuple[Self, Self]:
        """Return training and test rows, holding out about the share `test` of every class."""
        if not 0 <= test < 1:
            raise InputError(f"test must be a share from 0 up to but not including 1, not {test}.")
        order = np.random.default_rng(seed).permutation(len(self))
        if self.classes is not None:
            order = order[np.argsort(self.outcome[order], kind="stable")]
        held = np.zeros(len(self), dtype=bool)
        held[order] = np.diff(np.floor(np.arange(len(self) + 1) * test + 1e-9)) > 0
        return self.take(~held), self.take(held)

    def encode(self, X: Any) -> Floats:
        """Return new rows as a matrix like ours. Named columns are found by name."""
        if isinstance(X, Dataset):
            if X.features == self.features:
                return X.matrix
            X = dict(zip(X.names, X.X.T, strict=True)) if X.named else X.X
        names, columns = as_columns(X)
        if names is not None and self.named:
            if absent := [name for name in self.names if name not in names]:
                raise InputError(f"The model needs a column called {absent[0]!r}, and X has none.")
            columns = [columns[names.index(name)] for name in self.names]
        if len(columns) != len(self.features):
            raise InputError(
                f"The model learnt from {len(self.features)} columns, but X has {len(columns)}."
            )
        return np.column_stack(list(map(Feature.encode, self.features, columns)))

    def outcomes(self, other: "Dataset") -> Array:
        """Return another table's target in our codes; −1 for a class that we have not seen."""
        if self.classes is None:
            return Feature(self.target).encode(other.y)
        codes = Feature(self.target, tuple(self.classes.tolist())).encode(other.y)
        return np.nan_to_num(codes, nan=-1).astype(np.int64)

    def for_task(self, task: str | None) -> Self:
        """Return the same rows, with the target read as classes or as numbers."""
        if task in (None, self.task):
            return self
        outcome, classes = _read_target(self.y, len(self), task)
        return replace(self, outcome=outcome, classes=classes)


def rank(values: Floats) -> Array:
    """Number the distinct values from 1 up. A missing value is 0."""
    order = values.argsort()
    ordered = values.take(order)
    ranks = np.empty(len(values), dtype=np.int32)
    ranks[order] = np.append(True, ordered[1:] != ordered[:-1]).cumsum() * ~np.isnan(ordered)
    return ranks


def guess_task(y: Array) -> str:
    """Text gives classes, and so do a few whole numbers; any other numbers give regression."""
    if not holds_numbers(y):
        return "classification"
    values = np.unique(y.astype(float))
    few = len(values) <= MOST_WHOLE_CLASSES and (values == np.round(values)).all()
    # A short list of prices has few values only because it is short: they are wide apart, and
    # hardly one repeats.
    prices = len(values) > max(len(y) / 2, 2) and np.ptp(values) > MOST_WHOLE_CLASSES
    return "classification" if few and not prices else "regression"


def _read_target(y: Array, rows: int, task: str | None) -> tuple[Array, Array | None]:
    if y.shape not in ((rows,), (rows, 1)):
        raise InputError(f"X has {rows} rows, so y needs {rows} values; its shape is {y.shape}.")
    y = y.ravel()
    if holds_numbers(y):
        Feature("y").encode(y)  # infinity is no label, whatever the task
    target = Feature("y") if (task or guess_task(y)) == "regression" else Feature.of("y", y, True)
    outcome = target.encode(y)
    if (gaps := np.isnan(outcome)).any():
        raise InputError(f"y is missing in row {gaps.argmax()} (counting from 0).")
    if target.categories is None:
        return outcome, None
    return outcome.astype(np.int64), np.array(target.categories, dtype=y.dtype)
