"""A model that learns from a whole table at once: a sharpener, or a conditioner around one."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from explorer.engine.arrays import Array, Ints
from explorer.engine.errors import InputError
from explorer.engine.options import SEED, Option, declared, index_into
from explorer.engine.predictor import Predictor
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.target import TASK, check_repeats
from explorer.engine.table.weights import as_counts, class_weights, sample_weights

Progress = Callable[[float, float], None]  # (done, total); it may raise, to cancel the work

ORDER = Option(
    "breadth",
    "Order",
    "Which open node of a tree comes next: level by level, branch by branch, or the most useful.",
    choices=("breadth", "depth", "best"),
)
ONE_ORDER = "order has no effect unless the sharpener is a tree."


@dataclass(repr=False, eq=False, kw_only=True)
class Model(Predictor):
    form: ClassVar[Any]  # how it is drawn: a `Form`, or a key of `explorer.forms.FORMS`
    any_order: ClassVar[bool] = False  # whether its steps can be taken in another order

    seed: int = declared(SEED)
    task: str | None = declared(TASK)
    class_weight: Mapping[Any, float] | str | None = None  # {label: weight}, or "balanced"

    def build(self, progress: Progress, executor: Executor | None) -> None:
        """Build the model from `data`, under `weights_`."""
        raise NotImplementedError

    def check_data(self, data: Dataset) -> None:
        """Refuse a table that it cannot learn from, or on which a setting would do nothing."""
        self._refuse_idle(data)

    def check(self) -> None:
        super().check()
        self._refuse_idle(None)

    def idle(self, data: Dataset | None = None) -> dict[str, str]:
        """Return the settings that can have no effect, each with the reason."""
        return {}

    def _refuse_idle(self, data: Dataset | None) -> None:
        for name, reason in self.idle(data).items():
            if self.was_set(name):
                raise InputError(reason)

    def was_set(self, name: str) -> bool:
        return bool(getattr(self, name) != self.options()[name].default)

    def check_order(self, order: str) -> None:
        if ORDER.check("order", order) != ORDER.default and not self.any_order:
            raise InputError(ONE_ORDER)

    def steps(self, order: str = "breadth") -> list[Step]:
        """Return the decisions that built the fitted model, in order."""
        raise NotImplementedError

    def at(self, step: int, order: str = "breadth") -> Self:
        """Return the fitted model as it stood after so many of its `steps`."""
        raise NotImplementedError

    @property
    def layers(self) -> tuple[Any, Any]:
        """Its conditioner, or None, and its sharpener."""
        return None, self

    @property
    def size(self) -> int:
        """How many questions the fitted model holds."""
        raise NotImplementedError

    @property
    def validation_rows(self) -> Ints:
        """The training rows that it kept back, to judge itself by."""
        return np.zeros(0, dtype=int)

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
        # Learn on a copy, so that a fit that fails or is cancelled leaves this model as it was.
        model = self.unlearnt(X, y, sample_weight)
        model.build(progress or (lambda *_: None), executor)
        vars(self).update(vars(model))
        return self

    def unlearnt(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Return a new model that has read and checked its rows, but has learnt nothing yet."""
        self.check()
        if isinstance(X, Dataset) != (y is None):
            raise InputError("Call fit(data) with a Dataset, or fit(X, y) with rows and targets.")
        task = self.inherited("task") or self.promised_task(y)
        data = X.for_task(task) if y is None else Dataset.of(X, y, task=task)
        if not len(data):
            raise InputError("There are no rows to learn from.")
        if data.classes is not None:
            check_repeats(data.outcome, data.target)
        self.check_data(data)
        model = type(self)(**self.get_params(deep=False))
        model.data_ = data
        model.sample_weight_ = sample_weights(sample_weight, len(data))
        weights = model.sample_weight_ * class_weights(self.inherited("class_weight"), data)
        if not weights.any():
            raise InputError("Every row has weight 0, so there is nothing to learn from.")
        model.weights_ = as_counts(weights)
        self.data_: Dataset
        self.sample_weight_: Array
        self.weights_: Array  # sample weight × class weight
        return model

    def grow(self, X: Any, y: Any = None, order: str = "breadth", **fit: Any) -> Iterator[Step]:
        """Fit, and go through the decisions one by one. Each prints as a sentence."""
        self.check_order(order)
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
    index_into("step", step, steps + 1)
