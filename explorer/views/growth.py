"""A fitted model's run as the parts of a reel. Two of them, with two prefixes, step together.

growth = Growth.of(model, test, x="x", y="y", prefix="left-")
reel = growth.reel()  # or lay out `plane_card()` and `structure_card()`, and merge `parts()`
slow = growth.extras()  # a patch with what takes longer: the searches, a forest's inside
"""

from collections.abc import Iterable
from dataclasses import dataclass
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
from explorer.story.painting import painting
from explorer.story.plane import Plane
from explorer.story.runs import Run, run_of
from explorer.views import curve, errors, plane_svg, points, source, sums, tree
from explorer.views import plane as planes
from explorer.views.markup import WAITING, html
from explorer.views.player import asset
from explorer.views.reel import Cases, Reel, Steps, merge
from explorer.views.structure import Structure
from explorer.views.svg import tag

SHORT = 12  # so many searches or sums are worked out at once
EAGER = 4  # of more, `extras` brings all but the first so many
ROUGH = 0.3  # the patience for a vote's first, coarse picture; `extras` brings a fine one
FIRST_PIXELS = 200  # each way, in `ending`


@dataclass(eq=False)
class Growth:
    run: Run
    prefix: str = ""  # before each slot, panel and switch; also the name of its group of keys
    margins: bool = True  # whether the plane has room for gain curves
    served: bool = False  # whether a server will answer "probe", and open a member
    member: int | None = None  # which member of a forest the model is, if one was opened
    round: tuple[str, str] | None = None  # if it is a round of boosting: its name, and the way back
    room: tuple[float, float] = tree.ROOM  # about the size of the structure's panel
    finished: bool = True  # whether it may open on its last step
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

    @cached_property
    def _searched(self) -> list[int]:
        return [frame for frame, scene in enumerate(self.run.scenes) if scene.choices]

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

    def reel(self, python: str = "", complete: bool = True) -> Reel:
        """Return the whole view. If it is not `complete`, `extras` must follow as a patch."""
        run = self.run
        narration = [*run.sentences[:-1], f"{run.sentences[-1]} {run.closing()}"]
        if self.round:
            narration[0] = f"{self.round[0]}. {narration[0]}"
        if self.member is not None:
            narration[0] = f"Member {self.member + 1}. {narration[0]}"
        reel = Reel(self.stage(bool(python)), narration, style=tree.style(), title=run.title)
        reel.counter = [f"{mark:,} / {run.marks[-1]:,}" for mark in run.marks]
        reel.pace = max(1.2, len(run.marks) / 25)
        reel.stops = dict(run.stops)
        reel.panels = {f"{self.prefix}python": python}
        return merge(reel, self.parts(), self.details(), *([self.extras()] if complete else []))

    def poster(self) -> str:
        return plane_svg.picture(self.run.plane, self.run.model)

    def parts(self) -> Reel:
        """Return what `plane_card` and `structure_card` show at first; `rest` adds to it."""
        run, slot, p = self.run, self.slot, self.prefix
        plane, shape = run.plane, self.structure
        asked = [question for scene in run.scenes for question in scene.asked]
        top = self.margins and bool(self._searched)
        right = top and plane.up.column is not None and all(q.column is not None for q in asked)
        tables = {"border": planes.border(plane), **self._outlines()}
        tables["points"] = points.following(run, not self._dense, self.shrink)
        tables = {f"{slot}.{name}": table for name, table in tables.items()} | self._test_rows()
        tables |= planes.regions(slot, plane, run.regions) | self.predictions(ROUGH)
        if strip := self.residuals:
            tables |= curve.below(slot, strip)
        tables |= self._margins(_first(self._searched) * top)
        neighbours = "Click a row for its neighbours." * (self.served and run.clicks_rows)
        notes = run.sizes, run.hints, plane.caption, neighbours
        return Reel(
            figures={slot: planes.picture_of(plane)},
            tables=tables,
            props=planes.frame(
                slot, plane, top, right, planes.LARGE if self.margins else planes.SMALL, strip
            ),
            panels={
                f"{p}legend": planes.key(plane, self.form.has_members),
                f"{p}caption": " ".join(filter(None, notes)),
                f"{p}aside": Steps([self._aside(frame) for frame in range(len(run.marks))]),
                f"{p}structure": shape.following(EAGER, self.finished, whole=False),
            },
            switches=self._switches,
        )

    def ending(self) -> Reel:
        """Return the finished model's plane alone. It takes none of the run's steps."""
        run, slot, plane = self.run, self.slot, self.run.plane
        rows = planes.points(plane, tipped=not self._dense)
        if self._dense and run.data.classes is not None:
            rows = planes.specks(rows)
        tables = {"border": planes.border(plane), "points": rows}
        return Reel(
            figures={slot: planes.picture_of(plane)},
            tables={f"{slot}.{name}": table for name, table in tables.items()}
            | self._test_rows()
            | planes.painted(slot, plane, painting(run.model, plane, FIRST_PIXELS, run.progress)),
            props=planes.frame(slot, plane, False, False, planes.SMALL),
            panels={f"{self.prefix}legend": planes.key(plane, self.form.has_members)},
            switches=self._switches,
        )

    @property
    def _switches(self) -> dict[str, Any]:
        p = self.prefix
        return {"held-out": False, "follow": True, f"{p}tab": "model", f"{p}shade": "vote"}

    def details(self) -> Reel:
        """Return the panels of the sums, the errors, the pseudo-code and the source."""
        run, p = self.run, self.prefix
        lines = list(run.code)
        lit = [_code(lines, line) for line in range(len(lines))]
        frames = range(len(run.marks) if len(run.marks) <= 3 * SHORT else EAGER)
        waiting = [WAITING] * (len(frames) < len(run.marks))
        panels = {
            "working": Steps([*(sums.working(run, frame) for frame in frames), *waiting]),
            "errors": errors.chart(run),
            "readings": errors.readings(run),
            "code": Steps([lit[scene.line] for scene in run.scenes]),
            "source": Steps([*map(self._source, frames), *waiting]),
            "search": WAITING,
        }
        switches = {f"{p}detail": "sums", f"{p}algorithm": "words"}
        return Reel(panels={p + k: v for k, v in panels.items()}, switches=switches)

    def _source(self, frame: int) -> Markup:
        return source.panel(self.run.step(max(frame, 1)).code, begun=frame > 0)

    def rest(self) -> Reel:
        """Return what `parts` leaves out: most of a large tree, close-ups, and many tooltips."""
        reel = Reel()
        if self.structure.excerpts:
            reel.panels[f"{self.prefix}structure"] = self.structure.following(len(self.run.marks))
        if self._dense:
            reel.tables[f"{self.slot}.points"] = points.following(self.run, True, self.shrink)
        if close_up := self.form.close_up:
            reel.panels[f"{self.prefix}round"] = close_up[1](self.run, self.served)
        return reel

    def extras(self) -> Reel:
        """Return what is slow to work out, and not needed for a first look."""
        run, form, p, reel = self.run, self.form, self.prefix, self.rest()
        if self.margins and len(self._searched) > SHORT:
            reel.tables |= self._margins(self._searched)
        if len(run.marks) > 3 * SHORT:
            reel.panels[f"{p}working"] = Steps([sums.working(run, k) for k in run.each_frame()])
            reel.panels[f"{p}source"] = Steps([*map(self._source, run.each_frame())])
        if run.coarse:
            reel.tables |= self.predictions(patience=8)
        if form.doubt:
            reel.tables[f"{self.slot}.doubt"] = Cases(f"{p}shade", {"doubt": form.doubt(run)})
        reel.panels[f"{p}search"] = form.detail[1](run)
        return reel

    # The plane's tables.

    def _test_rows(self) -> dict[str, Any]:
        if not (test := self.run.test):
            return {}
        return {f"{self.slot}.test": Cases("held-out", {True: planes.points(self.run.plane, test)})}

    def predictions(self, patience: float) -> dict[str, Any]:
        """Return what the regions leave untold: a curve's lines, or else pixels."""
        if self.run.plane.curve:
            return curve.following(self.slot, self.run)
        images = self.run.surfaces(patience)
        shown = planes.raster(self.run.plane, images) if images else None
        if self.form.doubt:
            return {f"{self.slot}.surface": Cases(f"{self.prefix}shade", {"doubt": None}, shown)}
        return {f"{self.slot}.surface": shown}

    def _margins(self, frames: list[int]) -> dict[str, Any]:
        run, drawn, wanted = self.run, {}, set(frames)
        for frame in run.each_frame() if frames else ():
            scene, stretch = run.scenes[frame], TALLER if self.residuals else 1
            margins = Margins(run.plane, run.score, run.least_score, stretch)
            if frame in wanted:
                drawn[frame] = margins.draw(scene.choices, scene.area)
            elif not scene.choices:
                drawn[frame] = margins.rest()
        return planes.margins(self.slot, drawn)

    @cached_property
    def _cuts(self) -> dict[int, list[Line]]:
        """The lines that each frame's questions draw across its open area."""
        return {
            frame: [line for question in scene.asked for line in scene.area.cut(question)]
            for frame, scene in enumerate(self.run.scenes)
            if scene.area
        }

    def _aside(self, frame: int) -> str | None:
        """Say why a step draws nothing, where that is because the plane is only a slice."""
        scene = self.run.scenes[frame]
        if not self.run.plane.hidden or scene.area is None:
            return None
        if not scene.area:
            return "These rows' region lies outside this slice." if scene.rows is not None else None
        if scene.asked and not self._cuts[frame]:
            return "The cut misses this slice, so no line shows."
        return None

    def _outlines(self) -> dict[str, Any]:
        """Return the open area's border, its cuts, and the anchors of their questions."""
        plane, rings, anchors = self.run.plane, {}, {}
        for frame, scene in enumerate(self.run.scenes):
            if not scene.area:
                continue
            rings[frame] = scene.area.rings if scene.rows is not None else []
            anchors[frame] = list(_anchors(plane, scene.asked))
        by_name = {"open": rings, "cut": self._cuts, "anchor": anchors}
        return {name: planes.lines(by_step) for name, by_step in by_name.items()}

    @property
    def _dense(self) -> bool:
        return len(self.run.plane.shown) >= planes.DENSE


def _first(frames: list[int]) -> list[int]:
    return frames if len(frames) <= SHORT else frames[:EAGER]


def _anchors(plane: Plane, questions: Iterable[Any]) -> Iterable[Line]:
    for question in questions:
        if (anchor := question.pivot.anchor(question.parameters)) is not None:
            row = np.where(np.isnan(anchor), plane.through, anchor)
            yield np.transpose(plane.places(row[None]))


def _code(lines: list[str], lit: int) -> Markup:
    rows = (tag("div", line, class_="now" if i == lit else None) for i, line in enumerate(lines))
    return tag("div", *rows, class_="code")
