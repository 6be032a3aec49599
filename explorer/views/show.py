"""`ex.show`: the step-through view of a fitted model, for a notebook."""

from typing import Any

from explorer.engine.bits.encoder import Encoder
from explorer.engine.errors import InputError
from explorer.engine.model import ORDER, Model, Progress, check_step
from explorer.engine.streams import HoeffdingTree, OnlineBagging
from explorer.engine.table.dataset import Dataset
from explorer.forms import form_of
from explorer.story.bits.curve import ScoreCurve
from explorer.views.bits.curve import curve_reel
from explorer.views.bits.show import curve_poster, encoder_reel
from explorer.views.growth import Growth
from explorer.views.reel import Reel
from explorer.views.saved import View
from explorer.views.stream.reel import reel_of as stream_reel

HEIGHT = 730


def show(thing: Any, *arguments: Any, **options: Any) -> View:
    if isinstance(thing, Model):
        return View(model_reel(thing, *arguments, **options), HEIGHT)
    if isinstance(thing, Encoder):
        return View(encoder_reel(thing, *arguments, **options), HEIGHT)
    if isinstance(thing, ScoreCurve):
        reel = curve_reel(thing, *arguments, **options)
        reel.poster = curve_poster(thing)
        return View(reel, HEIGHT)
    if isinstance(thing, HoeffdingTree | OnlineBagging):
        return View(stream_reel(thing, *arguments, **options), HEIGHT)
    raise InputError(f"show takes a fitted model such as Tree().fit(data), not {thing!r:.60}.")


def model_reel(
    model: Model,
    test: Dataset | None = None,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    order: str = "breadth",
    member: int | None = None,
    step: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Reel:
    """Return the whole step-through of a model, or of one member of a forest, opening on `step`."""
    _ = model.data  # refuses if it is not fitted
    if not isinstance(test, Dataset | None):
        raise InputError("test must be a table of held-out rows, as data.split() returns.")
    if member is not None:
        if not form_of(model).has_members:
            raise InputError(f"member picks from a forest, and this is one {type(model).__name__}.")
        model = model.member(member)  # type: ignore[attr-defined]
    order = ORDER.check("order", order)
    growth = Growth.of(model, test, x=x, y=y, order=order, member=member, progress=progress)
    reel = growth.reel()
    reel.poster = growth.poster()
    if step is not None:
        check_step(step, len(growth.run.steps))
        reel.start = growth.run.frame(step)
    return reel
