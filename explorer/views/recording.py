"""A recording: a whole run as plain data, which the player replays in the browser with no Python.

    Recording(
        stage=html('''<div class="card"><h2>Rows</h2><div data-figure="plane"></div></div>
                      <div class="card" data-panel="sum"></div>'''),
        narration=["Nothing yet.", "The first row.", "The second."],
        figures={"plane": plane},
        tables={"plane.points": {"x": [1, 2], "y": [3, 4], "born": [1, 2]}},
        props=axes("plane", x=(0, 3), y=(0, 5), x_label="width", y_label="height"),
        panels={"sum": Steps(["0", "3", "7"])},
    )

`Steps` and `Cases` make anything vary: a panel, a table, one column, a model's properties, one
property, a focus. They nest. A table's scalars are repeated down their columns.

Columns that the player reads, and the attributes that do the same on HTML and SVG elements:

    born, gone   data-born, data-gone   shown while born <= step < gone; either may be absent
    key, last    data-key, data-last    a range of whole numbers (last defaults to key; < 0: none)
    tip          data-tip               text to show on hover, and on focus
    set          data-set               "name=value": a click sets that switch

Hovering something with a key lights everything whose range overlaps its own. Number a tree's
nodes depth first, give a node the range of its subtree and a row its leaf's number: a node then
lights its path, subtree, regions and rows. Lit elements get the class `lit`, and those with the
very same key `hot` too. Lit rows of the source "points" are copied to the source "points:lit",
if the figure has one: draw that with level="overlay", which repaints nothing else. Keys reach as
far as the nearest enclosing data-group="name" (by default, the whole stage: group "").

More attributes:

    data-figure="slot"      holds a figure, which fills it
    data-panel="name"       holds a panel (HTML or SVG; panels hold no further slots)
    data-when="tab=a|b"     shown only while the switch has one of these values
    data-toggle="name"      a checkbox bound to a switch ("true" or "false")
    data-seek="7"           a click goes to that step
    data-scrub              dragging across the data-seek elements in it goes to their steps
    data-now="3 7"          has the class `now` while 3 <= step < 7 ("3": at step 3 alone)
    data-fold               a click hides or shows the keys after its own, up to its last, in its
                            panel; it has the class `folded` meanwhile
    data-terms              in a panel: the glossary's terms in its text explain themselves
    data-zoom               its first child can be zoomed and dragged, by mouse or keyboard
    data-start              its first field gets the keyboard's focus, if a new stage has taken that
    data-recording="name"   in a saved page, a click changes to that one of its `others`
    data-served             absent from saved pages and notebooks, as is all that follows

    data-link="a=1&b="      a click changes the link (an empty value removes the key)
    <a href="?view=grow">   a click opens that link with no reload; with data-at-step, at this step
    data-action="name"      a click (on a form: submitting) calls the workspace's action with the
                            element's other data-* values (and the form's fields)
    data-click="name"       on a figure: a click calls it with x, y, and the key under the pointer
    data-drag="name"        on a figure: dragging calls it with x, y, phase ("start", "move",
                            "end") and path, all [x, y] since the last call
    data-span="0 9"         beside data-drag, round a chart: the ends of its scale across
    data-upload="name"      on a file input: calls it with the file

For layout, see static/layout.js, and for type static/stage.css; a recording brings more in `style`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

# A function that builds a Bokeh figure or layout (or a `functools.partial` of one, with plain
# arguments). It runs once a process, so it must not depend on the data.
Picture = Callable[[], Any]


class Steps:
    """A value that changes with the step: one for each step, or {step: value from then on}."""

    def __init__(self, values: Sequence[Any] | Mapping[int, Any]) -> None:
        self.values = dict(
            sorted(values.items()) if isinstance(values, Mapping) else enumerate(values)
        )


@dataclass
class Cases:
    """A value that depends on a switch: a variable that lives in the browser."""

    switch: str
    values: Mapping[Any, Any]
    default: Any = None


@dataclass
class Recording:
    """What to show at every step. Text is escaped unless it is `Markup`; None shows nothing."""

    stage: str = ""
    narration: Sequence[str] = ()  # a sentence for each step; with fewer than two, no transport
    figures: dict[str, Picture] = field(default_factory=dict)  # by slot
    tables: dict[str, Any] = field(default_factory=dict)  # "slot.source": {column: values}
    props: dict[str, Any] = field(default_factory=dict)  # "slot.model": {property: value}
    panels: dict[str, Any] = field(default_factory=dict)
    focus: dict[str, Any] = field(default_factory=dict)  # group: (key, last), lit unless hovering
    switches: dict[str, Any] = field(default_factory=dict)  # first values; changes go in the link
    stops: dict[str, Sequence[int]] = field(default_factory=dict)  # "Next split": its steps
    counter: Sequence[str] = ()  # for each step, what to show in place of "3 / 11"
    start: int | None = None  # the step to open on (-1: the last), unless the link names one
    only: int | None = None  # the one step that it holds, until a patch brings all the narration
    pace: float | None = None  # steps a second at normal speed; 1.5 by default
    style: str = ""  # CSS
    title: str = ""
    poster: str = ""  # an SVG picture, for where no JavaScript runs
    others: dict[str, "Recording"] = field(default_factory=dict)  # for a saved page to change to


PARTS = ("figures", "tables", "props", "panels", "focus", "switches", "stops")


def merge(recording: Recording, *others: Recording) -> Recording:
    """Add the `PARTS` of other recordings to a recording."""
    for other in others:
        for part in PARTS:
            getattr(recording, part).update(getattr(other, part))
    return recording
