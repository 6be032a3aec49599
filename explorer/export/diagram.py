"""The whole diagram: a heading, a legend, and one model or a sheet of them."""

import numpy as np

from explorer.engine.node import Node
from explorer.engine.wording import apart
from explorer.export.cards import Cards
from explorer.export.graph import Graph, Pen
from explorer.export.labels import Block, Label, LabelGrid, Marker, Phrase, Words, stack
from explorer.export.room import Room
from explorer.export.subject import Subject
from explorer.story import palette

LEGEND_LINE = 70  # characters
FOOTNOTES = 800  # characters


def diagram(subject: Subject) -> Graph:
    cards, title = Cards(subject), subject.title
    graph = subject.form.diagram(subject, Room(subject.settings, parts=subject.settings.parts))
    notes = [graph.left_out, subject.reading, _lit(subject), *_footnotes(subject)]
    graph.heading = stack(
        Words(title, size=15, bold=True, line=LEGEND_LINE) if title else None,
        *(Words(note, cards.theme.muted, 10, line=100) for note in notes if note),
        legend(cards, graph),
        gap=4,
    )
    graph.pen = Pen(cards.theme.ink, 0, cards.theme.paper)
    return graph


def legend(cards: Cards, graph: Graph) -> Label:
    by_class = cards.subject.classes and not graph.scale
    return stack(*_classes(cards), gap=4) if by_class else _ramp(cards, graph)


def _footnotes(subject: Subject) -> list[str]:
    notes = list(subject.footnotes)
    fitting = int((np.cumsum([len(note) for note in notes]) <= FOOTNOTES).sum())
    if fitting == len(notes):
        return notes
    return [*notes[:fitting], "Export the rules as text for every question in full."]


def _lit(subject: Subject) -> str:
    if subject.row is None:
        return ""
    outputs = subject.model.outputs(subject.row[None])[0]
    verdict = subject.verdict(Node(0, outputs, outputs, 0))
    which = "the given row" if subject.settings.row is None else f"row {subject.settings.row}"
    return f"Lit: {which}, for which the model predicts {verdict}."


def _classes(cards: Cards) -> list[Label]:
    lines: list[list[Words | Marker]] = [[]]
    used = 0
    for c, label in enumerate(cards.subject.classes):
        if used and used + len(str(label)) > LEGEND_LINE:
            lines.append([])
            used = 0
        lines[-1] += [Words("     ")] * bool(used)
        lines[-1] += [cards.marker(c), Words(f" {label}", line=LEGEND_LINE)]
        used += len(str(label)) + 5
    return [Phrase(*line) for line in lines]


def _ramp(cards: Cards, graph: Graph) -> Label:
    low, high = graph.scale or map(apart(cards.span).__getitem__, cards.span)
    shades = [Block(4, 8, str(shade)) for shade in palette.ramp(np.linspace(0, 1, 32))]
    ramp = LabelGrid([shades], width=128)
    return LabelGrid([[cards.small(low), ramp, cards.small(high)]], "rcl", padding=(3, 0))
