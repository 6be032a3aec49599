"""What a forest says as each member joins."""

from dataclasses import dataclass
from math import isnan
from typing import Any

from explorer.engine.batch.samples import Samples
from explorer.engine.cached import cached_property
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step
from explorer.engine.wording import amount, number, percent


@dataclass(eq=False, repr=False)
class MemberStep(Step):
    kind = "member"

    forest: Any  # the fitted conditioner
    number: int  # from 1
    size: int  # the member's questions
    oob_error: float  # of the members so far; NaN if they have left no row out

    @cached_property
    def member(self) -> Any:
        return self.forest.member(self.number - 1)

    @property
    def sample(self) -> Samples:
        """What the member learnt from, which is quicker to come by than the member."""
        return self.forest.sample(self.number - 1)

    @property
    def code(self) -> Listing | None:
        if self.forest.given_:
            return None
        sample = self.sample
        rows = f"{int((sample.weights > 0).sum()):,} of {len(self.data):,}"
        values = {"members": f"member {self.number}", "rows": rows}
        return Listing(type(self.forest).grow_members, "vary(", values, self.forest.code(sample))

    def __str__(self) -> str:
        given, votes = self.forest.describe(self.sample), self.forest.votes
        text = f"Member {self.number} {given}, and asks {amount(self.size, 'question')}."
        if (votes != 1).any():
            text += f" Its vote weighs {number(votes[self.number - 1], places=2)}."
        if isnan(self.oob_error):
            return text
        if self.data.classes is None:
            return f"{text} The out-of-bag mean squared error is now {number(self.oob_error)}."
        return f"{text} The out-of-bag error is now {percent(self.oob_error)}."
