"""A run's nodes as outlines. A tree that only grows needs one; a large swap starts another."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from explorer.engine.node import Node
from explorer.engine.streams.statistics import shares
from explorer.engine.wording import amount
from explorer.story.areas import Area, whole
from explorer.story.outline import NEVER, Entry, sum_up
from explorer.story.regions import Region
from explorer.story.stream.lives import Life
from explorer.story.stream.run import StreamRun

MOST_ERAS = 4


@dataclass(eq=False)
class Era:
    start: int
    end: int
    # Depth first. The first is no node: it holds the root, and any alternates beside the root.
    entries: list[Entry]
    lives: dict[Entry, Life]


def eras(run: StreamRun) -> list[Era]:
    losses = Counter(life.gone for life in run.lives.values() if life.gone < NEVER)
    breaks = sorted(frame for frame, lost in losses.most_common(MOST_ERAS - 1))
    found: list[Era] = []
    for start, end in pairwise([0, *breaks, NEVER]):
        found.append(_era(run, start, end, found[-1].entries[-1].key + 1 if found else 0))
    return found


def _era(run: StreamRun, start: int, end: int, key: int) -> Era:
    roots = [life for life in run.lives.values() if life.parent is None]
    blank = roots[0].latest.counts
    holder = Entry(Node(0, blank, blank, 0, depth=-1), None, 0, key, key, 0, 0, NEVER, NEVER)
    era = Era(start, end, [holder], {})
    stack = [(life, holder) for life in reversed(roots)]
    while stack:
        life, parent = stack.pop()
        if life.gone <= start or life.born >= end:
            continue
        counts, key = life.latest.counts, key + 1
        node = Node(life.number, counts, shares(counts), 0, depth=parent.node.depth + 1)
        node.question = life.question
        entry = Entry(node, parent, life.branch, key, key, life.born, life.opened, NEVER, life.gone)
        parent.children.append(entry)
        era.entries.append(entry)
        era.lives[entry] = life
        stack += [(child, entry) for child in sorted(life.children, key=lambda c: c.branch)[::-1]]
    sum_up(era.entries)
    return era


def areas(run: StreamRun) -> dict[int, Area]:
    """Return the area of each node, by number. An alternate has that of its rival."""
    questions = [life.question for life in run.lives.values() if life.question]
    plane, found = whole(run.plane, questions), {}
    parts: dict[int, list[Area]] = {}
    for life in run.lives.values():  # parents come first
        area = parts[life.parent.number][life.branch] if life.parent else plane
        found[life.number] = area
        if life.question and life.children:
            parts[life.number] = area.split(life.question)
    return found


def regions(run: StreamRun, era: Era, area_of: dict[int, Area]) -> list[Region]:
    """Return a region for each look at a leaf of the main tree."""
    found = []
    for entry, life in era.lives.items():
        first = max(life.serving, era.start)
        last = min(life.gone, era.end, life.children[0].born if life.children else NEVER)
        for (frame, look), until in zip(life.looks.items(), [*life.looks, NEVER][1:], strict=True):
            born, gone = max(frame, first), min(until, last)
            if born < gone and area_of[life.number]:
                value = shares(look.counts) if look.counts.any() else None
                tip = f"Leaf {life.number}: {amount(look.counts.sum(), 'row')}\nClick for its race"
                found.append(
                    Region(area_of[life.number], value, born, gone, entry.key, entry.last, tip)
                )
    return found
