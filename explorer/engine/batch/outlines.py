"""Trees that were given, not grown: from their outlines into arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.trees import Trees
from explorer.engine.errors import InputError


@dataclass(eq=False, repr=False)
class Outline:
    """A binary tree with an entry for each node, in any order that begins with the root."""

    children: Ints  # nodes × 2; −1 at a leaf
    value: Floats  # nodes × classes, or one column; NaN where it was not given
    counts: Floats  # as its maker counted
    impurity: Floats  # NaN if its maker kept none


def as_trees(outlines: Sequence[Outline], questions: Questions, classes: int) -> Trees:
    """Return a member for each outline. `questions` has one for each inner node, in their order."""
    sizes = np.array([len(outline.children) for outline in outlines])
    roots = sizes.cumsum() - sizes
    children = np.concatenate([o.children + at for o, at in zip(outlines, roots, strict=True)])
    inner = np.concatenate([outline.children[:, 0] >= 0 for outline in outlines])
    levels, left = [roots], len(inner)
    while len(level := levels[-1]):
        if (left := left - len(level)) < 0:
            raise InputError("The nodes do not form a tree: one is reached twice.")
        levels.append(children.take(level[inner.take(level)], axis=0).ravel())

    node = np.concatenate(levels)
    asks, member = inner.take(node), np.arange(len(sizes)).repeat(sizes).take(node)
    counts, value, impurity = (
        np.concatenate([getattr(outline, name) for outline in outlines]).take(node, axis=0)
        for name in ("counts", "value", "impurity")
    )
    nodes = member, Dice(np.zeros(len(node), dtype=np.uint64)), counts, value, impurity
    asked = questions.take((inner.cumsum() - 1).take(node[asks]))
    question, starts = np.where(asks, asks.cumsum() - 1, -1), np.cumsum([0, *map(len, levels[:-1])])
    return Trees(classes, starts, *nodes, question, asked, asks, uncounted=True)


def with_inner_values(trees: Trees) -> Trees:
    """Give each inner node the weighted mean of its leaves, where only those have numbers."""
    value = trees.value[:, 0]
    for nodes in trees.bottom_up():
        below = trees.first_child[nodes] + np.array([[0], [1]])
        weight = trees.weight[below] + 1e-100
        value[nodes] = (weight * value[below]).sum(axis=0) / weight.sum(axis=0)
    return trees
