"""`ex.show`: the step-through view of a fitted model, for a notebook or a Panel app."""

from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.engine.bits.encoder import Encoder
from explorer.engine.errors import InputError
from explorer.engine.model import ORDER, Model, Progress, check_step
from explorer.engine.predictor import Predictor
from explorer.engine.table.dataset import Dataset
from explorer.forms import form_of
from explorer.story.bits.curve import ScoreCurve
from explorer.story.runs import Run
from explorer.views.bits.show import encoder_recording, scores_recording
from explorer.views.growth import Growth
from explorer.views.recording import Recording
from explorer.views.stream.recording import recording_of as stream_recording


def show(thing: Any, *arguments: Any, **options: Any) -> Any:
    # Here, as a saved page needs no Panel.
    from param.parameterized import resolve_ref

    from explorer.views.component import StepThrough

    # Panel's own options go to the component, as does a `step` that follows a widget.
    own = {name: options.pop(name) for name in [*options] if name in StepThrough.param}
    if "step" in own and not resolve_ref(own["step"]):
        options["step"] = own.pop("step")
    recording, run = _view(thing)(thing, *arguments, **options)
    if run and options.get("step") is not None:
        own["step"] = int(options["step"])
    return StepThrough(recording, *((run.marks, run.entries) if run else ()), **own)


def _view(thing: Any) -> Callable[..., tuple[Recording, Run | None]]:
    if isinstance(thing, Predictor):
        return form_of(thing).view
    for kind, view in ((Encoder, encoder_recording), (ScoreCurve, scores_recording)):
        if isinstance(thing, kind):
            return partial(_alone, view)
    raise InputError(f"show takes a fitted model such as Tree().fit(data), not {thing!r:.60}.")


def _alone(
    view: Callable[..., Recording], *arguments: Any, **options: Any
) -> tuple[Recording, None]:
    return view(*arguments, **options), None


streamed = partial(_alone, stream_recording)


def stepped(
    model: Model,
    test: Dataset | None = None,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    order: str = "breadth",
    member: int | None = None,
    step: int | None = None,
    progress: Progress = lambda done, total: None,
) -> tuple[Recording, Run]:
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
    recording = growth.recording()
    recording.poster = growth.poster()
    if step is not None:
        check_step(step, len(growth.run.steps))
        recording.start = growth.run.frame(step)
    return recording, growth.run
