"""Giving everything in a diagram its place.

dot would do it, but it leaves a parent off centre, and sets a label as near to the next edge as
to its own. Here a parent is midway between its children, and each edge ends at its label.
Places are in points, with y pointing down.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.node import Node
from explorer.export.graph import Attributes, Graph
from explorer.export.printer import POINTS, measured
from explorer.story.layout import tidy
from explorer.story.outline import outline

PADDING = np.array([10, 6])  # inside a card, both sides together
APART, FALL = 12, 26  # between cards; and the least that an edge descends
BORDER, MARGIN, GUTTER = 14, 10, 20  # round the page; inside and between the frames of a sheet
LANDSCAPE = 1.5

Family = dict[str, list[str]]  # each node's children, the root first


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
    page.attributes |= {"pad": 0, "outputorder": "nodesfirst"}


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
        """Lay out a tree growing downwards. One that grows to the right is its mirror image."""
        turn = slice(None, None, 1 if self.down else -1)
        card = {n: (self.sizes[a["label"]] + PADDING)[turn] for n, a in graph.nodes.items()}
        root = next(iter(card))
        tag, depth = {root: (0.0, 0.0)}, {root: 0}  # a node's tag is the label of the edge to it
        children: Family = {name: [] for name in card}
        for tail, head, looks in graph.edges:
            children[tail].append(head)
            tag[head], depth[head] = self.sizes[looks["label"]][turn], depth[tail] + 1
        widths = {name: max(card[name][0], tag[name][0]) + APART for name in card}
        spine = [name for name, looks in graph.nodes.items() if "group" in looks]
        centre = ladder(children, widths, spine) if spine else spread(children, widths)
        breadth = max(centre[name] + widths[name] / 2 for name in card)

        tallest, tags, fall = np.zeros((3, max(depth.values()) + 1))
        for name, level in depth.items():
            tallest[level] = max(tallest[level], card[name][1])
            tags[level] = max(tags[level], tag[name][1])
        for tail, head, _ in graph.edges:  # a long edge falls further, to stay clear of the next
            sideways = abs(centre[head] - centre[tail])
            fall[depth[head]] = max(fall[depth[head]], FALL, 2.2 * math.sqrt(sideways))
        top = (fall + tags + tallest).cumsum() - tallest

        # Edges leave a card side by side, like a river that divides.
        pen = {head: looks["penwidth"] for _, head, looks in graph.edges}
        aside: dict[str, float] = {}
        for below in filter(None, children.values()):
            aside |= zip(below, _middles([pen[child] for child in below]), strict=True)

        def put(x: float, y: float) -> None:
            def at(across: float, along: float) -> tuple[float, float]:
                return (x + across, y + along) if self.down else (x + along, y + across)

            for name, looks in graph.nodes.items():
                corner = at(centre[name] - card[name][0] / 2, top[depth[name]])
                self.box(name, looks, *corner, *card[name][turn])
            for tail, head, looks in graph.edges:
                a, b, level = centre[tail] + aside[head], centre[head], depth[head]
                start, end = top[level - 1] + card[tail][1], top[level] - tag[head][1]
                # Straight past any taller neighbour, then an S, then straight to the label.
                leave, arrive = top[level - 1] + tallest[level - 1], top[level] - tags[level]
                middle = (leave + arrive) / 2
                path = [(a, start + 0.5)] * 2 + [(a, leave)] * 2 + [(a, middle), (b, middle)]
                path += [(b, arrive)] * 2 + [(b, end)] * 2
                place = {
                    "pos": " ".join(point(*at(*corner)) for corner in path),
                    "lp": point(*at(b, end + tag[head][1] / 2)),
                }
                self.page.edge(tail, head, **looks | place)

        width, height = (breadth, top[-1] + tallest[-1])[turn]
        return Block(width, height, put)


def spread(children: Family, widths: dict[str, float]) -> dict[str, float]:
    """Return each node's centre, with every parent midway between its children."""
    names = list(children)
    nodes = {name: Node(i, np.zeros(0), np.zeros(0), 0) for i, name in enumerate(names)}
    for name, below in children.items():
        nodes[name].children = [nodes[child] for child in below]
    entries = outline(nodes[names[0]])
    middles = tidy(entries, {entry: widths[names[entry.node.number]] for entry in entries})
    return {names[entry.node.number]: x for entry, x in middles.items()}


def ladder(children: Family, widths: dict[str, float], spine: list[str]) -> dict[str, float]:
    """Return each node's centre, with the nodes of the spine one straight above the other."""
    centre = {spine[0]: 0.0}
    for upper, lower in pairwise(spine):
        rung = children[upper]
        middles = _middles([widths[name] for name in rung])
        centre |= zip(rung, middles - middles[rung.index(lower)], strict=True)
    left = min(centre[name] - widths[name] / 2 for name in centre)
    return {name: x - left for name, x in centre.items()}


def _middles(widths: list[float]) -> Floats:
    """Return the middles of things set side by side, from the middle of them all."""
    return np.cumsum(widths) - np.divide(widths, 2) - sum(widths) / 2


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
