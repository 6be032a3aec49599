"""A tree of `Node`s as SVG. It is laid out once, and revealed as it grows.

Put `TreePicture(outline(root, opened), data).svg` in a panel inside a `data-zoom` element, and
`style()` in the recording's style.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import inf
from typing import Any

from markupsafe import Markup

from explorer.engine.arrays import first_largest
from explorer.engine.cached import cached_property
from explorer.engine.node import Node
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number
from explorer.story.layout import tidy
from explorer.story.outline import NEVER, Entry, contents
from explorer.story.text import breadth, shorten, wrap
from explorer.views import svg
from explorer.views.player import asset
from explorer.views.svg import during, tag

MOST_NODES, MOST_LEVELS = 255, 24
ROOM = (540, 310)  # about the size of its panel
SMALLEST = 0.76  # a tree that must shrink more than this to fit its room is drawn in excerpts
LINE, NARROWEST, GAP = 12, 54, 6


def style() -> str:
    return asset("grow.css") + asset("rounds.css")


def visible(entries: Sequence[Entry], most: int = MOST_NODES) -> list[Entry]:
    """Return as much of an outline as can be drawn: the earliest nodes, then the highest."""
    kept, depth, offered = {entries[0]: 0}, entries[0].node.depth, set(entries)
    for entry in sorted(entries, key=lambda entry: (entry.opened, entry.node.depth)):
        children = [child for child in entry.children if child in offered]
        room = len(kept) + len(children) <= most
        if entry in kept and room and entry.node.depth - depth < MOST_LEVELS:
            kept |= dict.fromkeys(children, 0)
    return [entry for entry in entries if entry in kept]


@dataclass(eq=False)
class TreePicture:
    entries: Sequence[Entry]
    data: Dataset
    noun: str = "row"  # what the counts count
    now: Mapping[Node, Sequence[int]] = field(default_factory=dict)  # steps that are about a node
    note: Callable[[Node], str] | None = None  # more for a node's tooltip
    classes: Callable[[Node], str] | None = None  # CSS classes for a node
    ghosts: bool = True  # whether nodes still to come show as faint outlines
    room: tuple[float, float] = ROOM
    heading: str = ""
    headroom: float = 4.0

    def __post_init__(self) -> None:
        self.shown = shown = visible(self.entries)
        names = self.data.names
        self.title = {
            e: wrap(q.subject, 21, 3, names) if (q := e.node.question) else [] for e in shown
        }
        self.label = {e: wrap(e.label, 21) if i else [] for i, e in enumerate(shown)}
        self.wide = {e: self._width(e) for e in shown}
        own = {e: max([self.wide[e], *(breadth(s, 11) for s in self.label[e])]) for e in shown}
        self.x = tidy(shown, {entry: wide + GAP for entry, wide in own.items()})
        self.width = max(self.x[e] + (own[e] + GAP) / 2 for e in shown)
        self.talls, labels = [0] * (max(map(self._level, shown)) + 1), [0] * (MOST_LEVELS + 2)
        for entry in shown:
            level = self._level(entry)
            self.talls[level] = max(self.talls[level], 28 + LINE * max(len(self.title[entry]), 1))
            labels[level] = max(labels[level], LINE * len(self.label[entry]) + 12)
        pitches = [tall + labels[level + 1] for level, tall in enumerate(self.talls)]
        self.tops = list(accumulate(pitches, initial=self.headroom + 16 * bool(self.heading)))
        self.height = self.tops[-2] + self.talls[-1] + 14
        if (spare := breadth(self.heading, 11) - self.width) > 0:
            self.x, self.width = {e: x + spare / 2 for e, x in self.x.items()}, self.width + spare

    def _level(self, entry: Entry) -> int:
        return entry.node.depth - self.entries[0].node.depth

    def _width(self, entry: Entry) -> float:
        words = [breadth(line, 12) + 10 for line in self.title[entry]]
        words += [breadth(prediction(n, self.data, 18), 12) + 22 for n in self._as_leaf(entry)]
        serial = 2 * breadth(str(entry.node.number), 11)  # in the corner, and as much opposite
        count = breadth(amount(entry.node.weight, self.noun), 11) + 2
        return max(NARROWEST, count, max(words, default=0) + serial)

    def _as_leaf(self, entry: Entry) -> list[Node]:
        """Return a node in each state in which it shows a prediction."""
        return [entry.node] * (not entry.children or entry.cut < NEVER)

    def top(self, entry: Entry) -> float:
        return self.tops[self._level(entry)]

    def tall(self, entry: Entry) -> int:
        return self.talls[self._level(entry)]

    @property
    def scale(self) -> float:
        """About how large it is drawn when all of it shows."""
        return min(self.room[0] / self.width, self.room[1] / self.height)

    @cached_property
    def svg(self) -> Markup:
        return self.at(None)

    def at(self, step: int | None) -> Markup:
        """Return it for one step, or else for them all."""
        alive = [e for e in self.shown if step is None or e.born <= step < e.gone]
        absent = [e for e in self.shown[1:] if step is None or not e.born <= step < e.gone]
        ghosts = [self._ghost(e) for e in absent if self.ghosts and (e.born or e.gone < NEVER)]
        parts = [*ghosts, *map(self._edge, alive[1:]), *map(self._node, alive)]
        if self.heading:
            parts.append(svg.text(self.width / 2, 12, self.heading, class_="count"))
        label = f"A tree of {amount(len(self.entries), 'node')}"
        return svg.picture(self.width, self.height, label, *parts, class_="drawing", role="group")

    def _family(self, entry: Entry) -> list[Entry]:
        return [e for e in (entry, *entry.children) if e in self.x]

    def _span(self, entries: Sequence[Entry]) -> tuple[float, float]:
        """Return the left and right edge of some nodes, with room for their labels."""
        left = min(self.x[e] - self.wide[e] / 2 for e in entries)
        return left - 30, max(self.x[e] + self.wide[e] / 2 for e in entries) + 30

    @property
    def followable(self) -> bool:
        """Whether it holds every node, each near enough to its children to be seen with them."""
        spans = (self._span(self._family(entry)) for entry in self.shown)
        widest = max(right - left for left, right in spans)
        return len(self.shown) == len(self.entries) and widest * SMALLEST <= self.room[0]

    def _curve(self, entry: Entry) -> str:
        assert entry.parent is not None
        x0, y0 = self.x[entry.parent], self.top(entry.parent) + self.tall(entry.parent)
        x, y = self.x[entry], self.top(entry) - LINE * len(self.label[entry]) - 3
        middle = (y0 + y) / 2
        return f"M{x0:.1f},{y0:.1f}C{x0:.1f},{middle:.1f} {x:.1f},{middle:.1f} {x:.1f},{y:.1f}"

    def _box(self, entry: Entry, kind: str) -> Markup:
        x, y, wide = self.x[entry], self.top(entry), self.wide[entry]
        size = f'width="{wide:.1f}" height="{self.tall(entry)}"'
        return Markup(f'<rect class="{kind}" x="{x - wide / 2:.1f}" y="{y:.1f}" {size} rx="6"/>')

    def _ghost(self, entry: Entry) -> Markup:
        shapes = tag("path", d=f"{self._curve(entry)}V{self.top(entry):.1f}"), self._box(entry, "")
        lives = [("ghost", 0, entry.born)] * (entry.born > 0)
        if entry.gone < NEVER:
            lives += [("fallen", entry.gone, entry.gone + 1), ("ghost", entry.gone + 1, NEVER)]
        return Markup().join(tag("g", *shapes, class_=k, **during(*life)) for k, *life in lives)

    def _linked(self, entry: Entry) -> dict[str, Any]:
        return {"data_key": entry.key, "data_last": entry.last} | during(entry.born, entry.gone)

    def _edge(self, entry: Entry) -> Markup:
        share = entry.node.weight / (self.entries[0].node.weight or inf)
        line = tag("path", d=self._curve(entry), stroke_width=1 + 5.0 * min(share, 1))
        y = self.top(entry) - LINE * len(self.label[entry]) + 8
        words = svg.text(self.x[entry], y, self.label[entry])
        return tag("g", line, words, class_="edge", **self._linked(entry))

    def _node(self, entry: Entry) -> Markup:
        node, parts = entry.node, [self._box(entry, "box")]
        for step in self.now.get(node, ()):
            parts.append(tag("g", self._box(entry, "ring"), **during(step, step + 1)))
        parts += [*self._inside(entry), *self._beneath(entry)]
        kind = f"node {self.classes(node)}" if self.classes else "node"
        return tag("g", *parts, class_=kind, data_tip=self.tip(entry), **self._linked(entry))

    def _beneath(self, entry: Entry) -> list[Markup]:
        """Return the knob that folds a node, or else what is left out below it."""
        node, x, wide, parts = entry.node, self.x[entry], self.wide[entry], []
        bottom = self.top(entry) + self.tall(entry)
        split = during(entry.opened, entry.cut)
        drawn = len(self._family(entry)) - 1
        if 0 < drawn < len(entry.children):
            some = f"the fullest {drawn} of {len(entry.children):,} branches"
            parts.append(
                svg.text(x + wide / 2 + 6, bottom - 4, some, class_="count start", **split)
            )
        if entry.children and not drawn:
            counted = max(entry.opened, entry.settled)
            lives = {"more below": (entry.opened, min(counted, entry.cut))}
            lives[f"+ {amount(entry.kept, 'node')}"] = counted, entry.cut
            for more, (start, end) in lives.items():
                if start < end:
                    parts.append(
                        svg.text(x, bottom + 12, more, class_="count", **during(start, end))
                    )
        elif entry.children:
            knob = (
                tag("circle", cx=x, cy=bottom + 3, r=4.5),
                tag("path", d=f"M{x - 2.5:.1f},{bottom + 3:.1f}h5"),
            )
            plus = tag("path", d=f"M{x:.1f},{bottom + 0.5:.1f}v5", class_="plus")
            about = {"role": "button", "aria_label": f"Fold node {node.number}", "tabindex": 0}
            parts.append(
                tag(
                    "g",
                    *knob,
                    plus,
                    class_="knob",
                    data_fold="",
                    data_tip="Fold or unfold",
                    **about,
                    **split,
                )
            )
        return parts

    def tip(self, entry: Entry) -> str:
        node = entry.node
        lines = [f"Node {node.number}", entry.condition, contents(node, self.data, self.noun)]
        lines.append(self.note(node) if self.note else f"Impurity {number(node.impurity)}")
        return "\n".join(filter(None, lines))

    def _inside(self, entry: Entry) -> list[Markup]:
        """Return what it says in turn (its number, its question or prediction) and its rows."""
        node, parts = entry.node, []
        if entry.born < entry.opened:
            parts.append(self._say(entry, f"node {node.number}", **during(0, entry.opened)))
        parts += self._question(entry)
        if (since := entry.cut if entry.children else entry.opened) < NEVER:
            parts.append(tag("g", self._prediction(entry, node), **during(since)))
        parts.append(tag("g", self._serial(entry), **during(entry.opened)))
        return [*parts, self._bar(entry, node), self._foot(entry, amount(node.weight, self.noun))]

    # The parts of a box.

    def _middle(self, entry: Entry) -> float:
        return self.top(entry) + (self.tall(entry) - 27) / 2 + 7

    def _say(self, entry: Entry, words: str, **attributes: Any) -> Markup:
        return svg.text(self.x[entry], self._middle(entry), words, class_="count", **attributes)

    def _question(self, entry: Entry) -> list[Markup]:
        title, life = self.title[entry], during(entry.opened, entry.cut)
        y = self._middle(entry) - LINE * (len(title) - 1) / 2
        return [svg.text(self.x[entry], y, title, class_="ask", **life)] if title else []

    def _prediction(self, entry: Entry, node: Node) -> Markup:
        words = prediction(node, self.data, 18)
        return verdict(node, self.data, self.x[entry], self._middle(entry), words)

    def _serial(self, entry: Entry) -> Markup:
        x, y = self.x[entry] - self.wide[entry] / 2 + 3, self.top(entry) + 11
        return svg.text(x, y, str(entry.node.number), class_="serial")

    def _bar(self, entry: Entry, node: Node) -> Markup:
        wide, bottom = self.wide[entry], self.top(entry) + self.tall(entry)
        return svg.bar(node, self.data, self.x[entry] - wide / 2 + 4, bottom - 22, wide - 8, 8)

    def _foot(self, entry: Entry, words: str, kind: str = "count") -> Markup:
        return svg.text(self.x[entry], self.top(entry) + self.tall(entry) - 4, words, class_=kind)


def prediction(node: Node, data: Dataset, most: int) -> str:
    """Return what a node predicts: a class in at most so many letters, or a number in full."""
    words = node.verdict(data)
    return words if data.classes is None else shorten(words, most, data.classes)


def verdict(node: Node, data: Dataset, x: float, y: float, words: str) -> Markup:
    """Return a prediction centred on x, after its class's marker."""
    if data.classes is None:
        return svg.text(x, y, words, class_="say")
    mark = svg.marker(int(first_largest(node.value)), x - breadth(words, 12) / 2 - 2, y - 4, 5)
    return mark + svg.text(x + 6, y, words, class_="say")
