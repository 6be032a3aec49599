"""All that a leaf remembers of its rows, as a table with a column for each class."""

import math
from html import escape

from markupsafe import Markup

from explorer.engine.wording import amount, number
from explorer.story.stream.lives import LeafState
from explorer.story.text import shorten
from explorer.views.svg import tag

MOST_CELLS = 130  # every check sends its own table, so each must be small
MOST_CLASSES = 10
BELL = ["rows", "mean", "sd", "min", "max"]


def table(look: LeafState) -> Markup:
    if not look.counters:
        return tag("p", _why_none(look), class_="muted")
    classes = look.counters[0].classes[:MOST_CLASSES]
    lines = [
        _line(
            "th",
            [f"Leaf {look.number}", "class", *(shorten(c, 12, among=classes) for c in classes)],
        )
    ]
    room, names = MOST_CELLS, look.race.data.names if look.race else []
    unshown = (len(look.race.scores) if look.race else 0) - len(look.dropped)
    for counters in look.counters:
        labels = counters.labels[: 3 if counters.labels == BELL else None]
        fit = max(room // (len(classes) + 2), 0)
        if fit < min(len(labels), 4):
            break
        for i, (label, values) in enumerate(
            zip(labels[:fit], counters.table.tolist(), strict=False)
        ):
            cells = ["–" if math.isnan(v) else number(v) for v in values[: len(classes)]]
            name = "" if i else shorten(counters.feature, 20, among=names)
            lines.append(_line("td", [name, shorten(label, 16, among=labels), *cells]))
        if len(labels) > fit:
            lines.append(_line("td", ["", f"{len(labels) - fit} more"]))
        room, unshown = room - len(labels) * (len(classes) + 2), unshown - 1
    notes = [tag("s", shorten(name, 20, among=names)) + " " for name in look.dropped[:8]]
    notes += [Markup("…")] * (len(look.dropped) > 8)
    notes = [tag("p", "Dropped: ", *notes, class_="muted")] if notes else []
    if unshown > 0:
        notes.append(tag("p", f"and {amount(unshown, 'more feature')}", class_="muted"))
    return tag("table", Markup("".join(lines)), class_="numbers") + Markup().join(notes)


def _line(cell: str, texts: list[str]) -> str:
    # HTML lets cells go unclosed, which halves the size.
    return f"<tr><{cell}>" + f"<{cell}>".join(map(escape, texts))


def _why_none(look: LeafState) -> str:
    if look.asleep:
        return f"Leaf {look.number} is asleep: it keeps only its class counts."
    if look.race is not None and look.race.splits:
        return f"Leaf {look.number} has split, and freed its counters. Its children start from 0."
    return f"Leaf {look.number} has had no check yet. Its counters show from the first."
