"""The rounds of boosting: each one's tree, the sum that they make, and a probe's waterfall."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Floats
from explorer.engine.wording import number, percent
from explorer.story import palette
from explorer.story.outline import NEVER
from explorer.story.runs import ChainRun
from explorer.story.text import shorten, shortened
from explorer.views import members, round_tree
from explorer.views.brief import Room
from explorer.views.chart import Chart, Scale
from explorer.views.markup import swatch
from explorer.views.recording import Steps
from explorer.views.structure import Structure, stepwise
from explorer.views.svg import during, tag

FILM = 8  # thumbnails under it
BUTTONS = 6  # classes that have a button of their own


def of_rounds(run: ChainRun, room: Room, served: bool) -> Structure:
    """Return the latest round's tree, over a sum of thumbnails."""

    def panels(frames: Sequence[int]) -> Steps:
        shown = {k for frame in frames for k in _added(run, frame)[-FILM:]}
        thumbnails = members.thumbnails(run, sorted(shown))
        return stepwise(run, frames, lambda k: _round(run, k, served, _film(run, k, thumbnails)))

    return Structure(panels, zooms=False, slow=True)


def trees(run: ChainRun, served: bool) -> Steps:
    """Return the small tree of each round."""
    return Steps([_round(run, frame, served) for frame in run.each_frame()])


def strip(run: ChainRun, served: bool) -> Markup:
    return members.strip(run)


def _round(run: ChainRun, frame: int, served: bool, *foot: Markup) -> Markup:
    step = run.round(frame)
    if step is None:
        shape = run.opened(1).form.name
        words = "No round is kept." if frame else f"Each round will add a {shape}. Press Step."
        ghost = [] if frame else [_picture(run, 1, 0)]
        picture = tag("div", *ghost, data_zoom="", class_="to-come", aria_hidden="true", inert="")
        return tag("div", tag("div", words, class_="small muted"), picture, class_="round")
    title, line = [tag("b", f"Round {step.number}")], run.lead(step)
    if (name := run.names[line]) is not None:
        title += [Markup(", for "), swatch(line), tag("span", shorten(name, 20))]
    head = tag("div", tag("span", *title), *_buttons(run, step) * served, class_="small")
    picture = tag("div", _picture(run, frame, line), data_zoom="")
    return tag("div", head, picture, *foot, class_="round")


def _inks(run: ChainRun, line: int) -> round_tree.Inks:
    """Return the colours of what lowers one of the scores, and of what raises it."""
    if run.data.classes is None:
        return palette.RAMP[0], palette.RAMP[-1]
    if len(run.data.classes) == 2:
        return palette.colour(0), palette.colour(1)
    return palette.FAINT, palette.colour(line)


def _picture(run: ChainRun, frame: int, line: int) -> Markup:
    inner = run.opened(frame)
    return inner.form.as_round(inner, _inks(run, line))


def _buttons(run: ChainRun, step: Any) -> list[Markup]:
    """Return what opens a round's tree or, if each class has one, each of the first few."""
    names, link = run.names, f"round={step.number}&step=&tree="
    if len(names) == 1:
        return [tag("button", "Step through it", type="button", data_link=link, data_served="")]
    short = [*shortened(names, 40 // min(len(names), BUTTONS)).values()]
    buttons = [
        tag(
            "button", swatch(c), short[c], type="button", data_link=f"{link}{c + 1}", title=names[c]
        )
        for c in sorted({*range(min(len(names), BUTTONS - 1)), run.lead(step)})
    ]
    return [tag("span", "Step through ", *buttons, class_="muted", data_served="")]


def _added(run: ChainRun, frame: int) -> list[int]:
    """Return the frames of the rounds that count at a frame."""
    return [k for k in range(1, frame + 1) if run.marks[k] <= run.rounds_at(frame)]


def _film(run: ChainRun, frame: int, thumbnails: dict[int, str]) -> Markup:
    """Return the start plus the latest rounds, each as what it says by itself."""
    frames = _added(run, frame)
    parts = [tag("span", "start" + " + …" * (len(frames) > FILM))]
    for k in frames[-FILM:]:
        face = Markup('<img src="{}" alt="">').format(thumbnails[k]), tag("span", run.marks[k])
        tip = f"What round {run.marks[k]} adds, by itself"
        kind = "now" if k == frames[-1] else None
        parts += [tag("span", "+"), tag("div", *face, data_seek=k, data_tip=tip, class_=kind)]
    return tag("div", *parts, class_="film small")


def waterfall(run: ChainRun, row: Floats) -> Markup | None:
    """Return one row's score, rising and falling by what each round adds to it."""
    if not run.adds_up:
        return None
    (start, rate, leaves), line, classes = run.terms(row), run.followed(row), run.data.classes
    scores = start[line] + rate * np.append(0, leaves[:, line].cumsum())
    title, inks = f"the probe's {shorten(run.data.target, 24)}", _inks(run, line)
    marked, shares = [scores.min(), scores.max()], []
    if classes is not None:
        own = line if len(start) > 1 else len(classes) - 1
        title = f"the probe's score for {shorten(str(classes[own]), 24, classes)}"
        title += ", where 0 is 50%" * (len(classes) == 2)
        shares = [[outputs[0, own] for outputs in run.stages(row[None])]]
        marked += [0] * (len(classes) == 2)
    low, high = min(marked), max(marked)
    room = (high - low) / 12 or abs(high) / 12 or 1
    up = Scale(title, low - room, high + room, count=4)
    chart = Chart(Scale("rounds", -0.5, len(scores) - 0.5, whole=True, count=8), up, right=66)
    fixed = [chart.dot((0, scores[0]), "child", 3)]
    if classes is not None and len(classes) == 2:
        fixed.append(chart.line([(chart.x.low, 0), (chart.x.high, 0)], "chord"))
    bars, ends, last = [], [], run.last
    for frame, mark in enumerate(run.marks):
        k = run.rounds_at(frame)
        said = [number(scores[k], 4), *(f"p = {percent(p[frame])}" for p in shares)]
        words = chart.words((k + 0.5, scores[k]), said, "hue start", 5, 4 - 6 * len(shares))
        parts = chart.dot((k, scores[k]), "hue", 3), words
        ends.append(tag("g", *parts, **during(frame, frame + 1)))
        if frame and mark == k:
            since = run.marks[frame - 1]
            (left, right), (old, new) = (since + 0.6, k + 0.4), (scores[since], scores[k])
            ring = [(left, old), (right, old), (right, new), (left, new), (left, old)]
            style = "fill:{0};stroke:{0}".format(inks[int(new > old)])
            life = during(frame, last if k > run.rounds_at(last) else NEVER)
            bars.append(chart.path([ring], "bar", style=style, **life))
    return chart.picture(f"A waterfall of {title}", chart.stretched(*bars), *fixed, *ends)
