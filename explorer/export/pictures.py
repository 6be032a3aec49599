"""A graph as SVG, PNG, PDF or DOT."""

import html
import re
from dataclasses import replace

from explorer.engine.errors import InputError
from explorer.export.graph import Graph
from explorer.export.look import FONT, text

LONGEST_PNG = 10_000  # pixels a side; a larger picture is scaled down
LONGEST_PDF = 200  # inches a side, the most that PDF readers open


def picture(graph: Graph, format: str, dpi: int) -> bytes:
    if format == "dot":
        return graph.dot().encode()
    if format != "svg":
        _check_glyphs(graph, format)
        page = {"png": {"dpi": dpi, "size": LONGEST_PNG / dpi}, "pdf": {"size": LONGEST_PDF}}
        graph = replace(graph, attributes=graph.attributes | page[format])
    return graph.drawn(format)


def _check_glyphs(graph: Graph, format: str) -> None:
    """An SVG leaves its letters to the viewer's fonts, but PNG and PDF need them here and now."""
    letters = sorted(set(html.unescape(repr(graph))))
    if _drawable(letters):
        return
    absent = next(letter for letter in letters if not _drawable([letter]))
    raise InputError(
        f"No installed font has {absent!r}, so the {format.upper()} would show an empty box in its "
        "place. Install a font that has it (the Noto family covers most scripts), or export SVG."
    )


def _drawable(letters: list[str]) -> bool:
    # Letters are filled shapes. Only the box that stands in for a missing one is stroked.
    label = text(" ".join(letters))
    probe = Graph(attributes={"label": f"<{label}>", "fontname": FONT, "bgcolor": "transparent"})
    return not re.search(rb'stroke[:=]"?rgb', probe.drawn("svg:cairo"))
