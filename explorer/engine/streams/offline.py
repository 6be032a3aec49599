"""A head start: begin from the pruned tree that an offline learner makes of the first rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.engine.listing import Listing
from explorer.engine.question import Question
from explorer.engine.sharpeners.c45 import C45
from explorer.engine.streams.events import Event
from explorer.engine.streams.growing import Fork, GrowingNode
from explorer.engine.streams.observer import tidy
from explorer.engine.streams.rows import StreamRows
from explorer.engine.table.columns import in_order
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount


def head_start(
    rows: StreamRows, known: Dataset, new_leaf: Callable[..., GrowingNode]
) -> GrowingNode:
    table = _sorted(replace(known, matrix=rows.X, outcome=rows.y))
    root = C45().fit(table, sample_weight=rows.weight).root
    top = new_leaf(root.counts, since=0)
    pending = [(root, top)]
    for offline, node in pending:
        if offline.question is not None:
            node.statistics = None
            node.fork = _fork(offline.question, table, known)
            # Its leaves inherit their class counts, and have n = 0.
            node.children = [new_leaf(child.counts, since=0) for child in offline.children]
            pending += zip(offline.children, node.children, strict=True)
    return top


@dataclass(eq=False, repr=False)
class Started(Event):
    kind = "start"

    nodes: int

    @property
    def news(self) -> str:
        size = amount(self.nodes, "node")
        return f"a pruned offline tree of {size}, built from all the rows so far, takes over"

    @property
    def code(self) -> Listing:
        return Listing(head_start, "C45()", {"rows": self.row})


def _sorted(data: Dataset) -> Dataset:
    """A stream codes categories as they come, which depends on how it was cut into calls."""
    features = [
        f if f.numeric else replace(f, categories=tuple(in_order(f.categories or ())))
        for f in data.features
    ]
    table = replace(data, features=tuple(features))
    return replace(table, matrix=table.encode(data))


def _fork(question: Question, table: Dataset, known: Dataset) -> Fork:
    """Return a question without its rows: in the stream's codes, and with a short threshold."""
    column, threshold = question.column or 0, question.table.threshold[question.index]
    if question.breaks:
        threshold = tidy(threshold, threshold - question.seen[question.seen < threshold].max())
    labels, codes = table.features[column].categories or (), known.features[column].codes
    routes = {codes[labels[code]]: branch for code, branch in question.routes.items()}
    return Fork(column, question.score, float(threshold), routes, question.missing)
