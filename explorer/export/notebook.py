"""How a model shows in a notebook."""

from dataclasses import dataclass
from typing import Any

from explorer.adoption import adopt, is_foreign
from explorer.engine.importance import labelled
from explorer.engine.predictor import Predictor
from explorer.export.forms import subject_of
from explorer.export.options import Settings
from explorer.export.writers import write
from explorer.forms import form_of

FIRST = 6  # members or rounds: a cell's output should be quick, and small enough to read


@dataclass(frozen=True, repr=False)
class Picture:
    """An SVG document, which a notebook and a Panel layout both draw."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


def shown(thing: Any, *arguments: Any, **options: Any) -> Any:
    """Return what `explorer.show` does."""
    from explorer.export.results import STILL, result_drawing  # the views are slow to import
    from explorer.views.show import show

    if isinstance(thing, STILL):
        return Picture(result_drawing(thing, Settings.of(options)))
    if is_foreign(thing):
        thing, arguments = adopt(thing, *arguments), ()
    if isinstance(thing, Predictor) and form_of(thing).run:
        arguments = (labelled(thing.data, *arguments),) if len(arguments) == 2 else arguments
        if not len(thing.data):
            return thing  # with no rows to step through, it shows itself as a diagram
    return show(thing, *arguments, **options)


def portrait(model: Any) -> str:
    """Return a fitted model's diagram as SVG."""
    return write(subject_of(model, Settings(parts=FIRST)), "svg").decode()
