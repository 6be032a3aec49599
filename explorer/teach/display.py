"""A line chart and a table for a notebook, so that a lesson needs no plotting library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.errors import InputError
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import number
from explorer.views.markup import html
from explorer.views.sheet import line_chart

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
    picture = line_chart(xs, dict(zip(curves, ys, strict=True)), across, up, span)
    return Shown(f"<Chart: {up} against {across}>", {"image/svg+xml": str(picture)})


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
    if not isinstance(cell, float):
        return str(cell)
    return number(round(cell, 3), 6) if abs(cell) >= 0.001 else number(round(cell, 12))
