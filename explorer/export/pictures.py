"""A diagram as SVG, PNG, PDF or DOT."""

from explorer.engine.errors import InputError
from explorer.export.graph import Graph
from explorer.export.layout import placed
from explorer.export.look import FONT, text
from explorer.export.printer import drawn

SHARP_PIXELS = 7_000_000  # a PNG is drawn as finely as keeps it within this, to stay quick
MOST_PIXELS, LONGEST_PNG = 100_000_000, 32_000
LONGEST_PDF = 200  # inches a side, the most that PDF readers open; a larger page is scaled down


def picture(graph: Graph, format: str, dpi: int | None) -> bytes:
    if format == "dot":
        return graph.dot().encode()
    page = placed(graph)
    if format != "svg":
        labelled = [*page.nodes.values(), *(edge[2] for edge in page.edges)]
        check_letters("".join(looks["label"] for looks in labelled), format)
    if format == "png":
        paper = page.nodes["paper"]
        page.attributes["dpi"] = resolution(paper["width"], paper["height"], dpi)
    elif format == "pdf":
        page.attributes["size"] = LONGEST_PDF
    return drawn(page, format)


def resolution(width: float, height: float, dpi: int | None) -> int:
    """Return the pixels per inch for a page of so many inches."""
    dpi = dpi or next((d for d in (216, 144, 108) if width * height * d**2 <= SHARP_PIXELS), 72)
    if width * height * dpi**2 > MOST_PIXELS or max(width, height) * dpi > LONGEST_PNG:
        raise InputError(
            f"The PNG would be {width * dpi:,.0f} by {height * dpi:,.0f} pixels, over the limit of "
            f"{LONGEST_PNG:,} a side or {MOST_PIXELS:,} in all. "
            "Export SVG or PDF, or choose fewer levels or a lower dpi."
        )
    return dpi


def check_letters(words: str, format: str) -> None:
    """An SVG leaves its letters to the viewer's fonts, but PNG and PDF need them here and now."""
    letters = sorted(set(words))
    if not _drawable(letters):
        absent = next(letter for letter in letters if not _drawable([letter]))
        raise InputError(
            f"No installed font has {absent!r}, so the {format.upper()} would show a box in its "
            "place. Install a font that has it (Noto covers most scripts), or export SVG."
        )


def _drawable(letters: list[str]) -> bool:
    # Letters are filled shapes. Only the box that stands in for a missing one is stroked.
    probe = Graph(attributes={"bgcolor": "transparent"})
    probe.node("probe", text(" ".join(letters)), shape="plain", pos="0,0", fontname=FONT)
    return b"stroke-width" not in drawn(probe, "svg:cairo")
