"""Each form of model brings its own diagram, rules and code. Only `form_of` asks for the form."""

from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.predictor import Predictor
from explorer.engine.streams import HoeffdingTree, OnlineBagging
from explorer.export.forms import chain, fern, forest, stream, tree, trunk
from explorer.export.options import Settings
from explorer.export.replay import model_page, stream_page
from explorer.export.subject import Form, Subject


def _step(subject: Subject) -> str:
    return "" if subject.settings.step is None else f"after step {subject.settings.step}"


_fitted = partial(Form, page=model_page, moment=_step, unit=lambda own: own.model.noun)
_learnt = partial(Form, page=stream_page, moment=stream.moment, unit=stream.unit)


def _always(words: str) -> Callable[[Subject], str]:
    return lambda subject: words


FORMS = {
    "tree": _fitted(_always("tree"), _always(""), tree.diagram, tree.rules, tree.code),
    "fern": _fitted(
        _always("fern"), fern.reading, fern.diagram, fern.rules, fern.code, election=fern.ELECTION
    ),
    "trunk": _fitted(_always("trunk"), trunk.reading, trunk.diagram, trunk.rules, trunk.code),
    "boosting": _fitted(
        _always("boosted chain"), chain.reading, chain.diagram, chain.rules, chain.code
    ),
    "forest": _fitted(forest.name, forest.reading, forest.diagram, forest.rules, forest.code),
    "stream tree": _learnt(
        _always("Hoeffding tree"), stream.reading, stream.diagram, stream.rules, stream.code
    ),
    "stream forest": _learnt(
        stream.forest_name, stream.forest_reading, forest.diagram, forest.rules, forest.code
    ),
}


def form_of(model: Any) -> Form:
    if isinstance(model, HoeffdingTree | OnlineBagging):
        return FORMS["stream tree" if isinstance(model, HoeffdingTree) else "stream forest"]
    return FORMS["forest" if hasattr(model, "sharpener") else getattr(model, "form", "tree")]


def subject_of(whole: Any, settings: Settings, progress: Progress | None = None) -> Subject:
    """Return the member of a model, at the step, that the settings ask for."""
    if not isinstance(whole, Predictor):
        raise InputError(f"Export a fitted model such as a Tree, not {whole!r:.60}.")
    _ = whole.data  # refuses if it is not fitted
    subject = Subject(whole, whole, settings, form_of, progress or (lambda done, total: None))
    if settings.member is not None:
        if not hasattr(whole, "votes"):
            name = subject.form.name(subject)
            raise InputError(f"member picks from a forest, and this is one {name}.")
        subject.model = subject.model.member(settings.member)
    if settings.step is not None:
        if not hasattr(subject.model, "at"):
            raise InputError(
                "A stream's tree keeps no past steps. Export it inside a watch loop, learn "
                "fewer rows (--rows), or choose the current step in the app's Export menu."
            )
        subject.model = subject.model.at(settings.step, settings.order)
    return subject
