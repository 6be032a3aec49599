"""A node on the screen: its box, what it says there, and its tooltip."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from explorer.engine.arrays import first_largest
from explorer.engine.node import Node
from explorer.engine.table.dataset import Dataset
from explorer.story.outline import Entry, contents
from explorer.story.text import breadth, shorten
from explorer.views import svg

LINE = 12  # from one line of type to the next
BELOW = 28  # the height of a card, less the lines that it says
WON = {"bound": "✓ bound", "tie": "≈ tie", "offline": "offline"}  # how a stream's split was decided


@dataclass(frozen=True)
class Card:
    """From the top: a few words, a bar of its rows' classes, and a foot."""

    x: float  # of its middle
    top: float
    wide: float
    tall: float = BELOW + LINE

    @property
    def left(self) -> float:
        return self.x - self.wide / 2

    @property
    def right(self) -> float:
        return self.x + self.wide / 2

    @property
    def bottom(self) -> float:
        return self.top + self.tall

    @property
    def _line(self) -> float:
        return self.top + (self.tall - BELOW) / 2 + 7.5

    def box(self, kind: str, **more: Any) -> Markup:
        return svg.rect(self.left, self.top, self.wide, self.tall, rx=6, class_=kind, **more)

    def say(self, lines: Sequence[str], kind: str, **more: Any) -> Markup:
        y = self._line - LINE * (len(lines) - 1) / 2
        return svg.text(self.x, y, lines, class_=kind, **more)

    def predict(self, node: Node, data: Dataset, letters: int) -> Markup:
        """Return what a node predicts, after its class's marker."""
        words = prediction(node, data, letters)
        if data.classes is None:
            return self.say([words], "say")
        x = self.x - breadth(words, 12) / 2 - 2
        mark = svg.marker(int(first_largest(node.value)), x, self._line - 4, 5)
        return mark + svg.text(self.x + 6, self._line, words, class_="say")

    def serial(self, node: Node) -> Markup:
        return svg.text(self.left + 3, self.top + 11, str(node.number), class_="serial")

    def bar(self, node: Node, data: Dataset) -> Markup:
        return svg.bar(node, data, self.left + 4, self.bottom - 22, self.wide - 8, 8)

    def foot(self, words: str, kind: str = "count") -> Markup:
        return svg.text(self.x, self.bottom - 4, words, class_=kind)


def prediction(node: Node, data: Dataset, most: int) -> str:
    """Return what a node predicts: a class in at most so many letters, or a number in full."""
    words = node.verdict(data)
    return words if data.classes is None else shorten(words, most, data.classes)


def tip(entry: Entry, data: Dataset, noun: str, note: str = "") -> str:
    lines = f"Node {entry.node.number}", entry.condition, contents(entry.node, data, noun), note
    return "\n".join(filter(None, lines))
