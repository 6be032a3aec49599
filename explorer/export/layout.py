"""Giving everything in a diagram its place.

dot would do it, but it leaves a parent off centre, and sets a label as near to the next edge as
to its own. Here a parent is midway between its children, and each edge ends at its label.
Places are in points, with y pointing down.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from explorer.export.graph import Attributes, Graph
from explorer.export.printer import POINTS, measured
from explorer.export.tree_layout import TreeLayout

BORDER, MARGIN, GUTTER = 14, 10, 20  # round the page; inside and between the frames of a sheet
LANDSCAPE = 1.5


@dataclass
class Block:
    """Something of known size, which draws itself once it is given its top left corner."""

    width: float
    height: float
    put: Callable[[float, float], None]


def placed(graph: Graph) -> Graph:
    """Return the same diagram with no parts, and a position for each node and edge."""
    layout = Layout(graph)
    whole = layout.headed(graph)
    lay_paper(layout.page, whole.width + 2 * BORDER, whole.height + 2 * BORDER)
    whole.put(BORDER, BORDER)
    return layout.page


def lay_paper(page: Graph, width: float, height: float) -> None:
    """Fix a page's size. Even numbers of points make whole pixels, with no pale rim."""
    width, height = (2 * math.ceil(side / 2) for side in (width, height))
    place = {
        "pos": point(width / 2, height / 2),
        "width": width / POINTS,
        "height": height / POINTS,
    }
    page.node("paper", "", shape="box", style="invis", **place)
    page.attributes |= {"pad": 0, "margin": 0, "outputorder": "nodesfirst"}


def point(x: float, y: float) -> str:
    return f"{x:.2f},{-y:.2f}"


class Layout:
    def __init__(self, graph: Graph) -> None:
        self.down = graph.attributes["rankdir"] == "TB"
        self.sizes = measured(_labels(graph), graph.every_node)
        paper = {"bgcolor": graph.attributes["bgcolor"]}
        self.page = Graph("", paper, graph.every_node | {"margin": 0}, graph.every_edge)

    def box(self, name: str, looks: Attributes, x: float, y: float, w: float, h: float) -> None:
        place = {"pos": point(x + w / 2, y + h / 2), "width": w / POINTS, "height": h / POINTS}
        self.page.nodes[name] = looks | place

    def words(self, name: str, label: str, x: float, y: float) -> None:
        self.page.nodes[name] = {"label": label, "shape": "plain", "pos": point(x, y)}

    def headed(self, graph: Graph) -> Block:
        """Return a graph's contents under its heading."""
        label, body = graph.attributes["label"], self.grid(graph)
        w, h = self.sizes[label]
        width = max(w, body.width)

        def put(x: float, y: float) -> None:
            self.words(f"{graph.name}heading", label, x + width / 2, y + h / 2)
            body.put(x + (width - body.width) / 2, y + h + 6)

        return Block(width, h + 6 + body.height, put)

    def grid(self, graph: Graph) -> Block:
        """Return a graph's parts in equal frames, line by line; or, if it has none, its tree."""
        if not graph.parts:
            return self.tree(graph) if graph.nodes else Block(0, 0, lambda x, y: None)
        blocks = [self.headed(part) for part in graph.parts]
        sizes = np.array([(b.width, b.height) for b in blocks]) + 2 * MARGIN
        across = columns(len(blocks), *sizes.mean(axis=0))
        widths = [sizes[i::across, 0].max() for i in range(across)]
        heights = [sizes[i : i + across, 1].max() for i in range(0, len(blocks), across)]
        lefts, tops = (list(accumulate(np.add(s, GUTTER), initial=0)) for s in (widths, heights))

        def put(x: float, y: float) -> None:
            for i, (part, block) in enumerate(zip(graph.parts, blocks, strict=True)):
                line, column = divmod(i, across)
                left, top, w, h = x + lefts[column], y + tops[line], widths[column], heights[line]
                self.box(f"{part.name}frame", part.attributes | {"label": ""}, left, top, w, h)
                block.put(left + (w - block.width) / 2, top + MARGIN)
                if graph.between and part is not graph.parts[-1]:
                    self.words(f"{part.name}and", graph.between, left + w + GUTTER / 2, top + h / 2)

        return Block(lefts[-1] - GUTTER * (not graph.between), tops[-1] - GUTTER, put)

    def tree(self, graph: Graph) -> Block:
        tree = TreeLayout(graph, self.sizes, self.down)

        def put(x: float, y: float) -> None:
            origin = np.array([x, y])
            for name, looks in graph.nodes.items():
                corner, size = tree.box(name)
                self.box(name, looks, *(origin + corner), *size)
            for tail, head, looks in graph.edges:
                curve = " ".join(point(*at) for at in origin + tree.curve(tail, head))
                label = point(*(origin + tree.label(head)))
                self.page.edge(tail, head, **looks, pos=curve, lp=label)

        width, height = tree.size
        return Block(width, height, put)


def columns(count: int, width: float, height: float) -> int:
    """Return how many frames to a line give a page wider than tall, with few places left empty."""

    def fault(across: int) -> float:
        lines = math.ceil(count / across)
        shape = across * width / (lines * height)
        return abs(math.log(shape / LANDSCAPE)) + 4 * (1 - count / (across * lines))

    return min(range(1, count + 1), key=fault)


def _labels(graph: Graph) -> Iterator[str]:
    for looks in [graph.attributes, *graph.nodes.values(), *(edge[2] for edge in graph.edges)]:
        yield looks["label"]
    for part in graph.parts:
        yield from _labels(part)
