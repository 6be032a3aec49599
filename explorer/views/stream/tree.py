"""The growing tree: how each split was won, which leaves sleep, and alternates beside rivals."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from markupsafe import Markup

from explorer.story.outline import Entry
from explorer.story.stream.lives import LeafState, Life
from explorer.story.text import breadth, shorten
from explorer.views import svg
from explorer.views.stream.race import stretches
from explorer.views.svg import during, tag
from explorer.views.tree import LINE, TreePicture, verdict

HOW = {"bound": "✓ bound", "tie": "≈ tie", "offline": "offline"}


@dataclass(eq=False)
class StreamTree(TreePicture):
    """Its first entry is a `TreeOutline`'s holder, which is not drawn."""

    lives: dict[Entry, Life] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        # These boxes hold a line less than a batch tree's, and the panel is low: close them up.
        self.talls = [tall - 10 for tall in self.talls]
        labels = [0] * len(self.talls)
        for entry, lines in self.label.items():
            labels[self._level(entry)] = max(labels[self._level(entry)], LINE * len(lines))
        self.tops = [15]
        for tall, label in zip(self.talls, [*labels[1:], 0], strict=True):
            self.tops.append(self.tops[-1] + tall + label + 11)
        self.height = self.tops[-1] + 4

    @cached_property
    def numbered(self) -> dict[int, Entry]:
        return {entry.node.number: entry for entry in self.shown[1:]}

    def _level(self, entry: Entry) -> int:
        return max(entry.node.depth, 0)

    def _width(self, entry: Entry) -> float:
        life = self.lives.get(entry)
        said = {self._said(_answer(look)) for look in life.looks.values()} if life else ()
        words = [breadth(word, 12) + 24 + breadth(str(entry.node.number), 12) for word in said]
        return max(
            54,
            *words,
            *(
                breadth(f"{line}{entry.node.number}{entry.node.number}", 12) + 8
                for line in self.title[entry]
            ),
            0,
        )

    def _said(self, answer: int | None) -> str:
        return "empty" if answer is None else shorten(self._labels[answer], 18, among=self._labels)

    @cached_property
    def _labels(self) -> list[str]:
        return list(map(str, np.asarray(self.data.classes).tolist()))

    def _edge(self, entry: Entry) -> Markup:
        life, x = self.lives[entry], self.x[entry]
        y = self.top(entry) - LINE * len(self.label[entry]) + 8
        parts = []
        if life.parent is not None:
            line = tag("path", d=self._curve(entry), stroke_width=1.5)
            since = life.crowned if life.rival else 0
            parts.append(tag("g", line, svg.text(x, y, self.label[entry]), **during(since)))
        if life.rival is not None:
            rival = self.numbered.get(life.rival.number, entry)
            start = self.x[rival] + self.wide[rival] / 2
            middle = self.top(entry) + self.tall(entry) / 2
            ends = svg.path([[(start, middle), (x - self.wide[entry] / 2, middle)]])
            name = svg.text(x, self.top(entry) - 3, "alternate", class_="hue")
            parts.append(
                tag("g", tag("path", d=ends, class_="rival"), name, **during(0, life.crowned))
            )
        return tag("g", *parts, class_="edge", **self._linked(entry))

    def _node(self, entry: Entry) -> Markup:
        if (life := self.lives.get(entry)) is None:
            return Markup()
        x, y = self.x[entry], self.top(entry)
        parts = [self._box(entry, "box")]
        if life.serving > life.born:
            parts.append(tag("g", self._box(entry, "trial"), **during(0, life.serving)))
        spans = zip(stretches([*life.looks]), life.looks.values(), strict=True)
        looks = [(born, min(gone, life.opened), look) for (born, gone), look in spans]
        looks = [(born, gone, look) for born, gone, look in looks if born < gone]
        for _, alike in groupby(looks, lambda span: (_answer(span[2]), span[2].asleep)):
            parts.append(self._leaf(entry, [*alike]))
        if life.question is not None:
            title = self.title[entry]
            top = y + (self.tall(entry) - LINE * len(title)) / 2 + 4
            how = svg.text(x, y + self.tall(entry) - 4, HOW[life.how], class_=f"how {life.how}")
            more = svg.text(x, y + self.tall(entry) + 12, "⋯", class_="ask")
            asked = svg.text(x, top, title, class_="ask"), how, *[more] * (not life.children)
            serial = svg.text(
                x - self.wide[entry] / 2 + 3, y + 10, str(life.number), class_="count start"
            )
            parts.append(tag("g", serial, *asked, **during(life.opened)))
        about = {
            "role": "button",
            "tabindex": 0,
            "aria_label": f"Show the race of node {life.number}",
        }
        tip = f"Node {life.number}\n{entry.condition}".strip() + "\nClick for its race"
        linked = self._linked(entry) | {"data_set": f"leaf={life.number}", "data_tip": tip}
        return tag("g", *parts, class_="node", **about, **linked)

    def _leaf(self, entry: Entry, looks: list[tuple[int, int, LeafState]]) -> Markup:
        """Return a leaf through some looks, each with its frames, that differ only in counts."""
        x, bottom, wide = self.x[entry], self.top(entry) + self.tall(entry), self.wide[entry]
        left, parts = x - wide / 2, []
        for born, gone, look in looks:
            node = replace(entry.node, counts=look.counts, value=look.counts)
            bar = svg.bar(node, self.data, left + 4, bottom - 10, wide - 8, 6)
            parts.append(tag("g", bar, **during(born, gone)))
        if (answer := _answer(look)) is None:
            parts.append(svg.text(x + 3, bottom - 15, self._said(answer), class_="count"))
        else:
            parts.append(verdict(node, self.data, x + 3, bottom - 14, self._said(answer)))
        parts.append(svg.text(left + 3, bottom - 15, str(look.number), class_="count start"))
        if look.asleep:
            parts.append(svg.text(x, bottom + 10, "asleep", class_="count"))
        kind = "asleep" if look.asleep else None
        return tag("g", *parts, class_=kind, **during(looks[0][0], gone))


def _answer(look: LeafState) -> int | None:
    """Return a leaf's commonest class, if it has counted any."""
    return int(look.counts.argmax()) if look.counts.any() else None
