"""A fitted model's run as the parts of a recording. Two of them, with two prefixes, step together.

growth = Growth.of(model, test, x="x", y="y", prefix="left-")
recording = growth.recording()  # or merge `parts()` into `plane_card()` and `structure_card()`
slow = growth.extras()  # a patch with what takes longer: the searches, a forest's inside
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np
from markupsafe import Markup

from explorer.engine.cached import cached_property
from explorer.engine.model import Model, Progress
from explorer.engine.table.dataset import Dataset
from explorer.forms import Form
from explorer.story.areas import Line
from explorer.story.curve import TALLER, Residuals
from explorer.story.margins import Margins
from explorer.story.plane import Plane
from explorer.story.runs import Run, run_of
from explorer.story.runs.scene import Scene
from explorer.views import curve, errors, plane_svg, points, source, sums, tree
from explorer.views import plane as planes
from explorer.views.markup import WAITING, html
from explorer.views.player import asset
from explorer.views.recording import Cases, Recording, Steps, merge
from explorer.views.structure import Structure, stepwise
from explorer.views.svg import tag

SHORT = 12  # so many searches, or three times so many sums, are worked out at once
EAGER = 4  # of more, `extras` brings all but the first so many and the one that it opens on
ROUGH = 0.3  # the patience for a vote's first, coarse picture; `extras` brings a fine one


@dataclass(eq=False)
class Growth:
    run: Run
    prefix: str = ""  # before each slot, panel and switch; also the name of its group of keys
    margins: bool = True  # whether the plane has room for gain curves
    served: bool = False  # whether a server will answer "probe", and open a member
    member: int | None = None  # which member of a forest the model is, if one was opened
    round: tuple[str, str] | None = None  # if it is a round of boosting: its name, and the way back
    room: tuple[float, float] = tree.ROOM  # about the size of the structure's panel
    opening: int = -1  # the frame that it opens on
    still: bool = False  # whether to draw that frame alone, which is far quicker
    shrink: float = 1  # the size of its points

    @classmethod
    def of(
        cls,
        model: Model,
        test: Dataset | None = None,
        *,
        x: str | int | None = None,
        y: str | int | None = None,
        order: str = "breadth",
        progress: Progress = lambda done, total: None,
        **details: Any,
    ) -> Self:
        plane = Plane.of(model.data, x, y, test)
        return cls(run_of(model, plane, test=test, order=order, progress=progress), **details)

    @property
    def slot(self) -> str:
        return f"{self.prefix}plane"

    @property
    def form(self) -> Form:
        return self.run.form

    @cached_property
    def structure(self) -> Structure:
        return self.form.structure(self.run, self.room, self.served)

    @property
    def only(self) -> int | None:
        return self.frames[0] if self.still else None

    @property
    def frames(self) -> Sequence[int]:
        """The frames to draw."""
        every = range(len(self.run.marks))
        return [every[min(self.opening, self.run.last)]] if self.still else every

    def _first(self, slow: bool) -> Sequence[int]:
        """Return the frames of a panel to draw at once. If it is slow, `extras` brings them all."""
        frames, opening = self.frames, min(self.opening, len(self.frames) - 1)
        return sorted({*frames[:EAGER], frames[opening]}) if slow else frames

    @property
    def _scenes(self) -> dict[int, Scene]:
        return {frame: self.run.scene_at(frame) for frame in self.run.each_frame(self.frames)}

    @property
    def _searches(self) -> int:
        """How many frames show a search. The first step stands for those that are not drawn."""
        scenes = {self.run.scene_at(1), *self._scenes.values()}
        return self.margins * sum(bool(scene.choices) for scene in scenes)

    @cached_property
    def residuals(self) -> Residuals | None:
        """Side by side, planes keep the same scale, so neither has a strip below it."""
        return curve.residuals(self.run) if self.margins else None

    # The stage.

    def _card(self, name: str, **values: Any) -> Markup:
        about = {"g": self, "p": self.prefix, "run": self.run, "form": self.form}
        return html(asset(f"{name}.html"), **about, **values)

    def plane_card(self, title: str = "", at: str = "1 1") -> Markup:
        return self._card("plane_card", title=title, at=at)

    def structure_card(self, at: str, python: bool = False) -> Markup:
        return self._card("structure_card", at=at, python=python)

    def stage(self, python: bool = False) -> Markup:
        return self._card("growth", python=python, title=self.run.working_title)

    def recording(self, python: str = "", complete: bool = True) -> Recording:
        """Return the whole view. If it is not `complete`, `extras` must follow as a patch."""
        run = self.run
        narration = [""] * len(run.marks)
        for frame in self.frames:
            narration[frame] = run.sentence(frame) if self.still else run.sentences[frame]
        if run.last in self.frames:
            narration[-1] += f" {run.closing()}"
        if self.round:
            narration[0] = f"{self.round[0]}. {narration[0]}"
        if self.member is not None:
            narration[0] = f"Member {self.member + 1}. {narration[0]}"
        recording = Recording(
            self.stage(bool(python)), narration, style=tree.style(), title=run.title
        )
        recording.counter = [f"{mark:,} / {run.marks[-1]:,}" for mark in run.marks]
        recording.pace = max(1.2, len(run.marks) / 25)
        recording.stops, recording.only = dict(run.stops), self.only
        recording.panels = {f"{self.prefix}python": python}
        return merge(
            recording, self.parts(), self.details(), *([self.extras()] if complete else [])
        )

    def poster(self) -> str:
        return plane_svg.picture(self.run.plane, self.run.model)

    def parts(self) -> Recording:
        """Return what `plane_card` and `structure_card` show at first; `rest` adds to it."""
        run, slot, p = self.run, self.slot, self.prefix
        plane, shape = run.plane, self.structure
        asked = [q for scene in (run.scene_at(1), *self._scenes.values()) for q in scene.asked]
        top = bool(self._searches)
        right = top and plane.up.column is not None and all(q.column is not None for q in asked)
        dots = points.following(run, self.frames, not (self._dense or self.still), self.shrink)
        side, strip = planes.LARGE if self.margins else planes.SMALL, self.residuals
        recording = planes.rows(slot, plane, dots, top=top, right=right, side=side, strip=strip)
        tables = recording.tables
        tables |= self._outlines()
        if run.test:
            tables[f"{slot}.test"] = Cases("held-out", {True: planes.points(plane, run.test)})
        first, last = self.frames[0], self.frames[-1]
        alive = [region for region in run.regions if region.born <= last and first < region.gone]
        tables |= planes.regions(slot, plane, alive) | self.predictions(ROUGH)
        if strip:
            tables |= curve.below(slot, strip)
        tables |= self._margins(self._first(self._searches > SHORT) if top else [])
        neighbours = "Click a row for its neighbours." * (self.served and run.clicks_rows)
        notes = run.sizes, run.hints, plane.caption, neighbours
        recording.panels = {
            f"{p}legend": planes.key(plane, self.form.has_members),
            f"{p}caption": " ".join(filter(None, notes)),
            f"{p}aside": Steps({frame: self._aside(frame) for frame in self.frames}),
            f"{p}structure": shape.panel(self._first(shape.slow), first=True),
        }
        recording.switches = {"held-out": False, "follow": True}
        recording.switches |= {f"{p}tab": "model", f"{p}shade": "vote"}
        return recording

    def details(self) -> Recording:
        """Return the panels of the sums, the errors, the pseudo-code and the source."""
        run, p = self.run, self.prefix
        panels = self._workings(self._first(len(run.marks) > 3 * SHORT)) | {
            "errors": errors.chart(run, self.frames),
            "readings": errors.readings(run, self.frames),
            "code": Steps({k: _code(tuple(run.code), s.line) for k, s in self._scenes.items()}),
            "search": WAITING,
        }
        switches = {f"{p}detail": "sums", f"{p}algorithm": "words"}
        return Recording(panels={p + k: v for k, v in panels.items()}, switches=switches)

    def _workings(self, frames: Sequence[int]) -> dict[str, Any]:
        def listing(frame: int) -> Markup:
            return source.panel(self.run.step(max(frame, 1)).code, begun=frame > 0)

        working = stepwise(self.run, frames, partial(sums.working, self.run))
        return {"working": working, "source": stepwise(self.run, frames, listing)}

    def rest(self) -> Recording:
        """Return what `parts` leaves out: most of a large tree, close-ups, and many tooltips."""
        recording = Recording()
        if self.structure.slow:
            recording.panels[f"{self.prefix}structure"] = self.structure.panel(self.frames)
        if self._dense:
            tipped = points.following(self.run, self.frames, True, self.shrink)
            recording.tables[f"{self.slot}.points"] = tipped
        if close_up := self.form.close_up:
            recording.panels[f"{self.prefix}round"] = close_up[1](self.run, self.served)
        return recording

    def extras(self) -> Recording:
        """Return what is slow to work out, and not needed for a first look."""
        run, form, p, recording = self.run, self.form, self.prefix, self.rest()
        if self._searches > SHORT:
            recording.tables |= self._margins(self.frames)
        if len(run.marks) > 3 * SHORT:
            recording.panels |= {
                p + name: each for name, each in self._workings(self.frames).items()
            }
        if run.coarse:
            recording.tables |= self.predictions(patience=8)
        if form.doubt:
            recording.tables[f"{self.slot}.doubt"] = Cases(f"{p}shade", {"doubt": form.doubt(run)})
        recording.panels[f"{p}search"] = form.detail[1](run)
        return recording

    # The plane's tables.

    def predictions(self, patience: float) -> dict[str, Any]:
        """Return what the regions leave untold: a curve's lines, or else pixels."""
        if self.run.plane.curve:
            return curve.following(self.slot, self.run)
        images = self.run.surfaces(patience, self.only)
        shown = planes.raster(self.run.plane, images) if images else None
        if self.form.doubt:
            return {f"{self.slot}.surface": Cases(f"{self.prefix}shade", {"doubt": None}, shown)}
        return {f"{self.slot}.surface": shown}

    def _margins(self, frames: Sequence[int]) -> dict[str, Any]:
        run, drawn = self.run, {}
        for frame in run.each_frame(self.frames if frames else []):
            scene = run.scene_at(frame)
            margins = Margins(
                run.plane, run.score, run.least_score, TALLER if self.residuals else 1
            )
            if not scene.choices:
                drawn[frame] = margins.rest()
            elif frame in frames:
                drawn[frame] = margins.draw(scene.choices, scene.area)
        return planes.margins(self.slot, drawn)

    def _aside(self, frame: int) -> str | None:
        """Say why a step draws nothing, where that is because the plane is only a slice."""
        scene = self.run.scene_at(frame)
        if not self.run.plane.hidden or scene.area is None:
            return None
        if not scene.area:
            return "These rows' region lies outside this slice." if scene.rows is not None else None
        if scene.asked and not scene.cuts:
            return "The cut misses this slice, so no line shows."
        return None

    def _outlines(self) -> dict[str, Any]:
        """Return the open area's border, its cuts, and the anchors of their questions."""
        plane, rings, cuts, anchors = self.run.plane, {}, {}, {}
        for frame, scene in self._scenes.items():
            if not scene.area:
                continue
            rings[frame] = scene.area.rings if scene.rows is not None else []
            cuts[frame], anchors[frame] = scene.cuts, list(_anchors(plane, scene.asked))
        by_name = {"open": rings, "cut": cuts, "anchor": anchors}
        return {f"{self.slot}.{name}": planes.lines(by_step) for name, by_step in by_name.items()}

    @property
    def _dense(self) -> bool:
        return len(self.run.plane.shown) >= planes.DENSE


def _anchors(plane: Plane, questions: Iterable[Any]) -> Iterable[Line]:
    for question in questions:
        if (anchor := question.pivot.anchor(question.parameters)) is not None:
            row = np.where(np.isnan(anchor), plane.through, anchor)
            yield np.transpose(plane.places(row[None]))


@lru_cache(maxsize=64)
def _code(lines: tuple[str, ...], lit: int) -> Markup:
    rows = (tag("div", line, class_="now" if i == lit else None) for i, line in enumerate(lines))
    return tag("div", *rows, class_="code")
