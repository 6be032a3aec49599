"""Two runs that step together, with their layers and scores between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup

from explorer.engine.cached import cached_property
from explorer.engine.wording import amount, number
from explorer.story import palette
from explorer.story.compare import Comparison
from explorer.story.errors import error_heading, error_name, spell_errors
from explorer.story.outline import NEVER
from explorer.story.runs import Run
from explorer.views import plane_svg, sheet, svg, tree
from explorer.views.chart import Chart, Scale
from explorer.views.errors import upright
from explorer.views.growth import Growth
from explorer.views.markup import html
from explorer.views.player import asset
from explorer.views.recording import Recording, Steps, merge
from explorer.views.svg import during, tag

ROOM = (380, 135)  # about the size of a structure's panel


@dataclass(eq=False)
class SideBySide:
    pair: Comparison
    only: int | None = None  # the one frame to draw, for a quick first look; -1 is the last

    @cached_property
    def growths(self) -> list[Growth]:
        how: dict[str, Any] = {"margins": False, "room": ROOM, "still": self.only is not None}
        opening = -1 if self.only is None else self.only
        return [Growth(side.run, f"{side.name}-", opening=opening, **how) for side in self.pair]

    def recording(self, code: Mapping[str, str], links: Mapping[str, str]) -> Recording:
        """Return the view. `code` and `links` give each side's Python and its address in Grow."""
        pair, drawn = self.pair, sorted({k for growth in self.growths for k in growth.frames})
        frames = drawn if self.only is None else drawn[-1:]  # the shorter run has finished
        steps = [max(side.steps(frame) for side in pair) for frame in pair.frames]
        marks = (f'[data-control$="-{layer}-layer"] > h2::after' for layer in pair.differing)
        recording = Recording(
            html(asset("compare.html"), pair=pair, growths=self.growths),
            [pair.sentence(frame) if frame in frames else "" for frame in pair.frames],
            panels={
                "scores": Steps({frame: scores(pair, frame) for frame in frames}),
                "verdict": Steps({pair.frames[-1]: pair.verdict}),
                "race": race(pair, drawn),
            },
            switches={"planes": True},
            counter=[f"{step:,} / {steps[-1]:,}" for step in steps],
            start=-1,
            only=None if self.only is None else frames[-1],
            pace=max(1.2, len(steps) / 25),
            style=f"{tree.style()}{asset('compare.css')}"
            + "".join(f'{mark}{{content:var(--differs,"differs")}}' for mark in marks),
            title=f"{pair.left.title} and {pair.right.title} on {pair.data.name}",
        )
        for side, growth in zip(pair, self.growths, strict=True):
            said = {frame: _said(side.run, frame) for frame in side.run.each_frame(growth.frames)}
            recording.panels |= {
                f"{side.name}-said": Steps(said),
                f"{side.name}-python": code[side.name],
                f"{side.name}-open": _opener(side.name, links.get(side.name)),
            }
        return merge(recording, *(growth.parts() for growth in self.growths))

    def extras(self) -> Recording:
        """Return what is slow to work out: large trees, finer pixels, and boosting's rounds."""
        recording = merge(Recording(), *(growth.rest() for growth in self.growths))
        for growth in self.growths:
            if growth.run.coarse:
                recording.tables |= growth.predictions(patience=4)
        return recording

    def picture(self) -> Markup:
        """Return the two finished planes, each under its name and scores, as an SVG document."""
        pair, parts, x, height = self.pair, [], 0, 0
        last = [side.error(pair.shared, side.last) for side in pair if pair.shared]
        errors = spell_errors(last, pair.data)
        for place, side in enumerate(pair):
            plane = plane_svg.picture(side.run.plane, side.run.model)
            size = ElementTree.fromstring(plane).attrib
            facts = amount(side.size(side.last), "question")
            if pair.shared:
                facts += f", {error_name(pair.data, pair.shared)} {errors[place]}"
            title = svg.text(x + 60, 28, side.title, font_size=18, font_weight="bold")
            parts += [title, svg.text(x + 60, 48, facts, font_size=14)]
            parts.append(tag("g", plane, transform=f"translate({x} 52)"))
            x, height = x + int(size["width"]), max(height, int(size["height"]) + 52)
        label = f"{pair.left.title} beside {pair.right.title}"
        return sheet.document(x, height, label, palette.PAPER, *parts, fill=palette.INK)


def _opener(side: str, link: str | None) -> Markup | None:
    about = {"href": link, "data_at_step": "", "aria_label": f"Open the {side} in Grow"}
    return None if link is None else tag("a", "Open in Grow", **about)


def _said(run: Run, frame: int) -> Markup:
    place = f"Step {run.marks[frame]:,} of {run.marks[-1]:,}. " if frame else ""
    return tag("b", place) + run.sentence(frame).removesuffix(" Press Step.")


def scores(pair: Comparison, frame: int) -> Markup:
    """Return the rows of the table that change with the step. The lower of two is bold."""

    def row(label: str, tip: str, values: list[float], words: list[str]) -> Markup:
        lowest = [words[0] != words[1] and mine < its for mine, its in (values, values[::-1])]
        cells = (tag("td", tag("b", w) if low else w) for w, low in zip(words, lowest, strict=True))
        return tag("tr", tag("th", label, data_tip=tip), *cells)

    rows, sizes = [], [side.size(frame) for side in pair]
    for kind in pair.judged_on:
        errors = [side.error(kind, frame) for side in pair]
        name = error_name(pair.data, kind).capitalize()
        rows.append(
            row(error_heading(pair.data, kind), name, errors, spell_errors(errors, pair.data))
        )
    rows.append(row("Questions", "The model's size.", [*sizes], [f"{n:,}" for n in sizes]))
    times = [_duration(side.seconds) for side in pair]
    about = "For the whole model, measured once. It varies a little from run to run."
    return Markup().join([*rows, row("Fit time", about, [0, 0], times)])


def _duration(seconds: float) -> str:
    return f"{number(1000 * seconds, 2)} ms" if seconds < 1 else f"{number(seconds, 2)} s"


def race(pair: Comparison, frames: Sequence[int] = ()) -> Markup | None:
    """Return both sides' error by step, with a dot where each now stands."""
    if (kind := pair.shared) is None:
        return None
    name, steps = error_name(pair.data, kind), max(side.run.marks[-1] for side in pair)
    errors = {side.name: side.run.errors[kind] for side in pair}
    up = upright(name, errors, share=pair.data.classes is not None)
    chart, parts = Chart(Scale("steps", 0, steps, whole=True), up), []
    for side in pair:
        own = enumerate(zip(side.run.marks, errors[side.name], strict=True))
        points = {frame: point for frame, point in own if not isnan(point[1])}
        pen = f"series {side.name}"
        parts.append(chart.line(points.values(), pen))
        for frame in sorted(points.keys() & (frames or points)):
            until = NEVER if frame == side.last else frame + 1
            parts.append(chart.dot(points[frame], pen, **during(frame, until)))
    return chart.picture(f"The {name} by step", *parts)
