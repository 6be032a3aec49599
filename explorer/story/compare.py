"""Two recipes on the same rows, and how each stands at every step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import comb, nan, sqrt
from time import perf_counter

from explorer.engine.arrays import Floats
from explorer.engine.cached import cached_property
from explorer.engine.model import Model, Progress
from explorer.engine.predictor import losses
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount
from explorer.presets import PRESETS, Preset, preset_of
from explorer.recipe import Recipe
from explorer.story import differences
from explorer.story.differences import NESTING, Setting, word
from explorer.story.errors import error_name, spell_errors
from explorer.story.runs import Run

SIDES = ("left", "right")


def timed(fit: Callable[[Progress], Model], progress: Progress) -> tuple[Model, float]:
    """Return a fitted model and the seconds that it took, less any spent waiting in `progress`."""
    waited = 0.0

    def report(done: float, total: float) -> None:
        nonlocal waited
        paused = perf_counter()
        progress(done, total)
        waited += perf_counter() - paused

    began = perf_counter()
    return fit(report), perf_counter() - began - waited


def beyond_luck(gaps: Floats) -> bool:
    """Return whether two equal models would differ so, row by row, under one time in twenty."""
    gaps = gaps[gaps != 0]  # a row on which they do alike favours neither
    rows = len(gaps)
    if rows <= 1000 and len(set(abs(gaps))) == 1:  # right or wrong: each row is a toss of a coin
        fewer = min(int((gaps > 0).sum()), int((gaps < 0).sum()))
        return 2 * sum(comb(rows, heads) for heads in range(fewer + 1)) / 2**rows < 0.05
    # Five rows all favour one side or the other one time in sixteen.
    return rows > 5 and bool(abs(gaps.sum()) > 2 * sqrt(gaps @ gaps))


@dataclass(eq=False)
class Side:
    """One of the two. Past its last frame it stays as it finished."""

    name: str
    recipe: Recipe
    run: Run
    seconds: float

    @cached_property
    def preset(self) -> Preset | None:
        return PRESETS.get(preset_of(self.recipe, self.run.data) or "")

    @property
    def title(self) -> str:
        if self.recipe.by_hand:
            return "Your tree"
        if self.preset:
            return self.preset.title
        pivot, sharpener, conditioner = (word(self.recipe[key]) for key in reversed(NESTING))
        return f"{pivot.capitalize()} {sharpener}" + f", {conditioner}" * (conditioner != "none")

    @property
    def last(self) -> int:
        return self.run.last

    def steps(self, frame: int) -> int:
        return self.run.marks[min(frame, self.last)]

    def error(self, rows: str, frame: int) -> float:
        return self.run.errors[rows][min(frame, self.last)] if rows in self.run.errors else nan

    def size(self, frame: int) -> int:
        return self.run.question_counts[min(frame, self.last)]

    @cached_property
    def losses(self) -> Floats:
        """The finished model's, on each test row."""
        run = self.run
        assert run.test is not None
        return losses(run.model.verdicts(run.data.encode(run.test)), run.data.outcomes(run.test))


@dataclass(eq=False)
class Comparison:
    left: Side
    right: Side

    def __iter__(self) -> Iterator[Side]:
        return iter((self.left, self.right))

    @property
    def data(self) -> Dataset:
        return self.left.run.data

    @property
    def frames(self) -> range:
        return range(max(side.last for side in self) + 1)

    @cached_property
    def settings(self) -> list[Setting]:
        """The three layers and, under each, whatever else the two have chosen differently."""
        return list(differences.settings([s.recipe for s in self], [s.run for s in self]))

    @property
    def differing(self) -> list[str]:
        """The layers in which they differ."""
        return list(dict.fromkeys(setting.layer for setting in self.settings if setting.differs))

    @cached_property
    def judged_on(self) -> list[str]:
        """The kinds of rows on which either is judged, the fairest first."""
        kinds = "test", "out of bag", "training"
        return [rows for rows in kinds if any(rows in side.run.errors for side in self)]

    @cached_property
    def shared(self) -> str | None:
        """The fairest kind of rows on which both are judged."""
        both = (rows for rows in self.judged_on if all(rows in s.run.errors for s in self))
        return next(both, None)

    def sentence(self, frame: int) -> str:
        if not frame:
            return f"{self._difference} Press Step, and each takes one decision."
        left, right = (amount(side.size(frame), "question") for side in self)
        text = f"The left asks {left}, and the right {right}."
        if rows := self.shared:
            left, right = spell_errors([side.error(rows, frame) for side in self], self.data)
            text += f" The {error_name(self.data, rows)} is {left} against {right}."
        if frame == self.frames[-1]:
            return f"{self._difference} {text} Press Play to watch them grow."
        done = [f" The {side.name} has finished." for side in self if frame >= side.last]
        return text + "".join(done)

    @cached_property
    def _difference(self) -> str:
        return differences.sentence(self.settings, [side.recipe for side in self])

    @cached_property
    def verdict(self) -> str:
        """Whether the test rows tell the finished models apart."""
        test = self.left.run.test
        if not test:
            return "No rows are held out, so there is no test error."
        gaps, rows = self.left.losses - self.right.losses, amount(len(test), "test row")
        if abs(gaps.mean()) <= 1e-12 * abs(gaps).max():
            return f"Finished, they do equally well on the {rows}."
        lead = f"Finished, the {SIDES[int(gaps.mean() > 0)]} does better"
        if beyond_luck(gaps):
            return f"{lead}, by more than luck would explain on {rows}."
        return f"{lead}, but on {rows} so small a gap could be luck."
