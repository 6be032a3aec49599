"""scikit-learn's trees and ensembles. They round x to float32 and send x ≤ t left, except for
histogram gradient boosting, which keeps float64."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from explorer.adoption.plan import (
    Cuts,
    Part,
    Plan,
    above_in_float32,
    bits_set,
    outputs_of,
    refuse,
    unfitted,
    unknown_link,
)
from explorer.engine.arrays import Ints
from explorer.engine.batch.outlines import Outline

NAME = "scikit-learn"
IDENTITY = ("squared_error", "absolute_error", "huber", "quantile")


def read(model: Any) -> Plan | None:
    kinds = {kind.__name__ for kind in type(model).__mro__}
    reader = next((reader for kind, reader in READERS.items() if kind in kinds), None)
    if reader is None:
        return None
    if not hasattr(model, "n_features_in_"):
        unfitted(model)
    if getattr(model, "n_outputs_", 1) > 1:
        refuse(type(model).__name__, f"it predicts several targets at once, {model.n_outputs_}")
    if not hasattr(model, "score"):
        refuse(type(model).__name__, "it predicts no target")
    names = getattr(model, "feature_names_in_", None)
    about = model.n_features_in_, names if names is None else list(names)
    plan = Plan(NAME, "sum", [], *about, getattr(model, "classes_", None))
    plan.outputs, plan.class_weight = outputs_of(model), getattr(model, "class_weight", None)
    return reader(model, plan)


def _part(estimator: Any, columns: Ints | None = None) -> Part:
    if not hasattr(estimator, "tree_"):
        refuse(NAME, f"its members are {type(estimator).__name__}s, not trees")
    tree = estimator.tree_
    children = np.column_stack([tree.children_left, tree.children_right])
    inner = (children[:, 0] >= 0).nonzero()[0]
    column, missing = tree.feature[inner], tree.missing_go_to_left[inner] == 0
    column = column if columns is None else columns[column]
    cuts = Cuts(column, above_in_float32(tree.threshold[inner]), missing.astype(int))
    value, counts = tree.value[:, 0], tree.weighted_n_node_samples[:, None]
    if hasattr(estimator, "classes_"):
        counts = counts * value
    # Its other criteria, such as the absolute error, are no measure of ours.
    known = estimator.criterion in ("gini", "entropy", "log_loss", "squared_error", "friedman_mse")
    return Part(cuts, Outline(children, value, counts, tree.impurity + (0 if known else np.nan)))


def _of_trees(plan: Plan, shape: str, trees: list[Any], columns: Any = None) -> Plan:
    parts = list(map(_part, trees, columns or [None] * len(trees)))
    measure = "gini" if trees[0].criterion == "gini" else "entropy"
    plain = (trees[0].tree_.weighted_n_node_samples == trees[0].tree_.n_node_samples).all()
    noun = "row" if plain else "weighted row"
    return replace(plan, shape=shape, parts=parts, measure=measure, noun=noun)


def _tree(model: Any, plan: Plan) -> Plan:
    return _of_trees(plan, "tree", [model])


def _forest(model: Any, plan: Plan) -> Plan:
    plan.bag = partial(_bag, copy(model))
    return _of_trees(
        plan, "forest", model.estimators_, getattr(model, "estimators_features_", None)
    )


def _bag(model: Any, member: int) -> Ints:
    """`estimators_samples_` draws every member's bag, so ask it of a forest with only this one."""
    alone, one = copy(model), slice(member, member + 1)
    alone.estimators_, alone._seeds = model.estimators_[one], getattr(model, "_seeds", [])[one]
    return alone.estimators_samples_[0]


def _adaboost(model: Any, plan: Plan) -> Plan:
    rounds = slice(len(model.estimators_))
    plan.says, plan.errors = model.estimator_weights_[rounds], model.estimator_errors_[rounds]
    return _of_trees(plan, "forest" if plan.classes is None else "chain", model.estimators_)


def _gradient_boosting(model: Any, plan: Plan) -> Plan:
    if model.init not in (None, "zero"):
        refuse(type(model).__name__, f"it starts from another model, {model.init!r:.60}")
    double = 1 + (model.loss == "exponential")  # that loss's score is half the log odds
    start = model._raw_predict_init(np.zeros((1, plan.width), dtype=np.float32))[0] * double
    scores = [[_part(tree).times(double) for tree in trees] for trees in model.estimators_.T]
    plan.rate = model.learning_rate
    return plan.with_scores(start, scores)


def _histograms(model: Any, plan: Plan) -> Plan:
    if plan.classes is None and model.loss not in IDENTITY:
        unknown_link(NAME, str(model.loss))
    columns = np.arange(plan.width)
    if model.is_categorical_ is not None:  # its trees see the categories first, as codes
        columns = np.argsort(~model.is_categorical_, kind="stable")
        labels = model._preprocessor.named_transformers_["encoder"].categories_
        plan.categories = dict(zip(columns.tolist(), (x.tolist() for x in labels), strict=False))

    def part(tree: Any) -> Part:
        nodes, inner = tree.nodes, tree.nodes[tree.nodes["is_leaf"] == 0]
        children = np.column_stack([nodes["left"], nodes["right"]]).astype(int)
        children[nodes["is_leaf"] == 1] = -1
        threshold = np.nextafter(inner["num_threshold"], np.inf)
        cuts = Cuts(
            columns[inner["feature_idx"]], threshold, 1 - inner["missing_go_to_left"].astype(int)
        )
        for i in inner["is_categorical"].nonzero()[0]:
            cuts.sets[i] = bits_set(~tree.raw_left_cat_bitsets[inner["bitset_idx"][i]])
        return Part.of_numbers(cuts, children, nodes["value"], nodes["count"])

    plan.l2 = model.l2_regularization
    scores = [list(map(part, trees)) for trees in zip(*model._predictors, strict=True)]
    return plan.with_scores(model._baseline_prediction.ravel(), scores)


READERS = {
    "BaseDecisionTree": _tree,
    "BaseForest": _forest,
    "BaseBagging": _forest,
    "BaseWeightBoosting": _adaboost,
    "BaseGradientBoosting": _gradient_boosting,
    "BaseHistGradientBoosting": _histograms,
}
