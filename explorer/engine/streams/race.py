"""One look for a split: the gap between the two best features, against the shrinking bound."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.tallies import TIE
from explorer.engine.cached import cached_property
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step
from explorer.engine.streams.hoeffding import grow, rows_needed
from explorer.engine.wording import amount, apart, number, percent

NO_SPLIT = "no split"


def podium(gains: Floats) -> list[tuple[int | None, float]]:
    """Return the best and the second best, each as (column, gain). Not splitting is (None, 0)."""
    runners = {None: 0.0} | {j: gain for j, gain in enumerate(gains.tolist()) if gain > TIE}
    best: list[tuple[int | None, float]] = []
    while runners and len(best) < 2:
        good_enough = max(runners.values()) - TIE
        column = next(j for j, gain in runners.items() if gain >= good_enough)
        best.append((column, runners.pop(column)))
    return best if len(best) == 2 else best * 2


@dataclass(eq=False, repr=False)
class Race(Step):
    kind = "check"

    row: int  # how many rows the stream had brought
    leaf: int
    counts: Floats  # of each class, among the rows that the leaf has counted
    scores: Floats  # the gain of each feature's best split; NaN if the feature was dropped
    thresholds: Floats  # NaN for categories
    R: float  # the most that a gain can be
    delta: float
    tau: float
    purity: float
    grace: int
    # What `grow` makes of it.
    gap: float = 0.0
    epsilon: float = 0.0
    verdict: str = ""  # it splits on "bound" and "tie"; "pure", "no gain", "nearly pure" or "wait"

    def __post_init__(self) -> None:
        counts = self.counts.tolist()  # NumPy is slow to add up so few
        self.n = int(sum(counts))
        self.majority: float = max(counts) / self.n  # the share of its commonest class

    def two_best_gains(self) -> list[float]:
        """Not splitting is in the race too, and gains 0."""
        return sorted([0.0, 0.0, *(g for g in self.scores.tolist() if g > 0)], reverse=True)[:2]

    def decided(self, gap: float, epsilon: float, verdict: str) -> Self:
        self.gap, self.epsilon, self.verdict = gap, epsilon, verdict
        return self

    def judged(self, **changes: Any) -> Self:
        """Return what it would come to, perhaps under other settings. No leaf is split."""
        race = replace(self, **changes)
        rules = race.R, race.delta, race.tau, race.purity
        return next(grow(iter([(None, race)]), lambda leaf, check: None, *rules))[1]

    @cached_property
    def ranking(self) -> list[tuple[int | None, float]]:
        return podium(self.scores)

    @property
    def splits(self) -> bool:
        return self.verdict in ("bound", "tie")

    @property
    def code(self) -> Listing:
        (_, best), (_, second) = self.ranking
        names = "n", "R", "delta", "tau", "purity", "gap", "epsilon", "verdict", "leaf"
        values = {name: getattr(self, name) for name in names} | {"best": best, "second": second}
        values |= {name: round(values[name], 9) for name in ("best", "second", "gap")}  # no 1e-17
        return Listing(grow, f'"{self.verdict}"', values)

    @property
    def poor(self) -> list[int]:
        """The features that trail the best by more than ε: they will not catch up."""
        return (np.fmax.reduce(self.scores) - self.scores > self.epsilon).nonzero()[0].tolist()

    @property
    def column(self) -> int | None:
        return self.ranking[0][0]

    @property
    def best(self) -> str:
        return self._name(self.ranking[0][0])

    @property
    def second(self) -> str:
        return self._name(self.ranking[1][0])

    def _name(self, column: int | None) -> str:
        return NO_SPLIT if column is None else self.data.names[column]

    @cached_property
    def gains(self) -> dict[str, float]:
        """The gain of every feature that is still in the race, best first."""
        runners = zip(self.data.names, self.scores.tolist(), strict=True)
        left = [(name, gain) for name, gain in runners if gain >= 0]
        return dict(sorted(left, key=lambda pair: -round(pair[1], 12)))  # rounding breaks no tie

    @cached_property
    def forecast(self) -> tuple[int, str] | None:
        """The further rows that it needs if the gap holds, and how it would then split."""
        if self.verdict != "wait" or max(self.gap, self.tau) <= TIE:
            return None
        short = rows_needed(max(self.gap, self.tau), self.delta, self.R) - self.n
        checks = max(math.ceil(short / self.grace), 1)
        return checks * self.grace, "bound" if self.gap >= self.tau else "tie"

    @cached_property
    def printed(self) -> list[str]:
        """The gap, ε and τ, with just enough digits to show what the verdict rests on."""
        gap, epsilon = round(self.gap, 9), self.epsilon
        said = apart([epsilon, self.tau if self.verdict == "tie" else gap])
        return [said.get(value) or number(value) for value in (gap, epsilon, self.tau)]

    @cached_property
    def reason(self) -> str:
        """Why it splits, or why not."""
        gap, epsilon, tau = self.printed
        lead = f"{self.best} leads {self.second} by {gap}"
        if gap == "0":
            lead = f"{self.best} is level with {self.second}, a gap of 0"
        match self.verdict:
            case "pure":
                return f"every row is {self._commonest}, so there is nothing to gain"
            case "no gain":
                return "no feature tells its classes apart, so there is nothing to gain"
            case "bound":
                return f"{lead}, more than ε = {epsilon}: won by the bound"
            case "nearly pure":
                return (
                    f"{_share(self.majority)} of its rows are {self._commonest}. So pure a leaf "
                    f"splits only on a clear win, and {lead}, less than ε = {epsilon}"
                )
            case "tie":
                return (
                    f"{lead}, no clear win, but ε = {epsilon} is below τ = {tau}: forced by a tie"
                )
        if self.forecast is None:
            return f"{lead}, and with τ = 0 it will wait for as long as they are level"
        rows, how = self.forecast
        end = "ε will be below the gap" if how == "bound" else "ε will be below τ, a tie"
        return f"{lead}, less than ε = {epsilon}. In about {amount(rows, 'more row')} {end}"

    @property
    def _commonest(self) -> str:
        return str(np.asarray(self.data.classes)[self.counts.argmax()])

    def __str__(self) -> str:
        does = f"splits on {self.best}" if self.splits else "waits"
        after = amount(self.n, "row")
        return f"Row {self.row:,}: leaf {self.leaf} {does} after {after}: {self.reason}."


def _share(share: float) -> str:
    return apart([share, 1.0], 1, percent)[share]
