"""A table to learn from: features, and one target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats
from explorer.engine.errors import InputError
from explorer.engine.options import SEED, Option
from explorer.engine.table.columns import Feature, as_column, as_columns, is_categorical
from explorer.engine.table.target import TASK, read_target, read_truth

TEST = Option(0.3, "Test rows", "The share of rows held out for testing.", float, 0, 1)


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
        declared = [is_categorical(column) for _, column in X.items()] if own_names else []
        features = tuple(map(Feature.of, names, columns, declared or [False] * len(names)))
        matrix = np.column_stack(list(map(Feature.encode, features, columns)))
        task = TASK.check("task", task) or ("classification" if is_categorical(y) else None)
        outcome, classes = read_target(as_column(y), len(matrix), task)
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
        """Which columns a threshold can cut: numbers, and the codes of ordered categories."""
        return np.array([feature.numeric for feature in self.features])

    @cached_property
    def X(self) -> Array:
        if all(feature.categories is None for feature in self.features):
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
        if isinstance(feature, int | np.integer) and 0 <= feature < len(self.features):
            return int(feature)
        raise InputError(f"There is no feature {feature!r}. There are: {', '.join(self.names)}.")

    def take(self, rows: Array | slice) -> Self:
        """Return some rows. The classes and categories stay, even those now absent."""
        return replace(self, matrix=self.matrix[rows], outcome=self.outcome[rows])

    def select(self, *features: str | int) -> Self:
        """Return the same rows with only these features."""
        columns = [self.column(feature) for feature in features]
        if not columns or len(set(columns)) < len(columns):
            raise InputError("Select at least one feature, and each only once.")
        chosen = tuple(self.features[j] for j in columns)
        return replace(self, matrix=np.ascontiguousarray(self.matrix[:, columns]), features=chosen)

    def split(self, test: float = 0.3, seed: int = 0) -> tuple[Self, Self]:
        """Return training and test rows, holding out about the share `test` of every class."""
        if not TEST.accepts(test) or test == 1:
            raise InputError(
                f"test must be a share from 0 up to but not including 1, not {test!r}."
            )
        order = np.random.default_rng(SEED.check("seed", seed)).permutation(len(self))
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
            times, by_name = Counter(names), dict(zip(names, columns, strict=True))
            for name in self.names:
                if times[name] != 1:
                    found = times[name] or "none"
                    raise InputError(
                        f"The model needs a column called {name!r}, and X has {found}."
                    )
            columns = [by_name[name] for name in self.names]
        if len(columns) != len(self.features):
            raise InputError(
                f"The model learnt from {len(self.features)} columns, but X has {len(columns)}."
            )
        return np.column_stack(list(map(Feature.encode, self.features, columns)))

    def encode_row(self, row: Any) -> Floats:
        """Return one row, be it a list, a dict or a DataFrame's, as a line of `matrix`."""
        if hasattr(row, "columns") and len(row) == 1:
            return self.encode(row)[0]
        if hasattr(row, "items"):
            return self.encode({name: [value] for name, value in row.items()})[0]
        return self.encode([list(row)])[0]

    def outcomes(self, other: "Dataset") -> Array:
        """Return another table's target in our codes; −1 for a class that we have not seen."""
        y = read_truth(other.y, self.classes)
        if self.classes is None:
            return y
        codes = Feature(self.target, tuple(self.classes.tolist())).encode(y)
        return np.nan_to_num(codes, nan=-1).astype(np.int64)

    def for_task(self, task: str | None) -> Self:
        """Return the same rows, with the target read as classes or as numbers."""
        if task in (None, self.task):
            return self
        outcome, classes = read_target(self.y, len(self), task)
        return replace(self, outcome=outcome, classes=classes)


def rank(values: Floats) -> Array:
    """Number the distinct values from 1 up. A missing value is 0."""
    order = values.argsort()
    ordered = values.take(order)
    ranks = np.empty(len(values), dtype=np.int32)
    ranks[order] = np.append(True, ordered[1:] != ordered[:-1]).cumsum() * ~np.isnan(ordered)
    return ranks
