"""The plane's Bokeh figure: an empty glyph for each table that `plane` and `curve` may fill."""

from functools import partial
from typing import Any

from explorer.story import palette, surface
from explorer.story.palette import ACCENT, FAINT, INK, MUTED, PAPER
from explorer.story.plane import Plane
from explorer.views.figures import SIDES, figure, source, words
from explorer.views.plane_svg import BEYOND, PENS
from explorer.views.recording import Picture

_POINT = ("x", "y", "colour", "edge", "marker", "size", "look")

# A point's look is one small number, as every step may bring one for each point.
DIM_HOLLOW, DIM, HOLLOW, SOLID = range(4)


def picture_of(plane: Plane) -> Picture:
    """Each glyph takes a browser time, so only a curve's figure has those of a curve."""
    return partial(picture, curved=True) if plane.curve else picture


def picture(curved: bool = False) -> Any:
    """Return the figure. Every source may stay empty."""
    from bokeh.models import LinearColorMapper

    plot = figure()
    plot.axis.axis_line_color = None  # the table "border" stands in for it
    inks = LinearColorMapper(
        palette=surface.inks(0), low=-0.5, high=surface.CODES - 0.5, name="inks"
    )
    image = source("surface", "image", "x", "y", "dw", "dh")
    plot.image("image", "x", "y", "dw", "dh", color_mapper=inks, source=image)
    blush = LinearColorMapper(
        palette=[f"{ACCENT}{a:02x}" for a in range(0, 160, 4)], low=0, high=255
    )
    doubt = source("doubt", "image", "x", "y", "dw", "dh")
    plot.image("image", "x", "y", "dw", "dh", color_mapper=blush, source=doubt)
    shaded = {"fill_color": "colour", "fill_alpha": "alpha", "line_color": MUTED, "line_alpha": 0.5}
    plot.quad(*SIDES, source=source("boxes", *SIDES, "colour", "alpha"), **shaded)
    plot.patches("xs", "ys", source=source("shapes", "xs", "ys", "colour", "alpha"), **shaded)
    if curved:
        _draw_under(plot)
    _draw_margins(plot)
    _line(plot, "border", color=FAINT)
    _line(plot, "tried", color=MUTED, line_dash=[3, 3], alpha=0.7)
    _line(plot, "open", color=MUTED if curved else INK, width=1.6)  # not to pass for the model
    for name in ("points", "test"):
        plot.scatter(
            "x",
            "y",
            marker="marker",
            size="size",
            fill_color="colour",
            fill_alpha=_by_look(0, 0.2, 0, 0.9),
            line_color="edge",
            line_alpha=_by_look(0.35, 0.35, 1, 1),
            line_width=1 if name == "points" else 1.6,
            source=source(name, *_POINT),
        )
    _line(plot, "cut", color=ACCENT, width=3)
    if curved:
        _draw_over(plot)
    ringed = {"fill_color": None, "line_color": ACCENT, "line_width": 2.5}
    plot.scatter(
        "x", "y", marker="circle_dot", size=18, source=source("anchor", "x", "y"), **ringed
    )
    _draw_pointer(plot)
    return plot


def _by_look(*opacities: float) -> Any:
    from bokeh.models import LinearInterpolator
    from bokeh.transform import transform

    return transform("look", LinearInterpolator(x=[DIM_HOLLOW, DIM, HOLLOW, SOLID], y=[*opacities]))


def _line(plot: Any, name: str, **style: Any) -> None:
    plot.line("x", "y", source=source(name, "x", "y"), **style)


def _draw_margins(plot: Any) -> None:
    from bokeh.models.annotations import Title

    gains = source("gains", "xs", "ys", "colour")
    # Bare lines: filled in, they would pass for histograms of the rows.
    plot.multi_line("xs", "ys", source=gains, color="colour", line_width=1.6)
    for side in ("above", "right"):  # room for the margins' titles
        plot.add_layout(Title(text="", text_font_size="11.0px", standoff=0, name=side), side)
    _line(plot, "stems", color=FAINT)
    _line(plot, "guides", color=ACCENT, line_dash=[2, 3])
    dots = source("dots", "x", "y", "size", "colour")
    plot.scatter("x", "y", size="size", color="colour", line_color=None, source=dots)
    placed = {"text_align": "align", "text_baseline": "baseline", "angle": "angle"}
    words(plot, "words", *placed.values(), level="overlay", **placed)


def _draw_pointer(plot: Any) -> None:
    top = {"level": "overlay"}
    lit = top | {"fill_color": ACCENT, "fill_alpha": 0.06, "line_color": ACCENT, "line_width": 2}
    plot.quad(*SIDES, source=source("boxes:lit", *SIDES), **lit)
    plot.patches("xs", "ys", source=source("shapes:lit", "xs", "ys"), **lit)
    rows = source("points:lit", *_POINT)
    ringed = top | {"fill_color": "colour", "fill_alpha": _by_look(0, 1, 0, 1), "line_color": INK}
    plot.scatter("x", "y", marker="marker", size="size", source=rows, **ringed)
    near = source("near", "x", "y", "size", "alpha")
    halo = {"fill_color": None, "line_color": ACCENT, "line_alpha": "alpha", "line_width": 2}
    plot.scatter("x", "y", size="size", source=near, **top, **halo)
    probe = source("probe", "x", "y")
    for colour, width in ((PAPER, 6), (INK, 2)):
        style = {"fill_color": None, "line_color": colour, "line_width": width}
        plot.scatter("x", "y", marker="circle_cross", size=17, source=probe, **top, **style)


def _pen(name: str) -> dict[str, Any]:
    pen = PENS[name]
    dash = [*pen.dash] or "solid"
    return {"color": palette.LIGHT[pen.colour], "line_width": pen.width, "line_dash": dash}


def _draw_under(plot: Any) -> None:
    """Add those parts of a curve that lie beneath the points."""
    shade = {"fill_color": FAINT, "fill_alpha": BEYOND, "line_color": None}
    plot.quad(*SIDES, source=source("beyond", *SIDES), **shade)
    members = source("members", "xs", "ys", "colour", "alpha")
    plot.multi_line("xs", "ys", color="colour", alpha="alpha", source=members)
    sticks = source("sticks", "x", "y", "said")
    plot.segment("x", "y", "x", "said", source=sticks, **_pen("residual"))
    _line(plot, "strip", color=FAINT)
    left = source("residuals", "x", "y", "zero", "size")
    plot.segment("x", "y", "x", "zero", source=left, **_pen("residual"))
    plot.scatter("x", "y", size="size", color=MUTED, line_color=None, source=left)


def _draw_over(plot: Any) -> None:
    _line(plot, "truth", **_pen("truth"))
    _line(plot, "staircase", **_pen("model"))
    _line(plot, "correction", color=ACCENT, line_width=2.2)
    words(plot, "heading", y_offset=-2)
