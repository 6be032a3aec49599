"""A second file, whose rows are to be predicted. The model says how its cells are read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from explorer.datasets.column import ID_NAME
from explorer.datasets.limits import LIMITS
from explorer.datasets.reader import file_bytes
from explorer.datasets.reader.columns import distinct_names
from explorer.datasets.reader.grid import lay_out
from explorer.datasets.reader.records import open_bytes
from explorer.engine.arrays import Array
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.reading import bare_name


@dataclass(frozen=True, eq=False)
class Unlabelled:
    columns: dict[str, Array]  # text, as it was written
    notes: list[str]

    @classmethod
    def read(
        cls, path: Path, like: Dataset, sheet: str | None = None, encoding: str | None = None
    ) -> Self:
        """Read every row. It has a header if the file that `like` came from had one."""
        source = open_bytes(file_bytes(path, LIMITS), path.name, LIMITS, sheet, encoding)
        known = list(like.written.columns) if like.written else []
        by_place = known == [f"column {j}" for j in range(1, len(known) + 1)] != []
        grid = lay_out(source, LIMITS, False if by_place else None, wanted=like.names)
        names = distinct_names(grid.names, grid.notes)
        if by_place and len(names) == len(known) - 1:
            names = [name for name in known if name != like.target]
        columns = {name: np.array(grid.cells(j), dtype=object) for j, name in enumerate(names)}
        return cls(columns, grid.notes)

    def identifier(self, like: Dataset) -> str | None:
        """Return the column that tells the rows apart: one called id, or one that is not learnt."""
        learnt = set(map(bare_name, [*like.names, like.target]))
        different = [n for n, cells in self.columns.items() if len(set(cells)) == len(cells)]
        spare = [name for name in self.columns if bare_name(name) not in learnt]
        called_id = [name for name in self.columns if ID_NAME.search(name) and name != like.target]
        likeliest = [
            [name for name in called_id if name in spare and name in different],
            [name for name in called_id if name in spare or name in different],
            [name for name in spare if name in different],
        ]
        return next((names[0] for names in likeliest if names), None)
