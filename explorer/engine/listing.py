"""Where a step stands in the engine's own source."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from textwrap import dedent
from typing import Any


@dataclass(frozen=True)
class Listing:
    function: Callable[..., Any]
    line: str = ""  # a piece of the line that the step is at
    values: Mapping[str, Any] = field(default_factory=dict)  # what its names stand for just now
    inside: "Listing | None" = None  # the method that it calls on, such as the search

    @property
    def lines(self) -> tuple[str, ...]:
        return _source(self.function)

    @property
    def current(self) -> int | None:
        """The index of the step's line."""
        found = [i for i, text in enumerate(self.lines) if self.line in text]
        return found[0] if self.line else None


@cache
def _source(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(dedent(inspect.getsource(function)).splitlines())
