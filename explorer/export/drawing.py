"""A diagram as SVG: everything is given its place, in points, with y pointing down.

Graphviz's dot could place it, but leaves a parent off centre, and sets a label as near to the next
edge as to its own. Here a parent is midway between its children, and each edge ends at its label.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.model import Progress
from explorer.export.graph import Graph, Pen
from explorer.export.label_svg import centred, drawn
from explorer.export.tree_layout import TreeLayout
from explorer.views.sheet import document
from explorer.views.svg import tag

BORDER, MARGIN, GUTTER = 14, 10, 20  # round the page; inside and between the frames of a sheet
LANDSCAPE = 1.5


@dataclass
class Piece:
    """Something of known size, which draws itself once it is given its top left corner."""

    width: float
    height: float
    put: Callable[[float, float], Iterator[Markup]]


def drawing(graph: Graph, title: str, down: bool, progress: Progress) -> str:
    whole, boxes = headed(graph, "", down, progress), _size(graph)
    elements = []
    for element in whole.put(BORDER, BORDER):
        elements.append(element)
        progress(min(len(elements), boxes), boxes)
    size = whole.width + 2 * BORDER, whole.height + 2 * BORDER
    return document(*size, title, graph.pen.fill, *elements, unit="pt", fill=graph.pen.colour)


def _size(graph: Graph) -> int:
    """Return about how many elements a graph is drawn with."""
    return 2 + len(graph.boxes) + len(graph.edges) + sum(map(_size, graph.parts.values()))


def headed(graph: Graph, prefix: str, down: bool, progress: Progress) -> Piece:
    """Return a graph's contents under its heading. The names of its elements start alike."""
    progress(0, 1)
    heading = graph.heading
    body = _sheet(graph, prefix, down, progress) if graph.parts else _tree(graph, prefix, down)
    width = max(heading.width, body.width)

    def put(x: float, y: float) -> Iterator[Markup]:
        yield _group(f"{prefix}heading", *drawn(heading, x + (width - heading.width) / 2, y))
        yield from body.put(x + (width - body.width) / 2, y + heading.height + 6)

    return Piece(width, heading.height + 6 + body.height, put)


def _sheet(graph: Graph, prefix: str, down: bool, progress: Progress) -> Piece:
    """Return a graph's parts in equal frames, line by line."""
    pieces = [
        headed(part, f"{prefix}{name}_", down, progress) for name, part in graph.parts.items()
    ]
    sizes = np.array([(piece.width, piece.height) for piece in pieces]) + 2 * MARGIN
    across = min(graph.across or _columns(len(pieces), *sizes.mean(axis=0)), len(pieces))
    widths = [sizes[i::across, 0].max() for i in range(across)]
    heights = [sizes[i : i + across, 1].max() for i in range(0, len(pieces), across)]
    lefts, tops = (list(accumulate(np.add(s, GUTTER), initial=0)) for s in (widths, heights))

    def put(x: float, y: float) -> Iterator[Markup]:
        for i, ((name, part), piece) in enumerate(zip(graph.parts.items(), pieces, strict=True)):
            line, column = divmod(i, across)
            left, top, w, h = x + lefts[column], y + tops[line], widths[column], heights[line]
            yield _group(f"{prefix}{name}_frame", _outline(part.pen, left, top, w, h))
            yield from piece.put(left + (w - piece.width) / 2, top + MARGIN)
            if (sign := graph.between) and piece is not pieces[-1]:
                corner = left + w + (GUTTER - sign.width) / 2, top + (h - sign.height) / 2
                yield _group(f"{prefix}{name}_and", *drawn(sign, *corner))

    ends_in_sign = graph.between and len(pieces) > across
    return Piece(lefts[-1] - GUTTER * (not ends_in_sign), tops[-1] - GUTTER, put)


def _columns(count: int, width: float, height: float) -> int:
    """Return how many frames to a line give a page wider than tall, with few places left empty."""

    def fault(across: int) -> float:
        lines = math.ceil(count / across)
        shape = across * width / (lines * height)
        return abs(math.log(shape / LANDSCAPE)) + 4 * (1 - count / (across * lines))

    return min(range(1, count + 1), key=fault)


def _tree(graph: Graph, prefix: str, down: bool) -> Piece:
    if not graph.boxes:
        return Piece(0, 0, lambda x, y: iter(()))
    return placed(graph, prefix, TreeLayout(graph, down))


def placed(graph: Graph, prefix: str, tree: TreeLayout) -> Piece:
    def put(x: float, y: float) -> Iterator[Markup]:
        origin = np.array([x, y])
        for edge in graph.edges:
            points = (origin + tree.curve(edge.tail, edge.head)).tolist()
            start, *rest = (f"{a:.1f},{b:.1f}" for a, b in points)
            curve = tag("path", d=f"M{start}C{' '.join(rest)}", **_pen(edge.pen))
            words = centred(edge.label, *(origin + tree.label(edge.head)))
            ends = {"data_tail": prefix + edge.tail, "data_head": prefix + edge.head}
            yield tag("g", curve, *words, class_="edge", **ends)
        for name, box in graph.boxes.items():
            (left, top), (wide, tall) = tree.box(name).tolist()
            outline = _outline(box.pen, x + left, y + top, wide, tall)
            words = centred(box.label, x + left + wide / 2, y + top + tall / 2)
            yield _group(prefix + name, outline, *words)

    width, height = tree.size
    return Piece(width, height, put)


def _group(name: str, *elements: Markup) -> Markup:
    return tag("g", *elements, class_="node", data_name=name)


def _outline(pen: Pen, x: float, y: float, width: float, height: float) -> Markup:
    return tag("rect", x=x, y=y, width=width, height=height, rx=9, **_pen(pen))


def _pen(pen: Pen) -> dict[str, Any]:
    look = {"fill": pen.fill, "stroke": pen.colour, "stroke_width": pen.width}
    return look | {"stroke_dasharray": "5 2" if pen.dashed else None}
