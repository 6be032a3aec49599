"""Values under keys, as a link or a command line spells them. Every kind of recipe is one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from explorer.engine.errors import InputError
from explorer.engine.options import Option


@dataclass(frozen=True)
class BaseRecipe:
    keys: ClassVar[Mapping[str, Option]]

    given: Mapping[str, Any] = field(default_factory=dict)  # the values that were chosen
    app: bool = False  # whether the app's ceilings and defaults apply

    @classmethod
    def from_link(cls, link: Mapping[str, str]) -> tuple[Self, list[str]]:
        """Read a link's values. Each bad one falls back to its default, with a note."""
        recipe, notes = cls(app=True), []
        for key in [key for key in cls.keys if key in link]:  # layers before their settings
            try:
                recipe = recipe._parsed(key, link[key])
            except InputError as error:
                notes.append(f"{error} Using {Option.spell(recipe[key])}.")
        return recipe, notes

    @classmethod
    def from_flags(cls, flags: Mapping[str, str], **fields: Any) -> Self:
        """Read values from a command line. Refuse a bad one, or one that would have no effect."""
        recipe = cls(**fields)
        for key in [key for key in cls.keys if key in flags]:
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

    def option(self, key: str) -> Option:
        """Return a key's option, with the range and default that the other choices give it."""
        raise NotImplementedError

    def idle(self, key: str) -> str:
        """Return why a key has no effect, or "" if it has one."""
        raise NotImplementedError
