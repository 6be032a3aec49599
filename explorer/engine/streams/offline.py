"""A head start: begin from the pruned tree that an offline learner makes of the first rows."""

from dataclasses import replace

import numpy as np

from explorer.engine.batch.questions import Questions
from explorer.engine.question import Question
from explorer.engine.sharpeners.c45 import C45
from explorer.engine.streams.leaves import Leaves
from explorer.engine.streams.observer import tidy
from explorer.engine.streams.rows import Rows
from explorer.engine.streams.sprout import Sprout
from explorer.engine.table.columns import Feature, in_order
from explorer.engine.table.dataset import Dataset


def head_start(leaves: Leaves, rows: Rows, row: int) -> Sprout:
    """Return a C4.5 tree of these rows. Its leaves inherit their class counts, and have n = 0."""
    table = _sorted(replace(leaves.known, matrix=rows.X, outcome=rows.y))
    root = C45().fit(table, sample_weight=rows.weight).root
    top = leaves.sprout(row, root.counts, since=0)
    pending = [(root, top)]
    for node, sprout in pending:
        if node.question is not None:
            leaves.vacate(sprout.seat)
            sprout.question = _kept(node.question, table, leaves.known)
            sprout.children = [leaves.sprout(row, child.counts, since=0) for child in node.children]
            pending += zip(node.children, sprout.children, strict=True)
        else:
            leaves.wake(sprout.seat)
    return top


def _sorted(data: Dataset) -> Dataset:
    """A stream codes categories as they come, which depends on how it was cut into calls."""
    features = [
        Feature(f.name, f.categories and tuple(in_order(f.categories))) for f in data.features
    ]
    table = replace(data, features=tuple(features))
    return replace(table, matrix=table.encode(data))


def _kept(question: Question, table: Dataset, known: Dataset) -> Questions:
    """Return a question without its rows: in the stream's codes, and with a short threshold."""
    kept, column = question.table.take(np.array([question.index])), question.column or 0
    for threshold in question.breaks:
        below = question.seen[question.seen < threshold]
        kept.threshold = tidy(kept.threshold, threshold - below.max(keepdims=True))
    if question.routes and (routes := kept.routes) is not None:
        codes = known.features[column].encode(
            table.features[column].decode(routes.codes.astype(float))
        )
        routes.codes, routes.branch = np.sort(codes).astype(int), routes.branch[codes.argsort()]
    return kept
