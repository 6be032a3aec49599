"""The plane as a plain picture, for thumbnails, posters and files. It needs no style sheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Floats
from explorer.engine.model import Progress
from explorer.engine.predictor import Predictor
from explorer.engine.wording import apart
from explorer.story import palette, surface
from explorer.story.areas import Boxes, Line
from explorer.story.curve import Curve, Fit
from explorer.story.plane import Plane, sample
from explorer.story.predicted import Predicted, predicted
from explorer.story.regions import region_shades
from explorer.story.text import shorten, shortened
from explorer.views import svg
from explorer.views.chart import Chart, Scale
from explorer.views.sheet import Key, framed
from explorer.views.svg import XMLNS, tag
from explorer.views.themes import PAGE, THEMES, Theme

DETAILED = 200  # a smaller curve shows the model's line alone
BEYOND = 0.2  # the opacity of the grey beyond a curve's rows


@dataclass(frozen=True)
class PlanePen:
    colour: str  # its name in a theme
    width: float
    dash: tuple[int, ...] = ()
    upright: bool = False

    def stroke(self, theme: Theme, d: str, scale: float = 1, **more: Any) -> Markup:
        colour, dashes = getattr(theme, self.colour), " ".join(map(str, self.dash)) or None
        pen = {"stroke": colour, "stroke_width": scale * self.width, "stroke_dasharray": dashes}
        return tag("path", d=d, fill="none", **pen, **more)


# A curve's lines, by what a legend calls them.
PENS = {
    "model": PlanePen("ink", 2.4),
    "truth": PlanePen("bad", 2, (5, 3)),
    "residual": PlanePen("faint", 1, upright=True),
    "member": PlanePen("muted", 1),
}


def line_keys(plane: Plane, members: bool, theme: Theme) -> list[Key]:
    """Return a sample of each pen with which a curve is drawn."""
    curve = Curve(plane)
    used = True, len(curve.truth), len(curve.stuck) and not members, members
    return [
        (pen.stroke(theme, "M9,-6v12" if pen.upright else "M0,0h18"), name)
        for (name, pen), drawn in zip(PENS.items(), used, strict=True)
        if drawn
    ]


def faintness(members: int) -> float:
    """Return each member's opacity, which keeps many of them from filling the plane."""
    return min(0.45, 0.9 / (members or 1) ** 0.5)


@dataclass
class _Canvas:
    plane: Plane
    side: float
    theme: Theme

    def at(self, points: Floats) -> list[list[float]]:
        across, up = self.plane.rulers
        shares = (points - (across.low, up.high)) / (across.length, -up.length)
        return (shares * self.side).tolist()

    def layers(self, painted: Predicted, points: list[Markup], edge: str) -> list[Markup]:
        """Return points among what a model predicts: over its shading, or under its line."""
        if not isinstance(painted, Fit):
            return [*self.shading(painted, edge), *points]
        curve, scale = Curve(self.plane), min(1, self.side / 130)

        def pen(name: str, lines: Iterable[Line], **more: Any) -> Markup:
            d = svg.path(self.at(line) for line in lines if len(line))
            return PENS[name].stroke(self.theme, d, scale, **more)

        grey = {"fill": self.theme.faint, "fill_opacity": str(BEYOND)}
        beyond = tag(
            "path", d=svg.path(map(self.at, Boxes(self.plane, curve.beyond).rings)), **grey
        )
        if self.side < DETAILED:
            return [beyond, *points, pen("model", [painted.staircase])]
        sticks = (
            np.array([(x, y), (x, said)])
            for x, y, said in zip(*curve.points, painted.said, strict=False)
        )
        faint = f"{faintness(len(painted.members)):.2f}"
        members = [pen("member", [member], opacity=faint) for member in painted.members]
        pieces = np.split(curve.truth, np.flatnonzero(np.isnan(curve.truth[:, 1])))
        truth = pen("truth", (piece[~np.isnan(piece[:, 1])] for piece in pieces))
        under = [beyond, *members, pen("residual", sticks)]
        return [*under, *points, truth, pen("model", [painted.staircase])]

    def shading(self, shading: Any, edge: str) -> list[Markup]:
        if isinstance(shading, np.ndarray):
            url = svg.png(shading, surface.inks(surface.class_count(self.plane)))
            return [tag("image", href=url, width=self.side, height=self.side)]
        return [
            tag(
                "path",
                d=svg.path(map(self.at, region.area.rings)),
                fill=str(colour),
                fill_opacity=f"{alpha:.2f}",
                stroke=edge,
                stroke_width="0.5",
            )
            for region, colour, alpha in zip(
                shading, *region_shades(self.plane, shading), strict=True
            )
        ]

    def points(self, most: int, radius: float, plain: bool = False) -> list[Markup]:
        """Return a path for each colour. `plain` draws dots in place of the classes' markers."""
        data = self.plane.data
        rows = sample(len(data), most)
        places = np.array(
            self.at(np.transpose(self.plane.places(data.matrix[rows], data.outcome[rows])))
        )
        kinds = data.outcome[rows]
        if data.classes is None:
            kinds = palette.ramp(kinds, *self.plane.scale)
        paths = []
        for kind in np.unique(kinds).tolist():
            colour = kind if data.classes is None else self.theme.colour(kind)
            own = places[kinds == kind]
            if plain or data.classes is None or palette.marker(kind) == "circle":
                dots = "".join(f"M{x:.1f},{y:.1f}h0" for x, y in own.tolist())
                pen = {"stroke": colour, "stroke_width": 1.7 * radius, "stroke_linecap": "round"}
                paths.append(tag("path", d=dots, **pen))
            else:
                marks = own[:, None] + radius * np.array(palette.outline(kind))
                paths.append(tag("path", d=svg.path(marks.tolist()), fill=colour))
        return paths


def thumbnail(
    plane: Plane,
    model: Predictor | None = None,
    *,
    points: int = 150,
    pixels: int = 64,
) -> Markup:
    """Return a square with no axes, which fills its place: some rows, over a model's regions."""
    canvas = _Canvas(plane, 100, PAGE)
    shading = [] if model is None else predicted(model, plane, pixels)
    radius = float(
        np.interp(
            min(points, len(plane.data)), [12, 80, 300], [6, 3.2, 2.2 if model is None else 1.4]
        )
    )
    dots = canvas.points(points, radius, plain=True) if points else []
    return _square(*canvas.layers(shading, dots, "none"))


def voter(plane: Plane, line: Line) -> str:
    """Return one line of a curve as a thumbnail's data URL."""
    d = svg.path([_Canvas(plane, 100, PAGE).at(line)])
    return svg.url(_square(tag("path", d=d, fill="none", stroke=palette.RAMP[1], stroke_width=3)))


def _square(*parts: Markup) -> Markup:
    return svg.picture(100, 100, "", *parts, xmlns=XMLNS, aria_hidden="true")


def picture(
    plane: Plane,
    model: Predictor,
    theme: Theme = THEMES["light"],
    *,
    title: str = "",
    side: int = 440,
    progress: Progress = lambda done, total: None,
) -> Markup:
    """Return a whole SVG document: what a model predicts, the rows, axes and a legend."""
    canvas, data = _Canvas(plane, side, theme), plane.data
    painted = predicted(model, plane, 300, progress)
    points = canvas.points(len(plane.shown), plane.point_size * 0.6)
    across, up = (
        Scale(
            shorten(ruler.feature.name, 60, data.names), *ruler.span, names=(*ruler.ticks.items(),)
        )
        for ruler in plane.rulers
    )
    if isinstance(painted, Fit):
        keys, heading = line_keys(plane, bool(painted.members), theme), ""
    else:
        keys, heading = _colour_keys(plane, theme), shorten(data.target, 24)
    chart, marks = Chart(across, up, side, side), canvas.layers(painted, points, theme.muted)
    words = {"heading": heading, "title": title, "caption": plane.caption}
    return framed(chart, marks, f"The plane of {data.name}", theme, keys=keys, **words)


def _colour_keys(plane: Plane, theme: Theme) -> list[Key]:
    if plane.data.classes is None:
        values = apart(np.linspace(*plane.scale[::-1], 6))
        entries = [(0, str(palette.ramp(v, *plane.scale)), word) for v, word in values.items()]
    else:
        names = shortened(labels := [str(label) for label in plane.data.classes], 24)
        entries = [(i, theme.colour(i), names[label]) for i, label in enumerate(labels)]
    return [(svg.marker(i, 10, 0, 5.5, fill=colour), word) for i, colour, word in entries]
