"""LightGBM, by its text. It sends x ≤ t left in float64, and a set's categories left."""

import json
import re
import sys
from typing import Any

import numpy as np

from explorer.adoption.plan import (
    Cuts,
    Part,
    Plan,
    bits_set,
    outputs_of,
    refuse,
    unfitted,
    unknown_link,
)
from explorer.engine.arrays import Array
from explorer.engine.table.reading import ZERO

NAME = "LightGBM"
IDENTITY = ("regression", "regression_l1", "huber", "fair", "quantile", "mape")
OF_A_SET, MISSING_LEFT = 1, 2  # bits of a decision_type; the next two say what counts as missing
NOTHING_MISSING, ZERO_MISSING = 0, 1


def read(model: Any) -> Plan | None:
    lightgbm = sys.modules["lightgbm"]
    if not isinstance(model, lightgbm.Booster | lightgbm.LGBMModel):
        return None
    if isinstance(model, lightgbm.LGBMModel) and not model.__sklearn_is_fitted__():
        unfitted(model)
    plan = of_text(getattr(model, "booster_", model).model_to_string())  # up to its best round
    plan.outputs, plan.class_weight = outputs_of(model), getattr(model, "class_weight", None)
    plan.classes = getattr(model, "classes_", plan.classes)
    return plan


def of_text(text: str) -> Plan:
    body, tail = text.replace("\r\n", "\n").split("\nend of trees\n", 1)
    head, *trees = map(_fields, re.split(r"\nTree=\d+\n", body))
    objective, *settings = head.get("objective", "custom").split()
    if objective not in (*IDENTITY, "binary", "multiclass") or "sqrt" in settings:
        unknown_link(NAME, head.get("objective", "custom"))
    if any(tree.get("is_linear") == "1" for tree in trees):
        refuse(NAME, "it has linear leaves (linear_tree), and ours hold one number")
    lines, names = int(head["num_tree_per_iteration"]), head["feature_names"].split(" ")
    if lines > len(trees):
        refuse(NAME, "it has no trees")
    classes = None if objective in IDENTITY else np.arange(max(lines, 2))
    plan = Plan(NAME, "sum", [], len(names), None if names[0] == "Column_0" else names, classes)
    _read_categories(plan, head, tail)
    plan.l2 = float([*re.findall(r"\[lambda_l2: (.+)\]", tail), 0][0])

    factor = float(settings[0].removeprefix("sigmoid:")) if objective == "binary" else 1
    factor /= len(trees) // lines if "average_output" in head else 1  # its random forest
    parts = [_part(tree, plan).times(factor) for tree in trees]
    # The start is folded into each first tree, whose shrinkage then reads 1. Take it out again.
    start = np.zeros(lines)
    for line, tree in enumerate(trees[:lines]):
        if float(tree["shrinkage"]) == 1:
            own = parts[line].outline
            leaves = own.children[:, 0] < 0
            start[line] = np.average(own.value[leaves], weights=own.counts[leaves] + 1e-100)
            parts[line] = parts[line].times(1, -start[line])
    return plan.with_scores(start, [parts[line::lines] for line in range(lines)])


def _fields(block: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in block.split("\n"))


def _part(tree: dict[str, str], plan: Plan) -> Part:
    def numbers(*keys: str, kind: type = int) -> Array:
        return np.array([word for key in keys for word in tree.get(key, "").split()], dtype=kind)

    column, kind = numbers("split_feature"), numbers("decision_type")
    at, of_set = numbers("threshold", kind=float), kind & OF_A_SET > 0
    threshold = np.where(at == -ZERO, at, np.nextafter(at, np.inf))  # −ZERO itself is read as 0
    missing = np.where(kind >> 2 == NOTHING_MISSING, threshold <= 0, kind & MISSING_LEFT == 0)
    plan.absent |= dict.fromkeys(column[(kind >> 2 == ZERO_MISSING) & ~of_set].tolist(), 0.0)
    plan.routes_gaps |= bool((kind[~of_set] >> 2 != NOTHING_MISSING).any())
    cuts = Cuts(column, threshold, (missing & ~of_set).astype(int))

    below = numbers("left_child", "right_child").reshape(2, -1).T
    below = np.where(below < 0, len(below) + ~below, below)  # leaf k is written ~k
    ends, words = numbers("cat_boundaries"), numbers("cat_threshold")
    for i in of_set.nonzero()[0].tolist():  # swap its sides, so that "yes" means "in the set"
        cuts.sets[i] = bits_set(words[ends[int(at[i])] : ends[int(at[i]) + 1]])
        below[i] = below[i, ::-1].copy()
    children = np.vstack([below, np.full((len(below) + 1, 2), -1)])
    value = numbers("internal_value", "leaf_value", kind=float)
    return Part.of_numbers(cuts, children, value, numbers("internal_count", "leaf_count"))


def _read_categories(plan: Plan, head: dict[str, str], tail: str) -> None:
    """It keeps the labels of pandas' categories, but not whose they are. It cuts ordered ones."""
    spans = head["feature_infos"].split(" ")  # "[least:most]", "none", or codes as "-1:2:0:1"
    stated = re.findall(r"\d+", "".join(re.findall(r"\[categorical_feature: ([\d,]*)\]", tail)))
    columns = {j for j, span in enumerate(spans) if span != "none" and span[0] != "["}
    columns |= {int(j) for j in stated}
    labels = json.loads([*re.findall(r"\npandas_categorical:(.+)", tail), "null"][0]) or []
    if len(labels) != len(columns):
        plan.unplaced, labels = labels, [None] * len(columns)
    plan.categories = dict(zip(sorted(columns), labels, strict=True))
