"""One description of what to build, which links, flags, widgets and Python code all spell.

    recipe, notes = Recipe.from_link({"data": "moons", "sharpener": "fern", "depth": "4"})
    train, test = recipe.split(recipe.table())
    model = recipe.model().fit(train)

A layer's settings are the options that its class declares, with "-" for "_".
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from math import log2
from typing import Any, Self

from explorer.datasets import CATALOGUE, NOISE, ROWS, SEED, load
from explorer.engine.conditioners import CONDITIONERS
from explorer.engine.dataset import TASK, Dataset
from explorer.engine.errors import InputError
from explorer.engine.model import ORDER, Model
from explorer.engine.options import Configured, Option
from explorer.engine.pivots import PIVOTS
from explorer.engine.searches import SEARCHES
from explorer.engine.searches.by_hand import NOT_PLAIN, ByHand
from explorer.engine.searches.cut_lists import read_cuts
from explorer.engine.sharpeners import SHARPENERS, Sharpener
from explorer.engine.sharpeners.pruning import PRUNINGS

# From the inside out: the key that picks a class, and the classes that it picks from.
LAYERS: dict[str, Mapping[str, type[Configured]]] = {
    "pivot": PIVOTS,
    "search": SEARCHES,
    "prune": PRUNINGS,
    "sharpener": SHARPENERS,
    "conditioner": CONDITIONERS,
}

DATA_OPTIONS = {
    "data": Option("moons", "Data", "A built-in data set.", choices=tuple(CATALOGUE)),
    "rows": ROWS,
    "noise": NOISE,
    "data-seed": SEED.but(help="The same seed draws the same points and holds out the same rows."),
    "test": Option(0.0, "Test rows", "The share of rows held out for testing.", float, 0, 0.9),
    "x": Option(None, "Across", "The feature on the horizontal axis.", optional=True),
    "y": Option(None, "Up", "The feature on the vertical axis.", optional=True),
    "columns": Option(
        "all",
        "Learn from",
        "All the features, or only the two that are plotted.",
        choices=("plotted", "all"),
    ),
    "task": TASK,
}


def _layer(key: str, default: str, label: str, help: str) -> Option:
    return Option(default, label, help, choices=(*["none"] * (default == "none"), *LAYERS[key]))


@cache
def _settings(cls: Any) -> dict[str, Option]:
    own = {name.replace("_", "-"): option for name, option in cls.options().items()}
    return {key: option for key, option in own.items() if key not in ("seed", "task")}


MODEL_OPTIONS = {
    "pivot": _layer("pivot", "axis", "Pivot", "The shape of one question."),
    "search": _layer("search", "exhaustive", "Search", "How a question is picked."),
    "sharpener": _layer("sharpener", "tree", "Sharpener", "How the questions are arranged."),
    "prune": _layer("prune", "none", "Pruning", "How a grown tree is cut back."),
    "conditioner": _layer("conditioner", "none", "Conditioner", "How many models vote as one."),
    "seed": Model.options()["seed"],
    "class-weight": Option(
        None, "Class weights", "'balanced', or weights such as 'yes=9,no=1'.", optional=True
    ),
    "order": ORDER,
    "cuts": Option(
        None,
        "Cuts by hand",
        "Your own cuts, each after the turns to its node: 'x>=0,L:y>=0.5,R:soil=clay|sand'.",
        optional=True,
    ),
    "uncut": Option(
        "search",
        "Other nodes",
        "Whether a node with no cut by hand is left to the search, or is a leaf.",
        choices=("search", "leaf"),
    ),
}
for _classes in LAYERS.values():
    for _class in _classes.values():
        MODEL_OPTIONS |= {k: o for k, o in _settings(_class).items() if k not in MODEL_OPTIONS}

OPTIONS = DATA_OPTIONS | MODEL_OPTIONS

# A link can come from anywhere, so in the app every number has a ceiling.
APP_CEILINGS = {
    "rows": 200_000,
    "depth": 100,
    "features": 500,
    "members": 1000,
    "rounds": 500,
    "tries": 100,
    "population": 50,
    "generations": 30,
    "min-split": 1000,
    "min-leaf": 500,
    "min-gain": 1e9,
    "gain": 1e9,
    "alpha": 1e9,
}
APP_DEFAULTS = {"test": 0.25, "columns": "plotted"}
APP_WORK = 300_000_000  # see `Recipe.work`


@cache
def _option(key: str, sharpener: str, app: bool) -> Option:
    kind = SHARPENERS[sharpener]
    option, usual = _settings(kind).get(key, OPTIONS[key]), kind.usual_search
    if key == "search":
        option = option.but(default=next(n for n, c in SEARCHES.items() if c is type(usual)))
    elif key in usual.options():
        option = option.but(default=getattr(usual, key))
    if app and key in APP_CEILINGS:
        option = option.but(high=min(option.high, APP_CEILINGS[key]))
    return option.but(default=APP_DEFAULTS[key]) if app and key in APP_DEFAULTS else option


@cache
def _owners(key: str) -> dict[str, list[str]]:
    """Return the layer that has this setting, if any, with the choices that take it."""
    return {
        layer: owners
        for layer, classes in LAYERS.items()
        if (owners := [name for name, cls in classes.items() if key in _settings(cls)])
    }


@dataclass(frozen=True)
class Recipe:
    given: Mapping[str, Any] = field(default_factory=dict)  # the values that were chosen
    app: bool = False  # whether the app's ceilings and defaults apply

    @classmethod
    def from_link(cls, link: Mapping[str, str]) -> tuple[Self, list[str]]:
        """Read a link's values. Each bad one falls back to its default, with a note."""
        recipe, notes = cls(app=True), []
        for key in [key for key in OPTIONS if key in link]:  # layers before their settings
            try:
                recipe = recipe._parsed(key, link[key])
            except InputError as error:
                notes.append(f"{error} Using {Option.spell(recipe[key])}.")
        return recipe, notes

    @classmethod
    def from_flags(cls, flags: Mapping[str, str]) -> Self:
        """Read values from a command line. Refuse a bad one, or one that would have no effect."""
        recipe = cls()
        for key in [key for key in OPTIONS if key in flags]:
            recipe = recipe._parsed(key, flags[key])
        for key in recipe.given:
            if reason := recipe.idle(key):
                raise InputError(reason)
        return recipe

    def _parsed(self, key: str, text: str) -> Self:
        # "none" is no feature, but a feature may be called "None".
        literal = key in ("x", "y") and text != ""
        return self.but({key: text if literal else self.option(key).parse(key, text)})

    def but(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, given={**self.given, **changes})

    def without(self, *keys: str) -> Self:
        return replace(self, given={k: v for k, v in self.given.items() if k not in keys})

    def link(self) -> dict[str, str]:
        return {
            key: Option.spell(value)
            for key, value in self.given.items()
            if value is not None or self.option(key).default is not None
        }

    def __getitem__(self, key: str) -> Any:
        return self.given[key] if key in self.given else self.option(key).default

    # What the options are, given the choices so far.

    def kind(self, layer: str) -> type[Any] | None:
        """Return the class chosen for a layer; None for no pruning, or no conditioner."""
        return LAYERS[layer].get(self[layer])

    def settings(self, layer: str) -> dict[str, Option]:
        """Return the options of the class chosen for a layer."""
        kind = None if self.idle(layer) else self.kind(layer)
        return {key: self.option(key) for key in (_settings(kind) if kind else ())}

    def option(self, key: str) -> Option:
        """Return a key's option, with the range and default that the chosen layers give it."""
        sharpener = self.given.get("sharpener", OPTIONS["sharpener"].default)
        return _option(key, sharpener, self.app)

    def idle(self, key: str) -> str:
        """Return why a key has no effect on this recipe, or "" if it has one."""
        if key == "prune":
            prunable = "prune" in SHARPENERS[self["sharpener"]].__dataclass_fields__
            return "" if prunable else "Only a tree has subtrees to prune."
        if key == "measure" and not SHARPENERS[self["sharpener"]].measured:
            return f"A {self['sharpener']} scores its questions in its own way, not by a measure."
        if key in ("cuts", "uncut"):
            if SHARPENERS[self["sharpener"]].form != "tree" or self.kind("conditioner"):
                return "Cuts by hand are for a single tree, with no conditioner."
            return "" if PIVOTS[self["pivot"]].plain else NOT_PLAIN
        for layer, owners in _owners(key).items():
            if self[layer] not in owners or self.idle(layer):
                return f"{key} has no effect unless {layer} is {' or '.join(owners)}."
        return ""

    # The data.

    def table(self) -> Dataset:
        """Return the whole built-in data set."""
        shape = {"rows": self["rows"], "noise": self["noise"], "seed": self["data-seed"]}
        return load(self["data"], task=self["task"], **shape)

    def plotted(self, table: Dataset) -> tuple[str, str]:
        """Return the features across and up. They are the same only if there is just one."""
        entry = CATALOGUE.get(table.name)
        usual = [name for name in (entry.plotted if entry else ()) if name in table.names]
        usual += [f.name for f in sorted(table.features, key=lambda f: f.kind != "number")]
        chosen = [self[key] and table.names[table.column(self[key])] for key in "xy"]
        x = chosen[0] or next((name for name in usual if name != chosen[1]), usual[0])
        return x, next((name for name in [chosen[1], *usual] if name and name != x), x)

    def split(self, table: Dataset) -> tuple[Dataset, Dataset]:
        """Return the training rows and the test rows, with the features that the model may use."""
        if self["columns"] == "plotted":
            table = table.select(*dict.fromkeys(self.plotted(table)))
        return table.split(self["test"], self["data-seed"])

    # The model.

    def _build(self, layer: str, *inner: Any, **extra: Any) -> Any:
        kind = self.kind(layer)
        values = {k.replace("-", "_"): self[k] for k in self.settings(layer) if not self.idle(k)}
        return kind(*inner, **values, **extra) if kind else None

    @property
    def by_hand(self) -> bool:
        return bool(self["cuts"] or self["uncut"] == "leaf") and not self.idle("cuts")

    def model(self, train: Dataset | None = None) -> Model:
        """Return the model, unfitted. Given its rows, refuse it now if it cannot learn them."""
        outer: dict[str, Any] = {"seed": self["seed"], "class_weight": self._class_weight(train)}
        inner = {} if self.kind("conditioner") else dict(outer)
        search = self._build("search")
        if self.by_hand:
            search = ByHand(
                read_cuts(self["cuts"] or ""), None if self["uncut"] == "leaf" else search
            )
        if repr(search) != repr(SHARPENERS[self["sharpener"]].usual_search):
            inner["search"] = search
        if not self.idle("prune"):
            inner["prune"] = self._build("prune")
        sharpener: Sharpener[Any] = self._build("sharpener", self._build("pivot"), **inner)
        model: Model = self._build("conditioner", sharpener, **outer) or sharpener
        if train is not None:
            model.check_data(train)
            if self.app and self.work(train) > APP_WORK:
                raise InputError(
                    f"That is about {self.work(train) / APP_WORK:.1f} times the work that the app "
                    "allows at once. Choose fewer rows, features or members, or run it on the "
                    "command line with forest-explorer fit."
                )
        return model

    def _class_weight(self, train: Dataset | None) -> dict[Any, float] | str | None:
        text = self["class-weight"]
        if text is not None and train is not None and train.classes is None:
            raise InputError("Class weights need classes, but the target is a number.")
        if text in (None, "balanced"):
            return text
        classes = [] if train is None or train.classes is None else train.classes.tolist()
        labels = {str(c): c for c in classes} | {f"{c:g}": c for c in classes if type(c) is float}
        weights = {}
        for label, _, weight in (part.strip().rpartition("=") for part in text.split(",")):
            if not label or (labels and label not in labels):
                example = f"'{classes[0] if classes else 'yes'}=9'"
                raise InputError(
                    f"class-weight must be balanced or like {example}, not {text!r:.60}."
                )
            weights[labels.get(label, label)] = _WEIGHT.parse(f"The weight of {label}", weight)
        return weights

    def work(self, train: Dataset) -> float:
        """Return roughly how many times fitting handles one row under one response."""
        classes = 0 if train.classes is None else len(train.classes)
        sharpener = self._build("sharpener", self._build("pivot"), search=self._build("search"))
        members = self["members"] if self.kind("conditioner") else 1
        passes = sharpener.passes(2 * log2(len(train) + 1), classes) * sharpener.effort(train)
        return passes * (members * len(train) * max(1, classes / 4) + 2000)

    def refusal(self, train: Dataset, changes: Mapping[str, Any] | None = None) -> str:
        """Return why this recipe, with some changes, cannot learn these rows; "" if it can."""
        # A setting that the new layer cannot take falls back, as it would in a link.
        changed = self.but(changes or {})
        stale = [k for k, v in self.given.items() if not changed.option(k).accepts(v)]
        try:
            changed.without(*(key for key in stale if key in MODEL_OPTIONS)).model(train)
        except InputError as error:
            return str(error)
        return ""

    def mended(self, table: Dataset) -> tuple[Self, list[str]]:
        """Return a recipe that works on this table, and a note for each value that fell back."""
        recipe, notes = self, []
        for key in "xy":
            if self[key] is not None and self[key] not in table.names:
                notes.append(f"{key} names no feature of this table: {self[key]!r:.60}.")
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
            recipe, _ = recipe.from_link(recipe.link()) if self.app else (recipe, [])
            notes.append(f"{reason} Using {key} = {Option.spell(recipe[key])}.")
        return recipe, notes

    def code(self, table: Dataset, source: str | None = None) -> str:
        """Return a program that builds the same model. `source` is Python for a user's table."""
        if source is None:
            shape = {"rows": self["rows"], "noise": self["noise"], "seed": self["data-seed"]}
            arguments = shape if CATALOGUE[self["data"]].generated else {}
            arguments |= {"task": self["task"]} if self["task"] else {}
            listed = "".join(f", {name}={value!r}" for name, value in arguments.items())
            source = f"ex.load({self['data']!r}{listed})"
        train = self.split(table)[0]
        if train.names != table.names:
            source += f".select({', '.join(map(repr, train.names))})"
        lines = ["import explorer as ex", "", f"data = {source}"]
        lines += [f"train, test = data.split(test={self['test']}, seed={self['data-seed']})"]
        lines += [f"model = {self.model(train).python('ex.')}", "model.fit(train)"]
        return "\n".join([*lines, f"print(model.error({'test' if self['test'] else 'train'}))", ""])


_WEIGHT = Option(1, "Weight", "", float, low=0.001, high=1000)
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
