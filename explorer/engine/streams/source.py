"""What learners and experiments need of a stream. `explorer.datasets.streams` has many."""

from dataclasses import dataclass, field, fields
from typing import Any, Protocol, Self

import numpy as np

from explorer.engine.arrays import Array, Bools
from explorer.engine.table.dataset import Dataset


class Source(Protocol):
    table: Dataset | None  # if it replays one
    length: int  # of a run
    seed: int

    def rows(self, start: int, stop: int) -> Dataset:
        """Return a stretch of the stream."""

    def sample(self, rows: int, seed: int = 0, at: int = 0) -> Dataset:
        """Return fresh rows, labelled by the rule that holds at row `at`."""

    def held_out(self) -> tuple[Self, Self]:
        """Return a stream to learn from, and one whose samples are a fair test of that."""


@dataclass(frozen=True, eq=False, repr=False)
class Repeats(Dataset):
    """Rows of which some have come before. A learner counts those, but does not score them."""

    repeated: Bools = field(default_factory=lambda: np.zeros(0, dtype=bool))

    def take(self, rows: Array | slice) -> Any:
        return marked(unmarked(self).take(rows), self.repeated[rows])


def repeated_in(rows: Dataset) -> Bools:
    return rows.repeated if isinstance(rows, Repeats) else np.zeros(len(rows), dtype=bool)


def marked(rows: Dataset, repeated: Bools) -> Dataset:
    return Repeats(**_fields(rows), repeated=repeated) if repeated.any() else unmarked(rows)


def unmarked(rows: Any) -> Any:
    return Dataset(**_fields(rows)) if isinstance(rows, Repeats) else rows


def _fields(rows: Dataset) -> dict[str, Any]:
    return {f.name: getattr(rows, f.name) for f in fields(Dataset) if f.init}
