"""What goes inside a card: words, markers, blocks of colour, and tables of them.

Each knows its size, in points. `drawing` writes them as SVG, and `dot` for Graphviz.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from explorer.export.letters import width_of

LEAD = 1.25  # a line's height, over the size of its type
LINE = 44  # characters, beyond which a name is wrapped


class Label:
    width: float
    height: float


class Words(Label):
    """Words exactly as they were typed, on several lines if they are long."""

    def __init__(
        self, words: Any, colour: str = "", size: float = 11, bold: bool = False, line: int = LINE
    ) -> None:
        words = visible(words)
        wrapped = len(words) > line and textwrap.wrap(words, line, break_on_hyphens=False)
        self.lines, self.colour, self.size, self.bold = wrapped or [words], colour, size, bold
        self.width = max(width_of(part, size, bold) for part in self.lines)
        self.height = LEAD * size * len(self.lines)


class Marker(Label):
    """A class's marker, as tall as a line of type of this size."""

    def __init__(self, index: int, colour: str, size: float = 11) -> None:
        self.index, self.colour, self.size = index, colour, size
        self.width, self.height = 0.8 * size, LEAD * size


@dataclass
class Block(Label):
    """A rectangle; with no colour, a space."""

    width: float
    height: float
    colour: str = ""


class Phrase(Label):
    """Words and markers, one after the other."""

    def __init__(self, *parts: Words | Marker) -> None:
        self.parts = parts
        self.width = sum(part.width for part in parts)
        self.height = max(part.height for part in parts)


class LabelGrid(Label):
    """Labels in rows and columns. In a short row, the first label takes the spare columns."""

    def __init__(
        self,
        rows: Sequence[Sequence[Label]],
        align: str = "",  # l, c or r for each column; by default, c
        padding: tuple[float, float] = (0, 0),  # on each side of a cell: across, and down
        shades: Sequence[str] = (),  # behind each row
        top: bool = False,  # whether labels hang from the top of their row, or stand in its middle
        width: float = 0,  # if given, it takes this width however much room it has
    ) -> None:
        self.rows, self.padding, self.top, self.rigid = rows, padding, top, bool(width)
        columns = max(map(len, rows), default=1)
        self.align, self.shades = align.ljust(columns, "c"), shades or [""] * len(rows)
        whole = zip(*(row for row in rows if len(row) == columns), strict=True)
        self.widths = [max(label.width for label in own) + 2 * padding[0] for own in whole] or [0]
        self.heights = [max(label.height for label in row) + 2 * padding[1] for row in rows]
        for row in rows:
            if len(row) < columns:
                self._widen(columns - len(row) + 1, row[0].width + 2 * padding[0])
        self._widen(columns, width)
        self.width, self.height = sum(self.widths), sum(self.heights)

    def _widen(self, columns: int, width: float) -> None:
        if (lack := width - sum(self.widths[:columns])) > 0:
            self.widths[:columns] = [own + lack / columns for own in self.widths[:columns]]

    def cells(self, row: Sequence[Label]) -> list[tuple[Label, slice, str]]:
        """Return each label of a row, with its columns and its alignment."""
        spare = len(self.widths) - len(row)
        first = self.align[0] if not spare else "r" if row[1:] else "c"
        rest = enumerate(row[1:], spare + 1)
        return [
            (row[0], slice(0, spare + 1), first),
            *((label, slice(j, j + 1), self.align[j]) for j, label in rest),
        ]


NOTHING = Block(0, 0)


def stack(*labels: Label | None, gap: float = 0, align: str = "c") -> LabelGrid:
    """Return labels one above the other, leaving out any None."""
    return LabelGrid([[label] for label in labels if label], align, (0, gap / 2))


def visible(text: Any) -> str:
    """Return a user's text on one line, with anything that cannot be printed spelt out."""
    if (text := str(text)).isprintable():
        return text
    return "".join(c if c.isprintable() or c in _KEPT else ascii(c)[1:-1] for c in text)


_KEPT = "\u00a0\u202f\u3000\u200c\u200d"  # spaces and joiners that some scripts need
