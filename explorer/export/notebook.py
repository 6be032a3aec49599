"""How a model draws itself in a notebook."""

from dataclasses import dataclass
from typing import Any

from explorer.export.forms import subject_of
from explorer.export.options import Settings
from explorer.export.writers import write

FIRST = 6  # members or rounds: a cell's output should be quick, and small enough to read


@dataclass(frozen=True, repr=False)
class Picture:
    """An SVG document, which a notebook and a Panel layout both draw."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


def portrait(model: Any) -> str:
    """Return a fitted model's diagram as SVG."""
    return write(subject_of(model, Settings(parts=FIRST)), "svg").decode()
