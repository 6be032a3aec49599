"""The two experiments, sized to suit a run. Each yields its panel again as results come in."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from explorer.datasets.streams import Stream
from explorer.engine.model import Progress
from explorer.engine.streams import HoeffdingTree, learning_curves, promise
from explorer.engine.streams.evaluation import OFFLINE
from explorer.views.stream import curves

STREAMS = 300
MOST_CHECKS = 40  # of one root, after which it counts as undecided


def evaluation(stream: Stream, tree: HoeffdingTree, progress: Progress) -> Iterator[Markup]:
    # Long enough for the offline tree to be left behind, if that does not take too many checks.
    rows = max(stream.length, min(1000 * tree.grace, 100_000), 1000)
    if stream.table is not None:  # as many laps as the run has, of the rows that are not held out
        rows = max(stream.length * len(stream.held_out()[0].table or ()) // len(stream.table), 1)
    capacity = min(max(rows // 10, 10), 20_000)
    start, points = tree.start or min(capacity // 10, 1000), []
    change = stream.changes[0] if stream.changes and stream.changes[0] < rows else None
    for point in learning_curves(stream, tree, rows, start, capacity, progress):
        points.append(point)
        if point.learner == OFFLINE and point.rows >= min(100, rows):
            yield curves.evaluation(points, rows, start, capacity, change)


def kept_promise(stream: Stream, tree: HoeffdingTree, progress: Progress) -> Iterator[Markup]:
    patience = min(MOST_CHECKS * tree.grace, 20_000)
    yield curves.promise(
        promise(stream, tree, streams=STREAMS, patience=patience, progress=progress)
    )


EXPERIMENTS: dict[str, Callable[[Stream, HoeffdingTree, Progress], Iterator[Markup]]] = {
    "evaluation": evaluation,
    "promise": kept_promise,
}
