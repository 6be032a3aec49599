"""XGBoost, by its JSON. It sends float32(x) < t left, and a set's categories right."""

import json
import sys
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.adoption.plan import (
    LOST,
    Cuts,
    Part,
    Plan,
    from_float32,
    outputs_of,
    refuse,
    unfitted,
    unknown_link,
)
from explorer.engine.arrays import Array
from explorer.engine.batch.losses import predictions

NAME = "XGBoost"
IDENTITY = tuple(
    f"reg:{loss}error" for loss in ("squared", "squaredlog", "pseudohuber", "absolute", "quantile")
)
FOR_CLASSES = ("binary:logistic", "multi:softprob", "multi:softmax")


def read(model: Any) -> Plan | None:
    xgboost = sys.modules["xgboost"]
    if isinstance(model, xgboost.Booster):  # its own predict goes on past the best round
        plan = of_json(json.loads(model.save_raw("json")), to_the_best=False)

        def outputs(X: Any) -> Array:
            rows = xgboost.DMatrix(X, enable_categorical=True)
            scores = model.predict(rows, output_margin=True, validate_features=False).astype(float)
            classes = 0 if plan.classes is None else len(plan.classes)
            scores = scores.reshape(rows.num_row(), -1)
            return predictions(np.diff(scores) if scores.shape[1] == 2 else scores, classes)

        plan.outputs = outputs
        return plan
    if not isinstance(model, xgboost.XGBModel):
        return None
    if not model.__sklearn_is_fitted__():
        unfitted(model)
    plan = of_json(json.loads(model.get_booster().save_raw("json")))
    if model.missing is not None and not np.isnan(model.missing):
        plan.absent = dict.fromkeys(range(plan.width), float(model.missing))
    plan.outputs, plan.l2 = outputs_of(model), 1 if model.reg_lambda is None else model.reg_lambda
    return plan


def of_json(saved: dict[str, Any], to_the_best: bool = True) -> Plan:
    learner = saved["learner"]
    booster, about = learner["gradient_booster"], learner["learner_model_param"]
    objective = learner["objective"]["name"]
    if booster["name"] == "gblinear":
        refuse(NAME, "its booster is gblinear, which has no trees")
    if objective not in IDENTITY + FOR_CLASSES:
        unknown_link(NAME, objective)
    if int(about.get("num_target", 1)) > 1:
        refuse(NAME, f"it predicts several targets at once, {about['num_target']}")
    model, lines = booster.get("gbtree", booster)["model"], max(int(about["num_class"]), 1)
    trees = model["trees"]
    if lines > max(len(trees), 1) or any(
        int(t["tree_param"]["size_leaf_vector"]) > 1 for t in trees
    ):
        refuse(NAME, "its leaves hold several numbers each (multi_output_tree)")
    if to_the_best and (best := learner["attributes"].get("best_iteration")) is not None:
        side_by_side = lines * int(model["gbtree_model_param"]["num_parallel_tree"])
        trees = trees[: (int(best) + 1) * side_by_side]
    scores: list[list[Part]] = [[] for _ in range(lines)]
    weights = booster.get("weight_drop") or [1] * len(trees)  # DART's
    for tree, line, weight in zip(trees, model["tree_info"], weights, strict=False):
        scores[line].append(_part(tree).times(weight))

    start = np.array(json.loads(about["base_score"]), dtype=np.float32).astype(float)
    if objective == "binary:logistic":
        start = np.log(start / (1 - start))
    classes = np.arange(max(lines, 2)) if objective in FOR_CLASSES else None
    names, kinds = learner.get("feature_names") or None, learner.get("feature_types", [])
    plan = Plan(NAME, "sum", [], int(about["num_feature"]), names, classes, l2=1, precision=1e-5)
    spelt = model.get("cats", {}).get("enc")
    for column in (j for j, kind in enumerate(kinds) if kind == "c"):
        plan.categories[column] = _labels(spelt[column]) if spelt else None
    plan.noun, plan.sparse_is_missing = "weighted row", True  # it keeps the curvature's sum
    plan.routes_gaps = True
    return plan.with_scores(start, scores)


def _part(tree: dict[str, Any]) -> Part:
    children = np.array([tree["left_children"], tree["right_children"]], dtype=int).T
    inner, number = children[:, 0] >= 0, np.array(tree["split_conditions"], dtype=np.float32)
    column, left = (
        np.array(tree[key], dtype=int)[inner] for key in ("split_indices", "default_left")
    )
    cuts, cut = (
        Cuts(column, from_float32(number[inner]), (left == 0).astype(int)),
        inner.cumsum() - 1,
    )
    sets = (tree.get(f"categories_{key}", []) for key in ("nodes", "segments", "sizes"))
    for node, first, size in zip(*sets, strict=True):
        if inner[node]:
            cuts.sets[cut[node]] = np.array(tree["categories"][first : first + size], dtype=int)
    return Part.of_numbers(cuts, children, np.where(inner, 0, number), tree["sum_hessian"])


def _labels(spelt: dict[str, Any]) -> list[Any] | None:
    if "offsets" not in spelt:
        return list(spelt["values"])
    letters, ends = spelt["values"], list(pairwise(spelt["offsets"]))
    # It counts letters but stores bytes, so beyond ASCII the names are cut in the wrong places.
    if min(letters, default=0) < 0:
        return [LOST] * len(ends)
    return [bytes(letters[a:b]).decode() for a, b in ends] or None
