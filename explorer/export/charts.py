"""The screen's charts for a model or a result, with no screen."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from markupsafe import Markup, escape

from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.export.chart_svg import chart_drawing
from explorer.export.films import run_for, stream_run
from explorer.export.subject import Subject
from explorer.story.runs import ForestRun
from explorer.views import errors, inside
from explorer.views.reel import Cases, Reel, Steps
from explorer.views.stream import curves
from explorer.views.stream.reel import staged
from explorer.views.sums import shares
from explorer.views.svg import tag

HOLDS = r'class="(chart|bars shares|runners)"'
Shown = tuple[Markup, int]  # a piece of the screen, and the frame at which to take it


def model_chart(subject: Subject) -> str:
    markup, frame = DRAWN[subject.settings.picture](subject)
    return chart_drawing(markup, subject.title, subject.settings.theme, frame, subject.progress)


def reel_drawing(
    reel: Reel, card: str | None = None, theme: str = "light", title: str | None = None
) -> str:
    """Return a chart as a reel opens on it: that of the first card that has one, or of `card`."""
    step = len(reel.narration) - 1 if reel.start == -1 else reel.start or 0
    switches = {name: Option.spell(value) for name, value in reel.switches.items()}

    def filled(slot: re.Match[str]) -> str:
        return slot[0] + str(escape(_at(reel.panels.get(slot[1]), step, switches) or ""))

    stage = re.sub(r'data-panel="([^"]*)"[^>]*>', filled, str(reel.stage))
    pieces = re.split(r'(?=<div class="card\b)', stage)
    named = ((re.search(r'data-card="([^"]*)"', piece), piece) for piece in pieces)
    cards = {name[1]: piece for name, piece in named if name and re.search(HOLDS, piece)}
    if not cards:
        raise InputError("There is no chart to export here.")
    card = Option("", "", "", choices=tuple(cards)).check("chart", card or next(iter(cards)))
    title = reel.title if title is None else title
    return chart_drawing(cards[card], title, theme, step, switches=switches)


def _errors(subject: Subject) -> Shown:
    if subject.form.run is None:
        stream = stream_run(subject)
        last = len(stream.frames) - 1
        both = curves.accuracy(stream), _at(curves.readings(stream), last)
        return tag("div", *both, class_="streaming"), last
    run, step = run_for(subject), subject.settings.moment
    frame = len(run.marks) - 1 if step is None else run.frame(step)
    legend = tag("div", _at(errors.readings(run), frame), class_="legend readings")
    return errors.chart(run) + legend, frame


def _importance(subject: Subject) -> Shown:
    if not hasattr(subject.model, "importance"):
        raise InputError(f"A {subject.name} does not measure the importance of its features.")
    if len(subject.data) and subject.settings.moment is None:
        run = run_for(subject)
        if isinstance(run, ForestRun):
            return inside.importance(run), 0
    falls = dict(sorted(subject.model.importance(kind="impurity").items(), key=lambda p: -p[1]))
    words = "Each feature's share of the fall in impurity, on the training rows."
    return shares(falls, max(falls.values())) + tag("p", words), 0


def _race(subject: Subject) -> Shown:
    """Return the race that the last split ended or, with no split, the latest."""
    if subject.form.run is not None:
        raise InputError(f"The race is a Hoeffding tree's, and this is a {subject.name}.")
    run = stream_run(subject)
    splits = [k for k, frame in enumerate(run.frames) if frame.kind == "split"]
    frame, panels = splits[-1] if splits else len(run.frames) - 1, staged(run).panels
    racer, track, verdict = (_at(panels[name], frame) for name in ("racer", "track", "verdict"))
    return tag("div", tag("h3", racer), track, tag("p", verdict), class_="streaming"), frame


def _at(panel: Any, frame: int, switches: Mapping[str, str] | None = None) -> Any:
    """Return what a reel's panel holds at a frame."""
    if isinstance(panel, Cases):
        case = (switches or {}).get(panel.switch)
        return _at(panel.values.get(case, panel.default), frame, switches)
    if isinstance(panel, Steps):
        since = max((k for k in panel.values if k <= frame), default=-1)
        return _at(panel.values.get(since), frame, switches)
    return panel


DRAWN: dict[str, Callable[[Subject], Shown]] = {
    "errors": _errors,
    "importance": _importance,
    "race": _race,
}
