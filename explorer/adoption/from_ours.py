"""Our own tree or forest at the end of a Pipeline, to put its questions in the user's units."""

from functools import partial
from typing import Any

import numpy as np

from explorer.adoption.plan import OURS, Cuts, Part, Plan
from explorer.engine.arrays import Ints
from explorer.engine.batch.outlines import Outline
from explorer.engine.batch.trees import Trees
from explorer.engine.conditioners import Conditioner
from explorer.engine.sharpeners import Tree


def read(model: Any) -> Plan | None:
    forest = isinstance(model, Conditioner) and (model.votes == 1).all()
    each = model.sharpener if forest else model
    if not (isinstance(each, Tree) and each.pivot.plain):
        return None
    data = model.data
    if any(feature.categories for feature in data.features):
        return None
    about = len(data.features), data.names if data.named else None, data.classes
    plan = Plan(OURS, "tree", [], *about, class_weight=model.inherited("class_weight"))
    plan.outputs = model.predict if data.classes is None else model.predict_proba
    plan.measure = "gini" if each.measure == "gini" else "entropy"
    if forest:
        plan.shape, plan.vote, plan.bag = "forest", model.vote, partial(_bag, model)
        plan.parts = [_part(trees.only(i)) for trees, i in model.each_member()]
    else:
        plan.parts = [_part(model.stored)]
    return plan


def _part(tree: Trees) -> Part:
    children = np.where(tree.asks[:, None], tree.first_child[:, None] + [0, 1], -1)
    asked = tree.questions.take(tree.question[tree.asks])
    cuts = Cuts(asked.parameters[:, 0], asked.threshold, asked.missing)
    return Part(cuts, Outline(children, tree.value, tree.counts, tree.impurity))


def _bag(forest: Any, member: int) -> Ints:
    drawn = forest.sample(member).weights[0] / forest.weights_.clip(1e-300)
    return np.arange(len(drawn)).repeat(np.rint(drawn).astype(int))
