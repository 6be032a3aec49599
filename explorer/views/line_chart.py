"""A still line chart as a whole SVG document, for where no script runs."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Array
from explorer.story import palette
from explorer.views import svg
from explorer.views.stream.chart import Chart, Scale

WIDTH, HEIGHT, LEGEND = 500, 230, 120
DASHES = ("none", "6 3", "2 3")  # so that colour is not all that tells lines apart
STYLE = f"""text {{ font: 10.5px sans-serif; fill: {palette.INK}; text-anchor: middle }}
.end {{ text-anchor: end }} .start {{ text-anchor: start }} path {{ fill: none }}
.grid {{ stroke: {palette.GRID} }} .rule {{ stroke: {palette.MUTED} }}
.line {{ stroke-width: 1.8; stroke-linejoin: round }}"""


def line_chart(
    x: Array,
    curves: Mapping[str, Array],
    across: str,
    up: str,
    span: tuple[float, float] | None = None,
) -> Markup:
    """Both axes take in 0, unless `span` gives the range of the upright one."""
    values = np.nan_to_num([*curves.values()])
    low, high = span or (values.min(initial=0), 1.08 * values.max(initial=0) or 1)
    scales = Scale(across, x.min(initial=0), x.max(initial=0) or 1), Scale(up, low, high)
    chart = Chart(*scales, WIDTH, HEIGHT, right=LEGEND if len(curves) > 1 else 20)
    parts = []
    for i, (name, y) in enumerate(curves.items()):
        pen = {"stroke": palette.colour(i), "stroke_dasharray": DASHES[i % len(DASHES)]}
        parts.append(chart.line(np.column_stack([x, y])[~np.isnan(y)], "line", **pen))
        if len(curves) > 1:
            left, top = WIDTH - LEGEND + 10, 20 + 16 * i
            parts.append(svg.tag("path", d=f"M{left},{top}h18", class_="line", **pen))
            parts.append(svg.text(left + 23, top + 4, str(name), class_="start"))
    label = f"{up} against {across}"
    return svg.picture(
        WIDTH + 10,
        HEIGHT + 10,
        label,
        svg.tag("style", STYLE),
        svg.tag("rect", width="100%", height="100%", fill=palette.PAPER),
        svg.tag("svg", chart.picture(label, *parts), x=5, y=5, width=WIDTH, height=HEIGHT),
        xmlns="http://www.w3.org/2000/svg",
        width=1.3 * (WIDTH + 10),
        height=1.3 * (HEIGHT + 10),
    )
