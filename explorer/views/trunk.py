"""A trunk: a ladder whose rungs are claims, with the undecided rows going down the middle."""

from typing import Any

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.wording import amount
from explorer.story.outline import contents
from explorer.story.runs.trunk import TrunkRun
from explorer.story.text import wrap
from explorer.views import svg
from explorer.views.svg import during, tag
from explorer.views.tree import prediction, verdict

WIDE, MIDDLE, STEM = 310, 155, 72  # narrow enough for a phone
CLAIM, LETTERS = 106, 17  # the width of a claim's card, and of the words above it
TALL, LINE, MOST_CLAIMS = 42, 12, 6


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
        for i, top in enumerate(self.tops):
            ghost = tag("rect", x=MIDDLE - STEM / 2, y=top, width=STEM, height=TALL, rx=6)
            parts.append(tag("g", ghost, class_="ghost", **during(0, i)) if i else Markup())
            if i:
                above = self.tops[i - 1] + TALL
                share = run.undecided(i - 1).weight / run.undecided(0).weight
                stem = tag("path", d=f"M{MIDDLE},{above}V{top}", stroke_width=1.5 + 22.0 * share)
                parts.append(tag("g", stem, class_="edge", **self._onward(i - 1), **during(i)))
        for i, top in enumerate(self.tops[:-1]):
            parts += self._rung(i, top) if i else []
            name = svg.text(MIDDLE, top + 14, "?" if i else "all rows", class_="ask")
            parts.append(self._card(run.undecided(i), MIDDLE, top, name, i, self._onward(i)))
        top, rest = self.tops[-1], run.rest
        name = verdict(rest, run.data, MIDDLE, top + 14, prediction(rest, run.data, 8))
        parts.append(self._card(rest, MIDDLE, top, name, len(run.steps), {"data_key": rest.number}))
        parts.append(
            svg.text(
                MIDDLE - STEM / 2 - 8,
                top + 25,
                "the rest",
                class_="count end",
                **during(len(run.steps)),
            )
        )
        label = f"A trunk of {amount(len(run.levels), 'level')}"
        return svg.picture(*self.size, label, *parts, class_="drawing")

    def _onward(self, level: int) -> dict[str, int]:
        return {"data_key": level * len(self.run.rest.counts), "data_last": self.run.last_key}

    def _rung(self, level: int, top: float) -> list[Markup]:
        step, parts = self.run.levels[level - 1], []
        for i, claim in enumerate(self.claims[level - 1]):
            node, side = (
                step.decided[claim.label],
                1 if i % 2 or (claim.label and len(step.claims) == 1) else -1,
            )
            pitch, lines = self.pitches[level - 1], _words(claim)
            y, x = top + pitch * (i // 2), MIDDLE + side * (WIDE - CLAIM - 4) / 2
            start, end = MIDDLE + side * STEM / 2, x - side * CLAIM / 2
            bend = f"q{side * 5},0 {side * 5},8V{y + TALL / 2 - 8}q0,8 {side * 5},8"
            d = f"M{start},{self.tops[level - 1] + TALL - 14}{bend}H{end}"
            line = tag(
                "path", d=d, stroke_width=1 + 6.0 * node.weight / self.run.undecided(0).weight
            )
            words = svg.text(x, y + LINE - 4 - LINE * len(lines), lines)
            keyed: dict[str, Any] = {"data_key": node.number}
            parts.append(
                tag("g", line, words, class_="edge", data_tip=claim.brief, **keyed, **during(level))
            )
            said = prediction(node, self.run.data, 12)
            name = verdict(node, self.run.data, x, y + 14, said)
            parts.append(self._card(node, x, y, name, level, keyed))
        return parts

    def _card(self, node: Node, x: float, y: float, name: Markup, born: int, keyed: Any) -> Markup:
        run, wide = self.run, STEM if x == MIDDLE else CLAIM
        box = {"x": x - wide / 2, "y": y, "width": wide, "height": TALL, "rx": 6}
        return tag(
            "g",
            tag("rect", class_="box", **box),
            tag("rect", class_="ring", **box, **during(born, born + 1)),
            name,
            svg.bar(node, run.data, x - wide / 2 + 5, y + 19, wide - 10, 8),
            svg.text(x, y + 38, amount(node.weight, run.noun), class_="count"),
            class_="node",
            data_tip=contents(node, run.data, run.noun),
            **keyed,
            **during(born),
        )
