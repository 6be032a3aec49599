"""Searches and pipelines unwrapped, and each column that reaches the model traced to the user's."""

import warnings
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.adoption.plan import refuse, unfitted
from explorer.engine.arrays import Array
from explorer.engine.table.reading import is_missing

NEW = "\0new"  # a category that no encoder has seen


class Untraceable(Exception):
    """A transformer, named here, whose outputs are not each a rising function of one column."""


@dataclass(frozen=True)
class Strand:
    """One column inside a pipeline: the user's `column`, put through some `steps`."""

    column: int
    dtype: Any = np.float64  # in which a scaler would work on it
    steps: tuple[Callable[[Array], Array], ...] = ()
    labels: tuple[Any, ...] | None = None  # the categories, if an encoder has read it
    scaled: bool = False

    def then(self, step: Callable[[Array], Array], **changes: Any) -> "Strand":
        return replace(self, steps=(*self.steps, step), **changes)

    def __call__(self, values: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            for step in self.steps:
                values = step(values)
        return values


def unwrapped(model: Any) -> tuple[list[Any], Any]:
    """Return the transformers that rows pass through, and the model that they then reach."""
    before = []
    while True:
        kinds = {kind.__name__ for kind in type(model).__mro__}
        if "BaseSearchCV" in kinds:
            if not model.refit:
                refuse(type(model).__name__, "with refit=False it keeps no fitted model")
            model = model.best_estimator_ if hasattr(model, "best_estimator_") else unfitted(model)
        elif "FrozenEstimator" in kinds:
            model = model.estimator
        elif "Pipeline" in kinds:
            before += [step for _, step in model.steps[:-1] if hasattr(step, "transform")]
            model = model.steps[-1][1]
        else:
            return before, model


def transformed(before: Sequence[Any], X: Any) -> Any:
    for step in before:
        X = step.transform(X)
    return X


def traced(steps: Sequence[Any], strands: list[Strand]) -> list[Strand]:
    """Return the columns that come out of some transformers, given those that go in."""
    for step in steps:
        name = type(step).__name__
        if step in (None, "passthrough") or (name == "FunctionTransformer" and step.func is None):
            continue
        if hasattr(step, "get_support"):
            strands = [strands[j] for j in step.get_support(indices=True)]
        elif name in TRACERS and type(step).__module__.startswith("sklearn."):
            strands = TRACERS[name](step, strands)
        else:
            raise Untraceable(name)
    return strands


def is_sparse(steps: Sequence[Any]) -> bool:
    """Whether transformers that can be traced hand on a sparse matrix."""
    return any(
        is_sparse([inner for _, inner in step.steps])
        if hasattr(step, "steps")
        else getattr(step, "sparse_output_", getattr(step, "sparse_output", False))
        for step in steps
    )


def _side_by_side(step: Any, strands: list[Strand]) -> list[Strand]:
    if step.transformer_weights:
        raise Untraceable("ColumnTransformer")
    found = []
    for name, inner, _ in step.transformers_:
        if inner != "drop" and (columns := step._transformer_to_input_indices[name]):
            found += traced([inner], [strands[j] for j in columns])
    return found


def _scaler(step: Any, strands: list[Strand]) -> list[Strand]:
    """Repeat a scaler's own arithmetic, in its own order and precision."""
    name, dtype = type(step).__name__, np.result_type(*(strand.dtype for strand in strands))
    sums: list[tuple[np.ufunc, Any]]
    if name == "MinMaxScaler":
        sums = [(np.multiply, step.scale_), (np.add, step.min_)]
    elif name == "StandardScaler":
        sums = [(np.subtract, step.mean_)] * step.with_mean + [
            (np.divide, step.scale_)
        ] * step.with_std
        sums = [(operation, numbers.astype(dtype)) for operation, numbers in sums]
    else:
        sums = [(np.subtract, getattr(step, "center_", None)), (np.divide, step.scale_)]
    limits = getattr(step, "feature_range", (-1, 1)) if getattr(step, "clip", False) else None

    def scale(j: int) -> Callable[[Array], Array]:
        def step(values: Array) -> Array:
            values = np.where(values == NEW, np.nan, values) if values.dtype == object else values
            values = values.astype(dtype)
            for operation, numbers in sums:
                if numbers is not None:
                    operation(values, numbers[j : j + 1], out=values)
            return values.clip(*limits) if limits else values

        return step

    return [strand.then(scale(j), dtype=dtype, scaled=True) for j, strand in enumerate(strands)]


def _gaps(values: Array) -> Array:
    return np.array(list(map(is_missing, values))) if values.dtype == object else np.isnan(values)


def _imputer(step: Any, strands: list[Strand]) -> list[Strand]:
    if not is_missing(step.missing_values):
        raise Untraceable("SimpleImputer")

    def fill(value: Any) -> Callable[[Array], Array]:
        return lambda values: np.where(_gaps(values), value, values)

    filled = zip(strands, step.statistics_, strict=True)
    found = [strand.then(fill(value)) for strand, value in filled if not is_missing(value)]
    flagged = step.indicator_.features_ if step.add_indicator else []
    return found + [strands[j].then(lambda values: 1.0 * _gaps(values)) for j in flagged]


def _encoder(step: Any, strands: list[Strand]) -> list[Strand]:
    """Ask the encoder itself what it makes of each category, of a new one and of a gap."""
    if any(strand.scaled or strand.labels for strand in strands):
        raise Untraceable(type(step).__name__)
    asked, one_hot = copy(step), hasattr(step, "drop")
    vars(asked).pop("feature_names_in_", None)
    asked.dtype, asked.sparse_output, asked.feature_name_combiner = float, False, "concat"
    asked._sklearn_output_config = {"transform": "default"}
    if step.handle_unknown == "error":
        asked.handle_unknown = "ignore" if one_hot else "use_encoded_value"
        asked.unknown_value = np.nan
    labels = [tuple(x for x in own.tolist() if not is_missing(x)) for own in step.categories_]
    probe = np.empty((max(map(len, labels)) + 2, len(labels)), dtype=object)
    for j, (known, own) in enumerate(zip(labels, step.categories_, strict=True)):
        new = NEW if own.dtype.kind in "OU" else max(known, default=0) + 1
        gap = own[-1] if len(own) > len(known) else new
        probe[:, j] = [*known, *[new] * (len(probe) - len(known) - 1), gap]
    with warnings.catch_warnings(action="ignore"):  # of the new category
        answers = asked.transform(probe)

    def look_up(known: tuple[Any, ...], answer: Array) -> Callable[[Array], Array]:
        place = {label: i for i, label in enumerate(known)}
        return lambda values: answer[[-1 if is_missing(x) else place.get(x, -2) for x in values]]

    names = asked.get_feature_names_out([str(j) for j in range(len(strands))])
    sources = (int(name.partition("_")[0]) for name in names)
    return [
        strands[j].then(look_up(labels[j], answer), labels=labels[j], dtype=step.dtype)
        for j, answer in zip(sources, answers.T, strict=True)
    ]


TRACERS: dict[str, Callable[[Any, list[Strand]], list[Strand]]] = {
    "Pipeline": lambda step, strands: traced([inner for _, inner in step.steps], strands),
    "ColumnTransformer": _side_by_side,
    "SimpleImputer": _imputer,
    **dict.fromkeys(("OneHotEncoder", "OrdinalEncoder"), _encoder),
    **dict.fromkeys(("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"), _scaler),
}
