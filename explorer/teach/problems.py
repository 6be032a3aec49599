"""Problems for pencil and paper. The engine works each one.

A problem is a function that draws its numbers from `rng`. It returns None if they are too easy, or
would leave a careful student in doubt, and is then called again.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from explorer.engine.bits.buckets import binary_search
from explorer.engine.bits.codes import CODES
from explorer.engine.bits.encoder import Encoder
from explorer.engine.measures import entropy, information_gain
from explorer.engine.question import Question
from explorer.engine.sharpeners import Fern, Null, Trunk
from explorer.engine.streams import HoeffdingTree
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, listed, number

CLASSES = np.array(["A", "B", "C"])
Grid = Sequence[Sequence[Any]]  # the first cell of each row is its heading

_two, _three = partial(number, places=2), partial(number, places=3)


@dataclass(frozen=True)
class Problem:
    title: str
    given: Sequence[str | Grid]  # paragraphs and tables
    blanks: dict[str, str]  # what is asked for, and its answer
    working: Sequence[str | Grid]
    room: int  # millimetres of paper to work on


def _safe(value: float) -> bool:
    """Whether it rounds to the same two decimals when worked with three-decimal logarithms."""
    return abs(value * 100 % 1 - 0.5) > 0.25


def an_entropy(rng: Generator) -> Problem | None:
    counts = rng.integers(1, 10, size=3).tolist()
    n, H = sum(counts), entropy(counts)
    if n > 16 or len(set(counts)) < 3 or not _safe(H):
        return None
    held = listed(f"{c} of class {label}" for c, label in zip(counts, CLASSES, strict=True))
    # As a student works it: from the sheet's table of logarithms, rounding each step.
    logs = [round(math.log2(n), 3) - round(math.log2(c), 3) for c in counts]
    terms = [round(c / n * log, 3) for c, log in zip(counts, logs, strict=True)]
    table = [
        ["class", *CLASSES],
        ["share c/n", *(f"{c}/{n}" for c in counts)],
        ["log₂ n − log₂ c", *(_three(log) for log in logs)],
        ["their product", *(_three(term) for term in terms)],
    ]
    return Problem(
        "Entropy",
        [
            f"A node holds {n} rows: {held}. Find its entropy, to two decimals.",
            "H is the sum, over the classes, of (c/n) × (log₂ n − log₂ c), where a class has c of "
            "the n rows.",
        ],
        {"H, in bits": _two(H)},
        [
            table,
            f"H = {' + '.join(_three(term) for term in terms)} ≈ {_two(H)} bits.",
        ],
        room=22,
    )


def the_best_split(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(1, 20), 8, replace=False))
    y = rng.integers(2, size=8)
    changes = np.diff(y).nonzero()[0]
    if len(changes) != 3:
        return None
    cuts = (x[changes] + x[changes + 1]) / 2
    sides = [[np.bincount(y[(x >= t) == up], minlength=2) for up in (False, True)] for t in cuts]
    gains = [information_gain(*pair) for pair in sides]
    root = Null().fit({"x": x}, CLASSES[y]).root
    if root.gain - sorted(gains)[-2] < 0.05 or not _safe(root.gain):
        return None
    table = [["question", "no: A, B", "its H", "yes: A, B", "its H", "gain"]]
    for t, (no, yes) in zip(cuts, sides, strict=True):
        gain = round(root.impurity, 3) - sum(s.sum() / 8 * round(entropy(s), 3) for s in (no, yes))
        mean = " − ".join(f"{side.sum()}/8 × {_three(entropy(side))}" for side in (no, yes))
        cells = [cell for s in (no, yes) for cell in (f"{s[0]}, {s[1]}", _three(entropy(s)))]
        table.append(
            [
                f"x ≥ {number(t)}",
                *cells,
                f"{_three(root.impurity)} − {mean} = {_three(gain)}",
            ]
        )
    return Problem(
        "The best split",
        [
            "Which question “x ≥ t” gains most on these rows, and how much, to two decimals? Put t "
            "halfway between two neighbours. Try only the places where the class changes.",
            [["x", *x], ["class", *CLASSES[y]]],
            "Gain is the entropy of all 8 rows, less each side’s entropy times its share of the 8.",
        ],
        {"question": str(root.question), "gain, in bits": _two(root.gain)},
        [
            f"The 8 rows are {number(root.counts[0])} A and {number(root.counts[1])} B, so H = "
            f"{_three(root.impurity)}. The class changes in three places.",
            table,
            f"The largest gain is that of {root.question}.",
        ],
        room=46,
    )


def _points(rng: Generator, rows: int) -> Dataset:
    """Even coordinates put every threshold on a whole number."""
    X = 2 * rng.integers(1, 10, size=(rows, 3))
    score = (X - 10) @ rng.choice([-1, 1], 3) + rng.normal(0, 4, rows)
    return Dataset.of(X, CLASSES[1 * (score > 0)], names=["x", "y", "z"])


def _new_row(rng: Generator, questions: Sequence[Question]) -> tuple[Any, str] | None:
    """Return a row that sits on no threshold, as a matrix and in words."""
    row = rng.integers(1, 20, size=3)
    if any(row[question.column] == question.threshold for question in questions):
        return None
    return row[None].astype(float), "x = {}, y = {}, z = {}".format(*row)


def through_a_fern(rng: Generator) -> Problem | None:
    fern = Fern(depth=3, seed=int(rng.integers(2**31))).fit(_points(rng, 60))
    questions = fern.questions
    if len({q.column for q in questions}) < 3 or not (drawn := _new_row(rng, questions)):
        return None
    row, words = drawn
    counts = np.zeros((2, 8), dtype=int)
    for cell, node in fern.cells.items():
        counts[:, cell] = node.counts
    cell, answers = int(fern.leaves(row)[0]), [int(q.branch(row)[0]) for q in questions]
    # A close count could be tipped by smoothing, and a palindrome hides the order of the digits.
    if abs(counts[0, cell] - counts[1, cell]) < 3 or answers == answers[::-1]:
        return None
    label = fern.predict(row)[0]
    return Problem(
        "A row through a fern",
        [
            "A fern asks every row all three questions. Add up the worth of those answered yes: "
            "that is the row’s cell. A cell predicts the commoner class of its training rows.",
            [["question", *questions], ["a yes is worth", 1, 2, 4]],
            [["cell", *range(8)], ["rows of A", *counts[0]], ["rows of B", *counts[1]]],
            f"The new row is {words}.",
        ],
        {"cell": str(cell), "class": label},
        [
            [["question", *questions], ["answer", *(("no", "yes")[a] for a in answers)]],
            f"The cell is {' + '.join(str(a << i) for i, a in enumerate(answers))} = {cell}. It "
            f"holds {counts[0, cell]} A and {counts[1, cell]} B, so the fern predicts {label}.",
        ],
        room=0,
    )


def down_a_trunk(rng: Generator) -> Problem | None:
    trunk = Trunk(depth=3).fit(_points(rng, 60))
    levels = trunk.levels
    claims = [claim for level in levels for claim in level.claims]
    if len(claims) < 6 or not (drawn := _new_row(rng, [claim.question for claim in claims])):
        return None
    row, words = drawn
    depth, label = int(trunk.leaves(row)[0]) // 2, trunk.predict(row)[0]
    if depth not in (1, 2):
        return None
    working = []
    for level in levels[: depth + 1]:
        met = [c.question.branch(row)[0] == c.side for c in level.claims]
        facts = listed(f"{c} is {str(m).lower()}" for c, m in zip(level.claims, met, strict=True))
        end = [
            "Neither claims it: on it goes",
            f"Only {label} claims it",
            "Both claim it: on it goes",
        ]
        working.append(f"Level {level.level}: {facts}. {end[sum(met)]}.")
    return Problem(
        "A row down a trunk",
        [
            "At each level, each class claims some rows. A row that exactly one class claims is "
            "decided. A row that both claim, or neither, goes on to the next level.",
            [
                ["level", *(level.level for level in levels)],
                ["A claims", *(level.claims[0] for level in levels)],
                ["B claims", *(level.claims[1] for level in levels)],
            ],
            f"The new row is {words}.",
        ],
        {"decided at level": str(depth + 1), "class": label},
        working,
        room=14,
    )


VERDICTS = {"bound": "split, by the bound", "tie": "split, on a tie", "wait": "wait"}


def a_hoeffding_decision(rng: Generator) -> Problem | None:
    delta = float(rng.choice([0.05, 0.01, 0.001, 0.0001]))
    tau, wanted = float(rng.choice([0.05, 0.08])), rng.choice(list(VERDICTS))
    log = round(-math.log(delta), 1)
    # n is chosen to make the square root come out nearly round.
    n = int(round(log / (2 * (rng.integers(3, 13) / 100) ** 2), -1))
    gains = rng.choice(np.arange(5, 36), 3, replace=False) / 100
    data = Dataset.of(np.eye(2, 3), CLASSES[:2], names=["x", "y", "z"])
    standings = np.array([n // 2, n - n // 2]), gains, np.zeros(3)
    race = HoeffdingTree(delta=delta, tau=tau, grace=n).learn(data).race_of(1, *standings)
    epsilon, gap = race.epsilon, race.gap
    if race.verdict != wanted or min(abs(gap - epsilon), abs(tau - epsilon)) < 0.015:
        return None
    why = {
        "bound": f"The gap is more than ε, so the leaf splits on {race.best}: won by the bound.",
        "tie": f"The gap is less than ε, but ε is less than τ: a tie. It splits on {race.best}.",
        "wait": "The gap is less than ε, and ε is not yet below τ, so the leaf waits.",
    }
    return Problem(
        "A Hoeffding decision",
        [
            f"A leaf has counted n = {n:,} rows of two classes, so R = 1. It uses τ = {tau} and "
            f"δ = {delta}, for which ln(1/δ) ≈ {log}. Its bound is ε = √(R² × ln(1/δ) / (2n)).",
            [["feature", *data.names], ["gain", *(_two(gain) for gain in gains)]],
            "Find ε and the gap between the two best gains, to two decimals. Does the leaf split "
            "by the bound (gap > ε), failing that split on a tie (ε < τ), or wait?",
        ],
        {
            "ε": _two(epsilon),
            "gap": _two(gap),
            "decision": VERDICTS[race.verdict],
        },
        [
            f"ε = √({log} / {2 * n:,}) ≈ √{number(log / (2 * n))} ≈ {_two(epsilon)}.",
            f"The best two are {race.best} and {race.second}. The gap is "
            f"{' − '.join(_two(gain) for _, gain in race.ranking)} = {_two(gap)}.",
            why[race.verdict],
        ],
        room=30,
    )


def a_value_in_bits(rng: Generator) -> Problem | None:
    values = 2 * rng.choice(np.arange(20, 80), 8, replace=False)
    field, value = Encoder(3).fit({"x": values})["x"], float(rng.integers(40, 160))
    bucket = int(field.bucket(np.array([value]))[0])
    if value in field.edges or bucket < 2:  # below 2, Gray code is the same as binary
        return None
    spelt = {name: "".join(map(str, code(8)[bucket])) for name, code in CODES.items()}
    places = " + ".join(f"{bit}×{4 >> i}" for i, bit in enumerate(spelt["binary"]))
    search = [
        f"{number(value)} ≥ {number(field.edges[edge])}? {'Yes: 1' if above else 'No: 0'}."
        for edge, above in binary_search(field.edges, value)
    ]
    return Problem(
        "A value in bits",
        [
            "Seven edges make eight buckets, 0 to 7. A value’s bucket is the number of edges that "
            f"it is at least. Find the bucket of {number(value)}, and write it in three bits.",
            [["edges", *(number(edge) for edge in field.edges)]],
            "For Gray code, copy the first binary digit. Each later digit is 1 if the binary digit "
            "in that place differs from the binary digit before it.",
        ],
        {"bucket": str(bucket), "binary": spelt["binary"], "Gray code": spelt["gray"]},
        [
            f"{number(value)} is at least {amount(bucket, 'edge')}, and {bucket} = {places}.",
            f"A binary search gives the same digits. {' '.join(search)}",
            f"Gray code: copy the {spelt['binary'][0]}. "
            + " ".join(
                f"{a} and {b} {'match: 0' if a == b else 'differ: 1'}."
                for a, b in zip(spelt["binary"], spelt["binary"][1:], strict=False)
            ),
        ],
        room=14,
    )


KINDS: tuple[Callable[[Generator], Problem | None], ...] = (
    an_entropy,
    the_best_split,
    through_a_fern,
    down_a_trunk,
    a_hoeffding_decision,
    a_value_in_bits,
)


def problems(seed: int) -> list[Problem]:
    drawn = []
    for place, kind in enumerate(KINDS):
        rng = np.random.default_rng([seed, place])
        while (problem := kind(rng)) is None:
            pass
        drawn.append(problem)
    return drawn
