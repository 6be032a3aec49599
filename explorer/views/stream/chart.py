"""A small SVG chart: two scales, their ticks, and lines through points."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from explorer.story.plane import round_ticks
from explorer.story.text import brief
from explorer.views import svg
from explorer.views.svg import tag

Point = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    log: bool = False
    share: bool = False  # whether its ticks are percentages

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
        if self.log:
            powers = range(math.ceil(math.log10(self.low)), int(math.log10(self.high) + 1e-9) + 1)
            return {10**power: brief(10**power) for power in powers}
        ticks = round_ticks(self.low, self.high, 5)
        return {tick: f"{100 * tick:.3g}%" if self.share else brief(tick) for tick in ticks}


@dataclass(frozen=True)
class Chart:
    x: Scale
    y: Scale
    width: float
    height: float
    right: float = 10  # room for labels at the ends of lines
    top: float = 8
    left, bottom = 44, 32

    def at(self, x: float, y: float) -> Point:
        across = self.left + self.x.place(x) * (self.width - self.left - self.right)
        return across, self.top + (1 - self.y.place(y)) * (self.height - self.top - self.bottom)

    def line(self, points: Iterable[Point], kind: str, **more: Any) -> Markup:
        return tag("path", d=svg.path([[self.at(*point) for point in points]]), class_=kind, **more)

    def dot(self, point: Point, kind: str, radius: float = 3, **more: Any) -> Markup:
        x, y = self.at(*point)
        return tag("circle", cx=x, cy=y, r=radius, class_=kind, **more)

    def words(self, point: Point, text: Any, kind: str, dx: float = 0, dy: float = 0) -> Markup:
        x, y = self.at(*point)
        return svg.text(x + dx, y + dy, text, class_=kind)

    def picture(self, label: str, *parts: Markup) -> Markup:
        size = self.width, self.height
        return svg.picture(*size, label, _axes(self), *parts, class_="drawing chart")


@lru_cache(maxsize=64)  # most of a run's races have the same scales
def _axes(chart: Chart) -> Markup:
    x, y = chart.x, chart.y
    grid = [[chart.at(x.low, tick), chart.at(x.high, tick)] for tick in y.ticks]
    across, up = chart.left + chart.width - chart.right, chart.bottom - chart.top - chart.height
    parts = [
        tag("path", d=svg.path(grid), class_="grid"),
        chart.line([(x.low, y.high), (x.low, y.low), (x.high, y.low)], "rule"),
        *(chart.words((x.low, at), s, "count end", -4, 3) for at, s in y.ticks.items()),
        *(chart.words((at, y.low), s, "count", 0, 13) for at, s in x.ticks.items()),
        svg.text(across / 2, chart.height - 4, x.label),
        svg.text(up / 2, 10, y.label, transform="rotate(-90)"),
    ]
    return Markup().join(parts)
