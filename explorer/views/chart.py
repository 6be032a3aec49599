"""The one way to draw a chart: two scales, and lines, dots and words at points on them.

    chart = Chart(Scale("depth", 0, 8), Scale("error", 0, 0.5, share=True))
    chart.picture("Error by depth", chart.line(points, "curve"), chart.dot(best, "hue"))

Marks sit at shares of the plot, so a chart fills a panel of any shape while its type keeps its
size. `picture` is for a page that has static/chart.css; `sheet.framed` stands alone.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from explorer.engine.wording import apart, brief, percent
from explorer.story.plane import round_ticks
from explorer.story.text import breadth
from explorer.views import svg
from explorer.views.svg import tag

Point = tuple[float, float]

EM = 11  # a chart's lengths are in pixels beside type of this size, and grow with the type
ROOMS = (4, 6, 9, 13, 18, 26, 40)  # in em: the plot sizes below which chart.css can drop a tick


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    log: bool = False
    share: bool = False  # whether its ticks are percentages
    whole: bool = False  # whether it counts, so that no tick lies between whole numbers
    count: int = 5  # about how many ticks it has, where there is room
    names: tuple[tuple[float, str], ...] | None = None  # its ticks, if they are given

    def place(self, value: float) -> float:
        """Return how far along the scale a value lies, from 0 to 1."""
        low, high = self.low, self.high
        if value <= low or value >= high:
            return float(value > low)
        if self.log:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)

    @property
    def ticks(self) -> Mapping[float, str]:
        if self.names is not None or not self.count:
            return dict(self.names or ())
        if self.log:
            powers = range(math.ceil(math.log10(self.low)), int(math.log10(self.high) + 1e-9) + 1)
            return {10**power: brief(10**power) for power in powers}
        ticks = [self.low]
        if not math.isclose(self.low, self.high, rel_tol=1e-12, abs_tol=1e-300):
            ticks = [*round_ticks(self.low, self.high, self.count)]
        if self.share:
            return apart(ticks, 1, percent)
        return apart([tick for tick in ticks if not (self.whole and tick % 1)], 6, brief)


@dataclass(frozen=True)
class Chart:
    x: Scale
    y: Scale
    width: float = 400  # of the plot in a document; on a page, only what `at` reckons with
    height: float = 200
    right: float = 10  # room for labels at the ends of lines
    top: float = 8

    def at(self, x: float, y: float) -> Point:
        return self.x.place(x) * self.width, (1 - self.y.place(y)) * self.height

    def line(self, points: Iterable[Point], kind: str, **more: Any) -> Markup:
        return self.lines([points], kind, **more)

    def lines(self, lines: Iterable[Iterable[Point]], kind: str, **more: Any) -> Markup:
        return self.stretched(self.path(lines, kind, **more))

    def path(self, lines: Iterable[Iterable[Point]], kind: str, **more: Any) -> Markup:
        """Return lines that must go inside `stretched`, which very many of them can share."""
        d = svg.path([self.at(*point) for point in line] for line in lines)
        return tag("path", d=d, class_=kind, **more)

    def stretched(self, *paths: Markup) -> Markup:
        box = f"0 0 {self.width:g} {self.height:g}"
        return tag("svg", *paths, viewBox=box, preserveAspectRatio="none")

    def dot(self, point: Point, kind: str, radius: float = 3, **more: Any) -> Markup:
        x, y = self._shares(point)
        return tag("circle", cx=x, cy=y, r=radius, class_=kind, **more)

    def column(self, left: float, right: float, kind: str, **more: Any) -> Markup:
        """Return a rectangle of the plot's whole height, to tint or to point at."""
        start, end = self.x.place(left), self.x.place(right)
        box = f"{100 * start:.4g}%", 0, f"{100 * (end - start):.4g}%", "100%"
        return svg.rect(*box, class_=kind, **more)

    def words(
        self, point: Point, text: str | Sequence[str], kind: str, dx: float = 0, dy: float = 0
    ) -> Markup:
        """Return one line of text, or several, the first at `point` moved by (dx, dy)."""
        x, y = self._shares(point)
        return Markup().join(
            tag("text", line, x=x, y=y, dx=_em(dx), dy=_em(dy + 1.2 * EM * i), class_=kind)
            for i, line in enumerate([text] if isinstance(text, str) else text)
        )

    def _shares(self, point: Point) -> tuple[str, str]:
        x, y = self.x.place(point[0]), 1 - self.y.place(point[1])
        return f"{100 * x:.4g}%", f"{100 * y:.4g}%"

    @property
    def _margins(self) -> tuple[float, float, float, float]:
        """The room that the ticks need above the plot, to its right, below it and to its left."""
        across, up = (
            max((breadth(text, 1.15 * EM) for text in scale.ticks.values()), default=0)
            for scale in (self.x, self.y)
        )
        left = up + 5 + 1.3 * EM * self._symbolic
        return self.top, max(self.right, across / 2), 1.6 * EM, max(left, across / 2)

    @property
    def _symbolic(self) -> bool:
        """Whether the upright scale's label is one letter, which needs no line of its own."""
        return len(self.y.label) == 1

    def picture(self, label: str, *parts: Markup) -> Markup:
        """Return HTML that fills its panel. The scales' labels are text that wraps."""
        plot = tag("svg", _axes(self), *parts, class_="drawing")
        margins = " ".join(_em(margin) or "0" for margin in self._margins)
        return tag(
            "div",
            tag("div", self.y.label, class_="y-label" + " symbol" * self._symbolic),
            tag("div", plot, class_="plot", style=f"margin:{margins}"),
            tag("div", self.x.label, class_="x-label"),
            class_="chart",
            role="img",
            aria_label=label,
        )


def _em(length: float) -> str | None:
    return f"{length / EM:.2f}em" if length else None


@lru_cache(maxsize=64)  # most of a run's steps have the same scales
def _axes(chart: Chart) -> Markup:
    x, y = chart.x, chart.y
    across = max((breadth(text, 1.15) for text in x.ticks.values()), default=0) + 0.5
    parts = [
        chart.lines([[(x.low, tick), (x.high, tick)] for tick in y.ticks], "grid"),
        chart.line([(x.low, y.high), (x.low, y.low), (x.high, y.low)], "rule"),
    ]
    for (at, text), room in zip(y.ticks.items(), _rooms(y, 1.3), strict=True):
        parts.append(chart.words((x.low, at), text, f"count end high-{room}", -4, 4))
    for (at, text), room in zip(x.ticks.items(), _rooms(x, across), strict=True):
        parts.append(chart.words((at, y.low), text, f"count wide-{room}", 0, 14.5))
    return Markup().join(parts)


def _rooms(scale: Scale, need: float) -> list[int]:
    """Return the length of scale, in em, that each tick needs. Every other one goes first."""
    places = [scale.place(tick) for tick in scale.ticks]
    whole = need / min((b - a for a, b in pairwise(places)), default=1)
    # A scale cannot be read from one tick, so the last two to go always stay.
    needs = [whole / (i & -i) if 0 < 2 * (i & -i) < len(places) else 0 for i in range(len(places))]
    return [next((room for room in (0, *ROOMS) if room >= own), ROOMS[-1]) for own in needs]
