"""A column of text as one string, with NULs between its cells.

A string for each cell would take ten times the file's size, and most of the time to read it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.engine.table.distinct import Distinct
from explorer.engine.table.reading import clean


def joined(cells: list[str]) -> str:
    """Return cells with NULs between them, and none within."""
    whole = "\0".join(cells)
    if whole.count("\0") >= len(cells):
        return "\0".join(cell.replace("\0", "") for cell in cells)
    return whole


@dataclass(frozen=True, eq=False)
class Text:
    name: str
    whole: str
    lines: Sequence[int]  # where each cell is
    place: str = "Line"  # what `lines` count

    def cells(self) -> list[str]:
        return self.whole.split("\0")

    def distinct(self) -> Distinct:
        return Distinct.of(self.cells())

    def where(self, cell: str) -> str:
        """Point the user to a cell."""
        line = self.lines[list(map(clean, self.cells())).index(cell)]
        return f"{self.place} {line}, column {self.name!r}: {cell!r:.40}"
