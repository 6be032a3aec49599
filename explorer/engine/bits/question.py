"""A question about one bit, as a person reads it: in the units of the bit's feature."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from explorer.engine.arrays import Array, Ints
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.field import Field
from explorer.engine.cached import cached_property
from explorer.engine.question import Question, Responder
from explorer.engine.wording import amount, listed

LISTED = 3  # a label names at most so many stripes, and counts the rest


class BitResponder(Responder, Protocol):
    encoder: Encoder

    def column(self, parameters: Array) -> int: ...
    def by_bucket(self, parameters: Array) -> Array: ...
    def buckets_of(self, parameters: Array, inputs: Array) -> Ints: ...


def stripes(answers: Ints, answer: int = 1) -> list[tuple[int, int]]:
    """Return the first and last bucket of each run that gives this answer."""
    turns = np.diff(answers == answer, prepend=False, append=False).nonzero()[0].tolist()
    return [(first, end - 1) for first, end in zip(turns[::2], turns[1::2], strict=True)]


def answer_in_words(field: Field, answers: Ints, answer: int, here: Ints | None = None) -> str:
    """Return which values give one answer, given each bucket's: "< 1.6 or 4.35 to 5.1".

    Of many stripes, it names the first few that hold any of the buckets `here`.
    """
    known = answers[: field.buckets]
    runs = stripes(known, answer)
    if not known.any():
        return "missing" if answer else "known"
    if not field.feature.numeric:
        cases = [field.span(k, k) for k in (known == answer).nonzero()[0]]
    elif len(runs) <= LISTED:
        cases = [field.span(*run) for run in runs]
    else:
        held = [(a, b) for a, b in runs if here is None or ((a <= here) & (here <= b)).any()]
        cases = [field.span(*run) for run in (held or runs)[: LISTED - 1]]
        cases.append(amount(len(runs) - len(cases), "other stripe"))
    return listed(cases + ["missing"] * bool(field.flag and answers[-1] == answer), "or")


@dataclass(eq=False, repr=False)
class BitQuestion(Question):
    pivot: BitResponder

    @property
    def field(self) -> Field:
        return self.pivot.encoder.fields[self.pivot.column(self.parameters)]

    @cached_property
    def answers(self) -> Ints:
        """The branch of each of the field's buckets."""
        return self._branch(self.pivot.by_bucket(self.parameters).astype(float))

    @cached_property
    def bit(self) -> int:
        """Which of the field's bits it reads, counting from 0 at the top."""
        return int((self.field.table == self.answers[:, None]).all(axis=0).argmax())

    @property
    def missing(self) -> int:
        return int(self.answers[self.field.missing])

    @property
    def breaks(self) -> list[float]:
        if not self.field.feature.numeric:
            return []
        return self.field.edges[np.diff(self.answers[: self.field.buckets]) != 0].tolist()

    @property
    def subject(self) -> str:
        return f"{self.field.name} (bit {self.bit + 1})"

    @property
    def footnotes(self) -> list[str]:
        known = self.answers[: self.field.buckets]
        if not self.breaks or max(len(stripes(known, answer)) for answer in (0, 1)) <= LISTED:
            return []
        spans = listed(self.field.span(*run) for run in stripes(known))
        return [f"Bit {self.bit + 1} of {self.field.name} is 1, the second branch, for {spans}."]

    def categories(self, branch: int) -> list[str]:
        buckets = (self.answers[: self.field.buckets] == branch).nonzero()[0]
        return [str(name) for k in buckets for name in self.field.categories(k, k)]

    @cached_property
    def labels(self) -> list[str]:
        here = self.pivot.buckets_of(self.parameters, self.inputs[self.rows])
        return [answer_in_words(self.field, self.answers, branch, here) for branch in (0, 1)]

    def condition(self, branch: int) -> str:
        verb = "" if len(self.breaks) == 1 and not self.field.feature.ordered else "is "
        return f"{self.field.name} {verb}{self.labels[branch]}"

    def __str__(self) -> str:
        return f"{self.condition(1)} (bit {self.bit + 1})"
