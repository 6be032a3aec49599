"""The Compare workspace: two recipes on the same rows, stepping together; or the whole atlas."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields, replace
from typing import Any

from markupsafe import Markup

from explorer.app import compare_atlas, compare_coded, controls, grow_exports, presets
from explorer.app.recipe_controls import data_controls, layer_controls
from explorer.app.recipes import Setup, grow_link, setup
from explorer.app.screen import Act, File, Patch, Screen, Visit
from explorer.engine.errors import InputError
from explorer.engine.model import Model
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.recipe import DATA_OPTIONS, MODEL_OPTIONS, OPTIONS, Recipe
from explorer.story.compare import SIDES, Comparison, Side, timed
from explorer.story.plane import Plane
from explorer.story.progress import stretch
from explorer.story.runs import run_of
from explorer.views.compare import SideBySide
from explorer.views.markup import html

# What an empty link opens on. With this seed, one of the root's ten draws lies along the diagonal.
EXAMPLE = {"data": "diagonal", "noise": "0.05", "seed": "7", "right-pivot": "oblique"}

PART = Option(
    "pair", "Show", "Two recipes, or all pivots and sharpeners.", choices=("pair", "atlas")
)
SIDE = Option("left", "Side", "Which of the two models.", choices=SIDES)
RECIPE_KEYS = (*MODEL_OPTIONS, "preset")
MANY = 5000  # rows

_RECIPE = """<details class="recipe" name="recipe" data-control="{{ side.name }}-recipe"
{{- ' open' if open }}><summary><b>{{ side.name|capitalize }}:</b> {{ side.title }}</summary>
{{ parts|join }}</details>"""


@dataclass(frozen=True)
class Beside(Recipe):
    """A recipe that shares the app's limit on work with another."""

    other: float = 0

    def work(self, train: Dataset, sharpener: Any = None) -> float:
        return super().work(train, sharpener) + self.other


def screen(visit: Visit) -> Screen:
    shared = _complete(visit)
    part = visit.read({"part": PART})["part"]
    labels = {"pair": "Two recipes", "atlas": "Atlas"}
    parts = controls.group("", controls.choice("part", PART, part, labels=labels))
    if part == "atlas":
        return compare_atlas.screen(visit, parts)

    given = setups(visit, shared)
    written = compare_coded.sides(visit, given)
    pair = (compare_coded.Pair if written else Comparison)(
        *(_side(visit, name, written.get(name, given[name])) for name in SIDES)
    )
    view = SideBySide(pair)
    links = {name: grow_link(given[name].recipe) for name in SIDES if not written}
    about = (
        {name: written.get(name, given[name]).code for name in SIDES},
        {} if visit.offline else links,
    )
    # The end of a very long run need not wait for all the steps before it.
    hurried = visit.hurried or (len(pair.data) > MANY and not visit.offline)
    only = visit.opening if "step" in visit.link else -1
    recording = (SideBySide(pair, only) if hurried else view).recording(*about)
    if visit.offline:
        recording.poster = view.picture()

    def export(act: Act) -> Patch:
        name = SIDE.parse("side", str(act.values.get("export-side", SIDE.default)))
        run = getattr(pair, name).run
        patch = grow_exports.action(run.model, run, None)(act)
        assert patch.download is not None
        patch.download.name = f"{name}-{patch.download.name}"
        return patch

    def both(act: Act) -> Patch:
        return Patch(download=File("comparison.svg", str(view.picture())))

    recipes = [_recipe_controls(visit, side, given) for side in pair]
    menus = [
        controls.group("Both models", controls.button("The two planes as SVG", action="both")),
        grow_exports.menu(controls.choice("export-side", SIDE, SIDE.default)),
    ]
    side_bar = [parts, data_controls(given["left"]), *recipes]
    made = Screen(recording, side_bar, {"export": export, "both": both}, menus)
    runs = (side.run for side in pair)
    return made.followed_by(view.extras, visit, *runs, steps=lambda: view.recording(*about))


def _complete(visit: Visit) -> set[str]:
    """Spell out both sides: from the example, from keys that name neither, or by `copy=SIDE`.

    Return the keys that named neither.
    """
    link = visit.link
    if not link.keys() & {*OPTIONS, "preset", *(f"{s}-{k}" for s in SIDES for k in RECIPE_KEYS)}:
        link |= EXAMPLE
    shared = link.keys() & RECIPE_KEYS
    for key in shared:
        value = link.pop(key)
        for name in SIDES:
            link.setdefault(f"{name}-{key}", value)
    if (source := link.pop("copy", None)) in SIDES:
        for key in RECIPE_KEYS:
            link.pop(twin := f"{_other(source)}-{key}", None)
            link |= {twin: link[f"{source}-{key}"]} if f"{source}-{key}" in link else {}
    return shared


def setups(visit: Visit, shared: Collection[str] = ()) -> dict[str, Setup]:
    """Read both recipes. If together they are too much work, the costlier one gives way."""
    given = {}
    for name in SIDES:
        known = len(visit.notes)
        presets.expand(visit, f"{name}-")
        given[name] = setup(visit, f"{name}-", shared)
        visit.notes[known:] = [
            note if note.split()[0] in DATA_OPTIONS else f"On the {name}: {note}"
            for note in visit.notes[known:]
        ]
    for key in sorted(MODEL_OPTIONS.keys() & shared):
        if all(reasons := [own.recipe.idle(key, own.train) for own in given.values()]):
            visit.notes.append(reasons[0])
    work = {name: own.recipe.work(own.train) for name, own in given.items()}
    for name, own in given.items():
        parts = {field.name: getattr(own.recipe, field.name) for field in fields(own.recipe)}
        given[name] = replace(own, recipe=Beside(**parts, other=work[_other(name)]))
    if reason := given["left"].recipe.refusal(given["left"].train):
        reason = f"The two recipes count together. {reason}"
        if visit.changed:  # by a control, so the page keeps what it has
            raise InputError(reason)
        _give_way(visit, given[max(reversed(SIDES), key=work.__getitem__)], reason)
        return setups(visit)
    return given


def _give_way(visit: Visit, own: Setup, reason: str) -> None:
    """Take out of the link the value whose default saves least work but enough, or else most."""
    recipe, train = own.recipe, own.train
    cheaper = {key: recipe.without(key) for key in recipe.given if key in MODEL_OPTIONS}
    keys = [key for key in cheaper if cheaper[key].work(train) < recipe.work(train)]
    keys.sort(key=lambda key: cheaper[key].work(train))
    if not keys:
        raise InputError(reason)
    key = next((key for key in reversed(keys) if not cheaper[key].refusal(train)), keys[0])
    del visit.link[own.prefix + key]
    visit.notes.append(f"{reason} Using {own.prefix}{key} = {Option.spell(cheaper[key][key])}.")


def followers(visit: Visit) -> dict[str, Callable[[Dataset], Model]]:
    """Return the models that follow the brush while a visitor paints."""
    _complete(visit)

    def follower(recipe: Recipe) -> Callable[[Dataset], Model]:
        return lambda data: recipe.model(data).fit(data)

    return {name.capitalize(): follower(own.recipe) for name, own in setups(visit).items()}


def _other(name: str) -> str:
    return SIDES[1 - SIDES.index(name)]


def _side(visit: Visit, name: str, given: Setup) -> Side:
    turn = SIDES.index(name)
    model, seconds = timed(given.fit, stretch(visit.progress, 0.35 * turn, 0.35 * turn + 0.35))
    plane = Plane.of(given.train, *given.plotted, given.test)
    drawing = stretch(visit.progress, 0.7 + 0.15 * turn, 0.85 + 0.15 * turn)
    run = run_of(model, plane, test=given.test, order=given.recipe["order"], progress=drawing)
    if isinstance(given, compare_coded.Fitted):
        return compare_coded.Yours(name, given.recipe, run, seconds)
    return Side(name, given.recipe, run, seconds)


def _recipe_controls(visit: Visit, side: Side, given: dict[str, Setup]) -> Markup:
    own, other, prefix = given[side.name], _other(side.name), f"{side.name}-"
    copy = controls.row(controls.button(f"Copy from the {other}", link={"copy": other}))
    parts = [presets.control(own.recipe, own.train, prefix), layer_controls(own, prefix), copy]
    # Once the page is up, whichever the visitor has unfolded stays so.
    unfold = side.name == "right" and not visit.changed - {"part"}
    return html(_RECIPE, side=side, parts=parts, open=unfold)
