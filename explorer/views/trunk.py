"""A trunk: a ladder whose rungs are claims, with the undecided rows going down the middle."""

from itertools import pairwise
from typing import Any

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.wording import amount
from explorer.story.outline import contents
from explorer.story.runs.trunk import TrunkRun
from explorer.story.text import wrap
from explorer.views import svg
from explorer.views.card import LINE, Card
from explorer.views.svg import during, tag

WIDE, MIDDLE, STEM = 310, 155, 72  # narrow enough for a phone
CLAIM, LETTERS = 106, 17  # the width of a claim's card, and of the words above it
TALL, MOST_CLAIMS = 42, 6


def _words(claim: Any) -> list[str]:
    question = claim.question
    if len(claim.brief) <= LETTERS:
        return [claim.brief]
    lines = wrap(question.subject, LETTERS, 2, question.pivot.data.names)
    return lines + wrap(question.labels[claim.side], LETTERS, 2)


class Ladder:
    def __init__(self, run: TrunkRun) -> None:
        self.run, self.tops = run, [4.0]
        self.claims = [
            sorted(
                sorted(lv.claims, key=lambda c: -lv.decided[c.label].weight)[:MOST_CLAIMS],
                key=lambda c: c.label,
            )
            for lv in run.levels
        ]
        # The height of a pair of claims, with their words.
        self.pitches = [
            TALL + 8 + LINE * max((len(_words(c)) for c in claims), default=0)
            for claims in self.claims
        ]
        below = 0  # what a level's further pairs take
        for claims, pitch in zip(self.claims, self.pitches, strict=True):
            self.tops.append(self.tops[-1] + below + pitch)
            below = pitch * (max(len(claims) - 1, 0) // 2)
        self.tops.append(self.tops[-1] + below + TALL + 14)
        self.size = WIDE, self.tops[-1] + TALL + 4

    @property
    def svg(self) -> Markup:
        run, parts = self.run, []
        stem = [Card(MIDDLE, top, STEM, TALL) for top in self.tops]
        for i, (above, card) in enumerate(pairwise(stem)):
            thick = 1.5 + 22.0 * self._share(run.undecided(i))
            line = tag("path", d=f"M{MIDDLE},{above.bottom}V{card.top}", stroke_width=thick)
            parts.append(card.box("ghost", **during(0, i + 1)))
            parts.append(tag("g", line, class_="edge", **self._onward(i), **during(i + 1)))
        for i, card in enumerate(stem[:-1]):
            parts += self._rung(i, card.top) if i else []
            name = card.say(["?" if i else "all rows"], "ask")
            parts.append(self._node(run.undecided(i), card, name, i, self._onward(i)))
        card, rest, end = stem[-1], run.rest, len(run.steps)
        name = card.predict(rest, run.data, 8)
        parts.append(self._node(rest, card, name, end, {"data_key": rest.number}))
        place = card.left - 8, card.top + 25
        parts.append(svg.text(*place, "the rest", class_="count end", **during(end)))
        label = f"A trunk of {amount(len(run.levels), 'level')}"
        return svg.picture(*self.size, label, *parts, class_="drawing")

    def _share(self, node: Node) -> float:
        return node.weight / self.run.undecided(0).weight

    def _onward(self, level: int) -> dict[str, int]:
        return {"data_key": level * len(self.run.rest.counts), "data_last": self.run.last_key}

    def _rung(self, level: int, top: float) -> list[Markup]:
        step, parts = self.run.levels[level - 1], []
        for i, claim in enumerate(self.claims[level - 1]):
            node, lines = step.decided[claim.label], _words(claim)
            side = 1 if i % 2 or (claim.label and len(step.claims) == 1) else -1
            x, y = MIDDLE + side * (WIDE - CLAIM - 4) / 2, top + self.pitches[level - 1] * (i // 2)
            start, end = MIDDLE + side * STEM / 2, x - side * CLAIM / 2
            bend = f"q{side * 5},0 {side * 5},8V{y + TALL / 2 - 8}q0,8 {side * 5},8"
            d = f"M{start},{self.tops[level - 1] + TALL - 14}{bend}H{end}"
            line = tag("path", d=d, stroke_width=1 + 6.0 * self._share(node))
            words = svg.text(x, y + LINE - 4 - LINE * len(lines), lines)
            card, keyed = Card(x, y, CLAIM, TALL), {"data_key": node.number}
            parts += [
                tag("g", line, words, class_="edge", data_tip=claim.brief, **keyed | during(level)),
                self._node(node, card, card.predict(node, self.run.data, 12), level, keyed),
            ]
        return parts

    def _node(self, node: Node, card: Card, name: Markup, born: int, keyed: Any) -> Markup:
        data, noun = self.run.data, self.run.noun
        boxes = card.box("box"), card.box("ring", **during(born, born + 1))
        rows = card.bar(node, data), card.foot(amount(node.weight, noun))
        about = {"data_tip": contents(node, data, noun), **keyed, **during(born)}
        return tag("g", *boxes, name, *rows, class_="node", **about)
