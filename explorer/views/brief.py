"""A finished tree in brief: each question in a few letters, and each leaf as a mark.

It draws a tree that is too large for its cards to be read, and a round of boosting.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from explorer.engine.arrays import first_largest
from explorer.engine.bits.question import BitQuestion
from explorer.engine.question import Question
from explorer.engine.steps.step import in_brief
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number
from explorer.story.layout import tidy
from explorer.story.outline import Entry
from explorer.story.text import breadth, shorten
from explorer.views import svg
from explorer.views.svg import tag
from explorer.views.tree import TreePicture, edge, families, linked

LETTERS = 24  # in a question
ASKED = 13  # the letters of it that may follow the name
DOT = 7  # the size of a node without words
SMALL = 310, 170  # the room that a tree has on a phone
GAP, LOOSEST = 2, 30  # the least and the most room between levels

Room = tuple[float, float]  # about the size of a panel
Point = tuple[float, float]


class Face(NamedTuple):
    """What stands for a node."""

    wide: float
    tall: float
    draw: Callable[[float, float], Markup]  # given its middle


class BriefTree:
    def __init__(self, faces: Mapping[Entry, Face], apart: float = GAP) -> None:
        """`faces` has each parent before its children."""
        self.faces, self.entries = faces, [*faces]
        wide = {entry: face.wide + apart for entry, face in faces.items()}
        self.x = tidy(families(self.entries), wide)
        self.talls = [0.0] * (1 + max(entry.node.depth for entry in faces))
        for entry, face in faces.items():
            self.talls[entry.node.depth] = max(self.talls[entry.node.depth], face.tall)
        self.width = max(x + wide[entry] / 2 for entry, x in self.x.items())

    def height(self, gap: float = GAP) -> float:
        return sum(self.talls) + gap * (len(self.talls) - 1) + GAP

    def svg(self, room: Room, tip: Callable[[Entry], str], told: Collection[Entry] = ()) -> Markup:
        """Spread it over a room. The edges to the nodes that are `told` say yes or no."""
        (width, height), entries, places = room, self.entries, self._places(room)
        parts = []
        for entry in entries[1:]:
            assert entry.parent is not None
            start, end = places[entry.parent], places[entry]
            words = [_answer(entry, start, end)] if entry in told else []
            parts.append(edge(entry, entries[0], svg.path([[start, end]]), 3, *words))
        for entry, face in self.faces.items():
            about = {"class_": "node", "data_tip": tip(entry) + _asks(entry), **linked(entry)}
            parts.append(tag("g", face.draw(*places[entry]), **about))
        if not told and entries[1:] and all(len(entry.children) <= 2 for entry in entries):
            x, side = (0, "start") if places[entries[0]][0] > width / 2 else (width, "end")
            parts.append(svg.text(x, 11, "yes goes right", class_=f"count {side}"))
        label = f"A tree of {amount(len(entries), 'node')}, in brief"
        return svg.picture(width, height, label, *parts, class_="drawing overview")

    def _places(self, room: Room) -> dict[Entry, Point]:
        """Return the middle of each node, once the room to spare is shared out."""
        (width, height), talls = room, self.talls
        stretch = min(width / self.width, 3)
        gap = min(GAP + (height - self.height()) / max(len(talls) - 1, 1), LOOSEST)
        tops = [*accumulate((tall + gap for tall in talls), initial=GAP / 2)]
        left = (width - stretch * self.width) / 2
        return {
            entry: (left + stretch * x, tops[entry.node.depth] + talls[entry.node.depth] / 2)
            for entry, x in self.x.items()
        }


def _answer(entry: Entry, start: Point, end: Point) -> Markup:
    answer, side, way = (("no", "end", -1), ("yes", "start", 1))[entry.branch]
    # Beside an edge that is nearly level, the word needs more room to stand clear.
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    clear = 6 + min(4 * abs(end[0] - start[0]) / (end[1] - start[1]), 22)
    return svg.text(x + way * clear, y + 1, answer, class_=f"count {side}")


def _asks(entry: Entry) -> str:
    node = entry.node
    if not (entry.kept and node.question):
        return ""
    return f"\nAsks: {in_brief(node.question)}, gain {number(node.gain)}"


def at_a_glance(picture: TreePicture) -> Markup:
    """Return a tree in full, and then in brief. The first that fits will show."""
    return Markup().join([picture.svg, *briefs(picture)])


def briefs(picture: TreePicture) -> list[Markup]:
    """Return all of a picture's nodes within its room, and within a small one, where they fit.

    The nodes with most rows keep their question: as many as there is room for.
    """
    asking = sorted((e for e in picture.entries if e.kept), key=lambda e: -e.node.weight)
    marks, worded = {e: _mark(e, picture.data) for e in picture.entries}, cache(pill)

    @cache
    def tree(questions: int) -> BriefTree:
        return BriefTree(marks | {entry: worded(entry) for entry in asking[:questions]})

    def within(room: Room) -> Markup | None:
        def crowded(questions: int) -> bool:
            return tree(questions).width > room[0] or tree(questions).height() > room[1]

        questions = bisect_left(range(1, len(asking) + 1), True, key=crowded)
        return tree(questions).svg(room, picture.tip) if questions else None

    small = min(SMALL[0], picture.room[0]), min(SMALL[1], picture.room[1])
    rooms = [r for r in (picture.room, small) if picture.width > r[0] or picture.height > r[1]]
    return [brief for brief in map(within, rooms) if brief]


def _mark(entry: Entry, data: Dataset) -> Face:
    def draw(x: float, y: float) -> Markup:
        if entry.kept:
            return tag("circle", cx=x, cy=y, r=2.5, class_="box")
        label, fill = int(first_largest(entry.node.value)), svg.shade(entry.node, data)
        return svg.marker(label, x, y, DOT / 2 + 0.5, fill=fill, class_="leaf")

    return Face(DOT, DOT, draw)


def pill(entry: Entry, large: bool = False) -> Face:
    """Return a node as its question, in a box."""
    assert entry.node.question is not None
    words = few_letters(entry.node.question)
    wide, tall = (breadth(words, 12) + 8, 19) if large else (breadth(words, 11) + 6, 15)

    def draw(x: float, y: float) -> Markup:
        box = svg.rect(x - wide / 2, y - tall / 2, wide, tall, rx=4, class_="box")
        return box + svg.text(x, y + tall / 4, words, class_="say" if large else None)

    return Face(wide, tall, draw)


def few_letters(question: Question) -> str:
    names = question.pivot.data.names
    if question.branches > 2:
        return shorten(question.subject, LETTERS, names)
    if len(whole := str(question)) <= LETTERS:
        return whole
    # A name alone is no question, so the name gives way to what is asked of it.
    asked = " is 1" if isinstance(question, BitQuestion) else whole.removeprefix(question.subject)
    if len(asked) > ASKED:
        first, more, _ = asked.partition(" or ")
        several = len(question.categories(1))
        asked = (
            f" is one of {several:,}"
            if several > 1
            else shorten(first, ASKED) + " or…" * bool(more)
        )
    return shorten(question.subject, LETTERS - len(asked), names) + asked
