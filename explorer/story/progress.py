"""Reporting on work that has several parts."""

from explorer.engine.model import Progress


def stretch(progress: Progress, start: float, end: float) -> Progress:
    """Return where to report work that takes the whole from one share to another."""
    return lambda done, total: progress(start + (end - start) * done / (total or 1), 1)
