"""Where the cards and edges of one tree go.

It is worked out for a tree that grows downwards, as (across, along). A tree that grows to the
right is the same with the two swapped.
"""

import math
from copy import copy
from itertools import pairwise
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats
from explorer.export.graph import Graph
from explorer.export.labels import Label
from explorer.story.layout import tidy

PADDING = np.array([16, 9])  # inside a card, both sides together
APART, FALL = 12, 26  # between cards; and the least that an edge descends

Family = dict[str, list[str]]  # each node's children, the root first


class TreeLayout:
    def __init__(self, graph: Graph, down: bool) -> None:
        self.turn = slice(None, None, 1 if down else -1)
        self._measure(graph)
        self.depth = {next(iter(self.card)): 0}
        self.children: Family = {name: [] for name in self.card}
        for edge in graph.edges:
            self.children[edge.tail].append(edge.head)
            self.depth[edge.head] = self.depth[edge.tail] + 1
        self._place_across(graph)
        self._place_levels(graph)

    def _measure(self, graph: Graph) -> None:
        """Take the size of each card, and of its tag: the label of the edge that leads to it."""
        self.card = {n: (_size(box.label) + PADDING)[self.turn] for n, box in graph.boxes.items()}
        self.tag = dict.fromkeys(self.card, np.zeros(2))
        self.tag |= {edge.head: _size(edge.label)[self.turn] for edge in graph.edges}

    def holding(self, graph: Graph, places: dict[str, str]) -> Self:
        """Return the layout of a smaller tree, whose boxes take these `places` in this one."""
        own = copy(self)
        own._measure(graph)
        own.centre = {name: self.centre[place] for name, place in places.items()}
        own.depth = {name: self.depth[place] for name, place in places.items()}
        own.aside = {edge.head: self.aside[places[edge.head]] for edge in graph.edges}
        return own

    def _place_across(self, graph: Graph) -> None:
        widths = {name: max(size[0], self.tag[name][0]) + APART for name, size in self.card.items()}
        if spine := [name for name, box in graph.boxes.items() if box.spine]:
            self.centre = ladder(self.children, widths, spine)
        else:
            self.centre = tidy(self.children, widths)
        self.breadth = max(self.centre[name] + widths[name] / 2 for name in widths)
        # Edges leave a card side by side, like a river that divides.
        pen = {edge.head: edge.pen.width for edge in graph.edges}
        self.aside: dict[str, float] = {}
        for below in filter(None, self.children.values()):
            self.aside |= zip(below, _middles([pen[child] for child in below]), strict=True)

    def _place_levels(self, graph: Graph) -> None:
        self.cards, self.tags, fall = np.zeros((3, max(self.depth.values()) + 1))  # the tallest
        for name, level in self.depth.items():
            self.cards[level] = max(self.cards[level], self.card[name][1])
            self.tags[level] = max(self.tags[level], self.tag[name][1])
        for edge in graph.edges:  # a long edge falls further, to stay clear of the next
            sideways = abs(self.centre[edge.head] - self.centre[edge.tail])
            level = self.depth[edge.head]
            fall[level] = max(fall[level], FALL, 2.2 * math.sqrt(sideways))
        self.top = (fall + self.tags + self.cards).cumsum() - self.cards

    @property
    def size(self) -> Floats:
        return np.array([self.breadth, self.top[-1] + self.cards[-1]])[self.turn]

    def box(self, name: str) -> Floats:
        """Return a card's top left corner, and its size."""
        corner = self.centre[name] - self.card[name][0] / 2, self.top[self.depth[name]]
        return np.array([corner, self.card[name]])[:, self.turn]

    def label(self, head: str) -> Floats:
        """Return the middle of an edge's label, which touches the card that it leads to."""
        along = self.top[self.depth[head]] - self.tag[head][1] / 2
        return np.array([self.centre[head], along])[self.turn]

    def curve(self, tail: str, head: str) -> Floats:
        """Return Bézier points: straight past any taller neighbour, an S, straight to the label."""
        a, b, level = self.centre[tail] + self.aside[head], self.centre[head], self.depth[head]
        above, top = self.top[level - 1], self.top[level]
        start, leave = above + self.card[tail][1], above + self.cards[level - 1]
        arrive, end = top - self.tags[level], top - self.tag[head][1]
        middle = (leave + arrive) / 2
        points = [(a, start), (a, start), (a, leave)] * int(leave > start + 1)
        points += [(a, leave), (a, middle), (b, middle), (b, arrive)]
        points += [(b, arrive), (b, end), (b, end)] * int(end > arrive + 1)
        return np.array(points)[:, self.turn]


def _size(label: Label) -> Floats:
    return np.array([label.width, label.height])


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
