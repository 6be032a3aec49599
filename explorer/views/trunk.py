"""A trunk: a ladder whose rungs are claims, with the undecided rows going down the middle."""

from typing import Any

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.wording import amount
from explorer.story.outline import contents
from explorer.story.runs.trunk import TrunkRun
from explorer.story.text import shorten, wrap
from explorer.views import svg
from explorer.views.svg import during, tag
from explorer.views.tree import ROOM, verdict

WIDE, MIDDLE, STEM = 560, 280, 96
TALL, PITCH, MOST_CLAIMS = 42, 52, 6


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
        self.tops.append(4.0 + PITCH)
        for claims in self.claims:
            self.tops.append(self.tops[-1] + PITCH + (TALL + 4) * ((len(claims) - 1) // 2))
        self.size = WIDE, max(self.tops[-1] + PITCH, ROOM[1] * 0.95)

    def close_up(self, frame: int) -> str:
        return svg.close_up(self.size, ROOM, MIDDLE, self.tops[frame] - PITCH)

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
        name = verdict(rest, run.data, MIDDLE, top + 14, shorten(rest.verdict(run.data), 11))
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
        return svg.picture(*self.size, label, tag("g", *parts, class_="camera"), class_="drawing")

    def _onward(self, level: int) -> dict[str, int]:
        return {"data_key": level * len(self.run.rest.counts), "data_last": self.run.last_key}

    def _rung(self, level: int, top: float) -> list[Markup]:
        step, parts = self.run.levels[level - 1], []
        for i, claim in enumerate(self.claims[level - 1]):
            node, side = (
                step.decided[claim.label],
                1 if i % 2 or (claim.label and len(step.claims) == 1) else -1,
            )
            y, x = top + (TALL + 4) * (i // 2), MIDDLE + side * (WIDE - STEM - 4) / 2
            start, end = MIDDLE + side * STEM / 2, x - side * STEM / 2
            bend = f"h{side * 4}q{side * 6},0 {side * 6},8V{y + TALL - 14}q0,8 {side * 8},8"
            d = f"M{start},{self.tops[level - 1] + TALL - 14}{bend}H{end}"
            line = tag(
                "path", d=d, stroke_width=1 + 8.0 * node.weight / self.run.undecided(0).weight
            )
            lines = [claim.brief]
            if len(lines[0]) > 19:
                lines = wrap(claim.question.subject, 19, 2)
                lines += wrap(claim.question.labels[claim.side], 19, 3 - len(lines))
            words = svg.text((start + end) / 2 + side * 5, y + TALL + 1 - 12 * len(lines), lines)
            keyed: dict[str, Any] = {"data_key": node.number}
            parts.append(
                tag("g", line, words, class_="edge", data_tip=claim.brief, **keyed, **during(level))
            )
            name = verdict(node, self.run.data, x, y + 14, shorten(node.verdict(self.run.data), 11))
            parts.append(self._card(node, x, y, name, level, keyed))
        return parts

    def _card(self, node: Node, x: float, y: float, name: Markup, born: int, keyed: Any) -> Markup:
        run = self.run
        box = {"x": x - STEM / 2, "y": y, "width": STEM, "height": TALL, "rx": 6}
        return tag(
            "g",
            tag("rect", class_="box", **box),
            tag("rect", class_="ring", **box, **during(born, born + 1)),
            name,
            svg.bar(node, run.data, x - STEM / 2 + 5, y + 20, STEM - 10, 8),
            svg.text(x, y + 38, amount(node.weight, run.noun), class_="count"),
            class_="node",
            data_tip=contents(node, run.data, run.noun),
            **keyed,
            **during(born),
        )
