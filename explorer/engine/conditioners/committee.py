"""The same rows for all: members differ only by their own chance, as in Extra-Trees."""

from dataclasses import dataclass

from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.errors import InputError
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False)
class Committee(Conditioner):
    def check_data(self, data: Dataset) -> None:
        super().check_data(data)
        if not self.sharpener.by_chance:
            raise InputError(
                "A committee gives everyone the same rows, so its members would all be alike. "
                "Add chance first: a random search, or fewer features per node."
            )

    def vary(self, rows: Samples) -> Samples:
        """Change nothing: only the dice differ."""
        return rows

    def describe(self, sample: Samples) -> str:
        return "sees the same rows as all others but throws its own dice"
