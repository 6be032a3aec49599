"""Settings, each declared once: checks, widgets, flags, links and the docs derive from it."""

import math
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from explorer.engine.errors import InputError


@dataclass(frozen=True)
class Option:
    """One setting: a number in a range, one of some words, either of those, or a switch."""

    default: Any
    label: str
    help: str
    kind: type = str  # int, float, bool or str; a str with no choices is free text
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()
    strict: bool = False  # the ends of the range are themselves refused
    optional: bool = False  # None is allowed; links and flags spell it "none"

    def but(self, **changes: Any) -> Self:
        """Return the same setting with, say, a narrower range."""
        return replace(self, **changes)

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.kind is str and not self.choices:
            return "text"
        words = [*self.choices, *["none"] * self.optional]
        if self.kind is bool:
            words = ["true", "false"]
        elif self.kind is not str:
            words.insert(0, self._range())
        return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

    def _range(self) -> str:
        noun = "a whole number" if self.kind is int else "a number"
        low, high = f"{self.low:,.12g}", f"{self.high:,.12g}"
        if self.high < math.inf:
            span = f"above {low} and below {high}" if self.strict else f"from {low} to {high}"
            return f"{noun} {span}"
        if self.low > -math.inf:
            return f"{noun} above {low}" if self.strict else f"{noun} of at least {low}"
        return noun

    def accepts(self, value: Any) -> bool:
        if value is None:
            return self.optional
        if isinstance(value, str):
            return value in self.choices or (self.kind is str and not self.choices)
        if self.kind is bool:
            return isinstance(value, Integral | np.bool_) and value in (True, False)
        number = {int: Integral, float: Real}.get(self.kind)
        if number is None or isinstance(value, bool) or not isinstance(value, number):
            return False
        x: Any = value
        inside = self.low < x < self.high if self.strict else self.low <= x <= self.high
        return bool(inside and abs(x) < math.inf)

    def check(self, name: str, value: Any) -> Any:
        if not self.accepts(value):
            raise InputError(f"{name} must be {self.allowed}, not {value!r:.60}.")
        return value.item() if isinstance(value, np.generic) else value  # np.int8 would overflow

    def parse(self, name: str, text: str) -> Any:
        """Return the value that `text` spells in a link or a flag."""
        word = text.strip().lower()
        value: Any = text
        if word in self.choices:
            value = word
        elif self.optional and word in ("none", ""):
            value = None
        elif self.kind is bool:
            value = {"true": True, "1": True, "false": False, "0": False}.get(word, text)
        elif self.kind is not str:
            try:
                value = self.kind(word)
            except ValueError:
                value = text
        return self.check(name, value)

    @staticmethod
    def spell(value: Any) -> str:
        """The reverse of `parse`."""
        return str(value).lower() if value is None or isinstance(value, bool) else str(value)


SEED = Option(0, "Seed", "The same seed gives the same model.", int, low=0, high=2**32 - 1)


def index_into(name: str, value: Any, count: int) -> int:
    """Return `value` if it picks one of so many things, counting from 0."""
    return Option(0, name, "", int, low=0, high=count - 1).check(name, value)


def setting(default: Any, label: str, help: str, kind: type = str, **limits: Any) -> Any:
    """Declare a dataclass field together with its `Option`."""
    return declared(Option(default, label, help, kind, **limits))


def declared(option: Option) -> Any:
    return field(default=option.default, metadata={"option": option})
