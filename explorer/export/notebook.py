"""How a model draws itself in a notebook."""

from typing import Any

from explorer.export.forms import subject_of
from explorer.export.options import Settings
from explorer.export.writers import write

FIRST = 6  # members or rounds: a cell's output should be quick, and small enough to read


def portrait(model: Any) -> str:
    """Return a fitted model's diagram as SVG."""
    return write(subject_of(model, Settings(parts=FIRST)), "svg").decode()
