"""Small pieces of SVG. Text and attributes are escaped; `Markup` children are kept."""

import base64
import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from explorer.engine.arrays import Array, first_largest
from explorer.engine.node import Node
from explorer.engine.table.dataset import Dataset
from explorer.story import palette
from explorer.story.outline import NEVER
from explorer.views.png import indexed

XMLNS = "http://www.w3.org/2000/svg"
ROUND = 0.85  # a circle looks as large as the other markers at this share of their radius

_MEANT = re.compile("[&<>\"']")  # looking for these is quicker than escaping every value
_outline = cache(palette.outline)


def tag(name: str, /, *children: Any, **attributes: Any) -> Markup:
    """Return an element. `data_key` gives data-key, `class_` gives class; None is left out."""
    text = f"<{name}"
    for key, value in attributes.items():
        if isinstance(value, float):
            text += f' {_name(key)}="{value:.1f}"'
        elif isinstance(value, str) and _MEANT.search(value):
            text += f' {_name(key)}="{escape(value)}"'
        elif value is not None:
            text += f' {_name(key)}="{value}"'
    inner = "".join([c if isinstance(c, Markup) else escape(str(c)) for c in children])
    return Markup(f"{text}>{inner}</{name}>")


@cache
def _name(key: str) -> str:
    return key.rstrip("_").replace("_", "-")


def picture(
    width: float, height: float, label: str, /, *children: Any, **attributes: Any
) -> Markup:
    """Return a drawing that scales to its place."""
    box = f"0 0 {width:.0f} {height:.0f}"
    return tag("svg", *children, viewBox=box, aria_label=label, **{"role": "img"} | attributes)


def during(born: int, gone: int = NEVER) -> dict[str, Any]:
    """Return the attributes that show an element from one step until another."""
    return {"data_born": born or None, "data_gone": gone if gone < NEVER else None}


def text(
    x: float, y: float, lines: str | Sequence[str], lead: float = 12, /, **more: Any
) -> Markup:
    """Return one line of text, or several, the first at `y`."""
    if isinstance(lines, str) or len(lines) == 1:
        return tag("text", lines if isinstance(lines, str) else lines[0], x=x, y=y, **more)
    spans = [tag("tspan", line, x=x, y=y + i * lead) for i, line in enumerate(lines)]
    return tag("text", *spans, **more)


def path(lines: Iterable[Iterable[Any]]) -> str:
    """Return the `d` of a path through each list of points."""
    return "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line) for line in lines)


def rect(x: Any, y: Any, width: Any, height: Any, **more: Any) -> Markup:
    return tag("rect", x=x, y=y, width=width, height=height, **more)


def bar(node: Node, data: Dataset, x: float, y: float, width: float, height: float) -> Markup:
    """Return a node's classes as a stacked bar; for a numeric target, its mean as a colour."""
    parts = [(1.0, "var(--grid)")]
    if data.classes is None:
        parts = [(1.0, shade(node, data))]
    elif total := node.weight:
        parts = [(n / total, palette.colour(c)) for c, n in enumerate(node.counts.tolist()) if n]
    pieces = []
    for share, colour in parts:
        size = f'width="{share * width:.2f}" height="{height:.1f}"'
        pieces.append(f'<rect x="{x:.2f}" y="{y:.1f}" {size} fill="{colour}"/>')
        x += share * width
    return Markup("".join(pieces))


def shade(node: Node, data: Dataset) -> str:
    """Return the colour of what a node predicts."""
    if data.classes is not None:
        return palette.colour(int(first_largest(node.value)))
    return str(palette.ramp(node.value[0], data.outcome.min(), data.outcome.max()))


def marker(index: int, x: float, y: float, radius: float, **attributes: Any) -> Markup:
    """Return a class's marker, in its colour unless `fill` is given."""
    look = {"fill": palette.colour(index)} | attributes
    if palette.marker(index) == "circle":
        return tag("circle", cx=x, cy=y, r=ROUND * radius, **look)
    corners = (f"{x + radius * dx:.1f},{y + radius * dy:.1f}" for dx, dy in _outline(index))
    return tag("polygon", points=" ".join(corners), **look)


def url(document: str) -> str:
    return "data:image/svg+xml," + quote(document, safe=" ,=/:")


def png(codes: Array, inks: Sequence[str]) -> str:
    """Return a data URL for rows of pixel codes, the first at the bottom."""
    used = bytes.fromhex("".join(inks[: int(codes.max()) + 1]).replace("#", ""))
    return f"data:image/png;base64,{base64.b64encode(indexed(codes[::-1], used)).decode()}"
