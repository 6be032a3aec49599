"""What happens to a streaming tree besides its races. Each event prints as a sentence."""

from dataclasses import dataclass

from explorer.engine.steps.step import Step
from explorer.engine.wording import amount, listed, percent

NAMED = 5


@dataclass(eq=False, repr=False)
class Event(Step):
    row: int  # how many rows the stream had brought

    @property
    def news(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return f"Row {self.row:,}: {self.news}."


@dataclass(eq=False, repr=False)
class Rationed(Event):
    kind = "budget"

    slept: list[int]
    woken: list[int]

    @property
    def news(self) -> str:
        moves = {"puts {} to sleep": self.slept, "wakes {}": self.woken}
        parts = [words.format(_leaves(numbers)) for words, numbers in moves.items() if numbers]
        return f"to stay within its memory budget, the tree {listed(parts)}"


@dataclass(eq=False, repr=False)
class Started(Event):
    kind = "start"

    nodes: int

    @property
    def news(self) -> str:
        size = amount(self.nodes, "node")
        return f"a pruned offline tree of {size}, built from all the rows so far, takes over"


@dataclass(eq=False, repr=False)
class Rescanned(Event):
    kind = "rescan"

    stored: int

    @property
    def news(self) -> str:
        return f"the last {amount(self.stored, 'row')} are replayed, to count at leaves new to them"


@dataclass(eq=False, repr=False)
class Alarm(Event):
    kind = "alarm"

    node: int
    alternate: int
    was: float
    now: float

    @property
    def news(self) -> str:
        return (
            f"the error below node {self.node} has risen from {percent(self.was)} to "
            f"{percent(self.now)}. Leaf {self.alternate} starts an alternate subtree beside it"
        )


@dataclass(eq=False, repr=False)
class Judged(Event):
    node: int
    alternate: int
    error: float
    rival: float  # the alternate's error

    @property
    def errors(self) -> str:
        return f"errs on {percent(self.rival)} of rows, against {percent(self.error)}"


class Swapped(Judged):
    kind = "swap"

    @property
    def news(self) -> str:
        return f"the alternate {self.errors}, so it replaces the subtree of node {self.node}"


class Discarded(Judged):
    kind = "discard"

    @property
    def news(self) -> str:
        return f"the alternate beside node {self.node} {self.errors}, so it is thrown away"


def _leaves(numbers: list[int]) -> str:
    if len(numbers) > NAMED:
        return f"{len(numbers):,} leaves"
    return f"{'leaf' if len(numbers) == 1 else 'leaves'} {listed(numbers)}"
