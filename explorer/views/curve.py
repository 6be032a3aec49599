"""The plane's lines when its upright axis is the target: the model, its misses, and the truth."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.story import palette
from explorer.story.areas import Line, chained
from explorer.story.curve import Curve, Fit, Residuals
from explorer.story.palette import ACCENT, FAINT, INK, MUTED
from explorer.story.plane import Plane, point_size
from explorer.story.regions import Region
from explorer.story.runs import Run
from explorer.views import svg
from explorer.views.figures import FONT, source
from explorer.views.plane_svg import BEYOND, PENS, XMLNS, faintness, keys
from explorer.views.recording import Steps
from explorer.views.svg import tag

Tables = dict[str, Any]

_SIDES = ("left", "right", "bottom", "top")


def _pen(name: str) -> dict[str, Any]:
    pen = PENS[name]
    return {
        "color": palette.LIGHT[pen.colour],
        "line_width": pen.width,
        "line_dash": [*pen.dash] or "solid",
    }


def draw_under(plot: Any) -> None:
    """Add what lies beneath the points."""
    shade = {"fill_color": FAINT, "fill_alpha": BEYOND, "line_color": None}
    plot.quad(*_SIDES[:2], "top", "bottom", source=source("beyond", *_SIDES), **shade)
    members = source("members", "xs", "ys", "colour", "alpha")
    plot.multi_line("xs", "ys", color="colour", alpha="alpha", source=members)
    sticks = source("sticks", "x", "y", "said")
    plot.segment("x", "y", "x", "said", source=sticks, **_pen("residual"))
    plot.line("x", "y", source=source("strip", "x", "y"), color=FAINT)
    left = source("residuals", "x", "y", "zero", "size")
    plot.segment("x", "y", "x", "zero", source=left, **_pen("residual"))
    plot.scatter("x", "y", size="size", color=MUTED, line_color=None, source=left)


def draw_over(plot: Any) -> None:
    plot.line("x", "y", source=source("truth", "x", "y"), **_pen("truth"))
    plot.line("x", "y", source=source("staircase", "x", "y"), **_pen("model"))
    plot.line("x", "y", source=source("correction", "x", "y"), color=ACCENT, line_width=2.2)
    font = {"text_font": {"value": FONT}, "text_font_size": "11px", "text_color": INK}
    plot.text("x", "y", "text", y_offset=-2, source=source("heading", "x", "y", "text"), **font)


def tables(slot: str, curve: Curve, fits: Sequence[Fit]) -> Tables:
    """Return the lines of a fit for each step."""
    x, y = (along[curve.stuck] for along in curve.points)
    sticks = {"x": x, "y": y, "said": Steps([fit.said for fit in fits])}
    found = {
        "staircase": Steps([_line(fit.staircase) for fit in fits]),
        "sticks": sticks if len(fits[-1].said) else None,
        "members": _members(fits) if fits[-1].members else None,
        "truth": _line(curve.truth),
        "beyond": dict(zip(_SIDES, np.reshape(curve.beyond, (-1, 4)).T, strict=True)),
    }
    return _in(slot, found)


def _members(fits: Sequence[Fit]) -> dict[str, Any]:
    """The newest member stands out until the forest is finished."""
    members = fits[-1].members
    turn = np.arange(1, len(members) + 1)
    newest = [(turn == len(fit.members)) & (fit is not fits[-1]) for fit in fits]
    faint = [faintness(len(fit.members)) for fit in fits]
    return {
        "xs": [member[:, 0] for member in members],
        "ys": [member[:, 1] for member in members],
        "born": turn if len(fits) > 1 else 0,
        "colour": Steps([np.where(new, ACCENT, MUTED) for new in newest]),
        "alpha": Steps([np.where(new, 1, a) for new, a in zip(newest, faint, strict=True)]),
    }


def following(slot: str, run: Run) -> Tables:
    """Return the lines at each of a run's frames."""
    curve = Curve(run.plane)
    members, stages = curve.members(run), zip(run.each_frame(), run.stages(curve.grid), strict=True)
    return tables(slot, curve, [curve.fit(outputs[:, 0], members[:k]) for k, outputs in stages])


def of_regions(slot: str, plane: Plane, regions: Iterable[Region]) -> Tables:
    """Return the lines of a tree that exists only as regions; none unless the plane is a curve."""
    curve = Curve(plane)
    return tables(slot, curve, [curve.of_regions(regions)]) if plane.curve else {}


def residuals(run: Run) -> Residuals | None:
    """Return the strip below the plane, if the run corrects itself round by round."""
    if not run.plane.curve:
        return None
    curve = Curve(run.plane)
    corrections = run.corrections(curve.grid)
    return Residuals(curve, run, corrections) if corrections else None


def below(slot: str, strip: Residuals) -> Tables:
    (left, right), (bottom, top) = strip.curve.plane.across.span, strip.span
    frames, zero = range(len(strip.left)), strip.place(0)
    ring = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    dots = {"x": strip.curve.points[0][strip.rows], "y": Steps([*strip.place(strip.left)])}
    found = {
        "strip": _line(chained([np.array(ring), np.array([(left, zero), (right, zero)])])),
        "residuals": dots | {"zero": zero, "size": 0.6 * point_size(len(strip.rows))},
        "correction": Steps([_line(strip.staircase(frame)) for frame in frames]),
        "heading": {"x": [left], "y": top, "text": Steps([*map(strip.title, frames)])},
    }
    return _in(slot, found)


def _in(slot: str, found: Tables) -> Tables:
    return {f"{slot}.{name}": table for name, table in found.items()}


def _line(line: Line) -> dict[str, Any]:
    return {"x": line[:, 0], "y": line[:, 1]}


def legend(plane: Plane, members: bool = False) -> Markup:
    entries = []
    for name, pen in keys(Curve(plane), members).items():
        sample = pen.sample(f"var(--{pen.colour})", 0, 6)
        drawing = tag("svg", sample, viewBox="0 0 18 12", height="0.8em", aria_hidden="true")
        entries.append(tag("span", drawing, " ", name))
    return tag("span", *entries, class_="legend")


def thumbnails(run: Run) -> list[str]:
    """Return, as data URLs, what the voter that joins at each frame would say alone."""
    (across, up), urls = run.plane.rulers, []
    pen = {"fill": "none", "stroke": palette.RAMP[1], "stroke_width": 3}
    for line in Curve(run.plane, 60).voters(run):
        corners = 100 * (line - (across.low, up.high)) / (across.length, -up.length)
        path = tag("path", d=svg.path([corners.tolist()]), **pen)
        urls.append(svg.url(svg.picture(100, 100, "", path, xmlns=XMLNS)))
    return urls
