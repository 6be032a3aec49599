"""Why a recipe cannot learn a table, and the nearest recipe that can."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.recipe.options import MODEL_OPTIONS

if TYPE_CHECKING:
    from explorer.recipe.recipe import Recipe

_FIRST_TO_GO = (
    "cuts",
    "class-weight",
    "prune",
    "members",
    "conditioner",
    "pivot",
    "search",
    "sharpener",
)


def refusal(recipe: "Recipe", train: Dataset, changes: Mapping[str, Any] | None = None) -> str:
    """Return why a recipe, with some changes, cannot learn these rows; "" if it can."""
    # A setting that the new layer cannot take falls back, as it would in a link.
    changed = recipe.but(changes or {})
    stale = [k for k, v in recipe.given.items() if not changed.option(k).accepts(v)]
    try:
        changed.without(*(key for key in stale if key in MODEL_OPTIONS)).model(train)
    except InputError as error:
        return str(error)
    return ""


def mended(recipe: "Recipe", table: Dataset) -> tuple["Recipe", list[str]]:
    """Return a recipe that works on this table, and a note for each value that fell back."""
    notes = []
    for key in "xy":
        if recipe[key] is not None and recipe[key] not in table.names:
            notes.append(f"{key} names no feature of this table: {recipe[key]!r:.60}.")
            recipe = recipe.without(key)
    train = recipe.split(table)[0]
    while reason := recipe.refusal(train):
        suspects = [key for key in _FIRST_TO_GO if key in recipe.given]
        # The one value whose default lifts this objection; failing that, the first in line.
        cures = [k for k in suspects if not recipe.without(k).refusal(train)]
        cures += [k for k in suspects if recipe.without(k).refusal(train) != reason]
        if not suspects:
            raise InputError(reason)
        key = (cures or suspects)[0]
        recipe = recipe.without(key)
        recipe, _ = recipe.from_link(recipe.link()) if recipe.app else (recipe, [])
        notes.append(f"{reason} Using {key} = {Option.spell(recipe[key])}.")
    return recipe, notes
