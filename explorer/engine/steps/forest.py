"""What a forest says as each member joins."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import TYPE_CHECKING, Any

from explorer.engine.sharpeners import Sharpener
from explorer.engine.steps.step import Step
from explorer.engine.wording import amount, number, percent

if TYPE_CHECKING:
    from explorer.engine.conditioners.conditioner import Conditioner


@dataclass(eq=False, repr=False)
class MemberStep(Step):
    kind = "member"

    forest: "Conditioner"
    number: int  # from 1
    oob_error: float  # of the members so far; NaN if they have left no row out

    @cached_property
    def member(self) -> Sharpener[Any]:
        return self.forest.member(self.number - 1)

    def __str__(self) -> str:
        given, votes = self.forest.describe(self.member.sample_), self.forest.votes
        text = f"Member {self.number} {given}, and asks {amount(self.member.size, 'question')}."
        if (votes != 1).any():
            text += f" Its vote weighs {votes[self.number - 1]:.2f}."
        if isnan(self.oob_error):
            return text
        if self.data.classes is None:
            return f"{text} The out-of-bag mean squared error is now {number(self.oob_error)}."
        return f"{text} The out-of-bag error is now {percent(self.oob_error)}."
