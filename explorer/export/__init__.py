"""Diagrams, rules, code and stand-alone pages.

`explorer.export` names both this package and its function. `explorer` imports the package first
and then binds the function, so the attribute is always the function, while
`from explorer.export import render` reaches the package.
"""

import os
from pathlib import Path
from typing import Any

from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.predictor import Predictor
from explorer.engine.wording import listed
from explorer.export.forms import subject_of
from explorer.export.options import FORMATS, OPTIONS, PICTURES, Settings
from explorer.export.saving import save
from explorer.export.writers import converted, write

__all__ = ["FORMATS", "OPTIONS", "Settings", "export", "format_of", "render"]


def export(model: Any, path: str | os.PathLike[str], **options: Any) -> Path:
    """Write a fitted model, or a curve, to a file, in the format that the file's ending names.

    The endings are .svg, .png, .pdf, .gif (its growth), .dot, .mmd (Mermaid), .txt (rules), .py
    (a function) and .html (the whole step-through). With step="all", a PDF has a page a step.
    The options are member, step, order, picture, x, y, direction, levels, histograms, row, theme,
    title, dpi and seconds; slides, charts and pages also take `test` rows, or a tree's `stream`.
    `progress(done, total)` is called often, and may raise to stop the work.
    If it fails, an existing file stays as it was.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Call export(model, path) with a file's name second, not {path!r:.60}.")
    return save(path, render(model, format_of(path), **options))


def format_of(path: str | os.PathLike[str]) -> str:
    format = Path(path).suffix[1:].lower()
    if format not in FORMATS:
        endings = listed([f".{name}" for name in FORMATS], "or")
        raise InputError(f"The file's name must end in {endings}, and {str(path)!r} does not.")
    return format


def render(model: Any, format: str, *, progress: Progress | None = None, **options: Any) -> bytes:
    """Return what `export` would write, without touching the disk."""
    if format not in FORMATS:
        raise InputError(f"format must be {listed(FORMATS, 'or')}, not {format!r:.60}.")
    settings = Settings.of(options)
    if not isinstance(model, Predictor):
        from explorer.export.results import RESULTS, result_drawing  # the views are slow to import

        if isinstance(model, RESULTS):
            if format not in PICTURES:
                raise InputError(f"A chart is exported as {listed(PICTURES, 'or')}, not {format}.")
            drawing = result_drawing(model, settings)
            return converted(drawing, format, settings, progress or (lambda done, total: None))
    return write(subject_of(model, settings, progress), format)
