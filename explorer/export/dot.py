"""A diagram as Graphviz source. A user's text is only ever in `Words`, which are escaped."""

import html
import math
from collections.abc import Iterator
from typing import Any

from explorer.engine.model import Progress
from explorer.export.graph import Graph, Pen
from explorer.export.labels import Block, Label, LabelGrid, Marker, Phrase, Words
from explorer.story import palette

GLYPHS = dict(zip(palette.MARKERS, "●▲■◆▼✚★", strict=True))
ALIGN = {"l": ' align="left" balign="left"', "c": "", "r": ' align="right" balign="right"'}


def dot(graph: Graph, down: bool, progress: Progress) -> str:
    font = {"fontname": "Helvetica,Arial,sans-serif", "fontcolor": graph.pen.colour, "fontsize": 11}
    page = {"bgcolor": graph.pen.fill, "labelloc": "t", "pad": 0.2, "ordering": "out"}
    page |= {"rankdir": "TB" if down else "LR", "nodesep": 0.18, "ranksep": 0.3}
    lines = [
        "digraph model {",
        f"\tgraph {_list(graph.heading, **page, **font)}",
        f"\tnode {_list(shape='box', margin='0.1,0.05', width=0, height=0, **font)}",
        f"\tedge {_list(arrowhead='none', **font)}",
    ]
    for line in _statements(graph, ""):
        lines.append(f"\t{line}")
        progress(0, 1)
    return "\n".join([*lines, "}\n"])


def _statements(graph: Graph, prefix: str) -> Iterator[str]:
    for name, part in graph.parts.items():
        yield f"subgraph cluster_{prefix}{name} {{"
        yield f"\tgraph {_list(part.heading, **_pen(part.pen))}"
        yield from (f"\t{line}" for line in _statements(part, f"{prefix}{name}_"))
        yield "}"
    for name, box in graph.boxes.items():
        group = {"group": f"{prefix}spine"} if box.spine else {}
        yield f"{prefix}{name} {_list(box.label, **_pen(box.pen), **group)}"
    for edge in graph.edges:
        yield f"{prefix}{edge.tail} -> {prefix}{edge.head} {_list(edge.label, **_pen(edge.pen))}"


def _list(label: Label | None = None, /, **attributes: Any) -> str:
    pairs = [f'{name}="{value}"' for name, value in attributes.items()]
    if label is not None:
        pairs.insert(0, f"label=<{_markup(label)}>")
    return f"[{' '.join(pairs)}]"


def _pen(pen: Pen) -> dict[str, Any]:
    look = {"color": pen.colour, "penwidth": round(pen.width, 2)}
    if pen.fill == "none":
        return look | ({"style": "dashed"} if pen.dashed else {})
    return look | {"style": "rounded,filled" + ",dashed" * pen.dashed, "fillcolor": pen.fill}


def _markup(label: Label) -> str:
    """Return one of Graphviz's HTML-like labels."""
    match label:
        case Words():
            # Graphviz reads \N and its kin as escapes even here, and refuses an empty element.
            text = "<br/>".join(map(html.escape, label.lines)).replace("\\", "\\\\") or " "
            return _font(f"<b>{text}</b>" if label.bold else text, label)
        case Marker():
            return _font(GLYPHS[palette.marker(label.index)], label)
        case Phrase():
            return "".join(map(_markup, label.parts))
        case LabelGrid() if label.rows:
            return _table(label)
    return ""


def _font(text: str, label: Words | Marker) -> str:
    colour = f' color="{label.colour}"' * bool(label.colour)
    return f'<font{colour} point-size="{label.size}">{text}</font>'


def _table(table: LabelGrid) -> str:
    rows = []
    for row, shade in zip(table.rows, table.shades, strict=True):
        cells = []
        for label, columns, align in table.cells(row):
            span, colour, look = columns.stop - columns.start, shade, ALIGN[align]
            if isinstance(label, Block) and label.width:
                colour, look = label.colour, look + _fixed(label.width, label.height)
            look += f' bgcolor="{colour}"' * bool(colour) + f' colspan="{span}"' * (span > 1)
            look += ' valign="top"' * table.top
            cells.append(f"<td{look}>{_markup(label)}</td>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    look = f' border="0" cellspacing="0" cellpadding="{math.ceil(sum(table.padding) / 2)}"'
    # Graphviz stretches any other table to fill its cell. Its lines of type are a little taller.
    if table.rigid:
        lines = sum(isinstance(row[0], Words) for row in table.rows)
        look += _fixed(table.width, table.height + 4 * lines)
    return f"<table{look}>{''.join(rows)}</table>"


def _fixed(width: float, height: float) -> str:
    return f' width="{math.ceil(round(width, 3))}" height="{math.ceil(height)}" fixedsize="true"'
