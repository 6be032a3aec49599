"""Another library's model in plain arrays. Each library's file writes one; nothing else differs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.outlines import Outline
from explorer.engine.errors import InputError

OURS = "the pipeline"  # in place of a library, for a model of ours inside one
LOST = "\0"  # in place of a category's name that the library has not kept


@dataclass(eq=False, repr=False)
class Cuts:
    """Questions about the columns as the library's model is handed them."""

    column: Ints
    threshold: Floats  # the least number that goes right
    missing: Ints  # the branch of a missing value
    sets: dict[int, Ints] = field(default_factory=dict)  # or else the category codes that go right

    def __post_init__(self) -> None:
        if not len(self.column) == len(self.threshold) == len(self.missing):
            raise ValueError("its questions' lists differ in length")


@dataclass(eq=False, repr=False)
class Part:
    """A tree, with a cut for each inner node; or a fern, with an entry for each cell."""

    cuts: Cuts
    outline: Outline
    fern: bool = False

    @classmethod
    def of_numbers(cls, cuts: Cuts, children: Ints | None, value: Any, weight: Any) -> "Part":
        """Return a round of boosting. A fern has no children."""
        value, weight = (np.array(a, dtype=float).reshape(-1, 1) for a in (value, weight))
        fern = children is None
        if children is None:
            children = np.full((2 ** len(cuts.column), 2), -1)
        inner = children[:, 0] >= 0
        if not (len(children) == len(value) == len(weight) > 0 and np.isfinite(value).all()):
            raise ValueError("a tree does not have a number for each node")
        if (weight < 0).any() or not np.isfinite(weight).all():
            raise ValueError("a node has an impossible weight")
        if not fern and (inner.sum() != len(cuts.column) or (children[inner] < 1).any()):
            raise ValueError("a tree's questions do not match its nodes")
        if children.max() >= len(children):
            raise ValueError("a node's child does not exist")
        return cls(cuts, Outline(children, value, weight, np.full(len(value), np.nan)), fern)

    def times(self, factor: float, plus: float = 0) -> "Part":
        value = self.outline.value * factor + plus
        return replace(self, outline=replace(self.outline, value=value))


@dataclass(eq=False, repr=False)
class Plan:
    library: str
    shape: str  # "tree", "forest", "chain" or "sum"
    parts: list[Part]  # in a sum, each round has one for each score
    width: int  # how many columns it reads
    names: list[str] | None
    classes: Array | None
    # The columns that hold categories: each one's labels by code, or None if it holds the codes.
    categories: dict[int, Sequence[Any] | None] = field(default_factory=dict)
    unplaced: list[list[Any]] = field(default_factory=list)  # labels, of columns yet to be found
    absent: dict[int, float] = field(default_factory=dict)  # numbers that it reads as missing
    sparse_is_missing: bool = False  # whether the zeros of a sparse matrix are missing to it
    routes_gaps: bool = False  # whether it may have learnt where missing values go
    measure: str = "entropy"
    class_weight: Any = None
    noun: str = "row"  # what its own counts count

    start: Floats = field(default_factory=lambda: np.zeros(1))  # of a sum: one for each score
    rate: float = 1
    l2: float = 0
    says: Floats = field(default_factory=lambda: np.zeros(0))  # AdaBoost's, with its own errors
    errors: Floats = field(default_factory=lambda: np.zeros(0))
    vote: str = "soft"
    bag: Callable[[int], Ints] | None = None  # of a forest: the rows that a member drew

    outputs: Callable[[Any], Array] | None = None  # the library's own, to check ours against
    precision: float = 1e-9  # of those

    def with_scores(self, start: Any, scores: Sequence[Sequence[Part]]) -> "Plan":
        """Take a sum's start, and the parts that add to each of its scores."""
        wanted = 1 if self.classes is None else len(self.classes)
        if len(scores) != wanted and (len(scores), wanted) != (1, 2):
            refuse(self.library, "it predicts several targets at once")
        start = np.broadcast_to(np.array(start, dtype=float), len(scores)).copy()
        if not np.isfinite(start).all():
            raise ValueError("its start is no number")
        rounds = list(zip(*scores, strict=True))
        if len(scores) == 2:  # two classes have one score here: the second's less the first's
            start, rounds = np.diff(start), [(first.times(-1), second) for first, second in rounds]
        return replace(self, start=start, parts=[part for parts in rounds for part in parts])


def refuse(what: str, why: str) -> NoReturn:
    raise InputError(f"This {what} model cannot be adopted: {why}.")


def unfitted(model: Any) -> NoReturn:
    raise InputError(f"This {type(model).__name__} has not been fitted: call its fit first.")


def unknown_link(library: str, objective: str) -> NoReturn:
    refuse(
        library,
        f"its objective, {objective!r:.60}, has a link from the sum of the trees to the "
        "prediction that is neither the identity, nor logistic for classes, nor softmax",
    )


def from_float32(least: Array) -> Floats:
    """Return the least float64 that rounds to a float32 of at least `least`."""
    with np.errstate(over="ignore", invalid="ignore"):
        halfway = (np.nextafter(least, np.float32(-np.inf)).astype(float) + least) / 2
        return np.nextafter(halfway, np.inf, out=halfway, where=halfway.astype(np.float32) < least)


def above_in_float32(threshold: Array) -> Floats:
    """Return the least float64 x for which float32(x) > threshold."""
    with np.errstate(over="ignore"):
        near = threshold.astype(np.float32)
        np.nextafter(near, np.float32(np.inf), out=near, where=near <= threshold)
    return from_float32(near)


def bits_set(words: Any) -> Ints:
    """Return the members of a set that is kept as bits in words of 32."""
    as_bytes = np.array(words, dtype="<u4").view(np.uint8)
    return np.unpackbits(as_bytes, bitorder="little").nonzero()[0]


def outputs_of(estimator: Any) -> Callable[[Any], Array]:
    return getattr(estimator, "predict_proba", None) or estimator.predict
