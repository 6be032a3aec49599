"""What the parts' charts share: scales that follow a feature, rows as dots, and slices."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Array, Floats
from explorer.story.evaluate.case import Judgement
from explorer.story.plane import Plane, Ruler
from explorer.story.text import shorten
from explorer.views import player, svg
from explorer.views.chart import Chart, Scale
from explorer.views.markup import html, toggle

ALONG = 200  # places at which a curve is worked out

PYTHON = Markup("""<div class="scroll code python" data-panel="python" data-when="python=true"
 tabindex="0" role="group" aria-label="The same in Python"></div>""")


def stage(name: str, part: Judgement, **values: Any) -> Markup:
    """Return a part's cards. The first can show the Python in place of its picture."""
    offered = bool(part.case.opening)
    python = {"toggle": toggle("python", "Python") * offered, "panel": PYTHON * offered}
    return html(player.asset(f"evaluate-{name}.html"), part=part, python=python, **values)


def along(ruler: Ruler) -> Scale:
    label = shorten(ruler.feature.name, 40)
    if ruler.feature.categories or ruler.low < ruler.start:
        return Scale(label, *ruler.span, names=tuple(ruler.ticks.items()))
    return Scale(label, *ruler.span)


def spanning(label: str, *values: Array, **more: Any) -> Scale:
    """Return a scale that holds these values, with a little room at both ends."""
    low, high = (float(end([end(each) for each in values])) for end in (np.min, np.max))
    room = 0.04 * (high - low) or abs(high) / 10 or 1
    return Scale(shorten(label, 40), low - room, high + room, **more)


def sliced(plane: Plane) -> tuple[Ruler, Floats, Floats]:
    """Return the stretch that rows lie in, places on it, and the typical rows at those."""
    data, column = plane.data, plane.across.column or 0
    ruler = Ruler.of(column, data.features[column], data.matrix[:, column], 0.001)
    x, matrix = ruler.pixels(ALONG), np.tile(plane.through, (ALONG, 1))
    matrix[:, column] = ruler.values(x)
    return ruler, x, matrix


def staircase(x: Floats, y: Floats) -> Iterable[tuple[float, float]]:
    """Return a curve's points, but for those in the middle of a flat stretch."""
    bends = np.append(True, y[1:] != y[:-1]) | np.append(y[1:] != y[:-1], True)
    return zip(x[bends].tolist(), y[bends].tolist(), strict=True)


def dots(chart: Chart, x: Array, y: Array, kind: str = "") -> Markup:
    """Return many dots as one path, for inside `stretched`."""
    places = zip(x.tolist(), y.tolist(), strict=True)
    return chart.path(([place, place] for place in places), f"dots {kind}")


def markers(chart: Chart, x: Array, y: Array, classes: Array, radius: float) -> Markup:
    """Return rows as their classes' markers, which keep their shape as the chart stretches."""
    marks, shapes = [], {label: svg.marker(label, 0, 0, radius) for label in set(classes.tolist())}
    for across, up, label in zip(x.tolist(), y.tolist(), classes.tolist(), strict=True):
        place = f'x="{chart.x.place(across):.1%}" y="{1 - chart.y.place(up):.1%}"'
        marks.append(f'<svg {place} overflow="visible">{shapes[label]}</svg>')
    return Markup("".join(marks))


def side_for(questions: float, asked: float, most: int) -> int:
    """Return the side of a square of pixels, so many `questions` in all, `asked` of each."""
    return int(np.clip((questions / asked) ** 0.5, 24, most))
