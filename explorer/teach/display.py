"""A line chart and a table for a notebook, so that a lesson needs no plotting library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.dataset import Dataset
from explorer.engine.errors import InputError
from explorer.story import palette
from explorer.views import svg
from explorer.views.markup import html
from explorer.views.stream.chart import Chart, Scale

WIDTH, HEIGHT, LEGEND = 500, 230, 120
DASHES = ("none", "6 3", "2 3")  # so that colour is not all that tells lines apart
STYLE = f"""text {{ font: 10.5px sans-serif; fill: {palette.INK}; text-anchor: middle }}
.end {{ text-anchor: end }} .start {{ text-anchor: start }} path {{ fill: none }}
.grid {{ stroke: {palette.GRID} }} .rule {{ stroke: {palette.MUTED} }}
.line {{ stroke-width: 1.8; stroke-linejoin: round }}"""
MOST_ROWS = 50


@dataclass(repr=False)
class Shown:
    text: str
    formats: dict[str, str]  # by MIME type

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.formats


def plot(
    x: ArrayLike,
    curves: Mapping[str, ArrayLike],
    across: str = "",
    up: str = "",
    span: tuple[float, float] | None = None,
) -> Shown:
    """Draw each named curve against x. `span` is the range of the upright axis."""
    xs, ys = np.asarray(x, dtype=float), [np.asarray(y, dtype=float) for y in curves.values()]
    if not ys or xs.size < 2 or any(y.shape != xs.shape for y in ys):
        raise InputError("plot needs at least two values of x, and as many in each curve.")
    low, high = span or (min(0, np.nanmin(ys)), max(0, 1.08 * np.nanmax(ys)) or 1)
    scales = Scale(across, min(0, xs.min()), xs.max()), Scale(up, low, high)
    chart = Chart(*scales, WIDTH, HEIGHT, right=LEGEND if len(ys) > 1 else 20)
    parts = []
    for i, (name, y) in enumerate(zip(curves, ys, strict=True)):
        pen = {"stroke": palette.colour(i), "stroke_dasharray": DASHES[i % len(DASHES)]}
        parts.append(chart.line(np.column_stack([xs, y])[~np.isnan(y)], "line", **pen))
        if len(ys) > 1:
            left, top = WIDTH - LEGEND + 10, 20 + 16 * i
            parts.append(svg.tag("path", d=f"M{left},{top}h18", class_="line", **pen))
            parts.append(svg.text(left + 23, top + 4, str(name), class_="start"))
    label = f"{up} against {across}"
    picture = svg.picture(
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
    return Shown(f"<Chart: {label}>", {"image/svg+xml": str(picture)})


def table(rows: Dataset | Iterable[Iterable[Any]], headings: Sequence[str] = ()) -> Shown:
    """Lay out some rows under their headings, or the first rows of a data set."""
    more = ""
    if isinstance(rows, Dataset):
        more = f"The first {MOST_ROWS} of {len(rows):,} rows." * (len(rows) > MOST_ROWS)
        data = rows.take(slice(MOST_ROWS))
        headings = [*data.names, data.target]
        rows = [[*row, label] for row, label in zip(data.X, data.y, strict=True)]
    cells = [[_spelt(cell) for cell in row] for row in rows]
    markup = html(
        "<table>{% if more %}<caption>{{ more }}</caption>{% endif %}"
        "<thead><tr>{% for h in headings %}<th>{{ h }}</th>{% endfor %}</tr></thead><tbody>"
        "{% for row in cells %}<tr>{% for c in row %}<td>{{ c }}</td>{% endfor %}</tr>{% endfor %}"
        "</tbody></table>",
        more=more,
        headings=headings,
        cells=cells,
    )
    return Shown("\n".join(map(" | ".join, [headings, *cells])), {"text/html": str(markup)})


def _spelt(cell: Any) -> str:
    if cell is None or (isinstance(cell, float) and np.isnan(cell)):
        return "missing"
    return f"{round(cell, 3) + 0.0:g}" if isinstance(cell, float) else str(cell)
