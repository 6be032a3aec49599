"""Problems to work by hand, on a worksheet or in Learn.

Each kind is a function that draws its numbers from `rng`. It returns None if they are too easy, or
would leave a careful student in doubt, and is then called again.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from explorer.engine.errors import InputError
from explorer.engine.wording import listed
from explorer.teach.problems import beyond, chains, judging, splits
from explorer.teach.problems.parts import LOGS, Blank, Problem

__all__ = ["KINDS", "LOGS", "USUAL", "Blank", "Problem", "ProblemKind", "problem", "problems"]


@dataclass(frozen=True)
class ProblemKind:
    title: str
    unit: str
    draw: Callable[[Generator], Problem | None]
    dice: int  # joins the seed. It never changes, as sheets are handed out by their number.


KINDS = {
    "entropy": ProblemKind("Entropy", "entropy", splits.an_entropy, 0),
    "best-split": ProblemKind("The best split", "entropy", splits.the_best_split, 1),
    "gini": ProblemKind("Gini impurity", "entropy", splits.a_gini_gain, 6),
    "regression": ProblemKind("A regression stump", "regression", splits.a_regression_split, 7),
    "cross-validation": ProblemKind(
        "A depth by cross-validation", "cross-validation", judging.a_depth_by_folds, 8
    ),
    "variance": ProblemKind("Bias and variance", "variance", judging.bias_and_variance, 9),
    "gradient-boosting": ProblemKind(
        "A round of gradient boosting", "gradient-boosting", chains.a_round_of_boosting, 10
    ),
    "unbalanced": ProblemKind("Which mistakes matter", "unbalanced", judging.which_mistakes, 11),
    "importance": ProblemKind(
        "What a model relies on", "importance", judging.a_shuffled_column, 12
    ),
    "your-models": ProblemKind("Reading two printouts", "your-models", chains.two_printouts, 13),
    "fern": ProblemKind("A row through a fern", "ferns-and-trunks", beyond.through_a_fern, 2),
    "trunk": ProblemKind("A row down a trunk", "ferns-and-trunks", beyond.down_a_trunk, 3),
    "hoeffding": ProblemKind("A Hoeffding decision", "hoeffding", beyond.a_hoeffding_decision, 4),
    "bits": ProblemKind("A value in bits", "bits", beyond.a_value_in_bits, 5),
}
USUAL = ("entropy", "best-split", "fern", "trunk", "hoeffding", "bits")  # a sheet with no choice


def problem(name: str, seed: int) -> Problem:
    if name not in KINDS:
        raise InputError(f"There is no problem called {name!r:.60}. Choose {listed(KINDS, 'or')}.")
    rng = np.random.default_rng([seed, KINDS[name].dice])
    while (drawn := KINDS[name].draw(rng)) is None:
        pass
    return drawn


def problems(seed: int, names: Iterable[str] = USUAL) -> list[Problem]:
    return [problem(name, seed) for name in names]
