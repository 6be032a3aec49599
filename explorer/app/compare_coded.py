"""Compare, with a model that a student's code made on one side or on both."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from explorer.app.coded import Coded, coded, same_rows
from explorer.app.recipes import Setup
from explorer.app.screen import Visit
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.model import Model, Progress
from explorer.recipe import LAYERS, OPTIONS
from explorer.story.compare import Comparison, Side
from explorer.story.differences import NESTING, Setting, word

OTHER_ROWS = "The {}'s code learnt from other rows, so that side shows its controls' model again."


@dataclass(eq=False, kw_only=True)
class Fitted(Setup):
    made: Coded

    def fit(self, progress: Progress) -> Model:
        """Return the model as it is. It is fitted once more only so that this can be timed."""
        model = self.made.fitted()
        if model.given_:
            raise InputError("Another library's model can be shown in Grow and in Evaluate.")
        copy(model).fit(model.data, sample_weight=model.sample_weight_, progress=progress)
        return model

    @property
    def code(self) -> str:
        return self.made.code


@dataclass(eq=False, kw_only=True)
class Challenger(Setup):
    """A side's own recipe, on the rows that the other side's code chose."""

    asked: Setup

    @property
    def code(self) -> str:
        return self.asked.code


def sides(visit: Visit, given: Mapping[str, Setup]) -> dict[str, Setup]:
    """Return both sides on the rows of the code that ran last; nothing, if neither has code."""
    found = {}
    for name in sorted(given, key=lambda name: f"{name}-model" not in visit.changed):
        if made := coded(visit, (*OPTIONS, "preset", "copy"), f"{name}-"):
            found[name] = Fitted(**vars(made.setup(given[name])), made=made)
    if not found:
        return {}
    lead, both = next(iter(found.values())), dict[str, Setup]()
    rows = {"table": lead.table, "train": lead.train, "test": lead.test}
    axes = {key: lead.recipe[key] for key in "xy"}
    for name, asked in given.items():
        own = found.get(name)
        if own and same_rows(own.train, lead.train) and same_rows(own.test, lead.test):
            both[name] = replace(own, recipe=own.recipe.but(axes))
            continue
        if own:
            visit.notes.append(OTHER_ROWS.format(name))
            del visit.link[f"{name}-model"]
        if reason := asked.recipe.refusal(lead.train):
            raise InputError(f"The {name} side cannot learn the code's rows. {reason}")
        mine: dict[str, Any] = {"recipe": asked.recipe.but(axes)} | rows
        both[name] = Challenger(**vars(asked) | mine, asked=asked)
    return both


class Yours(Side):
    preset, title = None, "Your code"


class Pair(Comparison):
    """Code has no recipe, so the two are told apart by their classes and settings."""

    @cached_property
    def settings(self) -> list[Setting]:
        left, right = (dict(_settings(side.run.model)) for side in self)
        return [
            Setting(layer, key, _label(key), left[layer, key], right[layer, key], True)
            for layer, key in left
            if key == layer or right.get((layer, key), left[layer, key]) != left[layer, key]
        ]

    @cached_property
    def _difference(self) -> str:
        yours = [side.name for side in self if isinstance(side, Yours)]
        if len(yours) > 1:
            return "Your code made both models."
        return f"Your code made the {yours[0]}."


def _settings(model: Any) -> Iterator[tuple[tuple[str, str], str]]:
    outer, inner = model.layers
    parts = {"conditioner": outer, "sharpener": inner}
    parts |= {"prune": inner.get_params(deep=False).get("prune")}
    parts |= {"pivot": inner.pivot, "search": inner.searcher}
    for layer, keys in NESTING.items():
        for key in keys:
            names = {kind: word(name) for name, kind in LAYERS[key].items()}
            part = parts[key]
            yield (layer, key), names.get(type(part), type(part).__name__) if part else "none"
            for name in part.options() if part else ():
                yield (layer, name.replace("_", "-")), word(getattr(part, name))


def _label(key: str) -> str:
    return OPTIONS[key].label if key in OPTIONS else key
