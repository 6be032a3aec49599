"""Which writer makes which format. Each is imported when it is first asked for."""

from explorer.export.subject import Subject


def write(subject: Subject, format: str) -> bytes:
    if subject.settings.picture == "plane":
        from explorer.export.plane import plane_picture

        return plane_picture(subject, format)
    if format == "txt":
        from explorer.export.rules import rules

        return rules(subject).encode()
    if format == "py":
        from explorer.export.code import code

        return code(subject).encode()
    if format == "html":
        from explorer.export.replay import replay

        return replay(subject).encode()
    from explorer.export.diagram import diagram
    from explorer.export.pictures import picture

    return picture(diagram(subject), format, subject.settings.dpi)
