"""Pictures that stand alone, with no style sheet: the paper, and a plot's axes and legend on it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from explorer.engine.arrays import Array
from explorer.story.text import breadth, wrap
from explorer.views import svg
from explorer.views.chart import Chart, Scale
from explorer.views.svg import tag
from explorer.views.themes import THEMES, Theme

# The first three have the same widths. Typst knows no stand-ins for a font, so they are named.
FONT = "Helvetica, Arial, Liberation Sans, Arimo, DejaVu Sans, sans-serif"
LEAD = 18  # between the lines of a title
DASHES = (None, "6 3", "2 3")  # so that colour is not all that tells lines apart

Key = tuple[Markup, str]  # a sample that lies from (0, 0) to (18, 0), and what it means


def document(
    width: float,
    height: float,
    label: str,
    paper: str,
    *elements: Markup,
    unit: str = "",
    **more: Any,
) -> Markup:
    """Return an SVG file on opaque paper. Even sides make whole pixels, with no pale rim."""
    width, height = (2 * math.ceil(side / 2) for side in (width, height))
    size = {"width": f"{width}{unit}", "height": f"{height}{unit}", "xmlns": svg.XMLNS}
    sheet, font = tag("rect", width=width, height=height, fill=paper), {"font_size": 11}
    return svg.picture(
        width, height, label, sheet, *elements, font_family=FONT, **font | size | more
    )


def framed(
    chart: Chart,
    marks: Iterable[Markup],
    label: str,
    theme: Theme = THEMES["light"],
    *,
    keys: Sequence[Key] = (),
    heading: str = "",  # of the keys
    title: str = "",
    caption: str = "",
    unit: str = "",
) -> Markup:
    """Return a document of a chart's marks, within its axes and beside its legend."""
    left = 34 + _broadest(chart.y.ticks.values())
    axes, bottom = _axes(chart, left, theme)
    if caption:
        lines = wrap(caption, int(chart.width / 6), 4)
        axes.append(svg.text(chart.width / 2, bottom + 18, lines, 14, fill=theme.muted))
        bottom += 4 + 14 * len(lines)
    legend, wide = _legend(chart, keys, heading)
    width, lines = left + chart.width + wide + 26, wrap(title, 60) if title else []
    top = (LEAD * len(lines) + 12) * bool(lines)
    parts = [svg.text(width / 2, 26, lines, LEAD, font_size=15, font_weight="bold")] * bool(lines)
    parts.append(tag("g", *marks, *axes, legend, transform=f"translate({left:.0f} {top + 12})"))
    look = {"fill": theme.ink, "text_anchor": "middle", "unit": unit}
    return document(width, top + bottom + 24, title or label, theme.paper, *parts, **look)


def _broadest(words: Iterable[str]) -> float:
    return max((breadth(word, 11) for word in words), default=0)


def _axes(chart: Chart, left: float, theme: Theme) -> tuple[list[Markup], float]:
    """Return the frame, the ticks and the scales' names, and how far down those reach."""
    width, height, across, up = chart.width, chart.height, chart.x, chart.y
    parts = [tag("rect", width=width, height=height, fill="none", stroke=theme.faint)]
    longest = _broadest(across.ticks.values())
    slanted = longest * len(across.ticks) > width
    for at, word in across.ticks.items():
        x = across.place(at) * width
        turn = {"transform": f"rotate(-40 {x:.1f} {height + 12})", "text_anchor": "end"}
        parts.append(svg.text(x, height + 15, word, **(turn if slanted else {})))
    for at, word in up.ticks.items():
        parts.append(svg.text(-6, (1 - up.place(at)) * height + 4, word, text_anchor="end"))
    bottom = height + 34 + slanted * 0.65 * longest
    parts.append(svg.text(width / 2, bottom, across.label, font_size=13))
    parts.append(svg.text(-height / 2, 18 - left, up.label, transform="rotate(-90)", font_size=13))
    return parts, bottom


def _legend(chart: Chart, keys: Sequence[Key], heading: str) -> tuple[Markup, float]:
    """Return the keys, in columns to the right of the plot, and their width."""
    x, top = chart.width + 12, 24 if heading else 8
    parts = [svg.text(x + 4, 10, heading, font_weight="bold")] * bool(heading)
    wide, per_column = _broadest(words for _, words in keys) + 30, int(chart.height - 20) // 17
    for i, (sample, words) in enumerate(keys):
        moved = f"translate({x + i // per_column * wide:.1f} {top + i % per_column * 17})"
        parts.append(tag("g", sample, svg.text(22, 4, words), transform=moved))
    columns = math.ceil(len(keys) / per_column)
    return tag("g", *parts, text_anchor="start"), max(wide * columns, breadth(heading, 12))


def line_chart(
    x: Array,
    curves: Mapping[str, Array],
    across: str,
    up: str,
    span: tuple[float, float] | None = None,
) -> Markup:
    """Return named curves as a document. Both axes take in 0, unless `span` is the upright one."""
    values = [0, *(value for y in curves.values() for value in y if math.isfinite(value))]
    low, high = span or (min(values), 1.08 * max(values) or 1)
    scales = Scale(across, x.min(initial=0), x.max(initial=0) or 1), Scale(up, low, high)
    chart, theme, keys = Chart(*scales), THEMES["light"], []
    grid = [[(chart.x.low, tick), (chart.x.high, tick)] for tick in chart.y.ticks]
    marks = [chart.path(grid, "grid", stroke=theme.grid)]
    for i, (name, y) in enumerate(curves.items()):
        pen = {"stroke": theme.colour(i), "stroke_dasharray": DASHES[i % len(DASHES)]}
        pen |= {"stroke_width": "1.8", "stroke_linejoin": "round", "fill": "none"}
        points = [point for point in zip(x, y, strict=True) if not math.isnan(point[1])]
        marks.append(chart.path([points], "line", **pen))
        keys.append((tag("path", d="M0,0h18", **pen), str(name)))
    return framed(chart, marks, f"{up} against {across}", keys=keys if keys[1:] else (), unit="pt")
