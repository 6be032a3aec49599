"""The forms of model. Each is declared here once, with all that steps, shows and exports it.

A sharpener of your own needs no line here: give it `form = Form("list", rules=…)`.
"""

# ruff: noqa: RUF009, as the defaults that are made by calls are functions, which cannot change

from collections.abc import Callable
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

from explorer.engine.errors import InputError

Part = Callable[..., Any]


def at(place: str) -> Part:
    """Return a function that is imported only when it is called: an export needs no Bokeh."""
    return lambda *arguments, **options: resolve_name(f"explorer.{place}")(*arguments, **options)


def _lacks(part: str) -> Part:
    def refuse(subject: Any, *_: Any) -> None:
        raise InputError(f"A {subject.form.name} cannot be exported so: its Form has no {part}.")

    return refuse


@dataclass(frozen=True)
class Form:
    """A name is enough to step and to show a model. Each other part adds to that."""

    name: str  # "fern"
    has_members: bool = False  # whether `model.member(i)` opens one of many
    has_rounds: bool = False  # whether each of its `votes` is a step with a `tree` to open

    # On the screen. These take the run.
    run: Part | None = at("story.runs.run:Run")  # a kind of `Run`; None if it keeps no steps
    structure: Part = at("views.structure:of_questions")  # (run, room, served) → `Structure`
    title: str = "Questions"  # of that picture
    invitation: str = ""  # what a click on it does, if a server listens
    close_up: tuple[str, Part] | None = None  # a second picture, and its title
    detail: tuple[str, Part] = ("Search", at("views.search:panels"))  # the tab behind the sums
    doubt: Part | None = None  # the plane, shaded by how far its parts disagree
    working: Part | None = None  # (run, frame) → a step's sums, if they are not the usual ones
    charts: Part = at("views.errors:usual")  # → the scales and lines that follow the steps
    waterfall: Part | None = None  # (run, row) → how a probe's score adds up
    as_round: Part = at("views.round_tree:of_tree")  # (run, inks) → it, as a round of boosting

    # These take the model.
    finished: Part = at("views.easel:last_frame")  # (model, plane, room) → its picture at a glance
    view: Part = at("views.show:stepped")  # (model, `ex.show`'s arguments) → `Recording`, `Run`
    root: Part | None = None  # → the one `Node` at which every row starts, with its children

    # In exports. These take an `export.subject.Subject`.
    diagram: Part = _lacks("diagram")  # (subject, room) → `Graph`
    rules: Part = _lacks("rules")  # → lines of text
    code: Part = _lacks("code")  # (subject, program, prefix of names) → a function of `row`'s body
    reading: Part | None = None  # → how it makes a prediction, if its shape does not say
    called: Part | None = None  # → "Bagging of 3 ferns", if its name is not enough
    election: tuple[str, Part] | None = None  # how a forest of them decides, in words and as code
    page: Part = at("export.replay:model_page")
    film: Part = at("export.films:growing")  # → what each of its slides shows
    errors_chart: Part = at("export.charts:error_by_step")  # → its markup, and the frame to take
    importance_chart: Part = at("export.charts:fall_in_impurity")
    race_chart: Part = at("export.charts:no_race")
    moment: Part = at("export.subject:after_step")
    unit: Part = at("export.subject:counted_in")


TREE = Form(
    "tree",
    run=at("story.runs.tree:TreeRun"),
    structure=at("views.structure:of_tree"),
    title="Tree",
    finished=at("views.easel:whole_tree"),
    root=lambda tree: tree.at(1).root,  # a large tree is slow to link
    diagram=at("export.forms.tree:diagram"),
    rules=at("export.forms.tree:rules"),
    code=at("export.forms.tree:code"),
)
FERN = Form(
    "fern",
    run=at("story.runs.fern:FernRun"),
    structure=at("views.structure:of_fern"),
    title="Fern",
    as_round=at("views.round_tree:of_fern"),
    diagram=at("export.forms.fern:diagram"),
    rules=at("export.forms.fern:rules"),
    code=at("export.forms.fern:code"),
    reading=at("export.forms.fern:reading"),
    election=(
        "The ferns' evidence for each class is added up, by Bayes' rule.",
        at("export.forms.fern:by_bayes"),
    ),
)
TRUNK = Form(
    "trunk",
    run=at("story.runs.trunk:TrunkRun"),
    structure=at("views.structure:of_trunk"),
    title="Trunk",
    diagram=at("export.forms.trunk:diagram"),
    rules=at("export.forms.trunk:rules"),
    code=at("export.forms.trunk:code"),
    reading=at("export.forms.trunk:reading"),
)
CHAIN = Form(
    "boosted chain",
    has_rounds=True,
    run=at("story.runs.chain:ChainRun"),
    structure=at("views.structure:of_voters"),
    title="Rounds",
    close_up=("This round's tree", at("views.rounds:trees")),
    waterfall=at("views.rounds:waterfall"),
    diagram=at("export.forms.chain:diagram"),
    rules=at("export.forms.chain:rules"),
    code=at("export.forms.chain:code"),
    reading=at("export.forms.chain:reading"),
    film=at("export.films:rounds"),
)
GRADIENT = replace(
    CHAIN,
    name="gradient-boosted chain",
    run=at("story.runs.gradient:GradientRun"),
    structure=at("views.rounds:of_rounds"),
    title="Latest round",
    close_up=("All rounds", at("views.rounds:strip")),
    working=at("views.newton:round_working"),
    charts=at("views.newton:losses"),
    diagram=at("export.forms.gradient:diagram"),
    rules=at("export.forms.gradient:rules"),
    code=at("export.forms.gradient:code"),
    reading=at("export.forms.gradient:reading"),
    film=at("export.films:gradient_rounds"),
)
# One round of that is a tree or a fern like any other, but for its sums.
_NEWTON: dict[str, Any] = {
    "working": at("views.newton:node_working"),
    "charts": at("views.newton:gains"),
}
NEWTON_TREE = replace(TREE, run=at("story.runs.gradient:NewtonTreeRun"), **_NEWTON)
NEWTON_FERN = replace(FERN, run=at("story.runs.gradient:NewtonFernRun"), **_NEWTON)
FOREST = Form(
    "forest",
    has_members=True,
    run=at("story.runs.forest:ForestRun"),
    structure=at("views.structure:of_voters"),
    title="Members",
    invitation="Click a member to step through it",
    detail=("Importance", at("views.inside:importance")),
    doubt=at("views.inside:doubt"),
    diagram=at("export.forms.forest:diagram"),
    rules=at("export.forms.forest:rules"),
    code=at("export.forms.forest:code"),
    reading=at("export.forms.forest:reading"),
    called=at("export.forms.forest:name"),
    film=at("export.films:members"),
    importance_chart=at("export.charts:both_importances"),
)

# What has learnt from a stream keeps no steps, so its page is a stream's.
_LEARNT: dict[str, Any] = {
    "run": None,
    "view": at("views.show:streamed"),
    "page": at("export.replay:stream_page"),
    "film": at("export.films:streaming"),
    "errors_chart": at("export.charts:accuracy"),
    "importance_chart": at("export.charts:fall_in_impurity"),
    "race_chart": at("export.charts:race"),
    "moment": at("export.forms.stream:moment"),
    "unit": at("export.forms.stream:unit"),
}
STREAM_TREE = Form(
    "Hoeffding tree",
    finished=at("views.easel:whole_tree"),
    root=lambda tree: tree.root,
    diagram=at("export.forms.stream:diagram"),
    rules=at("export.forms.stream:rules"),
    code=at("export.forms.stream:code"),
    reading=at("export.forms.stream:reading"),
    **_LEARNT,
)
STREAM_FOREST = replace(
    FOREST,
    code=at("export.forms.forest:plain_vote"),
    reading=at("export.forms.stream:forest_reading"),
    called=at("export.forms.stream:forest_name"),
    **_LEARNT,
)

# By the `form` of the engine's own models, which cannot import from here.
FORMS = {
    "tree": TREE,
    "fern": FERN,
    "trunk": TRUNK,
    "boosting": CHAIN,
    "gradient-boosting": GRADIENT,
    "newton-tree": NEWTON_TREE,
    "newton-fern": NEWTON_FERN,
    "forest": FOREST,
    "hoeffding-tree": STREAM_TREE,
    "online-forest": STREAM_FOREST,
}


def form_of(model: Any) -> Form:
    """The one place that asks a model what kind it is."""
    form = getattr(model, "form", None) or Form(type(model).__name__)
    return form if isinstance(form, Form) else FORMS[form]
