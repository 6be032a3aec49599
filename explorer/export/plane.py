"""The plane as SVG: the rows, over what the model predicts."""

from dataclasses import asdict, replace

from explorer.export.labels import visible
from explorer.export.subject import Subject
from explorer.export.themes import THEMES
from explorer.recipe import Recipe
from explorer.story.plane import Plane
from explorer.views import plane_svg


def plane_drawing(subject: Subject) -> str:
    settings, data, theme = subject.settings, subject.data, THEMES[subject.settings.theme]
    plane = Plane.of(data, *Recipe({"x": settings.x, "y": settings.y}).plotted(data))
    if subject.row is not None:
        plane = replace(plane, through=subject.row)
    picture = plane_svg.picture(
        plane,
        subject.model,
        title=visible(subject.title),
        colours=asdict(theme),
        colour=theme.colour,
        progress=subject.progress,
    )
    # XML has no way to write a control character, such as a column's name may hold.
    return visible(picture)
