"""Learn a stream, and keep frames: one for each decision at first, then only the notable ones.

However long the stream is, a run has at most a few hundred frames, of bounded size.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.datasets.concepts import BLOCK
from explorer.datasets.streams import Stream
from explorer.engine.arrays import BATCH, Array
from explorer.engine.listing import Listing
from explorer.engine.model import Progress
from explorer.engine.steps.step import Step
from explorer.engine.streams import HoeffdingTree
from explorer.engine.streams.drift import Alarm, TrialEnded
from explorer.engine.streams.hoeffding_tree import COUNTING
from explorer.engine.streams.learner import RECENT, Learner
from explorer.engine.streams.race import Race
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount
from explorer.story import surface
from explorer.story.outline import NEVER
from explorer.story.plane import Plane
from explorer.story.stream.lives import LeafState
from explorer.story.stream.tracker import Tracker

DETAILED = 200  # decisions in a row that each get a frame
NOTABLE = {"split": 30, "alarm": 10, "swap": 10, "start": 1}  # more frames, in each half of a run
REGULAR = 60  # further frames, evenly spaced
PATIENCE = 500  # checks for which to watch out for early splits, and for swaps after a change
FRESH = 20  # the most rows that arrive on the plane in one frame
PIXELS, MOST_SHADINGS = 64, 110
LAP = "the table has come once. Its rows now repeat: they are learnt, but no longer scored."
THIS, FOREST = "this tree", "the forest"


@dataclass(eq=False)
class Frame:
    row: int
    kind: str  # a step's, but "split" for a check that splits; or "begin", or "end"
    news: Step | str
    look: LeafState | None = None  # at the leaf that it is about
    fresh: Dataset | None = None  # the latest rows
    accuracy: dict[str, float] = field(default_factory=dict)  # on the latest rows, by learner
    nodes: int = 1
    active: int = 1
    asleep: int = 0
    memory: int = 0
    code: Listing | None = COUNTING  # where it stands in the engine's source
    told: int | None = None  # steps of its row up to its own, if it is a step's
    shading: Array | None = None  # what is predicted where, if the leaves' regions do not tell
    aside: str = ""  # said after the news
    in_alternate: bool = False

    @property
    def sentence(self) -> str:
        news = str(self.news)
        return news.replace(": leaf", ", in an alternate: leaf", self.in_alternate) + self.aside


@dataclass(eq=False, repr=False)
class Recorder:
    model: Any
    forest: bool  # if so, its first member is followed
    plane: Plane
    stream: Stream | None
    length: int  # in rows
    progress: Progress

    def __post_init__(self) -> None:
        self.tree: HoeffdingTree = self.model  # the one that is followed
        self.others: dict[str, Learner] = {}  # they learn the same rows
        if self.forest:
            self.tree = replace(self.model.sharpener) if self.stream else self.model.member(0)
            self.others[FOREST] = self.model
        elif self.stream and (self.stream.changes or self.tree.drift):
            name = "not adapting" if self.tree.drift else "adapting to drift"
            self.others[name] = replace(self.tree, drift=not self.tree.drift)
        self.tracker, self.frames = Tracker(self.tree), list[Frame]()
        self.thinned = False  # whether any decision has no frame
        self.skipping = False  # whether any since the last frame has none
        self._shadings: list[int] = []
        self._used: Counter[Any] = Counter()
        self._told: Counter[int] = Counter()  # steps, by row

    @property
    def tested(self) -> int:
        """How many of the run's rows come for the first time."""
        table = self.stream.table if self.stream else None
        return self.length if table is None else min(self.length, len(table))

    @property
    def window(self) -> int:
        """How many of the latest rows an accuracy is taken over."""
        return min(max((self.tested or self.tree.rows) // 1000 * 50, 100), RECENT)

    def record(self, stream: Stream, detail: int, opening: str) -> None:
        """Each decision from row `detail` has a frame."""
        tree, length, progress = self.tree, self.length, self.progress
        tree.decisions(stream.rows(0, 0))
        self.frame("begin", opening, 1)
        change = min(stream.changes[0], length) if stream.changes else length
        for start, stop in pairwise(sorted({0, change, self.tested, length})):
            if 0 < start == self.tested:
                self.frame("lap", f"Row {start:,}: {LAP}")
            if 0 < start == change:
                self.frame("change", _change(stream))
            while tree.rows < stop:
                rows, pause = self._next_rows(detail)
                chunk = stream.rows(tree.rows, min(tree.rows + rows, stop))
                for step in tree.decisions(chunk, None, self._weights(len(chunk)), pause):
                    self._hear(step, detail, pause)
                    progress(tree.rows, length)
                if REGULAR * (tree.rows - self.frames[-1].row) > 2 * length + REGULAR * BLOCK:
                    self.frame("quiet", f"Row {tree.rows:,}: nothing new has happened lately.")
                progress(tree.rows, length)
        self.frame("end", "")

    def _weights(self, rows: int) -> Array:
        if self.forest:
            return self.model.weights(0, range(self.tree.rows, self.tree.rows + rows))
        return np.ones(rows)

    def _claims(self, row: int, kind: str, detail: int) -> list[Any]:
        """Return the reasons, not yet used up, for which a step may have a frame."""
        claims: dict[Any, int] = {"detail": DETAILED * (row >= detail)}
        claims["regular", REGULAR * row // self.length] = 1
        claims[kind, 2 * row > self.length] = NOTABLE.get(kind, 0)
        return [claim for claim, most in claims.items() if self._used[claim] < most]

    def _next_rows(self, detail: int) -> tuple[int, bool]:
        """Return how many rows to learn next, and whether any step among them may get a frame."""
        tree, row = self.tree, self.tree.rows
        first, last = (self.stream and self.stream.changes) or (self.length, self.length)
        patience, short = PATIENCE * tree.grace, min(max(20 * tree.grace, 1000), BLOCK)
        kinds = ["", *["split"] * (row < patience), *["start"] * (0 < tree.start - row <= short)]
        kinds += ["swap"] * (tree.drift and first <= row < min(last, first + patience) + patience)
        if claims := {claim for kind in kinds for claim in self._claims(row, kind, detail)}:
            # A regular frame wants only the next check, and watching a large tree is slow.
            regular = {("regular", REGULAR * row // self.length)}
            return min(2 * tree.grace, short) if claims == regular else short, True
        next_regular = -(-(REGULAR * row // self.length + 1) * self.length // REGULAR)
        ahead = [stop - row for stop in (next_regular, detail, tree.start - 1) if stop > row]
        return min(*ahead, BATCH), False

    def _hear(self, step: Step, detail: int, paused: bool) -> None:
        """Give a step a frame, if one of its claims to one has not been used up."""
        kind, row = step.kind, self.tree.rows
        self._told[row] += paused
        if isinstance(step, Race):
            history = self.tracker.histories.get(step.leaf)
            last, kind = history and history.last, "split" if step.splits else kind
            self.tracker.hear(step, len(self.frames))
            # A leaf that is still pure is no news, nor is each check of one that is catching up.
            if (
                last
                and kind != "split"
                and (last.row == row or last.majority == step.majority == 1)
            ):
                return
        if paused and (claims := self._claims(row, kind, detail)):
            self._used[claims[0]] += 1
            skipped = f" (Checks since row {self.frames[-1].row:,} were skipped.)" * self.skipping
            self.frame(kind, step, _subject(step), skipped)
            self.frames[-1].code = step.code
            self.frames[-1].told, self.skipping = self._told[row], False
        else:
            self.skipping = self.thinned = True

    def frame(self, kind: str, news: Step | str, about: int | None = None, aside: str = "") -> None:
        tree = self.tree
        look = self.tracker.update(len(self.frames), about, last=kind == "end")
        frame = Frame(
            tree.rows, kind, news, look, nodes=tree.nodes, memory=tree.memory, aside=aside
        )
        frame.active, frame.asleep = tree.activity
        if new := min(tree.rows - (self.frames[-1].row if self.frames else 0), FRESH):
            frame.fresh = tree.data.take(np.arange(-new, 0))
        for name, learner in ({THIS: tree} | self.others).items() if tree.rows else ():
            while self.stream and learner.rows < tree.rows:
                stop = min(learner.rows + BLOCK, tree.rows)
                learner.learn(self.stream.rows(learner.rows, stop))
                self.progress(learner.rows, self.length)
            if learner.tested == learner.rows:
                frame.accuracy[name] = float(learner.hits[-self.window :].mean())
        if look and (life := self.tracker.lives.get(look.number)) and life.serving == NEVER:
            frame.in_alternate = True
        if frame.asleep and not frame.active and kind in ("budget", "quiet", "end"):
            frame.aside += " Every leaf is asleep: the memory budget has no room for more."
        self.frames.append(frame)
        if tree.rows and not self.exact and self._may_shade(kind):
            self._shadings.append(len(self.frames))
            frame.shading = surface.pixels(self.plane, self.model.outputs(self.plane.grid(PIXELS)))

    @property
    def exact(self) -> bool:
        """Whether the regions of the followed leaves show what the model predicts."""
        simple = not self.forest and self.tree.leaves == "majority"
        return simple and self.tracker.whole and not self._shadings

    def _may_shade(self, kind: str) -> bool:
        if kind == "end" or not self._shadings:
            return True
        since, left = len(self.frames) - self._shadings[-1], MOST_SHADINGS - len(self._shadings)
        urgent = kind in ("split", "swap", "start") or len(self.frames) < 10
        return since >= 8 or (left > 40 and (urgent or since >= 4))


def _change(stream: Stream) -> str:
    first, last = stream.changes or (0, 0)
    when = f"Over the next {amount(last - first, 'row')}" if last > first else "From now on"
    where = " in half of the stream" * (stream.region == "half")
    return (
        f"Row {first:,}: the world changes. {when}, each class{where} takes the next one's label. "
        "The tree is not told."
    )


def _subject(step: Step) -> int | None:
    """Return the number of the node whose race goes with a step."""
    if isinstance(step, Race):
        return step.leaf
    return step.alternate if isinstance(step, Alarm | TrialEnded) else None
