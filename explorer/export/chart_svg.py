"""The charts in a piece of the screen, with their legend and notes, as one SVG document.

On the screen a chart is HTML that stretches and takes its colours from style sheets. Here it gets
plain numbers and colours, which any program reads. The app gets such pieces from the browser, so
only shapes and words are copied, and nothing that could name a file or run.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import tinyhtml5
from cssselect2 import ElementWrapper as Element
from markupsafe import Markup

from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.export.drawing import BORDER, GUTTER, Piece
from explorer.export.label_svg import drawn
from explorer.export.labels import Block, Label, LabelGrid, Words, stack, visible
from explorer.export.styles import Style, style_of
from explorer.views.chart import EM
from explorer.views.sheet import document
from explorer.views.svg import tag
from explorer.views.themes import THEMES

PLOT, BAR = (400.0, 200.0), 260
ACROSS = 3  # charts side by side, at most
SHAPES = ("svg", "g", "path", "polygon", "circle", "rect", "line", "text", "tspan")
WIDE, HIGH = ("x", "cx", "x1", "x2", "dx", "width", "r"), ("y", "cy", "y1", "y2", "dy", "height")
PLACES = "d", "points", "transform"
PAINT = re.compile(r"(fill|stroke)(-\w+)?|opacity|paint-order|text-anchor|font-weight")
PLAIN = re.compile(r"((?!url)[\w#.,%()\s+-])*", re.IGNORECASE)
COLOUR = re.compile(r"#[0-9a-f]{3,8}\b", re.IGNORECASE)


def chart_drawing(
    markup: str,
    title: str,
    theme: str,
    step: int | None = None,
    progress: Progress = lambda done, total: None,
    switches: Mapping[str, str] | None = None,
) -> str:
    """Return what some markup shows at a step of its run, or as the player has left it."""
    sheet = _Sheet(theme, step, switches or {}, progress)
    try:
        root = tinyhtml5.parse(f'<html data-theme="{theme}">{markup}')
        sheet.read(Element.from_html_root(root), {})
    except (ValueError, RecursionError):
        raise InputError("That chart could not be read. Reload the page, and try again.") from None
    if not sheet.charts:
        raise InputError(" ".join(sheet.notes) or "There is no chart to export here.")
    return sheet.drawing(visible(title))


@dataclass
class _Sheet:
    theme: str
    step: int | None
    switches: Mapping[str, str]
    progress: Progress
    charts: list[Piece] = field(default_factory=list)
    keys: list[tuple[Style, Words]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    heading: str = ""  # of the next chart

    def __post_init__(self) -> None:
        self.colours = THEMES[self.theme]

    def shown(self, parent: Element) -> Iterator[Element]:
        for child in parent.iter_children():
            self.progress(0, 1)
            life = child.etree_element.attrib
            born, gone = float(life.get("data-born", 0)), float(life.get("data-gone", "inf"))
            switch, _, values = life.get("data-when", "").partition("=")
            chosen = not switch or self.switches.get(switch) in values.split("|")
            now = self.step is None or (born <= self.step < gone and chosen)
            if now and not child.classes & {"absent", "target", "chosen"}:
                yield child

    def read(self, parent: Element, around: Style) -> None:
        around = style_of(parent, around)
        for child in self.shown(parent):
            name, first = child.local_name, next(child.iter_children(), None)
            if "chart" in child.classes:
                self.charts.append(self.chart(child, style_of(child, around)))
            elif child.classes & {"shares", "runners"}:
                self.charts.append(self.bars(child))
            elif name == "span" and first is not None and first.local_name in ("i", "svg"):
                style = style_of(first, style_of(child, around))
                if (marker := first.query("[fill]")) is not None:  # a class's
                    style = {"background": marker.etree_element.attrib["fill"]}
                self.keys.append((style, Words(_text(child), line=80)))
            elif name == "h3":
                self.heading = _text(child)
            elif (name == "p" and "legend" not in child.classes) or "muted" in child.classes:
                self.notes.append(_note(child))
            elif name == "section":  # its notes belong under its own chart
                before = len(self.notes)
                self.read(child, around)
                self.charts[-1:] = [_over(chart, self.notes[before:]) for chart in self.charts[-1:]]
                del self.notes[before:]
            elif name not in ("table", "button"):
                self.read(child, around)

    def chart(self, chart: Element, style: Style) -> Piece:
        up, plot, across = chart.iter_children()
        margins = plot.etree_element.get("style", "").removeprefix("margin:").split()
        top, right, bottom, left = (_length(margin, 0) + 4 for margin in margins)
        # At the size of its lines' own box, nothing is stretched.
        boxes = filter(None, (inner.get("viewBox") for inner in plot.etree_element.iter()))
        width, height = map(float, box.split()[2:]) if (box := next(boxes, "")) else PLOT
        shapes = list(self.shapes(plot, style_of(plot, style), (width, height)))
        heading = Words(self.heading, bold=True) if self.heading else None
        above = stack(heading, Words(_text(up), self.colours.muted, line=60), align="l")
        # On the screen, charts with one scale across name it once.
        names = map(_text, [across, *chart.parent.query_all(".x-label")])
        below = Words(next(filter(None, names), ""), self.colours.muted, line=60)
        self.heading = ""
        top += above.height

        def put(x: float, y: float) -> Iterator[Markup]:
            yield from drawn(above, x, y)
            moved = f"translate({x + left:.1f} {y + top:.1f})"
            yield tag("g", *shapes, transform=moved, text_anchor="middle")
            yield from drawn(below, x + left + (width - below.width) / 2, y + top + height + bottom)

        return Piece(left + width + right, top + height + bottom + below.height, put)

    def shapes(self, parent: Element, around: Style, size: tuple[float, float]) -> Iterator[Markup]:
        for child in self.shown(parent):
            if child.local_name not in SHAPES or _crowded(child, size):
                continue
            element, style = child.etree_element, style_of(child, around)
            look = {
                name: value
                for name, value in (element.attrib | style).items()
                if (PAINT.fullmatch(name) or name in PLACES) and PLAIN.fullmatch(value)
            }
            for names, whole in zip((WIDE, HIGH), size, strict=True):
                given = (name for name in names if name in element.attrib)
                look |= {name: f"{_length(element.attrib[name], whole):.1f}" for name in given}
            if (name := child.local_name) == "svg":
                name, look["transform"] = "g", f"translate({look.pop('x', 0)} {look.pop('y', 0)})"
            yield tag(name, visible(element.text or ""), *self.shapes(child, style, size), **look)

    def bars(self, bars: Element) -> Piece:
        """Each bar is a name, an element whose style gives its share, and a value."""
        cells, rows = list(bars.iter_children()), []
        for name, bar, value in zip(cells[::3], cells[1::3], cells[2::3], strict=True):
            styles = "".join(inner.get("style", "") for inner in bar.etree_element.iter())
            share = float(found[1]) / 100 if (found := re.search(r"([\d.]+)%", styles)) else 0
            block = Block(max(BAR * min(share, 1), 0.5), 12, self.colours.accent)
            whole = name.etree_element.get("title") or _text(name)
            rows.append([Words(whole), block, Words(_text(value))])
        table = LabelGrid(rows, "rlr", (4, 3))
        return Piece(table.width, table.height, lambda x, y: drawn(table, x, y))

    def drawing(self, title: str) -> str:
        colours, parts = self.colours, list[Markup]()
        across = 2 if len(self.charts) == ACROSS + 1 else ACROSS
        lines = [self.charts[i : i + across] for i in range(0, len(self.charts), across)]
        width = max(sum(chart.width + GUTTER for chart in line) - GUTTER for line in lines)
        x = y = float(BORDER)

        def write(label: Label) -> float:
            parts.extend(drawn(label, BORDER, y, "l"))
            return label.height + 6

        if title:
            y += write(Words(title, size=14, bold=True, line=max(int(width / 7.8), 20)))
        for line in lines:
            for i, chart in enumerate(line):
                parts += chart.put(BORDER + sum(c.width + GUTTER for c in line[:i]), y)
            y += max(chart.height for chart in line) + 8
        for style, words in self.keys:
            if x > BORDER and x + 22 + words.width > BORDER + width:
                x, y = BORDER, y + 17
            parts += [_swatch(style, x, y + 7, colours.muted), *drawn(words, x + 22, y, "l")]
            x += 36 + words.width
        y += 20 * bool(self.keys)
        for note in filter(None, self.notes):
            y += write(Words(note, colours.muted, 10, line=max(int(width / 5.4), 20)))
        size = width + 2 * BORDER, y + BORDER - 6
        return document(*size, title, colours.paper, *parts, unit="pt", fill=colours.ink)


def _over(chart: Piece, notes: list[str]) -> Piece:
    words = stack(*(Words(note, line=int(chart.width / 6)) for note in notes))

    def put(x: float, y: float) -> Iterator[Markup]:
        yield from chart.put(x, y)
        yield from drawn(words, x + (chart.width - words.width) / 2, y + chart.height + 4)

    return Piece(chart.width, chart.height + 4 + words.height, put)


def _text(element: Element) -> str:
    return " ".join("".join(element.etree_element.itertext()).split())


def _note(element: Element) -> str:
    """Return a paragraph as it reads on paper, where it stands last and nothing can be clicked."""
    text = re.sub(r"\b(Click|See) [^.]*\.?", "", _text(element)).strip()
    if (badge := element.query(".badge")) is not None:
        text = text.replace(f"{_text(badge)} ", f"{_text(badge)}. ", 1)
    return re.sub(":$", ".", text)


def _length(text: str, whole: float) -> float:
    unit = whole / 100 if text.endswith("%") else EM if text.endswith("em") else 1
    return float(text.rstrip("%em")) * unit


def _crowded(element: Element, size: tuple[float, float]) -> bool:
    """Return whether it needs a larger plot, as its class "wide-18" or "high-9" says."""
    needs = re.findall(r"\b(wide|high)-(\d+)", " ".join(element.classes))
    return any(size[way == "high"] < EM * int(need) for way, need in needs)


def _swatch(style: Style, x: float, y: float, usual: str) -> Markup:
    """Return a legend's sample. On the screen it is a border or a background."""
    border = " ".join(value for name, value in style.items() if name.startswith("border-top"))
    paints = f"{border} {style.get('background', '')} {style.get('stroke', '')}"
    colour = found[0] if (found := COLOUR.search(paints)) else usual
    thick = re.findall(r"([\d.]+)px", border or style.get("height", "2px" * ("stroke" in style)))
    pen = {"stroke": colour, "stroke_width": min(float(thick[-1]), 2.2) if thick else 9.0}
    if PLAIN.fullmatch(opacity := style.get("opacity", "1")):
        pen["opacity"] = opacity
    dashed = "dashed" in border or style.get("stroke-dasharray")
    return tag(
        "path", d=f"M{x:.1f},{y:.1f}h17", stroke_dasharray="4 2.5" if dashed else None, **pen
    )
