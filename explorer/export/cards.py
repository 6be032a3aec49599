"""How a set of rows looks in a diagram: its class bar, its counts, and the card around them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.table.columns import Feature
from explorer.export.look import THEMES, Theme, block, cell, marker, rigid, table, text
from explorer.export.subject import Subject, count
from explorer.story import palette
from explorer.story.plane import spell

SMALL = 9  # points, for all but a card's first line
BAR, WIDE_BAR = 64, 120
PER_LINE = 4  # class counts on one line


@dataclass
class Cards:
    subject: Subject
    histograms: bool = False

    @property
    def theme(self) -> Theme:
        return THEMES[self.subject.settings.theme]

    @cached_property
    def outcome(self) -> Floats:
        """What the model learnt from. A later round of boosting learns residuals."""
        sample = getattr(self.subject.model, "sample_", None)
        return self.subject.data.outcome if sample is None else sample.outcome[0]

    @cached_property
    def span(self) -> tuple[float, float]:
        """The numbers at the two ends of the colour ramp."""
        return float(self.outcome.min()), float(self.outcome.max())

    def colour(self, value: Floats) -> str:
        if self.subject.data.classes is None:
            return str(palette.ramp(value[0], *self.span))
        return palette.colour(int(first_largest(value)))

    def small(self, words: str, **style: Any) -> str:
        return text(words, self.theme.muted, SMALL, **style)

    def verdict(self, node: Node, size: float = 0) -> str:
        words = text(node.verdict(self.subject.data), size=size, bold=True)
        if self.subject.data.classes is None:
            return words
        return f"{marker(int(first_largest(node.value)), size)} {words}"

    def bar(self, node: Node, width: int = BAR) -> str:
        """Return the classes' shares or, for numbers, where the mean lies in the target's range."""
        if self.subject.data.classes is None:
            share = np.clip((node.value[0] - self.span[0]) / (np.ptp(self.span) or 1), 0, 1)
            filled = 2 + round(share * (width - 2))
            parts = [(filled, self.colour(node.value)), (width - filled, self.theme.grid)]
        elif node.weight:
            parts = stacked(width, node.counts)
        else:
            parts = [(width, self.theme.grid)]
        return rigid(width, 6, [block(size, 6, colour) for size, colour in parts if size])

    def counts(self, node: Node) -> list[str]:
        """Return lines such as "● 50  ▲ 4". Markers repeat among many classes, so names join in."""
        classes = self.subject.data.classes
        if classes is None:
            return []
        named = len(classes) > len(palette.MARKERS)
        items = [
            marker(c, SMALL)
            + text(f" {f'{classes[c]}: ' * named}{count(node.counts[c])}", size=SMALL)
            for c in node.counts.nonzero()[0].tolist()
        ]
        gap = text("   ", size=SMALL)
        return [gap.join(items[i : i + PER_LINE]) for i in range(0, len(items), PER_LINE)]

    def facts(self, node: Node) -> str:
        facts = [self.subject.size(node)]
        if node.impurity > 0:
            facts.append(self.subject.impurity(node))
        return self.small(" · ".join(facts))

    def own_answer(self, question: Question) -> str:
        """Return the lit row's value of what a question asks about."""
        assert self.subject.row is not None
        row, column = self.subject.row, question.column
        if column is None:
            value = spell(Feature(""), question.responses(row[None])[0])
        else:
            value = spell(self.subject.data.features[column], row[column])
        return text(f"this row: {value}", self.theme.accent, SMALL, bold=True)

    def card(self, node: Node, *heading: str, wide: bool = False) -> str:
        mean = text(f"mean {node.verdict(self.subject.data)}", size=SMALL)
        contents = [mean] if self.subject.data.classes is None else self.counts(node)
        bar = self.bar(node, WIDE_BAR if wide else BAR)
        return table(*heading, bar, *contents, self.facts(node), cellspacing="2")

    def leaf(self, node: Node, note: str = "") -> str:
        lines = self.verdict(node), self.bar(node), *self.counts(node), self.facts(node)
        return table(*lines, note and self.small(note, bold=True), cellspacing="2")

    def frame(
        self, lit: bool, value: Floats | None = None, cut_off: bool = False
    ) -> dict[str, Any]:
        """Return a card's outline. Given a `value`, it is a leaf, in that value's colour."""
        theme = self.theme
        colour = theme.faint if value is None else self.colour(value)
        return {
            "style": "rounded,filled" + ",dashed" * cut_off,
            "color": theme.accent if lit else colour,
            "fillcolor": theme.paper if value is None else theme.washed(colour),
            "penwidth": 2.6 if lit else 0.9 if value is None else 1.3,
        }

    def line(self, label: str, share: float, lit: bool) -> dict[str, Any]:
        """Return an edge's looks: as thick as the share of the rows that take it."""
        theme = self.theme
        words = text(label, theme.accent if lit else theme.ink, 10, bold=lit, line=30)
        return {
            "label": table([cell(words, cellpadding=3)]),
            "color": theme.accent if lit else theme.faint,
            "penwidth": max(0.9 + 5 * share, 2.6 * lit),
        }


def stacked(length: int, counts: Array) -> list[tuple[int, str]]:
    """Return the length and the colour of each class that is present."""
    present = counts.nonzero()[0].tolist()
    sizes = divided(length, counts[present]).tolist()
    return list(zip(sizes, map(palette.colour, present), strict=True))


def divided(length: int, weights: Array) -> Ints:
    """Divide a length into whole points by weight, one at least for each if there is room."""
    least = int(len(weights) <= length // 2)
    ends = np.rint(weights.cumsum() / weights.sum() * (length - least * len(weights)))
    return np.diff(ends, prepend=0).astype(int) + least
