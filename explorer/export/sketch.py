"""A tree that exists only as linked nodes, such as the one on the screen in Your turn."""

from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.errors import InputError
from explorer.engine.node import Node
from explorer.engine.predictor import Predictor
from explorer.forms import TREE


def _no_film(subject: Any) -> NoReturn:
    raise InputError("Slides show a whole run. Set State to finished, or export a picture.")


class Sketch(Predictor):
    """It has its own nodes. Its rows, weights and settings are those of a fitted tree."""

    form = replace(TREE, film=_no_film)

    def __init__(self, tree: Any, root: Node) -> None:
        self.tree, self.data_, self.root = tree, tree.data, root
        self.questions = [node.question for node in root.walk() if node.question]
        self.size = len(self.questions)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.tree, name)

    def outputs(self, matrix: Floats) -> Floats:
        outputs = np.empty((len(matrix), len(self.root.value)))
        pending = [(self.root, np.arange(len(matrix)))]
        for node, rows in pending:
            outputs[rows] = node.value
            if node.question is not None:
                branch = node.question.branch(matrix[rows])
                pending += [(child, rows[branch == b]) for b, child in enumerate(node.children)]
        return outputs


def grafted(root: Node, old: Node, new: Node) -> Node:
    """Return a copy of a tree, with a node and its new leaves in the place of an old one."""
    last = max(node.number for node in root.walk())
    leaves = [
        replace(leaf, number=last + i, depth=old.depth + 1)
        for i, leaf in enumerate(new.children, 1)
    ]
    copies = {old: replace(new, children=leaves)}
    for node in reversed(list(root.walk())):
        copies.setdefault(node, replace(node, children=[copies[c] for c in node.children]))
    return copies[root]
