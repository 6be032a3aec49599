"""The course: prepared states, questions and exercises, for the tours and the notebooks alike.

Each file in units/ is one unit. The lesson of the same name refers to its pages and exercises.
"""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from explorer.engine.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Page:
    """A prepared state, and a question to answer before running it."""

    title: str
    link: str  # the state, as the query of a link to a workspace
    panels: Sequence[str]  # the only ones that it shows, the main picture first
    say: str
    ask: str
    choices: Sequence[Sequence[str]]  # each an answer and the feedback on it
    right: int  # counting from 1
    then: str  # in a tour, what to do after answering
    # Buttons, each with changes to the link. An empty value goes back to the prepared one.
    tries: dict[str, str] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, str]:
        return {"view": "grow"} | dict(parse_qsl(self.link))


@dataclass(frozen=True)
class Exercise:
    """It wants a value (`answer`), a function (`cases`) or a model for some rows (`state`)."""

    hint: str
    praise: str
    answer: float | str | None = None
    within: float = 0.006
    slips: Sequence[Sequence[Any]] = ()  # common wrong answers, each with what went wrong
    cases: Sequence[Sequence[Any]] = ()  # arguments, and the result for them
    state: str = ""
    kind: str = ""  # the class that the model must be of
    most_questions: int | None = None
    most_error: float = 1.0
    judged: str = "test"  # or "out of bag"


@dataclass(frozen=True)
class Unit:
    number: int
    name: str
    title: str
    about: str
    pages: dict[str, Page]
    exercises: dict[str, Exercise]

    @property
    def stem(self) -> str:
        return f"{self.number:02}-{self.name}"


@cache
def units() -> dict[str, Unit]:
    found = {}
    for path in sorted(Path(__file__).with_name("units").glob("*.toml")):
        number, name = path.stem.split("-", 1)
        unit = tomllib.loads(path.read_text(encoding="utf-8"))
        unit["pages"] = {key: Page(**page) for key, page in unit["pages"].items()}
        unit["exercises"] = {key: Exercise(**task) for key, task in unit["exercises"].items()}
        found[name] = Unit(int(number), name, **unit)
    return found


def page(name: str) -> Page:
    return _find("page", name, [unit.pages for unit in units().values()])


def exercise(name: str) -> Exercise:
    return _find("exercise", name, [unit.exercises for unit in units().values()])


def _find(noun: str, name: str, shelves: list[dict[str, T]]) -> T:
    for shelf in shelves:
        if name in shelf:
            return shelf[name]
    raise InputError(f"The course has no {noun} called {name!r:.60}.")
