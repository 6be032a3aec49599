"""The screen's charts for a model or a result, with no screen."""

import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup, escape

from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.export.chart_svg import chart_drawing
from explorer.export.films import run_for, stream_run
from explorer.export.subject import Subject
from explorer.views import errors, inside
from explorer.views.recording import Cases, Recording, Steps
from explorer.views.stream import curves
from explorer.views.stream.recording import staged
from explorer.views.sums import shares
from explorer.views.svg import tag

HOLDS = r'class="(chart|bars shares|runners)"'
Shown = tuple[Markup, int]  # a piece of the screen, and the frame at which to take it


def model_chart(subject: Subject) -> str:
    markup, frame = getattr(subject.form, f"{subject.settings.picture}_chart")(subject)
    return chart_drawing(markup, subject.title, subject.settings.theme, frame, subject.progress)


def recording_drawing(
    recording: Recording, card: str | None = None, theme: str = "light", title: str | None = None
) -> str:
    """Return a chart as a recording opens on it: that of `card`, or the first that there is."""
    step = len(recording.narration) - 1 if recording.start == -1 else recording.start or 0
    switches = {name: Option.spell(value) for name, value in recording.switches.items()}

    def filled(slot: re.Match[str]) -> str:
        return slot[0] + str(escape(_at(recording.panels.get(slot[1]), step, switches) or ""))

    stage = re.sub(r'data-panel="([^"]*)"[^>]*>', filled, str(recording.stage))
    pieces = re.split(r'(?=<div class="card\b)', stage)
    named = ((re.search(r'data-card="([^"]*)"', piece), piece) for piece in pieces)
    cards = {name[1]: piece for name, piece in named if name and re.search(HOLDS, piece)}
    if not cards:
        raise InputError("There is no chart to export here.")
    card = Option("", "", "", choices=tuple(cards)).check("chart", card or next(iter(cards)))
    title = recording.title if title is None else title
    return chart_drawing(cards[card], title, theme, step, switches=switches)


# A form names one of these for each of the `CHARTS`.


def accuracy(subject: Subject) -> Shown:
    stream = stream_run(subject)
    last = len(stream.frames) - 1
    both = curves.accuracy(stream), curves.readings(stream.frames[last])
    return tag("div", *both, class_="streaming"), last


def error_by_step(subject: Subject) -> Shown:
    run, step = run_for(subject), subject.settings.moment
    frame = len(run.marks) - 1 if step is None else run.frame(step)
    legend = tag("div", _at(errors.readings(run), frame), class_="legend readings")
    return errors.chart(run) + legend, frame


def both_importances(subject: Subject) -> Shown:
    """Shuffling needs rows, and the finished model."""
    if len(subject.data) and subject.settings.moment is None:
        return inside.importance(run_for(subject)), 0  # type: ignore[arg-type]
    return fall_in_impurity(subject)


def fall_in_impurity(subject: Subject) -> Shown:
    falls = dict(sorted(subject.model.importance(kind="impurity").items(), key=lambda p: -p[1]))
    words = "Each feature's share of the fall in impurity, on the training rows."
    return shares(falls, max(falls.values())) + tag("p", words), 0


def no_race(subject: Subject) -> Shown:
    raise InputError(f"The race is a Hoeffding tree's, and this is a {subject.name}.")


def race(subject: Subject) -> Shown:
    """Return the race that the last split ended or, with no split, the latest."""
    run = stream_run(subject)
    splits = [k for k, frame in enumerate(run.frames) if frame.kind == "split"]
    frame, panels = splits[-1] if splits else len(run.frames) - 1, staged(run).panels
    racer, track, verdict = (_at(panels[name], frame) for name in ("racer", "track", "verdict"))
    return tag("div", tag("h3", racer), track, tag("p", verdict), class_="streaming"), frame


def _at(panel: Any, frame: int, switches: Mapping[str, str] | None = None) -> Any:
    """Return what a recording's panel holds at a frame."""
    if isinstance(panel, Cases):
        case = (switches or {}).get(panel.switch)
        return _at(panel.values.get(case, panel.default), frame, switches)
    if isinstance(panel, Steps):
        since = max((k for k in panel.values if k <= frame), default=-1)
        return _at(panel.values.get(since), frame, switches)
    return panel
