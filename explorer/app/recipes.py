"""From a visit to what it asks for: a recipe, its table, and the training and test rows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from explorer.app import hand_cuts, own
from explorer.app.own.data import PAINTED
from explorer.app.scheduler import expect_large
from explorer.app.screen import Visit
from explorer.engine.model import Model, Progress
from explorer.engine.searches.by_hand import IdleCutError
from explorer.engine.searches.cut_lists import read_cuts, spell_cuts
from explorer.engine.table.dataset import Dataset
from explorer.forms import form_of
from explorer.recipe import DATA_OPTIONS, MODEL_OPTIONS, OPTIONS, Recipe

QUESTION = 3500  # bytes, in the steps and the outline of a tree's question and its two nodes

# When a visitor changes the first key, the others no longer mean what they did.
STALE = {
    "data": ("x", "y", "task", "class-weight", "cuts", "uncut"),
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
        if large := len(self.train) > 50_000:  # a tree's steps are then made in one long stretch
            progress(0, 1)  # if nobody waits for it any more, it ends here
            expect_large()
        try:
            model = self.recipe.model(self.train).fit(self.train, progress=progress)
        except IdleCutError as error:  # only growing the tree shows it
            kept = spell_cuts(hand_cuts.without(read_cuts(self.recipe["cuts"]), error.path))
            self.visit.notes.append(str(error))
            self.recipe = self.recipe.but({"cuts": kept or None})
            _put(self.visit, f"{self.prefix}cuts", kept)
            return self.fit(progress)
        if large and not (form_of(model).has_members or form_of(model).has_rounds):
            expect_large(QUESTION * model.size)
        return model

    @property
    def code(self) -> str:
        return self.recipe.code(self.table, self.source)


def setup(visit: Visit, prefix: str = "", quiet: Collection[str] = ()) -> Setup:
    """Read a visit's link. Model keys, unlike data keys, come after `prefix`.

    A value that cannot be used, or has no effect, gets a note and leaves the link. A `quiet` key
    was not asked of this recipe in particular, so it gets no note for having no effect.
    """
    names = {key: key if key in DATA_OPTIONS else prefix + key for key in OPTIONS}
    for key, others in STALE.items():
        if names[key] in visit.changed:
            visit.forget(*(names[other] for other in others))
    # A painting and a model file hold out no rows, which was not the visitor's choice.
    painted = "data" in visit.changed and visit.before.get("data") == PAINTED
    opened = visit.changed & {"data", "model"} and "model" in visit.before
    if painted or (opened and visit.link.get("test") == "0"):
        visit.forget("test")
    asked = {key: visit.link[name] for key, name in names.items() if name in visit.link}
    theirs = own.tables(visit).get(asked.get("data", ""))
    # A recipe reads built-in names only, and a visitor's table has its task from the preview.
    skipped = ("cuts",) if theirs is None else ("cuts", "data", "task")
    recipe, notes = Recipe.from_link({k: v for k, v in asked.items() if k not in skipped})
    table = recipe.table() if theirs is None else theirs
    recipe, more = recipe.mended(table)
    notes += more
    if theirs is not None:
        recipe = recipe.but({"data": asked["data"]})
    if "cuts" in asked:
        cuts = hand_cuts.applying(asked["cuts"], recipe, table, notes)
        recipe = recipe.but({"cuts": cuts} if cuts else {})
        _put(visit, names["cuts"], cuts)
    train, test = recipe.split(table)
    idle = {key: reason for key in recipe.given if (reason := recipe.idle(key, train))}
    # A setting goes quietly if it asks for nothing, or a control has just put its layer away.
    quiet = {*quiet, *(key for key in idle if recipe[key] == recipe.option(key).default)}
    quiet |= idle.keys() - {"cuts"} if visit.changed else set()
    visit.notes += notes + [reason for key, reason in idle.items() if key not in quiet]
    recipe = recipe.without(*idle)
    for key in asked.keys() - recipe.given.keys():
        visit.link.pop(names[key], None)
    return Setup(recipe, table, train, test, own.source(visit), visit, prefix)


def setup_over(visit: Visit, usual: Mapping[str, str], keys: Collection[str]) -> Setup:
    """Read some keys of a link, over `usual` values that stay out of it."""
    asked = {key: value for key, value in visit.link.items() if key in keys}
    inner = replace(visit, link={**usual, **asked})
    given = setup(inner, quiet=usual.keys() - asked.keys())
    for key in asked.keys() - inner.link.keys():
        del visit.link[key]
    return given


def _put(visit: Visit, key: str, value: str) -> None:
    visit.link[key] = value
    if not value:
        del visit.link[key]


def _keys(recipe: Recipe, prefix: str = "") -> dict[str, str]:
    used = {key: value for key, value in recipe.link().items() if not recipe.idle(key)}
    return {"data": recipe["data"]} | {prefix * (k in MODEL_OPTIONS) + k: used[k] for k in used}


def grow_link(recipe: Recipe) -> str:
    """Return the address at which Grow shows a recipe's finished model."""
    return "?" + urlencode({"view": "grow"} | _keys(recipe) | {"step": "last"})


def evaluate_link(recipe: Recipe, **more: str) -> str:
    """Return the address at which Evaluate judges a recipe."""
    return "?" + urlencode({"view": "evaluate"} | _keys(recipe) | more)


def compare_link(left: Recipe, right: Recipe) -> str:
    """Return the address at which Compare shows two recipes for the same data."""
    return "?" + urlencode({"view": "compare"} | _keys(left, "left-") | _keys(right, "right-"))
