"""What a stream adds to a tree's picture: leaves that change, how splits were won, alternates."""

from dataclasses import dataclass, field, replace
from itertools import groupby

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.story.outline import Entry
from explorer.story.stream.lives import LeafState, Life
from explorer.views import svg
from explorer.views.card import WON
from explorer.views.stream.race import stretches
from explorer.views.svg import during, tag
from explorer.views.tree import LETTERS, TreePicture


@dataclass(eq=False)
class StreamTree(TreePicture):
    """Its first entry is a `TreeOutline`'s holder, which is not drawn."""

    lives: dict[Entry, Life] = field(default_factory=dict)
    headroom: float = 15.0  # for the word "alternate"
    only: int | None = None  # the one frame to draw

    def _drawn(self, born: int, gone: int) -> bool:
        return born < gone if self.only is None else born <= self.only < gone

    def _level(self, entry: Entry) -> int:
        return max(entry.node.depth, 0)

    def _as_leaf(self, entry: Entry) -> list[Node]:
        looks = self.lives[entry].looks.values() if entry in self.lives else ()
        return [_seen(entry, look) for look in {_state(look): look for look in looks}.values()]

    def _edge(self, entry: Entry) -> Markup:
        life = self.lives[entry]
        if not self._drawn(entry.born, entry.gone):
            return Markup()
        edge = super()._edge(entry) if life.parent else Markup()
        if life.rival is None:
            return edge
        rival = next((e for e in self.shown if self.lives.get(e) is life.rival), entry)
        card = self.card[entry]
        start, end, y = self.card[rival].right, card.left, card.top + card.tall / 2
        link = tag("path", d=svg.path([[(start, y), (end, y)]]), class_="rival")
        link += svg.text(card.x, card.top - 3, "alternate", class_="hue")
        on_trial = during(life.born, min(life.crowned, life.gone))
        return tag("g", link, class_="edge", **on_trial) + tag("g", edge, **during(life.crowned))

    def _node(self, entry: Entry) -> Markup:
        if (life := self.lives.get(entry)) is None or not self._drawn(entry.born, entry.gone):
            return Markup()
        name = f"Show the race of node {life.number}"
        about = {"role": "button", "tabindex": 0, "aria_label": name}
        about |= during(entry.born, entry.gone)
        return tag("g", super()._node(entry), data_set=f"leaf={life.number}", **about)

    def _beneath(self, entry: Entry) -> list[Markup]:
        life, card = self.lives[entry], self.card[entry]
        more = svg.text(
            card.x, card.bottom + 12, "more below", class_="count", **during(life.opened)
        )
        return [more] if life.question and not life.children else []

    def tip(self, entry: Entry) -> str:
        return f"Node {entry.node.number}\n{entry.condition}".strip() + "\nClick for its race"

    def _inside(self, entry: Entry) -> list[Markup]:
        life, card = self.lives[entry], self.card[entry]
        parts = [card.serial(entry.node), *self._question(entry)]
        if life.serving > life.born:
            parts.append(card.box("trial", **during(0, life.serving)))
        if life.question:
            how = card.foot(WON[life.how], f"how {life.how}")
            parts.append(tag("g", card.bar(entry.node, self.data), how, **during(life.opened)))
        spans = zip(stretches([*life.looks]), life.looks.values(), strict=True)
        looks = [(born, min(gone, life.opened), look) for (born, gone), look in spans]
        for _, alike in groupby((x for x in looks if self._drawn(*x[:2])), lambda x: _state(x[2])):
            parts.append(self._leaf(entry, [*alike]))
        return parts

    def _leaf(self, entry: Entry, looks: list[tuple[int, int, LeafState]]) -> Markup:
        """Return a leaf through some looks, each with its frames, that differ only in counts."""
        card, data = self.card[entry], self.data
        bars = [tag("g", card.bar(_seen(entry, x), data), **during(a, b)) for a, b, x in looks]
        _, gone, look = looks[-1]
        node, state = _seen(entry, look), "asleep" if look.asleep else "counting"
        said = card.predict(node, data, LETTERS) if node.weight else card.say(["empty"], "count")
        foot = card.foot(state)
        return tag("g", said, *bars, foot, class_=state, **during(looks[0][0], gone))


def _seen(entry: Entry, look: LeafState) -> Node:
    return replace(entry.node, counts=look.counts, value=look.counts)


def _state(look: LeafState) -> tuple[bool, int, bool]:
    """Return all that a leaf shows but its counts."""
    return bool(look.counts.any()), int(look.counts.argmax()), look.asleep
