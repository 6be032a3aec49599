"""How a model draws itself in a notebook."""

from typing import Any

from explorer.export import render
from explorer.export.options import Settings
from explorer.export.subject import Subject

FIRST = 6  # members or rounds: a cell's output should be quick, and small enough to read


def portrait(model: Any) -> str:
    """Return a fitted model's diagram as SVG."""
    subject, options = Subject.of(model, Settings()), {}
    if subject.forest:
        parts, noun = len(model.votes), "members"
    else:
        parts, noun = len(model.history) if subject.form == "boosting" else 0, "rounds"
    if parts > FIRST:
        options = {
            "step": FIRST,
            "title": f"{subject.title}: the first {FIRST} {noun} of {parts:,}",
        }
    return render(model, "svg", **options).decode()
