"""Compare's atlas: every pivot against every sharpener. A click opens that cell in Grow."""

from math import isnan

from explorer.app import controls
from explorer.app.recipe_controls import data_controls, recipe_field
from explorer.app.recipes import grow_link, setup
from explorer.app.screen import File, Patch, Screen, Visit
from explorer.story.atlas import Atlas
from explorer.story.compare import error_name
from explorer.story.plane import Plane
from explorer.views.atlas import atlas_reel

PREFIX = "atlas-"
SHARED = ("conditioner", "members", "seed")  # what can be set for all the cells at once
MEMBERS = 10  # few, as there are thirty forests to fit


def screen(visit: Visit, parts: str) -> Screen:
    given = setup(visit, "no-model-")  # each cell is checked on its own
    options = {PREFIX + key: given.recipe.option(key) for key in SHARED}
    options[f"{PREFIX}members"] = options[f"{PREFIX}members"].but(default=MEMBERS)
    recipe = given.recipe.but(dict(zip(SHARED, visit.read(options).values(), strict=True)))
    atlas = Atlas(recipe, given.train, given.test)
    plane = Plane.of(given.train, *given.plotted, given.test)
    reel = atlas_reel(atlas, plane, lambda cell: grow_link(cell.recipe), visit.progress)
    if not visit.offline:
        reel.narration = [f"{reel.narration[0]} Click one to open it."]
    shared = [recipe_field(recipe, key, PREFIX) for key in SHARED if not recipe.idle(key)]
    return Screen(
        reel,
        [parts, data_controls(given), controls.group("For every cell", *shared)],
        {"table": lambda act: Patch(download=File("atlas.csv", _csv(atlas)))},
        [controls.group("The atlas", controls.button("Errors and sizes as CSV", action="table"))],
    )


def _csv(atlas: Atlas) -> str:
    lines = [f"pivot,sharpener,{error_name(atlas.judged_on, atlas.train)},questions"]
    for cell in atlas.cells:
        numbers = "," if isnan(cell.error) else f"{cell.error:.6g},{cell.size}"
        lines.append(f"{cell.recipe['pivot']},{cell.recipe['sharpener']},{numbers}")
    return "\n".join([*lines, ""])
