"""Where two recipes differ, setting by setting and in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explorer.engine.options import Option
from explorer.engine.searches.cut_lists import read_cuts, spell_cuts
from explorer.engine.wording import listed
from explorer.recipe import LAYERS, MODEL_OPTIONS, Recipe
from explorer.story.runs import Run
from explorer.story.text import shortened

# From the outside in: the three layers, and the keys that pick a class within each.
NESTING = {
    "conditioner": ("conditioner",),
    "sharpener": ("sharpener", "prune"),
    "pivot": ("pivot", "search"),
}
LETTERS = 24  # in a setting's value
NAMED = 4  # settings that a sentence names


def word(value: object) -> str:
    return Option.spell(value).replace("-", " ") if isinstance(value, str) else Option.spell(value)


@dataclass(frozen=True)
class Setting:
    layer: str
    key: str
    label: str
    left: str
    right: str
    chosen: bool  # on either side; or else it only follows from its layer

    @property
    def differs(self) -> bool:
        return self.left != self.right

    @property
    def name(self) -> str:
        return f"the {self.key}" if self.key == self.layer else f"“{self.label}”"


def settings(recipes: Sequence[Recipe], runs: Sequence[Run]) -> Iterator[Setting]:
    """Yield the three layers and, under each, whatever else the two have chosen differently."""
    for layer, key in _keys(recipes, runs):
        values = [_value(recipe, run, key) for recipe, run in zip(recipes, runs, strict=True)]
        left, right = map(shortened(values, LETTERS).__getitem__, values)
        chosen = key == layer or any(key in recipe.given for recipe in recipes)
        if key == layer or left != right:
            yield Setting(layer, key, recipes[0].option(key).label, left, right, chosen)


def _keys(recipes: Sequence[Recipe], runs: Sequence[Run]) -> Iterator[tuple[str, str]]:
    """Yield each key that has an effect on both sides, with its layer."""
    layers = {
        key: layer
        for layer, parts in NESTING.items()
        for part in parts
        for key in (part, *recipes[0].settings(part))
    } | {"cuts": "pivot", "uncut": "pivot"}
    unused = {
        "measure": runs[0].data.classes is None,
        "seed": not any(run.form.has_members or run.learner.by_chance for run in runs),
        "order": not any(run.model.any_order for run in runs),
    }
    for layer in NESTING:
        for key in dict.fromkeys([*layers, *MODEL_OPTIONS]):
            idle = unused.get(key) or any(recipe.idle(key) for recipe in recipes)
            by_hand = key == "cuts" and any(recipe.by_hand for recipe in recipes)
            if layers.get(key, "sharpener") == layer and (key in LAYERS or by_hand or not idle):
                yield layer, key


def _value(recipe: Recipe, run: Run, key: str) -> str:
    if recipe.idle(key):
        return "none"
    if key == "cuts":
        cuts = spell_cuts(read_cuts(recipe[key] or ""))
        return cuts.replace(">=", " ≥ ").replace(",", ", ") or "none"
    if recipe[key] is None and key in (usual := run.learner.in_force(run.data.classes is not None)):
        return word(usual[key])
    if key in ("depth", "max-leaves") and recipe[key] is None:
        return "any"
    return str(recipe[key] or "none") if key == "class-weight" else word(recipe[key])


def sentence(found: Sequence[Setting], recipes: Sequence[Recipe]) -> str:
    """Name what differs, but not what only follows from another choice of layer."""
    named = [setting for setting in found if setting.differs and setting.chosen]
    if not named:
        left, right = recipes
        idle = [f"“{left.option(k).label}”" for k in MODEL_OPTIONS if left[k] != right[k]]
        if idle:
            return f"The two models are the same: {listed(idle, most=NAMED)} changes nothing here."
        return "The two recipes are the same: change a layer of one."
    if len(named) == 1:
        [only] = named
        values = f": {only.left} against {only.right}" * (only.key != only.layer)
        return f"Only {only.name} differs{values}."
    named.sort(key=lambda setting: setting.key != setting.layer)
    names = [setting.name for setting in named]
    if sum(setting.key == setting.layer for setting in named) == len(NESTING):
        names[: len(NESTING)] = ["all three layers"]
    text = listed(names, most=NAMED)
    return f"{text[0].upper()}{text[1:]} differ."
