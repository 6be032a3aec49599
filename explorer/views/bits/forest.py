"""Every node of the study's forest in one picture, and how much use it makes of each bit."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.engine.bits.question import BitQuestion
from explorer.engine.conditioners import Bagging
from explorer.engine.model import Progress
from explorer.engine.wording import amount, percent
from explorer.story import palette
from explorer.story.bits.forest import Slab, blocks
from explorer.views import player
from explorer.views.figures import SIDES, axes, figure, source, words
from explorer.views.markup import html
from explorer.views.recording import Recording

GAP = 0.06  # between members, each of which is 1 by 1
HEADING = 0.11
LETTER, WIDEST = 6.2, 1600  # in pixels: a letter of a label, and the picture at its largest
TIPPED = 0.01  # narrower blocks cannot be pointed at, so their questions need no words
USED = 16  # how many of the most useful bits are listed

USE = """<table class="numbers wide"><tr><th>Point at one</th><th>Asked</th>
<th>{{ term("Gain") }}</th></tr>{% for key, name, asked, gain in rows %}
<tr data-key="{{ key }}"><td>{{ name }}</td><td>{{ asked }}</td><td>{{ gain }}</td></tr>
{% endfor %}</table><p class="muted small">How many nodes ask about each bit, and its share of all
the gain. Bit 1 is the top bit.</p>"""


def picture() -> Any:
    plot = figure()
    plot.axis.visible = False
    lines = {"line_color": palette.PAPER, "line_width": 0.6, "line_alpha": "edge"}
    plot.quad(
        *SIDES, fill_color="colour", **lines, source=source("blocks", *SIDES, "colour", "edge")
    )
    lit = {"fill_color": palette.ACCENT, "fill_alpha": 0.75, "line_color": palette.ACCENT}
    plot.quad(*SIDES, **lit, level="overlay", source=source("blocks:lit", *SIDES))
    words(plot, "words", text_align="center", text_baseline="middle")
    return plot


def forest_recording(
    forest: Bagging, progress: Progress
) -> tuple[Recording, Callable[[], Recording]]:
    """Return the view, and a function for its tooltips, which take longer than all the rest."""
    columns = min(forest.members, 4 if forest.members in (4, 7, 8, 11, 12) else 5)
    members = []
    for i in range(forest.members):
        progress(i, forest.members)
        members.append(list(blocks(forest.member(i).root)))  # type: ignore[attr-defined]
    levels = 1 + max(block.node.depth for member in members for block in member)
    roomy = levels * -(-forest.members // columns) <= 30  # whether words fit in a block's height
    keys: dict[str, int] = {}
    asked: Counter[str] = Counter()
    gains: dict[str, float] = {}
    names: dict[tuple[bytes, float | None], str] = {}
    boxes, labels = [], []
    for i, member in enumerate(members):
        x, y = i % columns * (1 + GAP), -(i // columns) * (1 + HEADING)
        labels.append((x + 0.5, y + HEADING / 2.5, f"Tree {i + 1}", palette.MUTED, 0.0))
        for block in member:
            node, name = block.node, ""
            if question := block.question:
                bit = question.parameters.tobytes(), question.threshold
                name = names[bit] = names.get(bit) or _name(question)
            top, bottom = y - node.depth / levels, y - (node.depth + 1) / levels
            width, key = block.right - block.left, keys.setdefault(name, len(keys)) if name else -1
            edge = min(1, width / TIPPED)
            boxes.append((x + block.left, x + block.right, top, bottom, key, edge))
            if name:
                asked[name] += 1
                gains[name] = gains.get(name, 0) + node.gain * node.weight
            needs = (LETTER * len(name) + 6) * columns * (1 + GAP) / width
            if name and roomy and needs < WIDEST:
                middle = x + block.left + width / 2, (top + bottom) / 2
                labels.append((*middle, name, "#111111", needs))
    injured = np.array([block.node.value[1] for member in members for block in member])
    useful = sorted(gains, key=gains.__getitem__, reverse=True)
    total = sum(gains.values()) or 1
    rows = [(keys[n], n, f"{asked[n]:,}", percent(gains[n] / total, 0)) for n in useful[:USED]]
    narration = (
        f"The forest on bits: {amount(forest.members, 'tree')} and "
        f"{amount(forest.size, 'question')} about just {amount(len(keys), 'bit')} of an invented "
        "patient's record. Each tree sorts the patients from the top down."
    )
    table = _table([*SIDES, "key", "edge"], boxes) | {"colour": _blend(injured)}

    def tipped() -> Recording:
        tips = [_tip(block) for member in members for block in member]
        return Recording(tables={"forest.blocks": table | {"tip": tips}})

    recording = Recording(
        stage=html(player.asset("bits-forest.html")),
        narration=[narration],
        figures={"forest": picture},
        tables={
            "forest.blocks": table,
            "forest.words": _table(["x", "y", "text", "colour", "needs"], labels),
        },
        props=axes("forest", x=(0, columns * (1 + GAP) - GAP), y=(y - 1, HEADING)),
        panels={"use": html(USE, rows=rows)},
        style=player.asset("bits.css"),
        title="The synthetic study's forest",
    )
    return recording, tipped


def _name(question: BitQuestion) -> str:
    field = question.field
    if field.flag and question.bit == field.width - 1:
        return f"{field.name} missing"
    return f"{field.name} bit {question.bit + 1}" if field.width > 1 else field.name


def _tip(block: Slab) -> str | None:
    if block.right - block.left < TIPPED:
        return None
    opening = f"{block.question}?" if block.question else "A leaf"
    return f"{opening}\n{percent(round(block.node.value[1], 2))} of its weight is injured"


def _table(names: list[str], rows: list[Any]) -> dict[str, Any]:
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def _blend(injured: Any) -> list[str]:
    """From the colour of the well, through grey, to that of the injured."""
    stops = np.array([palette.rgb(c) for c in (palette.COLOURS[10], "#d8dce2", palette.colour(1))])
    channels = np.column_stack([np.interp(range(11), [0, 5, 10], c) for c in stops.T])
    tenths = ["#" + bytes(rgb).hex() for rgb in channels.round().astype(np.uint8)]
    return [tenths[round(10 * share)] for share in injured.tolist()]
