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

from explorer.engine.cached import cached_property
from explorer.engine.node import Node
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number
from explorer.story.layout import tidy
from explorer.story.outline import NEVER, Entry
from explorer.story.text import breadth, wrap
from explorer.views import svg
from explorer.views.card import BELOW, LINE, Card, prediction, tip
from explorer.views.player import asset
from explorer.views.svg import during, tag

MOST_NODES, MOST_LEVELS = 255, 24
ROOM = (540, 310)  # about the size of its panel
SMALLEST = 0.76  # a tree that must shrink more than this to fit its room is drawn in excerpts
NARROWEST, GAP = 54, 6
LETTERS = 18  # of a class's name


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


def families(entries: Sequence[Entry]) -> dict[Entry, list[Entry]]:
    """Return each entry's children, as far as they are among the entries."""
    held = set(entries)
    return {entry: [child for child in entry.children if child in held] for entry in entries}


def linked(entry: Entry) -> dict[str, Any]:
    """Return the attributes by which a node, or the edge to it, lights up with its rows."""
    return {"data_key": entry.key, "data_last": entry.last}


def edge(entry: Entry, root: Entry, d: str, most: float, *words: Markup, **more: Any) -> Markup:
    """Return the way to a node. It is up to `most` thicker, by its share of the root's rows."""
    share = min(entry.node.weight / (root.node.weight or inf), 1)
    line = tag("path", d=d, stroke_width=1.0 + most * share)
    return tag("g", line, *words, class_="edge", **linked(entry), **more)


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
        self.family, wide = families(shown), {e: self._width(e) for e in shown}
        own = {e: GAP + max([wide[e], *(breadth(s, 11) for s in self.label[e])]) for e in shown}
        x = tidy(self.family, own)
        width = max(x[e] + own[e] / 2 for e in shown)
        talls, labels = [0] * (max(map(self._level, shown)) + 1), [0] * (MOST_LEVELS + 2)
        for entry in shown:
            level = self._level(entry)
            talls[level] = max(talls[level], BELOW + LINE * max(len(self.title[entry]), 1))
            labels[level] = max(labels[level], LINE * len(self.label[entry]) + 12)
        pitches = [tall + labels[level + 1] for level, tall in enumerate(talls)]
        tops = list(accumulate(pitches, initial=self.headroom + 16 * bool(self.heading)))
        self.width, self.height = max(width, breadth(self.heading, 11)), tops[-2] + talls[-1] + 14
        spare, levels = (self.width - width) / 2, zip(shown, map(self._level, shown), strict=True)
        self.card = {e: Card(x[e] + spare, tops[k], wide[e], talls[k]) for e, k in levels}

    def _level(self, entry: Entry) -> int:
        return entry.node.depth - self.entries[0].node.depth

    def _width(self, entry: Entry) -> float:
        words = [breadth(line, 12) + 10 for line in self.title[entry]]
        words += [breadth(prediction(n, self.data, LETTERS), 12) + 22 for n in self._as_leaf(entry)]
        serial = 2 * breadth(str(entry.node.number), 11)  # in the corner, and as much opposite
        count = breadth(amount(entry.node.weight, self.noun), 11) + 2
        return max(NARROWEST, count, max(words, default=0) + serial)

    def _as_leaf(self, entry: Entry) -> list[Node]:
        """Return a node in each state in which it shows a prediction."""
        return [entry.node] * (not entry.children or entry.cut < NEVER)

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

    @property
    def followable(self) -> bool:
        """Whether it holds every node, each near enough to its children to be seen with them."""
        homes = ([self.card[e] for e in (entry, *below)] for entry, below in self.family.items())
        widest = max(max(c.right for c in home) - min(c.left for c in home) for home in homes)
        return len(self.shown) == len(self.entries) and (widest + 60) * SMALLEST <= self.room[0]

    def _curve(self, entry: Entry) -> str:
        assert entry.parent is not None
        above, card = self.card[entry.parent], self.card[entry]
        x0, y0, x, y = above.x, above.bottom, card.x, card.top - LINE * len(self.label[entry]) - 3
        middle = (y0 + y) / 2
        return f"M{x0:.1f},{y0:.1f}C{x0:.1f},{middle:.1f} {x:.1f},{middle:.1f} {x:.1f},{y:.1f}"

    def _ghost(self, entry: Entry) -> Markup:
        card = self.card[entry]
        shapes = tag("path", d=f"{self._curve(entry)}V{card.top:.1f}"), card.box("")
        lives = [("ghost", 0, entry.born)] * (entry.born > 0)
        if entry.gone < NEVER:
            lives += [("fallen", entry.gone, entry.gone + 1), ("ghost", entry.gone + 1, NEVER)]
        return Markup().join(tag("g", *shapes, class_=k, **during(*life)) for k, *life in lives)

    def _edge(self, entry: Entry) -> Markup:
        card, label, life = self.card[entry], self.label[entry], during(entry.born, entry.gone)
        words = svg.text(card.x, card.top - LINE * len(label) + 8, label)
        return edge(entry, self.entries[0], self._curve(entry), 5, words, **life)

    def _node(self, entry: Entry) -> Markup:
        node, card = entry.node, self.card[entry]
        rings = [card.box("ring", **during(step, step + 1)) for step in self.now.get(node, ())]
        parts = [card.box("box"), *rings, *self._inside(entry), *self._beneath(entry)]
        kind = f"node {self.classes(node)}" if self.classes else "node"
        about = linked(entry) | during(entry.born, entry.gone)
        return tag("g", *parts, class_=kind, data_tip=self.tip(entry), **about)

    def tip(self, entry: Entry) -> str:
        note = self.note(entry.node) if self.note else f"Impurity {number(entry.node.impurity)}"
        return tip(entry, self.data, self.noun, note)

    def _inside(self, entry: Entry) -> list[Markup]:
        """Return what it says in turn (its number, its question or prediction) and its rows."""
        node, card, parts = entry.node, self.card[entry], []
        if entry.born < entry.opened:
            parts.append(card.say([f"node {node.number}"], "count", **during(0, entry.opened)))
        parts += self._question(entry)
        if (since := entry.cut if entry.children else entry.opened) < NEVER:
            parts.append(tag("g", card.predict(node, self.data, LETTERS), **during(since)))
        parts.append(tag("g", card.serial(node), **during(entry.opened)))
        return [*parts, card.bar(node, self.data), card.foot(amount(node.weight, self.noun))]

    def _question(self, entry: Entry) -> list[Markup]:
        title, life = self.title[entry], during(entry.opened, entry.cut)
        return [self.card[entry].say(title, "ask", **life)] if title else []

    def _beneath(self, entry: Entry) -> list[Markup]:
        """Return the knob that folds a node, and what is left out below it."""
        if not entry.children:
            return []
        card, drawn = self.card[entry], len(self.family[entry])
        split = during(entry.opened, entry.cut)
        if not drawn:
            counted = max(entry.opened, entry.settled)
            lives = {"more below": (entry.opened, min(counted, entry.cut))}
            lives[f"+ {amount(entry.kept, 'node')}"] = counted, entry.cut
            return [
                svg.text(card.x, card.bottom + 12, more, class_="count", **during(start, end))
                for more, (start, end) in lives.items()
                if start < end
            ]
        parts = [_knob(card.x, card.bottom + 3, f"Fold node {entry.node.number}", **split)]
        if drawn < len(entry.children):
            some = f"the fullest {drawn} of {len(entry.children):,} branches"
            place = card.right + 6, card.bottom - 4
            parts.append(svg.text(*place, some, class_="count start", **split))
        return parts


def _knob(x: float, y: float, name: str, **life: Any) -> Markup:
    ring, minus = tag("circle", cx=x, cy=y, r=4.5), tag("path", d=f"M{x - 2.5:.1f},{y:.1f}h5")
    plus = tag("path", d=f"M{x:.1f},{y - 2.5:.1f}v5", class_="plus")
    about = {"role": "button", "aria_label": name, "tabindex": 0, "data_tip": "Fold or unfold"}
    return tag("g", ring, minus, plus, class_="knob", data_fold="", **about, **life)
