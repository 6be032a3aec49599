"""Other libraries' trees as fitted models of ours.

A library's file writes its model down as a `Plan`. `pipelines` and `tables` trace the columns that
it reads to the user's, `restating` puts its cuts in those terms, `models` fills one of our forms,
and `checking` compares the predictions. No library is imported: its model is already at hand.
"""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.adoption import from_catboost, from_lightgbm, from_ours, from_sklearn, from_xgboost
from explorer.adoption.checking import Mismatch, check, check_class_order
from explorer.adoption.files import read_file
from explorer.adoption.models import Filling
from explorer.adoption.pipelines import Untraceable, transformed, unwrapped
from explorer.adoption.plan import Plan, refuse
from explorer.adoption.restating import restated
from explorer.adoption.tables import Rows, Transformed, columns_of, table_of
from explorer.engine.errors import InputError
from explorer.engine.model import Model
from explorer.engine.predictor import Predictor
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.weights import sample_weights

LIBRARIES = {
    "xgboost": from_xgboost,
    "lightgbm": from_lightgbm,
    "catboost": from_catboost,
    "sklearn": from_sklearn,
}


def is_foreign(thing: Any) -> bool:
    """Whether it is another library's object, for `adopt` to read or to refuse."""
    return bool(_libraries(thing))


def adopt(model: Any, X: Any = None, y: Any = None, sample_weight: Any = None) -> Any:
    """Return a model of scikit-learn, XGBoost, LightGBM or CatBoost as a fitted model of ours.

    It may be inside a Pipeline or a search, or be a saved JSON or text file. The rows, (X, y) or
    a Dataset, are what its nodes count; with none, they show the counts that it stores.
    """
    if (X is None or isinstance(X, Dataset)) != (y is None):
        raise InputError("Call adopt(model, X, y), adopt(model, data) or adopt(model).")
    before, inner = unwrapped(model)
    if isinstance(inner, Predictor):
        _ = inner.data  # refuses if it is not fitted
        if not before:
            return inner
    if isinstance(inner, Model) and from_ours.read(inner) is None:
        return _renamed(inner, before)
    plan = _plan(inner)
    names, width = plan.names, plan.width
    if before:
        names, width = getattr(before[0], "feature_names_in_", None), _width(before[0], X, plan)
    rows = Rows.of(X, None if names is None else list(names), width)
    if X is not None and not len(rows):
        raise InputError("X has no rows. To draw a model from its own counts, call adopt(model).")
    try:
        return _adopted(plan, before, rows, y, sample_weight)
    except (Untraceable, Mismatch):
        if not before:
            raise
    if isinstance(inner, Model):
        return _renamed(inner, before)
    if X is not None:
        with warnings.catch_warnings(action="ignore"):  # that X has names, or has none
            outputs = transformed(before, rows.take(np.arange(len(rows))))
        X, y = outputs, X.y if isinstance(X, Dataset) else y
    rows = replace(Rows.of(X, None, plan.width), names=_names(before, plan.width), named=True)
    return _adopted(plan, [], rows, y, sample_weight, after=before)


def _libraries(thing: Any) -> list[Any]:
    packages = {kind.__module__.partition(".")[0] for kind in type(thing).__mro__}
    return [reader for package, reader in LIBRARIES.items() if package in packages]


def _plan(model: Any) -> Plan:
    if isinstance(model, str | os.PathLike):
        plan: Plan | None = read_file(model)
    elif isinstance(model, Plan):
        plan = model
    else:
        plan = [*_libraries(model), from_ours][0].read(model)
    if plan is None:
        raise InputError(
            f"A {type(model).__name__} cannot be adopted. What can be is a tree, forest, bagging "
            "or boosting of scikit-learn, or a model of XGBoost, LightGBM or CatBoost."
        )
    if not plan.parts:
        refuse(plan.library, "it has no trees")
    return plan


def _width(first: Any, X: Any, plan: Plan) -> int:
    if hasattr(first, "n_features_in_"):
        return int(first.n_features_in_)
    return (
        plan.width if X is None else len(X.features) if isinstance(X, Dataset) else np.shape(X)[1]
    )


def _adopted(
    plan: Plan, before: Sequence[Any], rows: Rows, y: Any, weights: Any, after: Sequence[Any] = ()
) -> Model:
    """The rows have yet to pass the transformers `before`, and have passed those `after`."""
    columns = columns_of(plan, before, rows)
    data = table_of(columns, rows, y)
    data = Transformed.after(after, data) if after else data
    questions, outlines = restated(columns, plan.parts)
    model = Filling(plan, data, questions, outlines, sample_weights(weights, len(data))).model()
    check(model, columns.plan, before, rows)
    check_class_order(model, columns.plan)
    return model


def _names(before: Sequence[Any], width: int) -> list[str]:
    """Return what the transformers call their outputs."""
    names = None
    for step in before:
        try:
            names = step.get_feature_names_out(names)
        except (AttributeError, TypeError, ValueError):  # it does not name them
            names = None
    if names is None or len(set(names)) != width:
        return [f"output{j}" for j in range(width)]
    # An output under its input's name would pass for the table's own column.
    count = getattr(before[0], "n_features_in_", 0)
    inputs = set(getattr(before[0], "feature_names_in_", [f"x{j}" for j in range(count)]))
    return [f"transformed {name}" if name in inputs else str(name) for name in names]


def _renamed(model: Model, before: Sequence[Any]) -> Model:
    """Fit a model of ours again on its own rows, now named. The same seed gives the same model."""
    data = model.data
    names = _names(before, len(data.features))
    features = tuple(replace(f, name=name) for f, name in zip(data.features, names, strict=True))
    table = Transformed.after(before, replace(data, features=features, named=True))
    return model.with_state().fit(table, sample_weight=model.sample_weight_)
