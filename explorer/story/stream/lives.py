"""What became of each node during a run. Times are frames: the steps of the player."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.engine.arrays import Floats
from explorer.engine.question import Question
from explorer.engine.streams.observer import Counters
from explorer.engine.streams.race import Race
from explorer.story.outline import NEVER

MOST_MARKS = 32


class Mark(NamedTuple):
    """One check, as a point on the chart of a race."""

    frame: int  # the first that shows it
    n: int
    gap: float


@dataclass(eq=False)
class CheckHistory:
    """A leaf's checks under one bound. Waking up, or a new class, starts another."""

    last: Race
    marks: list[Mark] = field(default_factory=list)
    checks: int = 0
    stride: int = 1

    def add(self, race: Race, frame: int) -> None:
        self.last, self.checks = race, self.checks + 1
        if self.checks % self.stride == 0:
            self.marks.append(Mark(frame, race.n, race.gap))
        if len(self.marks) >= MOST_MARKS:
            self.marks, self.stride = self.marks[1::2], 2 * self.stride


@dataclass(eq=False)
class LeafState:
    """How a leaf stood at one frame."""

    number: int
    counts: Floats
    race: Race | None = None  # its latest check
    history: CheckHistory | None = None
    counters: list[Counters] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    asleep: bool = False


@dataclass(eq=False)
class Life:
    number: int
    parent: "Life | None"
    branch: int
    born: int
    rival: "Life | None" = None  # if it began as an alternate: the node that it might replace
    crowned: int = NEVER  # when it did
    opened: int = NEVER  # when it split
    gone: int = NEVER
    question: Question | None = None
    how: str = ""  # "bound", "tie" or "offline"
    looks: dict[int, LeafState] = field(default_factory=dict)
    children: list["Life"] = field(default_factory=list)  # as far as they are followed

    @property
    def latest(self) -> LeafState:
        return next(reversed(self.looks.values()))

    @property
    def serving(self) -> int:
        """The frame from which it is part of the main tree."""
        life: Life | None = self
        frames = [self.born]
        while life is not None:
            frames += [life.crowned] * (life.rival is not None)
            life = life.parent
        return max(frames)
