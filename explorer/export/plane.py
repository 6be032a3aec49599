"""The plane as a picture: the rows, over what the model predicts."""

import html
from dataclasses import asdict, replace
from xml.etree import ElementTree

from explorer.engine.errors import InputError
from explorer.export.look import THEMES
from explorer.export.pictures import check_letters, resolution
from explorer.export.printer import POINTS
from explorer.export.subject import Subject, visible
from explorer.recipe import Recipe
from explorer.story.plane import Plane
from explorer.story.text import wrap
from explorer.views import plane_svg, svg

LEAD = 18  # between the lines of the heading
# Typst knows no stand-ins for Helvetica, so name them.
FONTS = f"{plane_svg.FONT.removesuffix('sans-serif')}Liberation Sans, DejaVu Sans, sans-serif"
TYPST = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.width) * 1pt)"""


def plane_picture(subject: Subject, format: str) -> bytes:
    if format not in ("svg", "png", "pdf"):
        raise InputError(f"The plane is a picture, so export it as svg, png or pdf, not {format}.")
    drawing, width, height = _drawing(subject)
    if format == "svg":
        return drawing.encode()
    check_letters(html.unescape(drawing), format)
    import typst

    return typst.compile(
        TYPST,
        format="png" if format == "png" else "pdf",
        ppi=resolution(width / POINTS, height / POINTS, subject.settings.dpi),
        sys_inputs={"svg": drawing.replace(plane_svg.FONT, FONTS), "width": str(width)},
    )


def _drawing(subject: Subject) -> tuple[str, int, int]:
    """Return the SVG, under its heading, with its width and height."""
    settings, data, theme = subject.settings, subject.data, THEMES[subject.settings.theme]
    plane = Plane.of(data, *Recipe({"x": settings.x, "y": settings.y}).plotted(data))
    if subject.row is not None:
        plane = replace(plane, through=subject.row)
    picture = plane_svg.picture(plane, subject.model, colours=asdict(theme))
    # XML has no way to write a control character, such as a column's name may hold.
    picture = type(picture)(visible(picture))
    size = ElementTree.fromstring(picture).attrib
    title = wrap(visible(subject.title), 60) if subject.title else []
    top = (LEAD * len(title) + 12) * bool(title)
    width, height = (
        2 * round(side / 2) for side in (int(size["width"]), int(size["height"]) + top)
    )
    font = {"font_family": plane_svg.FONT, "font_size": 15, "font_weight": "bold"}
    whole = svg.picture(
        width,
        height,
        " ".join(title),
        svg.tag("rect", width=width, height=height, fill=theme.paper),
        svg.text(width / 2, 26, title, LEAD, text_anchor="middle", fill=theme.ink, **font),
        svg.tag("g", picture, transform=f"translate(0 {top})"),
        xmlns=plane_svg.XMLNS,
        width=width,
        height=height,
    )
    return str(whole), width, height
