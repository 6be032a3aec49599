"""Two recipes on the same rows: where they differ, and how each stands at every step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb, inf, isnan, nan, sqrt
from time import perf_counter

from explorer.engine.arrays import Floats
from explorer.engine.model import Model, Progress
from explorer.engine.options import Option
from explorer.engine.searches.cut_lists import read_cuts
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, brief, number, percent
from explorer.presets import PRESETS, Preset, preset_of
from explorer.recipe import LAYERS, Recipe
from explorer.story.runs import Run

SIDES = ("left", "right")
# From the outside in: the three layers, and the keys that pick a class within each.
NESTING = {
    "conditioner": ("conditioner",),
    "sharpener": ("sharpener", "prune"),
    "pivot": ("pivot", "search"),
}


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


def word(value: object) -> str:
    return Option.spell(value).replace("-", " ") if isinstance(value, str) else Option.spell(value)


def spell_error(error: float, data: Dataset) -> str:
    """Return an error in few enough letters for a table's cell, whatever the target's unit."""
    if isnan(error):
        return "–"
    if data.classes is not None:
        return percent(error)
    return brief(error, 3) if 1e6 <= error < inf or 0 < error < 1e-3 else number(error)


def error_name(rows: str, data: Dataset) -> str:
    """Return "test error", or "test mean squared error"."""
    return f"{rows.replace(' ', '-')} {'mean squared ' * (data.classes is None)}error"


def error_heading(rows: str, data: Dataset) -> str:
    """Return "Test error", or "Test MSE"."""
    return error_name(rows, data).capitalize().replace("mean squared error", "MSE")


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
        return len(self.run.marks) - 1

    def steps(self, frame: int) -> int:
        return self.run.marks[min(frame, self.last)]

    def error(self, rows: str, frame: int) -> float:
        return self.run.errors[rows][min(frame, self.last)] if rows in self.run.errors else nan

    def size(self, frame: int) -> int:
        return self.run.question_counts[min(frame, self.last)]

    def losses(self, test: Dataset) -> Floats:
        predicted = self.run.model.predict(test)
        return (predicted - test.y) ** 2 if test.classes is None else 1.0 * (predicted != test.y)


@dataclass(frozen=True)
class Setting:
    layer: str
    label: str
    left: str
    right: str

    @property
    def differs(self) -> bool:
        return self.left != self.right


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
        found = []
        for layer in NESTING:
            for key in self._keys(layer):
                label = self.left.recipe.option(key).label
                setting = Setting(layer, label, *(self._value(side, key) for side in self))
                found += [setting] * (key == layer or setting.differs)
        return found

    def _keys(self, layer: str) -> list[str]:
        """Return a layer's keys that have an effect on both sides."""
        left, right = (side.recipe for side in self)
        keys = [key for part in NESTING[layer] for key in (part, *left.settings(part))]
        if layer == "sharpener":
            chance = any(getattr(side.run.model, "by_chance", True) for side in self)
            keys += ["class-weight", *["seed"] * chance]
        else:
            keys += ["cuts", "uncut"] * (layer == "pivot")
        unused = "measure" if self.data.classes is None else "rate"
        return [
            k for k in keys if k in LAYERS or not (left.idle(k) or right.idle(k) or k == unused)
        ]

    @staticmethod
    def _value(side: Side, key: str) -> str:
        recipe = side.recipe
        if key == "cuts":
            return str(len(read_cuts(recipe[key] or "")))
        if key in ("depth", "rounds") and recipe[key] is None:
            sharpener = getattr(side.run.model, "sharpener", side.run.model)
            if not hasattr(sharpener, "length"):
                return "any" if sharpener.form == "tree" else "usual"
            rounds, depth = sharpener.length(side.run.data.classes is not None)
            return str(depth if key == "depth" else rounds)
        return "none" if recipe.idle(key) else word(recipe[key])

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
        if not frame and self.frames[-1]:
            return f"{self._difference} Press Step, and each takes one decision."
        questions = [amount(side.size(frame), "question") for side in self]
        text = f"The left asks {questions[0]}, and the right {questions[1]}."
        if self.shared:
            left, right = (spell_error(side.error(self.shared, frame), self.data) for side in self)
            text += f" The {error_name(self.shared, self.data)} is {left} against {right}."
        if frame == self.frames[-1]:
            then = "Press Play to watch them grow." if frame else "Working out their steps…"
            return f"{self._difference} {text} {then}"
        done = [f" The {side.name} has finished." for side in self if frame >= side.last]
        return text + "".join(done)

    @property
    def _difference(self) -> str:
        match self.differing:
            case []:
                return "The two recipes are the same: change a layer of one."
            case [layer]:
                return f"Only the {layer} differs."
            case [first, second]:
                return f"The {first} and the {second} differ."
        return "All three layers differ."

    @cached_property
    def verdict(self) -> str:
        """Whether the test rows tell the finished models apart."""
        test = self.left.run.test
        if not test:
            return "No rows are held out, so there is no test error."
        gaps, rows = self.left.losses(test) - self.right.losses(test), amount(len(test), "test row")
        if abs(gaps.mean()) <= 1e-12 * abs(gaps).max():
            return f"Finished, they do equally well on the {rows}."
        lead = f"Finished, the {SIDES[int(gaps.mean() > 0)]} does better"
        if beyond_luck(gaps):
            return f"{lead}, by more than luck would explain on {rows}."
        return f"{lead}, but on {rows} so small a gap could be luck."
