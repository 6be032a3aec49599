"""A run's nodes as outlines. A tree that only grows needs one; a large swap starts another."""

from bisect import insort
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.engine.node import Node
from explorer.engine.streams.statistics import shares
from explorer.engine.wording import amount
from explorer.story.areas import Area, whole
from explorer.story.outline import NEVER, Entry, outline
from explorer.story.plane import Plane
from explorer.story.regions import Region
from explorer.story.stream.lives import Life

MOST_OUTLINES = 4


@dataclass(eq=False)
class TreeOutline:
    start: int
    end: int
    # Depth first. The first is no node: it holds the root, and any alternates beside the root.
    entries: list[Entry]
    lives: dict[Entry, Life]


def outlines(lives: dict[int, Life]) -> list[TreeOutline]:
    losses = Counter(life.gone for life in lives.values() if life.gone < NEVER)
    breaks = sorted(frame for frame, lost in losses.most_common(MOST_OUTLINES - 1))
    found: list[TreeOutline] = []
    for start, end in pairwise([0, *breaks, NEVER]):
        found.append(_outline(lives, start, end, found[-1].entries[-1].key + 1 if found else 0))
    return found


def _outline(lives: dict[int, Life], start: int, end: int, key: int) -> TreeOutline:
    holder = Node(0, np.zeros(1), np.zeros(1), 0, depth=-1)
    nodes: dict[Life | None, Node] = {None: holder}
    for life in lives.values():  # parents come first
        if life.gone > start and life.born < end and (parent := nodes.get(life.parent)):
            counts = life.latest.counts
            node = nodes[life] = Node(
                life.number, counts, shares(counts), 0, depth=parent.depth + 1
            )
            node.question = life.question
            insort(parent.children, node, key=lambda child: lives[child.number].branch)
    life_of = {node: life for life, node in nodes.items() if life}
    opened = {node: life.opened for node, life in life_of.items()}
    spans = {node: (life.branch, life.born, life.gone) for node, life in life_of.items()}
    entries = outline(holder, opened, lives=spans, first_key=key)
    return TreeOutline(start, end, entries, {entry: life_of[entry.node] for entry in entries[1:]})


def areas(lives: dict[int, Life], plane: Plane) -> dict[int, Area]:
    """Return the area of each node, by number. An alternate has that of its rival."""
    questions = [life.question for life in lives.values() if life.question]
    everywhere, found = whole(plane, questions), {}
    parts: dict[int, list[Area]] = {}
    for life in lives.values():  # parents come first
        area = parts[life.parent.number][life.branch] if life.parent else everywhere
        found[life.number] = area
        if life.question and life.children:
            parts[life.number] = area.split(life.question)
    return found


def regions(period: TreeOutline, area_of: dict[int, Area]) -> list[Region]:
    """Return a region for each look at a leaf of the main tree."""
    found = []
    for entry, life in period.lives.items():
        first = max(life.serving, period.start)
        last = min(life.gone, period.end, life.children[0].born if life.children else NEVER)
        for (frame, look), until in zip(life.looks.items(), [*life.looks, NEVER][1:], strict=True):
            born, gone = max(frame, first), min(until, last)
            if born < gone and area_of[life.number]:
                value = shares(look.counts) if look.counts.any() else None
                tip = f"Leaf {life.number}: {amount(look.counts.sum(), 'row')}\nClick for its race"
                found.append(
                    Region(area_of[life.number], value, born, gone, entry.key, entry.last, tip)
                )
    return found
