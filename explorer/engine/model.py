"""A model that learns from a whole table at once: a sharpener, or a conditioner around one."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array
from explorer.engine.columns import Feature, as_column
from explorer.engine.dataset import TASK, Dataset
from explorer.engine.errors import InputError
from explorer.engine.options import Option, declared, setting
from explorer.engine.predictor import Predictor
from explorer.engine.step import Step

Progress = Callable[[float, float], None]  # (done, total); it may raise, to cancel the work

ORDER = Option(
    "breadth",
    "Order",
    "Which open node of a tree comes next: level by level, branch by branch, or the most useful.",
    choices=("breadth", "depth", "best"),
)
LARGEST_COUNT = 2**22  # weights up to this total are counted in whole numbers, which is faster


@dataclass(repr=False, eq=False, kw_only=True)
class Model(Predictor):
    seed: int = setting(
        0, "Seed", "The same seed gives the same model.", int, low=0, high=2**32 - 1
    )
    task: str | None = declared(TASK)
    class_weight: Mapping[Any, float] | str | None = None  # {label: weight}, or "balanced"

    def learn_from(
        self, data: Dataset, weights: Array, progress: Progress, executor: Executor | None
    ) -> None:
        raise NotImplementedError

    def check_data(self, data: Dataset) -> None:
        """Refuse a table that it cannot learn from."""

    def steps(self, order: str = "breadth") -> list[Step]:
        """Return the decisions that built the fitted model, in order."""
        raise NotImplementedError

    def at(self, step: int, order: str = "breadth") -> Self:
        """Return the fitted model as it stood after so many of its `steps`."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """How many questions the fitted model holds."""
        raise NotImplementedError

    @property
    def oob_error(self) -> float | None:
        """The error on rows that were left out of training by chance; None if none were."""
        return None

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        progress: Progress | None = None,
        executor: Executor | None = None,
    ) -> Self:
        """Learn from a `Dataset`, or from rows X and their targets y. Return the model."""
        self.check()
        if isinstance(X, Dataset) != (y is None):
            raise InputError("Call fit(data) with a Dataset, or fit(X, y) with rows and targets.")
        task = self.inherited("task")
        data = X.for_task(task) if y is None else Dataset.of(X, y, task=task)
        if not len(data):
            raise InputError("There are no rows to learn from.")
        self.check_data(data)
        # Learn on a copy, so that a fit that fails or is cancelled leaves this model as it was.
        model = type(self)(**self.get_params(deep=False))
        model.data_ = data
        model.sample_weight_ = _sample_weights(sample_weight, len(data))
        weights = model.sample_weight_ * _class_weights(self.inherited("class_weight"), data)
        if not weights.any():
            raise InputError("Every row has weight 0, so there is nothing to learn from.")
        model.weights_ = _as_counts(weights)
        model.learn_from(data, model.weights_, progress or (lambda done, total: None), executor)
        vars(self).update(vars(model))
        self.data_: Dataset
        self.sample_weight_: Array
        self.weights_: Array  # sample weight × class weight
        return self

    def grow(self, X: Any, y: Any = None, order: str = "breadth", **fit: Any) -> Iterator[Step]:
        """Fit, and go through the decisions one by one. Each prints as a sentence."""
        ORDER.check("order", order)
        return iter(self.fit(X, y, **fit).steps(order))

    def inherited(self, name: str) -> Any:
        """Return a setting that an inner model may give if the outer one does not."""
        return getattr(self, name)

    @property
    def regressor(self) -> bool:
        return self.inherited("task") == "regression" or super().regressor

    def with_state(self, **learnt: Any) -> Self:
        """Return a copy, with some of what was learnt replaced."""
        twin = copy(self)
        vars(twin).update(learnt)
        return twin


def check_step(step: int, steps: int) -> None:
    Option(0, "Step", "", int, low=0, high=steps).check("step", step)


def _sample_weights(given: Any, rows: int) -> Array:
    if given is None:
        return np.ones(rows)
    weights = Feature("sample_weight").encode(as_column(given))
    if weights.shape != (rows,):
        raise InputError(f"sample_weight needs {rows} values, but its shape is {weights.shape}.")
    if not (weights >= 0).all():
        raise InputError("sample_weight must be 0 or more in every row.")
    return weights


def _class_weights(given: Mapping[Any, float] | str | None, data: Dataset) -> Array | int:
    if given is None:
        return 1
    if data.classes is None:
        raise InputError("Class weights need classes, but the target is a number.")
    labels = data.classes.tolist()
    if given == "balanced":
        counts = np.bincount(data.outcome)
        return len(data) / (np.count_nonzero(counts) * counts[data.outcome])
    if not isinstance(given, Mapping):
        raise InputError(f'class_weight must be {{label: weight}} or "balanced", not {given!r}.')
    for label, weight in given.items():
        if label not in labels:
            raise InputError(f"class_weight names {label!r}, but the classes are {labels}.")
        Option(1, "Weight", "", float, low=0, high=1e12).check(f"The weight of {label!r}", weight)
    return np.array([given.get(label, 1) for label in labels], dtype=float)[data.outcome]


def _as_counts(weights: Array) -> Array:
    whole = (weights == np.rint(weights)).all() and weights.sum() <= LARGEST_COUNT
    return weights.astype(np.int64) if whole else weights
