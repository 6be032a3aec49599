"""CatBoost, by its JSON. It sends float32(x) > border right, and its rounds are ferns."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from explorer.adoption.plan import (
    Cuts,
    Part,
    Plan,
    above_in_float32,
    refuse,
    unfitted,
    unknown_link,
)
from explorer.engine.batch.nodes import CELL_BITS

NAME = "CatBoost"
IDENTITY = ("RMSE", "MAE", "Quantile", "Expectile", "MAPE", "Huber", "Lq", "LogCosh")
FOR_CLASSES = ("Logloss", "CrossEntropy", "MultiClass")
SEVERAL = ("MultiRMSE", "MultiLogloss", "MultiCrossEntropy", "MultiQuantile")


def read(model: Any) -> Plan | None:
    if not isinstance(model, sys.modules["catboost"].CatBoost):
        return None
    if not model.is_fitted():
        unfitted(model)
    plan = of_model(model)
    kind = "RawFormulaVal" if plan.classes is None else "Probability"
    plan.outputs = lambda X: model.predict(X, prediction_type=kind)
    return plan


def of_model(model: Any) -> Plan:
    others = model.get_cat_feature_indices(), model.get_text_feature_indices()
    _only_numbers([model.feature_names_[j] for columns in others for j in columns])
    with TemporaryDirectory() as folder:  # it writes its JSON nowhere but to a file
        model.save_model(str(path := Path(folder, "model.json")), format="json")
        return of_json(json.loads(path.read_bytes()))


def _only_numbers(others: list[str]) -> None:
    if others:
        refuse(
            NAME,
            f"it reads {others[0]!r:.60} as categories or text, and its statistics of those make "
            "no plain question. One-hot encode such columns first",
        )


def of_json(saved: dict[str, Any]) -> Plan:
    kinds, info = saved["features_info"], saved["model_info"]
    others = (
        f
        for kind in ("categorical", "text", "embedding")
        for f in kinds.get(f"{kind}_features", [])
    )
    _only_numbers([f.get("feature_id") or f"column {f['flat_feature_index']}" for f in others])
    features, loss = kinds["float_features"], info["params"]["loss_function"]["type"]
    if loss.startswith(SEVERAL):
        refuse(NAME, f"it predicts several targets at once ({loss})")
    if loss not in IDENTITY + FOR_CLASSES:
        unknown_link(NAME, loss)
    scale, start = saved["scale_and_bias"]
    lines, classes = len(start), None
    if loss in FOR_CLASSES:
        about = info.get("class_params", {})
        classes = np.array(about.get("class_names") or about.get("class_to_label") or [0, 1])
    if (least := float(info.get("binclass_probability_threshold", 0.5))) != 0.5:
        refuse(NAME, f"it has a probability threshold of {least:g}, and ours is always a half")
    names = [feature.get("feature_id") for feature in features]
    named = all(names) and names != list(map(str, range(len(names))))
    plan = Plan(NAME, "sum", [], len(names), names if named else None, classes)
    plan.l2, plan.noun = (
        float(info["params"]["tree_learner_options"]["l2_leaf_reg"]),
        "weighted row",
    )
    missing = np.array([f.get("nan_value_treatment") == "AsTrue" for f in features], dtype=int)

    plan.routes_gaps = any(feature.get("has_nans") for feature in features)

    def cuts(splits: list[dict[str, Any]]) -> Cuts:
        column = np.array([split["float_feature_index"] for split in splits], dtype=int)
        border = np.array([split["border"] for split in splits], dtype=np.float32)
        return Cuts(column, above_in_float32(border), missing[column])

    scores: list[list[Part]] = [[] for _ in range(lines)]
    for tree in saved["oblivious_trees"] if "oblivious_trees" in saved else saved["trees"]:
        splits, children, values, weights = _fern(tree) if "leaf_values" in tree else _tree(tree)
        for parts, value in zip(scores, np.reshape(values, (-1, lines)).T, strict=True):
            parts.append(Part.of_numbers(cuts(splits), children, scale * value, weights))
    return plan.with_scores(start, scores)


def _fern(saved: dict[str, Any]) -> tuple[Any, ...]:
    """Its first question is a cell's lowest digit, as ours is."""
    if len(splits := saved.get("splits") or []) > CELL_BITS:
        raise ValueError(f"a tree is deeper than {CELL_BITS}")
    return splits, None, saved["leaf_values"], saved["leaf_weights"]


def _tree(root: dict[str, Any]) -> tuple[Any, ...]:
    """With another grow_policy it has ordinary trees, written one node inside another."""
    nodes, children = [root], []
    for node in nodes:
        children.append([len(nodes), len(nodes) + 1] if "split" in node else [-1, -1])
        nodes += [node["left"], node["right"]] if "split" in node else []
    values, weights = np.zeros((len(nodes), np.size(nodes[-1]["value"]))), np.zeros(len(nodes))
    for i, node in reversed(list(enumerate(nodes))):
        values[i], weights[i] = node.get("value", 0), node.get("weight", weights[children[i]].sum())
    return [node["split"] for node in nodes if "split" in node], np.array(children), values, weights
