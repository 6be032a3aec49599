"""What happens to a streaming tree besides its races. Each event prints as a sentence."""

from dataclasses import dataclass

from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step


@dataclass(eq=False, repr=False)
class Event(Step):
    splits = False  # so that a watch can ask it of any step

    row: int  # how many rows the stream had brought

    @property
    def news(self) -> str:
        raise NotImplementedError

    @property
    def code(self) -> Listing:
        raise NotImplementedError

    def __str__(self) -> str:
        return f"Row {self.row:,}: {self.news}."
