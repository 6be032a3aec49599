"""A model that a student's code made, in place of the controls'.

Only the static site runs code (`explorer.site.pad`), so on a server there never is one. A link
names it as `model=code-…`, which means nothing in any other tab.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.app.recipes import Setup
from explorer.app.screen import Visit
from explorer.engine.errors import InputError
from explorer.engine.importance import with_noise
from explorer.engine.model import Model
from explorer.engine.table.dataset import Dataset
from explorer.recipe import DATA_OPTIONS, LAYERS, OPTIONS, Recipe

CODE = "code-"  # how the link's value starts
VARIED = {"rounds", "measure", "shape"}  # the settings that decide what Evaluate can vary
ABSENT = (
    "This link was showing a model made by code. A link holds no code, so you see the controls' "
    "model. If the code is yours, run it again in the Python tab."
)


@dataclass(eq=False)
class Coded:
    code: str
    model: Any
    train: Dataset | None = None
    test: Dataset | None = None
    stream: Any = None
    look: Mapping[str, Any] = field(default_factory=dict)  # the x, y and order given to `ex.show`

    def setup(self, given: Setup) -> Setup:
        """Return the controls' setup, with this model's rows."""
        if self.stream is not None:
            raise InputError("This model learns from a stream. Run it in the Stream workspace.")
        if self.train is None:
            raise InputError("The model has not learnt yet: call model.fit(train).")
        test = self.train.take(slice(0)) if self.test is None else self.test
        stale = [key for key in "xy" if given.recipe[key] not in self.train.names]
        recipe = given.recipe.without(*stale).but(self.look)
        return replace(given, recipe=recipe, table=self.train, train=self.train, test=test)

    def fitted(self) -> Any:
        if not self.model.fitted:
            raise InputError("The model has not learnt yet: call model.fit(train).")
        return self.model

    def learner(self) -> tuple[Any, Any, int | None]:
        """Return a stream's model, its stream, and how many rows it has learnt if any."""
        if self.stream is None:
            raise InputError("This model learns from a whole table. Run it in the Grow workspace.")
        return self.model, self.stream, self.model.rows if self.model.fitted else None

    def to_judge(self, given: Setup) -> tuple[Setup, Model]:
        """Return rows and a model that can learn again, as Evaluate needs them."""
        model, mine = self.model, self.setup(given)
        if model.fitted and np.ptp(model.sample_weight_):
            raise InputError("Evaluate fits the model again, and would lose its sample weights.")
        # The tab's own program may add the decoy, which the stage is about to add.
        decoyed = with_noise(given.train, given.recipe["data-seed"])
        if same_rows(mine.train, decoyed):
            mine = given
        about = {k: v for k, v in mine.recipe.given.items() if k in DATA_OPTIONS}
        if not (mine is given or same_rows(mine.train, given.train)):
            about["data"] = ""  # no more rows like these can be drawn
        mine = replace(mine, recipe=Recipe(about | _layers(model), app=True))
        return mine, model if model.given_ else type(model)(**model.get_params(deep=False))


def coded(
    visit: Visit, controls: Collection[str] = (*OPTIONS, "preset"), prefix: str = ""
) -> Coded | None:
    """Return the model that the link names, unless one of its `controls` has just been changed."""
    key = f"{prefix}model"
    if not visit.link.get(key, "").startswith(CODE):
        return None
    made: Coded | None = visit.own.get("coded", {}).get(visit.link[key])
    # Other axes are only another look at the same model, if it has those features.
    names = made.train.names if made and made.train else ()
    looks = {"order", *(k for k in "xy" if visit.link.get(k) in names)}
    if made is None:
        visit.notes.append(ABSENT)
    elif not {name.removeprefix(prefix) for name in visit.changed} & set(controls) - looks:
        return made
    del visit.link[key]
    return None


def same_rows(one: Dataset, other: Dataset) -> bool:
    return (
        (one.names, one.task) == (other.names, other.task)
        and np.array_equal(one.matrix, other.matrix, equal_nan=True)
        and np.array_equal(one.outcome, other.outcome)
    )


def _layers(model: Model) -> dict[str, Any]:
    """Return as much of the nearest recipe as says which settings a model has to vary."""
    outer, inner = model.layers
    found = {key: getattr(inner, key) for key in inner.options().keys() & VARIED}
    found["sharpener"] = _nearest("sharpener", inner)
    if outer:
        found["conditioner"] = _nearest("conditioner", outer) or "bagging"
        found["members"] = outer.members
    return {key: value for key, value in found.items() if value}


def _nearest(layer: str, part: Any) -> str | None:
    names = {kind: name for name, kind in LAYERS[layer].items()}
    return next((names[kind] for kind in type(part).__mro__ if kind in names), None)
