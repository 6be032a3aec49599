"""The plane on the screen: the tables that put rows, and what a model predicts, in its figure.

plane = Plane.of(data, "x", "y")
recording = rows("plane", plane)  # for a stage with <div data-figure="plane">
recording.tables |= painted("plane", plane, predicted(model, plane, 160))
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Array
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart, number
from explorer.story import palette, surface
from explorer.story.areas import Line, chained
from explorer.story.curve import UNFITTED, Curve, Fit, Residuals
from explorer.story.margins import MARGIN, Margins
from explorer.story.palette import INK, MUTED
from explorer.story.plane import Plane, sample
from explorer.story.predicted import Predicted
from explorer.story.regions import Region, region_shades
from explorer.story.text import fitted, shorten, shortened
from explorer.views import curve, markup
from explorer.views.figures import axes
from explorer.views.plane_figure import SOLID, picture_of
from explorer.views.plane_svg import line_keys
from explorer.views.recording import Recording, Steps
from explorer.views.svg import tag
from explorer.views.themes import PAGE

Table = dict[str, Any]

RIM = 0.004  # room for a line along the very edge
LARGE, SMALL = 230, 210  # the least height of a plane that has a column to itself, or half of one
DENSE = 2000  # so many points are mere specks

_SIDES = ("left", "right", "bottom", "top")
_OWN = {"born": int, "gone": int, "key": int, "last": int, "tip": object}  # of a `Region`


def rows(slot: str, plane: Plane, table: Table | None = None, **room: Any) -> Recording:
    """Return a slot's figure, with its `frame`, its border, and the rows or a `table` of them."""
    tables = {f"{slot}.points": table or points(plane), f"{slot}.border": border(plane)}
    props = frame(slot, plane, **room)
    return Recording(figures={slot: picture_of(plane)}, tables=tables, props=props)


def frame(
    slot: str,
    plane: Plane,
    top: bool = False,
    right: bool = False,
    side: float = SMALL,
    strip: Residuals | None = None,
) -> dict[str, Any]:
    """Return the `props` of its axes and colours, with room in the margins for gain curves.

    Each axis's name is shortened to about `side` pixels.
    """
    across, up = plane.rulers
    foot = strip.span[0] if strip else up.low
    props = axes(
        slot,
        x=(
            across.low - across.length * RIM,
            across.high + across.length * (MARGIN if right else RIM),
        ),
        y=(foot - up.length * RIM, up.high + (up.high - foot) * (MARGIN if top else RIM)),
        x_label=fitted(across.feature.name, 1.2 * side, 12, plane.data.names),
        y_label=fitted(up.feature.name, side, 12, plane.data.names),
        x_ticks=across.ticks,
        y_ticks=up.ticks | (strip.ticks if strip else {}),
    )
    props[f"{slot}.x_axis"]["bounds"] = across.span
    props[f"{slot}.y_axis"]["bounds"] = foot, up.high
    if max(map(len, across.ticks.values()), default=0) * len(across.ticks) > 64:
        props[f"{slot}.x_axis"]["major_label_orientation"] = 0.7
    props |= {f"{slot}.above": {"text": " " * top}, f"{slot}.right": {"text": " " * right}}
    return props | {f"{slot}.inks": {"palette": surface.inks(surface.class_count(plane))}}


def border(plane: Plane) -> Table:
    """Return the table "border": the plane's edge, and the strips of missing values."""
    (left, right), (bottom, top) = plane.across.span, plane.up.span
    x, y = plane.across.start, plane.up.start
    ring = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    parts = ring, [(x, bottom), (x, top)], [(left, y), (right, y)]
    return lines({0: list(map(np.array, parts))}, lasting=True)


def points(plane: Plane, test: Dataset | None = None, tipped: bool = True) -> Table:
    """Return the table "points" of `plane.shown`, or the table "test"."""
    data = plane.data
    matrix, outcome, rows = data.matrix, data.outcome, plane.shown
    if test is not None:
        matrix, outcome, rows = data.encode(test), data.outcomes(test), sample(len(test), 1500)
    matrix, outcome = matrix[rows], outcome[rows]
    if data.classes is None:
        colours, markers = palette.ramp(outcome, *plane.scale), np.array("circle")
        edges: Any = MUTED
        targets: Iterable[Any] = (number(value, 5) for value in outcome.tolist())
    else:
        colours, markers = palette.colours(outcome), palette.markers(outcome)
        edges = np.take(palette.EDGES, outcome, mode="wrap")
        targets = (test or data).y[rows].tolist()
    x, y = plane.places(matrix, outcome)
    table = {
        "x": x,
        "y": y,
        "colour": colours,
        "edge": INK if test is not None else edges,
        "marker": markers.tolist(),
        "size": plane.point_size,
        "look": SOLID,
    }
    if tipped:
        kind = "" if test is None else "Test row\n"
        said = zip(targets, plane.describe(matrix), strict=True)
        table["tip"] = [f"{kind}{data.target}: {target}\n{place}" for target, place in said]
    return table


def specks(table: Table) -> Table:
    """Return solid points with no rims, which paint in half the time and look the same if tiny."""
    return table | {"colour": table["edge"], "edge": None, "size": table["size"] + 1}


def regions(slot: str, plane: Plane, found: Sequence[Region]) -> dict[str, Table]:
    """Return the tables "boxes" and "shapes" for a slot."""
    colours, alphas = region_shades(plane, found)
    about = {
        "colour": colours,
        "alpha": alphas,
        **{name: np.array([getattr(r, name) for r in found], kind) for name, kind in _OWN.items()},
    }
    owners = [i for i, region in enumerate(found) for _ in region.area.boxes]
    sides = np.reshape([box for region in found for box in region.area.boxes], (-1, 4)).T
    boxes = dict(zip(_SIDES, sides, strict=True)) | {k: v[owners] for k, v in about.items()}
    curved = [i for i, region in enumerate(found) if region.area and not region.area.boxes]
    rings = [chained(found[i].area.rings)[:-1] for i in curved]
    shapes: Table = {"xs": [ring[:, 0] for ring in rings], "ys": [ring[:, 1] for ring in rings]}
    shapes |= {name: column[curved] for name, column in about.items()}
    return {f"{slot}.boxes": boxes, f"{slot}.shapes": shapes}


def raster(plane: Plane, images: Mapping[int, Array | None]) -> Steps:
    """Return the table "surface", given the `surface.pixels` to show from each step on."""
    across, up = plane.rulers
    place = {"x": across.low, "y": up.low, "dw": across.length, "dh": up.length}
    return Steps({k: None if v is None else place | {"image": [v]} for k, v in images.items()})


def painted(slot: str, plane: Plane, what: Predicted) -> dict[str, Any]:
    """Return the tables that show one model's `painting`."""
    if plane.curve:
        return curve.tables(slot, Curve(plane), [what if isinstance(what, Fit) else UNFITTED])
    found = [Region(r.area, r.value) for r in what] if isinstance(what, list) else []
    pixels = what if isinstance(what, np.ndarray) else None
    return regions(slot, plane, found) | {f"{slot}.surface": raster(plane, {0: pixels})}


def lines(by_step: Mapping[int, Iterable[Line]], lasting: bool = False) -> Table:
    """Return a table ("cut", "open", "tried", …) of lines that show at one step, or from it on."""
    strokes = {step: chained(each) for step, each in by_step.items()}
    x, y = np.concatenate([np.zeros((0, 2)), *strokes.values()]).T
    born = np.repeat(list(strokes), [len(stroke) for stroke in strokes.values()])
    return {"x": x, "y": y, "born": born} | ({} if lasting else {"gone": born + 1})


def margins(slot: str, by_step: Mapping[int, Margins]) -> dict[str, Table]:
    """Return the tables that draw each step's search along the margins."""

    def table(part: str, *columns: str) -> Table:
        rows = [(k, k + 1, *row) for k, drawn in by_step.items() for row in getattr(drawn, part)]
        return dict(
            zip(("born", "gone", *columns), map(list, zip(*rows, strict=True)), strict=False)
        )

    tables = {
        "gains": table("hills", "xs", "ys", "colour"),
        "dots": table("dots", "x", "y", "size", "colour", "tip"),
        "words": table("words", "x", "y", "text", "colour", "align", "baseline", "angle"),
    }
    for part in ("stems", "guides", "tried"):
        tables[part] = lines({k: getattr(drawn, part) for k, drawn in by_step.items()})
    return {f"{slot}.{name}": columns for name, columns in tables.items()}


def legend(plane: Plane) -> Markup:
    """Return what the colours mean."""
    if plane.data.classes is None:
        low, high = map(apart(plane.scale).get, plane.scale)
        parts = [f"{shorten(plane.data.target, 24)} {low}", tag("i", class_="ramp"), high]
        return tag("span", *parts, class_="legend")
    return markup.legend(shortened(map(str, plane.data.classes), 24).values())


def key(plane: Plane, members: bool = False) -> Markup:
    """Return the legend of a plane that shows a model. A curve's axis explains its colours."""
    if not plane.curve:
        return legend(plane)
    box = {"viewBox": "0 -6 18 12", "height": "0.8em", "aria_hidden": "true"}
    keys = line_keys(plane, members, PAGE)
    entries = (tag("span", tag("svg", sample, **box), " ", name) for sample, name in keys)
    return tag("span", *entries, class_="legend")
