"""What a diagram holds, before anything has a place."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.export.labels import NOTHING, Label


class Pen(NamedTuple):
    colour: str
    width: float
    fill: str = "none"
    dashed: bool = False


NO_PEN = Pen("none", 0)


@dataclass
class Box:
    label: Label
    pen: Pen
    spine: bool = False  # the boxes of a spine stand in one straight line


@dataclass
class Edge:
    tail: str
    head: str
    label: Label
    pen: Pen


@dataclass
class Graph:
    """A tree of boxes, or a sheet of framed parts that are graphs themselves."""

    boxes: dict[str, Box] = field(default_factory=dict)  # each parent before its children
    edges: list[Edge] = field(default_factory=list)
    parts: dict[str, "Graph"] = field(default_factory=dict)
    between: Label | None = None  # a sign to set between one part and the next
    across: int | None = None  # parts to a line; by default, as many as suit a page
    heading: Label = field(default_factory=lambda: NOTHING)
    pen: Pen = NO_PEN  # of its frame
    left_out: str = ""  # which of its parts are not shown
    scale: tuple[str, str] | None = None  # what the ends of the colour ramp mean, if not the target
