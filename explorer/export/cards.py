"""How a set of rows looks in a diagram: its class bar, its counts, and the card around them."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from explorer.engine.arrays import Array, Floats, first_largest
from explorer.engine.cached import cached_property
from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.table.columns import Feature
from explorer.engine.wording import amount
from explorer.export.graph import Edge, Graph, Pen
from explorer.export.labels import Block, Label, LabelGrid, Marker, Phrase, Words, stack
from explorer.export.subject import Subject, count
from explorer.story import palette
from explorer.story.plane import spell
from explorer.views.themes import THEMES, Theme

SMALL = 9  # points, for all but a card's first line
BRIEF_BAR, BAR, WIDE_BAR = 40, 64, 120
PER_LINE = 4  # class counts on one line
GAP = 2  # between a card's lines


@dataclass
class Cards:
    subject: Subject
    histograms: bool = False

    @cached_property
    def theme(self) -> Theme:
        return THEMES[self.subject.settings.theme]

    @cached_property
    def outcome(self) -> Floats:
        """What the model learnt from. A later round of boosting learns residuals."""
        return self.subject.model.targets

    @cached_property
    def span(self) -> tuple[float, float]:
        """The numbers at the two ends of the colour ramp."""
        return float(self.outcome.min()), float(self.outcome.max())

    def colour(self, value: Floats) -> str:
        if self.subject.data.classes is None:
            return str(palette.ramp(value[0], *self.span))
        return self.theme.colour(int(first_largest(value)))

    def small(self, words: str, bold: bool = False) -> Words:
        return Words(words, self.theme.muted, SMALL, bold)

    def more(self, hidden: int, noun: str) -> Words:
        words = (
            f"{hidden:,} more" if self.subject.settings.brief else amount(hidden, f"more {noun}")
        )
        return Words(f"… {words}", self.theme.muted, bold=True)

    def marker(self, index: int, size: float = 11) -> Marker:
        return Marker(index, self.theme.colour(index), size)

    def verdict(self, node: Node, size: float = 11) -> Phrase:
        words = self.subject.verdict(node)
        if self.subject.data.classes is None:
            return Phrase(Words(words, size=size, bold=True))
        marker = self.marker(int(first_largest(node.value)), size)
        return Phrase(marker, Words(f" {words}", size=size, bold=True))

    def bar(self, node: Node, width: int = BAR) -> LabelGrid:
        """Return the classes' shares or, for numbers, where the mean lies in the target's range."""
        if self.subject.data.classes is None:
            low, high = self.span
            share = min(max((node.value[0] - low) / (high - low or 1), 0), 1)
            filled = 2 + round(share * (width - 2))
            parts = [(filled, self.colour(node.value)), (width - filled, self.theme.grid)]
        elif node.weight:
            parts = self.stacked(width, node.counts)
        else:
            parts = [(width, self.theme.grid)]
        return LabelGrid([[Block(size, 6, colour) for size, colour in parts if size]], width=width)

    def stacked(self, length: int, counts: Array) -> list[tuple[int, str]]:
        """Return the length and the colour of each class that is present."""
        present = {c: n for c, n in enumerate(counts.tolist()) if n}
        sizes = divided(length, [*present.values()])
        return list(zip(sizes, map(self.theme.colour, present), strict=True))

    def counts(self, node: Node) -> list[Phrase]:
        """Return lines such as "● 50  ▲ 4". Markers repeat among many classes, so names join in."""
        classes = self.subject.data.classes
        if classes is None:
            return []
        named, counts, lines = len(classes) > len(palette.MARKERS), node.counts.tolist(), []
        present = [c for c, n in enumerate(counts) if n]
        for start in range(0, len(present), PER_LINE):
            parts: list[Words | Marker] = []
            for c in (own := present[start : start + PER_LINE]):
                words = f" {f'{classes[c]}: ' * named}{count(counts[c])}"
                parts += [self.marker(c, SMALL), Words(words + "   " * (c != own[-1]), size=SMALL)]
            lines.append(Phrase(*parts))
        return lines

    def facts(self, node: Node) -> Words:
        facts = [self.subject.size(node)]
        if node.impurity > 0 or (node.sums is not None and len(self.subject.data)):
            facts.append(self.subject.impurity(node))
        return self.small(" · ".join(facts))

    def own_answer(self, question: Question) -> Words:
        """Return the lit row's value of what a question asks about."""
        assert self.subject.row is not None
        row, column = self.subject.row, question.column
        if column is None:
            value = spell(Feature(""), question.responses(row[None])[0])
        else:
            value = spell(self.subject.data.features[column], row[column])
        return Words(f"this row: {value}", self.theme.accent, SMALL, bold=True)

    def card(
        self, node: Node, *heading: Label | None, wide: bool = False, note: str = ""
    ) -> LabelGrid:
        mean = Words(f"{node.figure} {self.subject.verdict(node)}", size=SMALL)
        contents: list[Label] = [mean] if self.subject.data.classes is None else []
        return self._card(
            node, *heading, self.bar(node, WIDE_BAR if wide else BAR), *contents, note=note
        )

    def leaf(self, node: Node, note: str = "") -> LabelGrid:
        bar = self.bar(node, BRIEF_BAR if self.subject.settings.brief else BAR)
        return self._card(node, self.verdict(node), bar, note=note)

    def _card(self, node: Node, *above: Label | None, note: str) -> LabelGrid:
        foot = self.small(note, bold=True) if note else None
        counts = self.counts(node)
        if self.subject.settings.brief:
            size = None if counts else self.small(self.subject.size(node))
            return stack(*above, *counts, size, foot, gap=GAP)
        return stack(*above, *counts, self.facts(node), foot, gap=GAP)

    def outline(self, lit: bool, value: Floats | None = None, dashed: bool = False) -> Pen:
        """Return the pen for a card. Given a `value`, it is a leaf, in that value's colour."""
        theme = self.theme
        if value is None:
            pen = Pen(theme.faint, 0.9, theme.paper, dashed)
        else:
            pen = Pen(colour := self.colour(value), 1.3, theme.washed(colour), dashed)
        return pen._replace(colour=theme.accent, width=2.6) if lit else pen

    def edge(
        self, tail: str, head: str, label: str, share: float, lit: bool, dashed: bool = False
    ) -> Edge:
        """Return an edge as thick as the share of the rows that take it."""
        theme = self.theme
        words = Words(label, theme.accent if lit else "", 10, bold=lit, line=30)
        width = max(0.9 + 5 * share, 2.6 * lit)
        pen = Pen(theme.accent if lit else theme.faint, width, dashed=dashed)
        return Edge(tail, head, LabelGrid([[words]], padding=(3, 2.5)), pen)

    def framed(self, graph: Graph, name: str, about: str = "") -> Graph:
        """Make a graph a part of a sheet, under its own heading."""
        theme = self.theme
        notes = [Words(note, theme.muted, 10, line=70) for note in (about, graph.left_out) if note]
        graph.heading = stack(Words(name, size=13, bold=True), *notes)
        graph.pen = Pen(theme.grid, 1, theme.washed(theme.grid, 2.5 * theme.wash))
        return graph


def divided(length: int, weights: list[float]) -> list[int]:
    """Divide a length into whole points by weight, one at least for each if there is room."""
    least, so_far = int(len(weights) <= length // 2), [0, *accumulate(weights)]
    ends = [round(weight / so_far[-1] * (length - least * len(weights))) for weight in so_far]
    return [end - start + least for start, end in pairwise(ends)]
