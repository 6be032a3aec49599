"""The whole diagram: a heading, a legend, and one model or a sheet of them."""

import numpy as np

from explorer.engine.errors import InputError
from explorer.engine.node import Node
from explorer.engine.wording import amount, number
from explorer.export.cards import Cards
from explorer.export.forms import FORMS, Room, panel, share_of_sheet
from explorer.export.graph import Graph
from explorer.export.look import FONT, block, cell, marker, rigid, table, text
from explorer.export.subject import Subject
from explorer.story import palette

READABLE = 127  # boxes that `auto` gives a model on its own
MOST_BOXES = 12_000
LEGEND_LINE = 70  # characters
FOOTNOTES = 800  # characters


def diagram(subject: Subject) -> Graph:
    graph, left = sheet(subject), MOST_BOXES

    def spend(boxes: int) -> None:
        nonlocal left
        if (left := left - boxes) < 0:
            raise InputError(
                f"The diagram would be over the limit of {MOST_BOXES:,} boxes. Show fewer levels, "
                "one member or an earlier step, or export the rules as text."
            )

    draw = FORMS[subject.form]
    if subject.forest:
        votes = subject.model.votes
        spend(len(votes) if 4 * len(votes) <= MOST_BOXES else MOST_BOXES + 1)  # frames, and stumps
        room = Room(share_of_sheet(len(votes)), False, spend)
        for i, vote in enumerate(votes):
            member = subject.member(i)
            about = amount(member.model.size, "question")
            about += f" · vote weighs {number(vote)}" * bool((votes != 1).any())
            part = panel(graph, f"member{i + 1}", Cards(member), f"Member {i + 1}", about)
            draw(part, member, room)
    else:
        draw(graph, subject, Room(READABLE, True, spend))
    return graph


def sheet(subject: Subject) -> Graph:
    """Return an empty page under its heading. The paper is opaque, so it reads on any slide."""
    theme = Cards(subject).theme
    font = {"fontname": FONT, "fontcolor": theme.ink, "fontsize": 11}
    page = {
        "label": heading(subject),
        "labelloc": "t",
        "bgcolor": theme.paper,
        "pad": 0.2,
        "rankdir": "TB" if subject.settings.direction == "down" else "LR",
        "ordering": "out",
        "nodesep": 0.18,
        "ranksep": 0.3,
    }
    box = {"shape": "box", "margin": "0.07,0.04", "width": 0, "height": 0}
    return Graph("", page | font, box | font, {"arrowhead": "none"} | font)


def heading(subject: Subject) -> str:
    cards, title = Cards(subject), subject.title
    notes = [subject.reading, _lit(subject), *_footnotes(subject)]
    return table(
        title and text(title, size=15, bold=True, line=LEGEND_LINE),
        *(text(note, cards.theme.muted, 10, line=100) for note in notes if note),
        *(_ramp(cards) if subject.data.classes is None else _classes(subject)),
        cellspacing="4",
    )


def _footnotes(subject: Subject) -> list[str]:
    notes = subject.footnotes
    fitting = int((np.cumsum([len(note) for note in notes]) <= FOOTNOTES).sum())
    if fitting == len(notes):
        return notes
    return [*notes[:fitting], "Export the rules as text for every question in full."]


def _lit(subject: Subject) -> str:
    if subject.row is None:
        return ""
    outputs = subject.model.outputs(subject.row[None])[0]
    verdict = Node(0, outputs, outputs, 0).verdict(subject.data)
    which = "the given row" if subject.settings.row is None else f"row {subject.settings.row}"
    return f"Lit: {which}, for which the model predicts {verdict}."


def _classes(subject: Subject) -> list[str]:
    lines: list[list[str]] = [[]]
    used = 0
    for c, label in enumerate(subject.classes):
        if used and used + len(str(label)) > LEGEND_LINE:
            lines.append([])
            used = 0
        lines[-1].append(marker(c) + text(f" {label}", line=LEGEND_LINE))
        used += len(str(label)) + 5
    return ["     ".join(line) for line in lines]


def _ramp(cards: Cards) -> list[str]:
    if cards.subject.form == "boosting":
        low, high = "lowest residual", "highest"
    else:
        low, high = (number(end) for end in cards.span)
    shades = [block(4, 8, str(shade)) for shade in palette.ramp(np.linspace(0, 1, 32))]
    ramp = rigid(128, 8, shades)
    ends = cards.small(f"{low}  "), cards.small(f"  {high}")
    return [
        table([cell(ends[0], align="right"), cell(ramp, width=128), cell(ends[1], align="left")])
    ]
