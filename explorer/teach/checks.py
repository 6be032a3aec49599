"""Checking an exercise. Whatever the answer, the student gets a sentence and no traceback."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from importlib.util import find_spec
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.evaluation.folds import cross_validate
from explorer.engine.model import Model
from explorer.engine.wording import amount, listed, number, percent
from explorer.story import palette
from explorer.teach import course
from explorer.teach.learner import COMPARISONS
from explorer.teach.states import prepared
from explorer.teach.unit import JUDGES, Exercise
from explorer.views.markup import html

BLANK = "Replace the three dots with your answer, and run the cell again."


@dataclass(frozen=True, repr=False)
class Verdict:
    right: bool
    remark: str
    hint: str = ""

    def __bool__(self) -> bool:
        return self.right

    @property
    def heading(self) -> str:
        return "✓ Right." if self.right else "✗ Not yet."

    @property
    def text(self) -> str:
        return f"{self.remark} {'Hint: ' * bool(self.hint)}{self.hint}".strip()

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}"

    def _repr_html_(self) -> str:
        box = html(
            '<div style="padding: 0.5em 0.8em; border-left: 4px solid {{ colour }}; '
            'background: {{ colour }}22"><b>{{ v.heading }}</b> {{ v.remark }}'
            "{% if v.hint %}<details{{ ' open' if tried }}><summary>Hint</summary>{{ v.hint }}"
            "</details>{% endif %}</div>",
            tried=self.remark != BLANK,  # running the whole notebook gives nothing away
            v=self,
            colour=palette.colour(2 if self.right else 1),
        )
        return str(box)


class _Unfinished(Exception):
    """A student's function gave no result."""


class Missing(ImportError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # all that a notebook shows of it


def needs(*packages: str) -> None:
    """Stop a notebook, in plain words, if it lacks a package. Each is named as pip knows it."""
    if lacking := [p for p in packages if not find_spec(p.replace("scikit-learn", "sklearn"))]:
        raise Missing(
            f"This lesson needs {listed(lacking)}. Run this line in a new cell, and then run this "
            f"cell again:\n\n%pip install {' '.join(lacking)}"
        )


def check(name: str, answer: Any) -> Verdict:
    """Say whether `answer` solves the exercise of this name and, if not, give a hint."""
    task = course.exercise(name)
    judge = _model if task.state else _function if task.cases or task.against else _value
    try:
        right, remark = (False, BLANK) if answer is ... else judge(task, answer)
    except _Unfinished as unfinished:
        right, remark = False, str(unfinished)
    except RecursionError:
        right, remark = False, "It calls itself without end. When should it stop?"
    except Exception as error:  # it ran the student's own code
        right, remark = False, f"Trying it gave {type(error).__name__}: {str(error).rstrip('.')}."
        remark = BLANK if "ellipsis" in remark else remark  # what Python calls the three dots
    return Verdict(True, f"{remark} {task.praise}") if right else Verdict(False, remark, task.hint)


def _same(given: Any, wanted: Any, within: float) -> bool:
    if isinstance(wanted, str):
        return str(given).strip().lower() == wanted.lower()
    return isinstance(given, Real | np.bool_) and abs(float(given) - wanted) <= within


def _value(task: Exercise, answer: Any) -> tuple[bool, str]:
    if _same(answer, task.answer, task.within):
        return True, ""
    if not isinstance(task.answer, str) and not isinstance(answer, Real):
        return False, "The answer is one number, with no quotes."
    return False, next((why for slip, why in task.slips if _same(answer, slip, task.within)), "")


def _function(task: Exercise, function: Any) -> tuple[bool, str]:
    if not callable(function):
        return False, "Give the check your function itself, with no brackets after its name."

    results = []

    def tried(*arguments: Any) -> Any:
        results.append(result := function(*deepcopy(arguments)))
        if result is ... or results[0] is None:
            raise _Unfinished(BLANK if result else "It returns nothing. Is a return missing?")
        return result

    faults = COMPARISONS[task.against](tried) if task.against else _cases(task, tried)
    fault = next(faults, "").strip()
    return not fault, fault


def _cases(task: Exercise, function: Callable[..., Any]) -> Iterator[str]:
    for arguments, wanted in task.cases:
        if not _same(result := function(*arguments), wanted, task.within):
            shown = f"{result:.4g}" if isinstance(result, float) else f"{result!s:.60}"
            given = ", ".join(map(str, arguments))
            yield f"Given {given}, it returns {shown}, but should return {wanted}."


def _model(task: Exercise, model: Any) -> tuple[bool, str]:
    if not isinstance(model, Model) or task.kind not in ("", type(model).__name__):
        return False, f"The answer is a model, such as ex.{task.kind or 'Tree'}()."
    # A copy is fitted here. The test rows play no part, or trying again would be tuning on them.
    train = prepared(task.state)[0]
    model = deepcopy(model).fit(train)
    if task.judged == "cross-validation":
        error = cross_validate(model, train).mean
    elif task.judged == "training":
        error = model.error(train)
    elif (out_of_bag := model.oob_error) is None:
        return False, "That model leaves no rows out of bag."
    else:
        error = out_of_bag
    spelt = number(error) if model.classes_ is None else percent(error)
    remark = (
        f"It has {amount(model.size, 'question')}, and its {JUDGES[task.judged]} error is {spelt}."
    )
    return error <= task.most_error and model.size <= (task.most_questions or model.size), remark
