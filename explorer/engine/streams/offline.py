"""A head start: begin from the pruned tree that an offline learner makes of the first rows."""

from dataclasses import replace

import numpy as np

from explorer.engine.question import Question
from explorer.engine.questions import Questions
from explorer.engine.sharpeners.c45 import C45
from explorer.engine.streams.leaves import Leaves
from explorer.engine.streams.observer import tidy
from explorer.engine.streams.rows import Rows
from explorer.engine.streams.sprout import Sprout


def head_start(leaves: Leaves, rows: Rows, row: int) -> Sprout:
    """Return a C4.5 tree of these rows. Its leaves inherit their class counts, and have n = 0."""
    table = replace(leaves.known, matrix=rows.X, outcome=rows.y)
    root = C45().fit(table, sample_weight=rows.weight).root
    top = leaves.sprout(row, root.counts, since=0)
    pending = [(root, top)]
    for node, sprout in pending:
        if node.question is not None:
            leaves.vacate(sprout.seat)
            sprout.question = _kept(node.question)
            sprout.children = [leaves.sprout(row, child.counts, since=0) for child in node.children]
            pending += zip(node.children, sprout.children, strict=True)
        else:
            leaves.wake(sprout.seat)
    return top


def _kept(question: Question) -> Questions:
    """Return a question without its rows, its threshold as short as the gap between them allows."""
    table = question.table.take(np.array([question.index]))
    for threshold in question.breaks:
        below = question.seen[question.seen < threshold]
        table.threshold = tidy(table.threshold, threshold - below.max(keepdims=True))
    return table
