"""Themes, and the pieces of Graphviz's HTML-like labels. A user's text enters only by `text`."""

import html
import textwrap
from dataclasses import dataclass
from typing import Any

from explorer.export.subject import visible
from explorer.story import palette

FONT = "Helvetica,Arial,sans-serif"
LINE = 44  # characters, beyond which a name is wrapped
GLYPHS = dict(zip(palette.MARKERS, "●▲■◆▼✚★", strict=True))


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    faint: str
    grid: str
    accent: str
    wash: float  # how strongly a leaf takes its class's colour

    def washed(self, colour: str, strength: float | None = None) -> str:
        share = self.wash if strength is None else strength
        mixed = palette.rgb(colour) * share + palette.rgb(self.paper) * (1 - share)
        return "#" + bytes(round(channel) for channel in mixed).hex()


def _from(colours: dict[str, str], wash: float) -> Theme:
    names = ("paper", "ink", "muted", "faint", "grid", "accent")
    return Theme(**{name: colours[name] for name in names}, wash=wash)


THEMES = {
    "light": _from(palette.LIGHT | {"paper": "#ffffff"}, wash=0.13),
    "dark": _from(palette.DARK, wash=0.2),
    "print": Theme("#ffffff", "#000000", "#000000", "#6e6e6e", "#d9d9d9", "#000000", wash=0),
}


def text(
    words: Any, colour: str = "", size: float = 0, bold: bool = False, line: int = LINE
) -> str:
    """Return words exactly as they were typed, on several lines if they are long."""
    words = visible(words)
    lines = textwrap.wrap(words, line, break_on_hyphens=False) if len(words) > line else [words]
    # Graphviz reads \N and its kin as escapes even here, and refuses an empty element.
    label = "<br/>".join(html.escape(part).replace("\\", "\\\\") for part in lines) or " "
    label = f"<b>{label}</b>" if bold else label
    return _tag("font", label, color=colour, point_size=size) if colour or size else label


def marker(index: int, size: float = 0) -> str:
    return text(GLYPHS[palette.marker(index)], palette.colour(index), size)


def cell(content: str = "", **attributes: Any) -> str:
    return _tag("td", content, **attributes)


def block(width: int, height: int, colour: str = "") -> str:
    """Return a cell that is nothing but a rectangle, in points."""
    return cell(width=width, height=height, fixedsize="true", bgcolor=colour)


def table(*rows: str | list[str], **attributes: Any) -> str:
    """Return a table. A row is a list of cells, or the content of its only cell."""
    body = "".join(f"<tr>{cell(r) if isinstance(r, str) else ''.join(r)}</tr>" for r in rows if r)
    plain = {"border": "0", "cellborder": "0", "cellspacing": "0", "cellpadding": "0"}
    return _tag("table", body, **plain | attributes)


def rigid(width: int, height: int, *rows: str | list[str]) -> str:
    """Return a table that keeps its size, however much room it is given."""
    return table(*rows, width=width, height=height, fixedsize="true")


def _tag(name: str, content: str, **attributes: Any) -> str:
    given = "".join(f' {k.replace("_", "-")}="{v}"' for k, v in attributes.items() if v)
    return f"<{name}{given}>{content}</{name}>"
