"""The evaluation of Domingos and Hulten: accuracy and size against the number of rows seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol, Self

from explorer.engine.arrays import BATCH
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.sharpeners.c45 import C45
from explorer.engine.streams.hoeffding_tree import HoeffdingTree
from explorer.engine.table.dataset import Dataset

PLAIN, STARTED, OFFLINE = "VFDT", "VFDT, started offline", "Offline tree"
USUAL_ROWS, TEST_ROWS = 100_000, 5000
_ROWS = Option(1, "", "", int, low=1)


class Source(Protocol):
    """What the experiments need of a stream. `explorer.datasets.streams` has many."""

    table: Dataset | None  # if it replays one
    length: int  # of a run
    seed: int

    def rows(self, start: int, stop: int) -> Dataset:
        """Return a stretch of the stream."""

    def sample(self, rows: int, seed: int = 0, at: int = 0) -> Dataset:
        """Return fresh rows, labelled by the rule that holds at row `at`."""

    def held_out(self) -> tuple[Self, Self]:
        """Return a stream to learn from, and one whose samples are a fair test of that."""


@dataclass(frozen=True)
class Point:
    learner: str
    rows: int  # that the stream had brought
    accuracy: float  # on fresh rows, labelled by the rule that holds by then
    nodes: int


def learning_curves(
    stream: Source,
    tree: HoeffdingTree | None = None,
    rows: int | None = None,
    start: int = 1000,
    capacity: int = 10_000,
    progress: Progress | None = None,
) -> Iterator[Point]:
    """Yield how three learners stand after the same rows: 10, 20, 50, 100 and so on.

    One is `tree`; one is the same, but carries on from an offline tree of the first `start` rows;
    and one is that offline learner alone, which can hold only the first `capacity` rows.
    A table keeps a quarter for testing, and by default the rest comes once.
    """
    _ROWS.check("capacity", capacity)
    tree = tree or HoeffdingTree()
    online = {PLAIN: replace(tree, start=0), STARTED: replace(tree, start=start)}
    stream, examiner = stream.held_out()
    if rows is None:
        rows = USUAL_ROWS if stream.table is None else len(stream.table)
    _ROWS.check("rows", rows)
    round_numbers = {lead * 10**power for lead in (1, 2, 5) for power in range(1, 10)}
    done = 0
    for stop in sorted(n for n in round_numbers | {start, capacity, rows} if 0 < n <= rows):
        while done < stop:
            chunk = stream.rows(done, min(done + BATCH, stop))
            for learner in online.values():
                learner.learn(chunk)
            done += len(chunk)
            if progress is not None:
                progress(done, rows)
        if stop <= capacity or stop == min(10, rows):
            offline = C45().fit(stream.rows(0, min(stop, capacity)))
            nodes = sum(1 for _ in offline.root.walk())
        test = examiner.sample(TEST_ROWS, at=stop - 1)
        for name, learner in online.items():
            yield Point(name, stop, learner.score(test), learner.nodes)
        yield Point(OFFLINE, stop, offline.score(test), nodes)
