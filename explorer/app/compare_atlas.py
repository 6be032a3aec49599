"""Compare's atlas: every pivot against every sharpener. A click opens that cell in Grow."""

from math import inf, isnan

from explorer.app import controls
from explorer.app.recipe_controls import data_controls, recipe_field
from explorer.app.recipes import grow_link, setup
from explorer.app.screen import Act, File, Patch, Screen, Visit
from explorer.story.atlas import Atlas
from explorer.story.errors import error_name
from explorer.story.plane import Plane
from explorer.views.atlas import AtlasView

PREFIX = "atlas-"
SHARED = ("conditioner", "members", "seed")  # what can be set for all the cells at once
MEMBERS = 10  # few, as every cell has a forest to fit
MOMENT = 0.3  # seconds of fitting, after which the cells so far are shown


def screen(visit: Visit, parts: str) -> Screen:
    given = setup(visit, "no-model-")  # each cell is checked on its own
    options = {PREFIX + key: given.recipe.option(key) for key in SHARED}
    options[f"{PREFIX}members"] = options[f"{PREFIX}members"].but(default=MEMBERS)
    recipe = given.recipe.but(dict(zip(SHARED, visit.read(options).values(), strict=True)))
    for key in SHARED:
        if (reason := recipe.idle(key)) and visit.link.pop(PREFIX + key, ""):
            visit.notes += [reason] * (not visit.changed)
    atlas = Atlas(recipe, given.train, given.test)
    plane = Plane.of(given.train, *given.plotted, given.test)
    hint = "" if visit.offline else "Click one to open it."
    view = AtlasView(atlas, plane, lambda cell: grow_link(cell.recipe), hint)
    view.fill(visit.progress, inf if visit.offline else MOMENT)

    def fill(act: Act) -> Patch:
        view.fill(act.progress, MOMENT)
        return Patch(view.cells(), then="fill" if view.waiting else None)

    def table(act: Act) -> Patch:
        view.fill(act.progress)
        return Patch(download=File("atlas.csv", _csv(atlas)))

    shared = [recipe_field(recipe, key, PREFIX) for key in SHARED if not recipe.idle(key)]
    return Screen(
        view.recording(),
        [parts, data_controls(given), controls.group("For every cell", *shared)],
        {"fill": fill, "table": table},
        [controls.group("The atlas", controls.button("Errors and sizes as CSV", action="table"))],
        later=["fill"] * bool(view.waiting),
    )


def _csv(atlas: Atlas) -> str:
    lines = [f"pivot,sharpener,{error_name(atlas.train, atlas.judged_on)},questions"]
    for cell in atlas.cells:
        numbers = "," if isnan(cell.error) else f"{cell.error:.6g},{cell.size}"
        lines.append(f"{cell.recipe['pivot']},{cell.recipe['sharpener']},{numbers}")
    return "\n".join([*lines, ""])
