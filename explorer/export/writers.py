"""Which writer makes which format. Each is imported when it is first asked for."""

from explorer.engine.errors import InputError
from explorer.export.labels import visible
from explorer.export.rules import rules
from explorer.export.subject import Subject

PICTURES = ("svg", "png", "pdf")


def write(subject: Subject, format: str) -> bytes:
    if subject.settings.picture == "plane" and format not in PICTURES:
        raise InputError(f"The plane is a picture, so export it as svg, png or pdf, not {format}.")
    if format in ("png", "pdf"):
        from explorer.export.pictures import picture

        drawing = _text(_half(subject, 0), "svg")
        return picture(drawing, format, subject.settings, _half(subject, 1).progress)
    return _text(subject, format).encode()


def _text(subject: Subject, format: str) -> str:
    if subject.settings.picture == "plane":
        from explorer.export.plane import plane_drawing

        return plane_drawing(subject)
    if format == "txt":
        return rules(subject)
    if format == "html":
        return subject.form.page(subject)
    if format == "py":
        from explorer.export.code import code

        return code(subject)
    from explorer.export.diagram import diagram

    graph, down = diagram(_half(subject, 0)), subject.settings.direction == "down"
    progress = _half(subject, 1).progress
    if format == "dot":
        from explorer.export.dot import dot

        return dot(graph, down, progress)
    from explorer.export.drawing import drawing

    return drawing(graph, visible(subject.title), down, progress)


def _half(subject: Subject, which: int) -> Subject:
    """Return the subject, with the first or the second half of the progress."""
    return subject.part(subject.model, which, 2)
