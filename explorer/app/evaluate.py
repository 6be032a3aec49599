"""The Evaluate workspace: four questions about any recipe, on any data."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from explorer.app import controls, presets
from explorer.app.coded import coded
from explorer.app.opened_model import opened_model
from explorer.app.recipe_controls import data_controls, layer_controls
from explorer.app.recipes import Setup, setup_over
from explorer.app.screen import Screen, Visit
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.recipe import OPTIONS
from explorer.story.evaluate.case import BY_HAND, Case
from explorer.story.evaluate.complexity import AT, SETTINGS, cannot_vary
from explorer.story.evaluate.parts import PART, PARTS, TITLES
from explorer.story.text import shortened
from explorer.views.evaluate import first, rest, style
from explorer.views.markup import html
from explorer.views.recording import Recording

# What each part opens on, until the visitor chooses any data or model for all of them.
EXAMPLES = {
    "complexity": {"data": "circles", "noise": "0.7", "rows": "500"},
    "variance": {"data": "sine", "noise": "0.4", "rows": "100"},
    "mistakes": {"data": "unbalanced", "noise": "0.5", "rows": "1000", "depth": "4"}
    | {"conditioner": "bagging", "members": "20", "vote": "soft"},
    "features": {"data": "auto_mpg"},
}


def screen(visit: Visit) -> Screen:
    key = visit.read({"part": PART})["part"]
    # Each part counts its own steps. And after a change, the test rows are locked away again.
    judged_anew = bool(visit.changed & {*OPTIONS, "preset", "vary", "folds"})
    revealed = key == "complexity" and visit.link.get("step") == "last"
    if visit.changed & {"view", "part"}:
        visit.forget("step", "at")
    elif judged_anew:
        visit.forget("at", *["step"] * revealed)
    if "data" in visit.changed:
        visit.forget("positive")
    given = _setup(visit, key)
    written = coded(visit)
    if not written and (theirs := opened_model(replace(given, visit=visit))):
        given, model, code, layers = theirs.given, theirs.model, theirs.code, [theirs.controls()]
    else:
        model, code = given.recipe.model(given.train), given.code
        layers = [presets.control(given.recipe, given.train), layer_controls(given)]
    layers.insert(0, data_controls(given))
    if written:
        given, model = written.to_judge(given)
    about = given.plotted, given.recipe["data"], code, visit.progress
    case = Case(given.recipe, given.train, given.test, model, *about)
    values, own = _choices(visit, case, PARTS[key].options(case))
    side = [
        controls.parts(TITLES, key),
        *[controls.group("", *own, name="evaluate")] * bool(own),
        *layers,
    ]
    try:
        part = PARTS[key](case, values | visit.read({"at": AT}))
    except InputError as error:  # the controls stay, so that the visitor can ask for less
        if written and "model" in visit.changed:  # it is told under the code, which stays in view
            raise
        stage = html('<div class="card"><p role="alert">{{ error }}</p></div>', error=str(error))
        return Screen(Recording(stage, style=style()), side)
    visit.notes += part.notes
    count = len(part.sentences)
    only = visit.opening_among(range(count)) if visit.hurried and count > 1 else None
    made = Screen(first(part, only), side)
    return made.followed_by(lambda: rest(part, visit.progress), visit, steps=lambda: first(part))


def _setup(visit: Visit, key: str) -> Setup:
    keys = {*OPTIONS, "preset"}
    example = {} if (visit.link.keys() - visit.changed) & keys else EXAMPLES[key]
    if visit.changed & keys:
        visit.link, example = example | visit.link, {}
    presets.expand(visit)
    visit.notes += [f"{BY_HAND} They are left out."] * ("cuts" in visit.link)
    usual = example | ({"columns": "all"} if key == "features" else {})
    return setup_over(visit, usual, visit.link.keys() - {"cuts", "uncut"})


def _choices(
    visit: Visit, case: Case, options: dict[str, Option]
) -> tuple[dict[str, Any], list[Markup]]:
    """Return the values of a part's own options, and their controls."""
    details: dict[str, dict[str, Any]] = {name: {} for name in options}
    if "positive" in options and case.train.classes is not None:
        names = shortened(map(str, case.train.classes), 24)
        options["positive"] = options["positive"].but(default=[*names][-1], optional=False)
        if (asked := visit.link.get("positive")) is not None and asked not in names:
            visit.notes.append(f"positive names no class of this table: {asked!r:.60}.")
            del visit.link["positive"]
        details["positive"] = {"labels": names, "kind": "select"}
    if "vary" in options:
        labels = {name: setting.label.capitalize() for name, setting in SETTINGS.items()}
        labels["alpha"] = "Price of a leaf, α"
        refused = {name: cannot_vary(case.recipe, name) for name in SETTINGS}
        details["vary"] = {"labels": labels, "refused": refused}
        if visit.changed and refused.get(visit.link.get("vary", "")):  # its layer was put away
            visit.forget("vary")
    values = visit.read(options)
    return values, [controls.field(n, options[n], values[n], **details[n]) for n in options]
