"""What the experiments need of a stream. `explorer.datasets.streams` has many."""

from collections.abc import Iterator
from typing import Protocol, Self

from explorer.engine.dataset import Dataset


class Source(Protocol):
    def rows(self, start: int, stop: int) -> Dataset:
        """Return a stretch of the stream."""

    def chunks(self, stop: int, start: int = 0) -> Iterator[Dataset]:
        """Yield a stretch of the stream in pieces that need little memory."""

    def sample(self, rows: int, seed: int = 0, at: int = 0) -> Dataset:
        """Return fresh rows, labelled by the rule that holds at row `at`."""

    def held_out(self) -> tuple[Self, Self]:
        """Return a stream to learn from, and one whose samples are a fair test of that."""
