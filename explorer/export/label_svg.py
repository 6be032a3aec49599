"""Labels as SVG."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from markupsafe import Markup

from explorer.export.labels import LEAD, Block, Label, LabelGrid, Marker, Phrase, Words
from explorer.export.letters import known, width_of
from explorer.views import svg
from explorer.views.svg import tag

ASIDE = {"l": 0, "c": 0.5, "r": 1}  # the share of the spare room that goes to a label's left
ANCHORS = {"l": None, "c": "middle", "r": "end"}


def centred(label: Label, x: float, y: float) -> Iterator[Markup]:
    return drawn(label, float(x - label.width / 2), float(y - label.height / 2))


def drawn(label: Label, x: float, y: float, align: str = "c") -> Iterator[Markup]:
    """Yield the elements of a label, given its top left corner."""
    match label:
        case Words():
            yield from _words(label, x, y, align)
        case Marker(index=index, size=size):
            yield svg.marker(index, x + 0.4 * size, y + 0.62 * size, 0.43 * size, fill=label.colour)
        case Block(width, height, colour) if colour:
            yield _block(x, y, width, height, colour)
        case Phrase(parts=parts):
            for part in parts:
                yield from drawn(part, x, y, "l")
                x += part.width
        case LabelGrid():
            yield from _table(label, x, y)


def _table(table: LabelGrid, x: float, y: float) -> Iterator[Markup]:
    lefts, (across, down) = list(accumulate(table.widths, initial=x)), table.padding
    for row, height, shade in zip(table.rows, table.heights, table.shades, strict=True):
        if shade:
            yield _block(x, y, table.width, height, shade)
        for label, columns, align in table.cells(row):
            left, right = lefts[columns.start] + across, lefts[columns.stop] - across
            top = y + (down if table.top else (height - label.height) / 2)
            yield from drawn(label, left + ASIDE[align] * (right - left - label.width), top, align)
        y += height


def _block(x: float, y: float, width: float, height: float, colour: str) -> Markup:
    # Crisp, or the paper would show as a hairline between two that touch.
    look = {"fill": colour, "shape_rendering": "crispEdges"}
    return tag("rect", x=x, y=y, width=width, height=height, **look)


def _words(words: Words, x: float, y: float, align: str) -> Iterator[Markup]:
    size, bold = words.size, words.bold
    font = {
        "font_size": size,
        "font_weight": "bold" if bold else None,
        "fill": words.colour or None,
    }
    for i, line in enumerate(words.lines):
        if not (shown := line.strip(" ")):
            continue
        more: dict[str, Any] = {"xml:space": "preserve"} if "  " in shown else {}
        if known(shown):  # so it fits in whatever font the viewer has
            length = width_of(shown, size, bold)
            more |= {"textLength": length, "lengthAdjust": "spacingAndGlyphs"}
        indent = width_of(line[: line.index(shown)], size) * (align == "l")
        place = x + indent + ASIDE[align] * words.width, y + (0.97 + LEAD * i) * size
        yield svg.text(*place, shown, text_anchor=ANCHORS[align], **font, **more)
