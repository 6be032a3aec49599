"""The fields and buttons of a turn. They do all that dragging does, from the keyboard too."""

import math
from collections.abc import Collection

from markupsafe import Markup

from explorer.app import controls
from explorer.app.screen import Act
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.searches.by_hand import HandCut
from explorer.story.plane import spell
from explorer.story.text import shorten
from explorer.story.turn import Turn
from explorer.views.markup import html

FEATURE = Option(0, "Feature", "The feature that your cut reads.", int)
EMPTY = "The threshold must be a number. Type one, or drag the cut."
MOST_LISTED = 300  # categories that get a checkbox

_SLIDER = """<div class="line" data-answer="{{ answer }}"><label for="c-where">Threshold</label>
<input type="range" id="c-where" name="where" min="{{ low }}" max="{{ high }}" step="{{ step }}"
 value="{{ where }}"></div>"""

_EXACT = """<input type="number" name="exact" aria-label="Exact threshold" step="any"
 value="{{ where }}" data-answer="{{ answer }}">"""

_SIDES = """<div class="line" data-answer="{{ answer }}"><label id="l-right">Go right</label>
<div role="group" aria-labelledby="l-right">{% for name in names %}<label class="toggle">
<input type="checkbox" name="right-{{ loop.index0 }}"{{ ' checked' if name in where }}>
{{- shorten(name, 24, among=names) }}</label>{% endfor %}</div></div>"""


def fields(turn: Turn, cut: HandCut, answer: int) -> dict[str, str]:
    """Return the panels that show a cut, and a hint on moving it."""
    data, (name, where) = turn.run.data, cut
    column = data.column(name)
    labels = {j: shorten(data.names[j], 40, among=data.names) for j in turn.columns}
    kind = "segmented" if len(labels) <= 3 and sum(map(len, labels.values())) < 45 else "select"
    panels: dict[str, str] = {
        "feature": controls.choice("feature", FEATURE, column, labels=labels, kind=kind),
        "exact": "",
    }
    if where is None:
        panels["where"], hint = "A multiway question gives each value its own branch.", ""
    elif isinstance(where, Collection):
        names = turn.categories(column)[:MOST_LISTED]
        panels["where"] = html(_SIDES, names=names, where=where, answer=answer, shorten=shorten)
        hint = "Click a category to send it the other way"
    elif data.features[column].ordered:  # its threshold lies between two places in the order
        low, high = turn.values(column)[[0, -1]].tolist()
        ends = {"low": low + 0.5, "high": high - 0.5, "step": 1}
        panels["where"] = html(_SLIDER, where=math.ceil(where) - 0.5, answer=answer, **ends)
        first = spell(data.features[column], min(max(math.ceil(where), low), high))
        panels["exact"] = html(
            '<span class="small">from {{ first }}</span>', first=shorten(first, 24)
        )
        hint = "Drag to move your cut"
    else:
        low, high, decimals = turn.scale(column)
        ends = {"low": low, "high": high, "step": f"1e{-decimals}"}
        panels["where"] = html(_SLIDER, where=where, answer=answer, **ends)
        panels["exact"] = html(_EXACT, where=repr(where).removesuffix(".0"), answer=answer)
        hint = "Drag to move your cut"
    if column not in [ruler.column for ruler in turn.run.plane.rulers]:
        hint = f"{shorten(name, 24, among=data.names)} is not plotted"
    return panels | {"hint": hint}


def read(turn: Turn, cut: HandCut, act: Act) -> HandCut:
    """Return the cut as the field that has changed leaves it."""
    changed, name = str(act.values["changed"]), cut[0]
    column = turn.run.data.column(name)
    if changed == "feature":
        chosen = act.number("feature")
        return turn.first_cut(int(chosen)) if chosen in turn.columns else cut
    if cut[1] is None:
        return cut
    if isinstance(cut[1], Collection):
        ticked = {key.removeprefix("right-") for key, v in act.values.items() if v == "true"}
        return name, [c for i, c in enumerate(turn.categories(column)) if str(i) in ticked]
    if changed not in ("where", "exact"):
        return cut
    if act.values.get(changed) == "":
        raise InputError(EMPTY)
    threshold = Option(0.0, "Threshold", "", float)
    return name, threshold.parse("The threshold", str(act.values.get(changed)))


def buttons(alone: bool, revealed: bool, divides: bool) -> Markup:
    tip = "Keep it, and go to the next node." if alone else "Keep it, and let the algorithm go on."
    first = controls.button("Reveal", do="reveal", primary=True)
    if revealed:
        first = controls.button("Move to the best", do="best")
    keep = controls.button("Keep my cut", do="keep", tip=tip, primary=revealed and divides)
    # Enter in a field presses a form's first button, which must not give the answer away.
    enter = Markup('<button type="submit" hidden></button>')
    return enter + first + keep + controls.button("Back to Grow", do="leave")


def tools(alone: bool, any_cuts: bool) -> list[Markup]:
    """Return the buttons that change who cuts the other nodes, and that start afresh."""
    restart = {"turn": "root", "try": None, "reveal": None}
    mode = controls.button(
        "Build the whole tree",
        link={"uncut": "leaf"} | restart,
        tip="Cut every node yourself, and compare your tree with the algorithm's.",
    )
    if alone:
        leave = {"uncut": None, "turn": None, "try": None, "reveal": None, "step": "last"}
        mode = controls.button("Let the algorithm finish", link=leave)
    return [*[controls.button("Start again", link={"cuts": None} | restart)] * any_cuts, mode]
