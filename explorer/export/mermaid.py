"""A diagram as a Mermaid flowchart, for Markdown and Quarto. It has the words, but no bars."""

import re
from collections.abc import Iterator

from explorer.engine.model import Progress
from explorer.export.dot import GLYPHS
from explorer.export.graph import Graph, Pen
from explorer.export.labels import Label, LabelGrid, Marker, Phrase, Words
from explorer.story import palette

PLAIN = " ,.'+-=/?!%()[]"  # any other sign of ASCII means something to Mermaid, Markdown or HTML
# Mermaid 11 finds formulas, icons and its own marks even in codes. An unseen joiner parts them.
LATE = re.compile(r"\$(?=\$)|:(?=fa-)|ﬂ(?=°)|¶(?=ß)")


def mermaid(graph: Graph, down: bool, progress: Progress) -> str:
    way = "TB" if down else "LR"
    lines = [f"flowchart {way}", f"    key[{_quoted(_lines(graph.heading))}]"]
    lines.append(f"    {_style('key', graph.pen._replace(colour='none'), graph.pen.colour)}")
    for line in _statements(graph, "", way, graph.pen.colour):
        lines.append(f"    {line}")
        progress(0, 1)
    return "\n".join([*lines, ""])


def _statements(graph: Graph, prefix: str, way: str, ink: str) -> Iterator[str]:
    for name, part in graph.parts.items():
        yield f"subgraph {prefix}{name} [{_quoted([' · '.join(_lines(part.heading))])}]"
        yield f"    direction {way}"
        yield from (f"    {line}" for line in _statements(part, f"{prefix}{name}_", way, ink))
        yield "end"
        yield _style(prefix + name, part.pen, ink)
    for name, box in graph.boxes.items():
        yield f"{prefix}{name}({_quoted(_lines(box.label))})"
    for edge in graph.edges:
        line = "-.->" if edge.pen.dashed else "-->"
        yield f"{prefix}{edge.tail} {line}|{_quoted(_lines(edge.label))}| {prefix}{edge.head}"
    yield from (_style(prefix + name, box.pen, ink) for name, box in graph.boxes.items())


def _style(name: str, pen: Pen, ink: str) -> str:
    look = f"fill:{pen.fill},stroke:{pen.colour},stroke-width:{pen.width:g}px,color:{ink}"
    return f"style {name} {look}" + ",stroke-dasharray:5 2" * pen.dashed


def _quoted(lines: list[str]) -> str:
    return '"' + ("<br>".join(lines) or " ") + '"'


def _lines(label: Label) -> list[str]:
    match label:
        case Words():
            words = _escaped(" ".join(label.lines))
            return [f"<b>{words}</b>" if label.bold else _held(words)] * bool(words.strip())
        case Marker():
            return [GLYPHS[palette.marker(label.index)]]
        case Phrase():
            return ["".join(line for part in label.parts for line in _lines(part) or [" "])]
        case LabelGrid():
            rows = [[lines for cell in row if (lines := _lines(cell))] for row in label.rows]
            return [line for cells in rows for line in _side_by_side(cells)]
    return []


def _held(words: str) -> str:
    """Keep Mermaid from breaking a line inside "H = 1.5"."""
    return words.replace(" = ", "\u00a0=\u00a0")


def _side_by_side(cells: list[list[str]]) -> list[str]:
    """A row of one-line cells is a line. Taller cells go one under the other."""
    if cells and all(len(lines) == 1 for lines in cells):
        return [" · ".join(lines[0] for lines in cells)]
    return [line for lines in cells for line in lines]


def _escaped(text: str) -> str:
    """Return text with Mermaid's codes, such as #34; for a quotation mark, for all risky signs."""

    text = LATE.sub("\\g<0>\u2060", text)

    def safe(i: int, sign: str) -> bool:
        if sign == "_":  # Markdown leaves it alone inside a word
            return text[i - 1 : i].isalnum() and text[i + 1 : i + 2].isalnum()
        if sign.isspace() and text[:i].endswith("direction"):  # a command, even in quotation marks
            return False
        return sign.isalnum() or not sign.isascii() or (sign in PLAIN and text[i : i + 2] != "%%")

    return "".join(sign if safe(i, sign) else f"#{ord(sign)};" for i, sign in enumerate(text))
