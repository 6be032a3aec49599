"""The plane as a plain picture, for thumbnails, posters and files. It needs no style sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Array, Floats
from explorer.engine.predictor import Predictor
from explorer.engine.wording import number
from explorer.story import palette, surface
from explorer.story.plane import Plane, point_size, sample
from explorer.story.regions import Region, region_shades
from explorer.story.runs import painting
from explorer.story.text import breadth, shorten, wrap
from explorer.views import svg
from explorer.views.svg import tag

XMLNS = "http://www.w3.org/2000/svg"
FONT = "Helvetica, Arial, sans-serif"


@dataclass
class _Canvas:
    plane: Plane
    side: float

    def at(self, points: Floats) -> list[list[float]]:
        across, up = self.plane.rulers
        shares = (points - (across.low, up.high)) / (across.length, -up.length)
        return (shares * self.side).tolist()

    def shading(self, shading: Sequence[Region] | Array, edge: str) -> list[Markup]:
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
        places = np.array(self.at(np.transpose(self.plane.places(data.matrix[rows]))))
        kinds = data.outcome[rows]
        if data.classes is None:
            kinds = palette.ramp(kinds, *self.plane.scale)
        paths = []
        for kind in np.unique(kinds).tolist():
            colour = kind if data.classes is None else palette.colour(kind)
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
    label: str = "",
) -> Markup:
    """Return a square with no axes, which fills its place: some rows, over a model's regions."""
    canvas = _Canvas(plane, 100)
    shading = [] if model is None else canvas.shading(painting(model, plane, pixels), "none")
    radius = float(
        np.interp(
            min(points, len(plane.data)), [12, 80, 300], [6, 3.2, 2.2 if model is None else 1.4]
        )
    )
    dots = canvas.points(points, radius, plain=True) if points else []
    hidden = None if label else "true"
    return svg.picture(100, 100, label, *shading, *dots, xmlns=XMLNS, aria_hidden=hidden)


def picture(
    plane: Plane,
    model: Predictor | None = None,
    *,
    shading: Sequence[Region] | Array | None = None,
    colours: Mapping[str, str] = palette.LIGHT,
    side: int = 440,
) -> Markup:
    """Return a whole SVG document: a model's regions (or `shading`), rows, axes and a legend."""
    if shading is None:
        shading = [] if model is None else painting(model, plane, 300)
    canvas, (across, up) = _Canvas(plane, side), plane.rulers
    left = 34 + max([breadth(word, 11) for word in up.ticks.values()], default=0)
    parts = [*canvas.shading(shading, colours["muted"])]
    parts += canvas.points(len(plane.shown), point_size(len(plane.shown)) * 0.6)
    parts.append(tag("rect", width=side, height=side, fill="none", stroke=colours["faint"]))
    longest = max([breadth(word, 11) for word in across.ticks.values()], default=0)
    slanted = longest * len(across.ticks) > side
    for at, word in across.ticks.items():
        x = (at - across.low) / across.length * side
        turn = {"transform": f"rotate(-40 {x:.1f} {side + 12})", "text_anchor": "end"}
        parts.append(svg.text(x, side + 15, word, **(turn if slanted else {})))
    for at, word in up.ticks.items():
        parts.append(svg.text(-6, (up.high - at) / up.length * side + 4, word, text_anchor="end"))
    y = side + 34 + slanted * 0.65 * longest
    parts.append(svg.text(side / 2, y, shorten(across.feature.name, 60), font_size=13))
    turned = {"transform": "rotate(-90)", "font_size": 13}
    parts.append(svg.text(-side / 2, 18 - left, shorten(up.feature.name, 60), **turned))
    if plane.caption:
        caption = wrap(plane.caption, int(side / 6), 4)
        parts.append(svg.text(side / 2, y + 18, caption, 14, fill=colours["muted"]))
        y += 4 + 14 * len(caption)
    legend, wide = _legend(plane, side)
    width, height = left + side + wide + 26, y + 24
    paper = tag("rect", width="100%", height="100%", fill=colours["paper"])
    body = tag("g", *parts, *legend, transform=f"translate({left:.0f} 12)", fill=colours["ink"])
    font = {"font_family": FONT, "font_size": 11, "text_anchor": "middle"}
    size = {"width": round(width), "height": round(height), "xmlns": XMLNS}
    return svg.picture(
        width, height, f"The plane of {plane.data.name}", paper, body, **size, **font
    )


def _legend(plane: Plane, side: int) -> tuple[list[Markup], float]:
    """Return the legend, to the right of the plane, and its width."""
    data, x, title = plane.data, side + 16, shorten(plane.data.target, 24)
    parts = [svg.text(x, 10, title, text_anchor="start", font_weight="bold")]
    if data.classes is None:
        values = np.linspace(*plane.scale[::-1], 6)
        entries = [(0, str(palette.ramp(v, *plane.scale)), number(v)) for v in values]
    else:
        entries = [(i, palette.colour(i), shorten(str(c), 24)) for i, c in enumerate(data.classes)]
    wide, per_column = max(breadth(word, 11) for *_, word in entries) + 26, (side - 20) // 17
    for i, (index, colour, word) in enumerate(entries):
        left, y = x + i // per_column * wide, 28 + i % per_column * 17
        parts.append(svg.marker(index, left + 5, y - 4, 5.5, fill=colour))
        parts.append(svg.text(left + 16, y, word, text_anchor="start"))
    return parts, max(wide * -(-len(entries) // per_column), breadth(title, 12))
