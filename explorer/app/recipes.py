"""From a visit to what it asks for: a recipe, its table, and the training and test rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urlencode

from explorer.app import own
from explorer.app.screen import Visit
from explorer.engine.model import Model, Progress
from explorer.engine.searches.by_hand import IdleCutError, branches
from explorer.engine.searches.cut_lists import read_cuts, spell_cuts
from explorer.engine.table.dataset import Dataset
from explorer.recipe import DATA_OPTIONS, MODEL_OPTIONS, OPTIONS, Recipe
from explorer.views.reel import Reel

# When a visitor changes the first key, the others no longer mean what they did.
STALE = {
    "data": ("x", "y", "task", "class-weight", "cuts"),
    "sharpener": ("depth", "search", "thresholds"),
}


@dataclass(eq=False)
class Setup:
    recipe: Recipe
    table: Dataset  # all its rows and columns
    train: Dataset
    test: Dataset
    source: str | None = None  # Python that loads the table, if it is not a built-in one
    visit: Visit = field(default_factory=Visit)
    prefix: str = ""

    @property
    def plotted(self) -> tuple[str, str]:
        return self.recipe.plotted(self.table)

    def fit(self, progress: Progress) -> Model:
        try:
            return self.recipe.model(self.train).fit(self.train, progress=progress)
        except IdleCutError as error:  # only growing the tree shows it; the levels above are sound
            cuts, depth = read_cuts(self.recipe["cuts"]), len(branches(error.path))
            kept = spell_cuts(
                {path: cut for path, cut in cuts.items() if len(branches(path)) < depth}
            )
            self.visit.notes.append(f"{error} The cuts from its level down are left out.")
            self.recipe = self.recipe.but({"cuts": kept or None})
            del self.visit.link[f"{self.prefix}cuts"]
            self.visit.link |= {f"{self.prefix}cuts": kept} if kept else {}
            return self.fit(progress)

    @property
    def code(self) -> str:
        return self.recipe.code(self.table, self.source)


def setup(visit: Visit, prefix: str = "") -> Setup:
    """Read a visit's link. Model keys, unlike data keys, come after `prefix`.

    A value that cannot be used gets a note, and leaves the link.
    """
    names = {key: key if key in DATA_OPTIONS else prefix + key for key in OPTIONS}
    for key, others in STALE.items():
        if visit.changed & set(names.values()) == {names[key]}:  # one control, not a whole new link
            forget(visit, [names[other] for other in others])
    asked = {key: visit.link[name] for key, name in names.items() if name in visit.link}
    theirs = own.tables(visit).get(asked.get("data", ""))
    # A recipe reads built-in names only, and a visitor's table has its task from the preview.
    skipped = () if theirs is None else ("data", "task")
    recipe, notes = Recipe.from_link({k: v for k, v in asked.items() if k not in skipped})
    table = recipe.table() if theirs is None else theirs
    recipe, more = recipe.mended(table)
    if theirs is not None:
        recipe = recipe.but({"data": asked["data"]})
    visit.notes += notes + more
    if recipe["cuts"] and visit.changed and (reason := recipe.idle("cuts")):
        visit.notes.append(f"{reason} Yours are left out.")
    for key in asked:
        if key not in recipe.given or (key in MODEL_OPTIONS and recipe.idle(key) and visit.changed):
            del visit.link[names[key]]
    return Setup(recipe, table, *recipe.split(table), own.source(visit), visit, prefix)


def forget(visit: Visit, keys: Iterable[str]) -> None:
    """Take keys out of the link, but for those that the visitor has just set."""
    for key in set(keys) - visit.changed:
        visit.link.pop(key, None)


def _keys(recipe: Recipe, prefix: str = "") -> dict[str, str]:
    used = {key: value for key, value in recipe.link().items() if not recipe.idle(key)}
    return {"data": recipe["data"]} | {prefix * (k in MODEL_OPTIONS) + k: used[k] for k in used}


def grow_link(recipe: Recipe) -> str:
    """Return the address at which Grow shows a recipe."""
    return "?" + urlencode({"view": "grow"} | _keys(recipe))


def compare_link(left: Recipe, right: Recipe) -> str:
    """Return the address at which Compare shows two recipes for the same data."""
    return "?" + urlencode({"view": "compare"} | _keys(left, "left-") | _keys(right, "right-"))


def read_switches(visit: Visit, reel: Reel) -> None:
    """Start the switches as the link has them, if this model's stage has such a tab."""
    for name, default in reel.switches.items():
        value = visit.link.get(name)
        toggled = isinstance(default, bool) and value in ("true", "false")
        if toggled or f'data-set="{name}={value}"' in reel.stage:
            reel.switches[name] = value
        else:
            visit.link.pop(name, None)
