"""The plane as SVG: the rows, over what the model predicts."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from explorer.export.labels import visible
from explorer.export.subject import Subject
from explorer.recipe import Recipe
from explorer.story.plane import Plane
from explorer.views import plane_svg
from explorer.views.themes import THEMES


def plane_drawing(subject: Subject) -> str:
    settings, data = subject.settings, subject.data
    plane = Plane.of(data, *Recipe({"x": settings.x, "y": settings.y}).plotted(data))
    return drawn_on(sliced(plane, subject), subject, title=visible(subject.title))


def sliced(plane: Plane, subject: Subject) -> Plane:
    """Return a plane through the row that is lit, if there is one."""
    return plane if subject.row is None else replace(plane, through=subject.row)


def drawn_on(plane: Plane, subject: Subject, **more: Any) -> Markup:
    theme, progress = THEMES[subject.settings.theme], subject.progress
    picture = plane_svg.picture(plane, subject.model, theme, progress=progress, **more)
    return Markup(visible(picture))  # XML has no way to write a control character
