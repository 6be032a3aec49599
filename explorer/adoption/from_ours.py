"""Our own tree at the end of a Pipeline, to put its questions too in the user's units."""

from typing import Any

import numpy as np

from explorer.adoption.plan import Cuts, Part, Plan
from explorer.engine.batch.outlines import Outline
from explorer.engine.sharpeners import Tree


def read(model: Any) -> Plan | None:
    if not (isinstance(model, Tree) and model.pivot.plain and model.data.numeric.all()):
        return None
    tree, data = model.stored, model.data
    if any(feature.ordered for feature in data.features):
        return None
    children = np.where(tree.asks[:, None], tree.first_child[:, None] + [0, 1], -1)
    asked = tree.questions.take(tree.question[tree.asks])
    cuts = Cuts(asked.parameters[:, 0], asked.threshold, asked.missing)
    part = Part(cuts, Outline(children, tree.value, tree.counts, tree.impurity))
    about = len(data.features), data.names if data.named else None, data.classes
    plan = Plan("the pipeline's tree", "tree", [part], *about, class_weight=model.class_weight)
    plan.outputs = model.predict if data.classes is None else model.predict_proba
    plan.measure = "gini" if model.measure == "gini" else "entropy"
    return plan
