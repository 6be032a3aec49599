"""One look for a split: the gap between the two best features, against the shrinking bound."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.tallies import TIE
from explorer.engine.steps.step import Step
from explorer.engine.streams.bound import bound, rows_needed
from explorer.engine.wording import amount, number, percent

NO_SPLIT = "no split"
VERDICTS = ("pure", "no gain", "bound", "nearly pure", "tie", "wait")
PURE, BOUND, TIED = map(VERDICTS.index, ("pure", "bound", "tie"))


def verdicts(counts: Floats, gains: Floats, epsilon: Floats, tau: float, purity: float) -> Ints:
    """Decide some checks, given a line of class counts and of features' gains for each."""
    # Not splitting is a runner too, and gains 0. So does a dropped feature.
    field = np.zeros((len(gains), gains.shape[1] + 1))
    np.fmax(gains, 0, out=field[:, 1:])
    field.sort()
    best, second = field[:, -1], field[:, -2]
    majority = counts.max(axis=1) / counts.sum(axis=1)
    rules = [
        majority == 1,  # pure
        best <= TIE,  # no gain
        best - second > epsilon,  # bound: split
        majority > purity,  # nearly pure: a tie here would split on noise
        epsilon < tau,  # tie: split
        majority > 0,  # wait
    ]
    return np.array(rules).argmax(axis=0)  # the first that holds


def poor(gains: Floats, epsilon: Floats) -> Bools:
    """Return the features that trail the best by more than ε: they will not catch up."""
    return np.fmax.reduce(gains, axis=1)[:, None] - gains > epsilon[:, None]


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

    @cached_property
    def n(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def epsilon(self) -> float:
        return float(bound(self.n, self.delta, self.R))

    @cached_property
    def ranking(self) -> list[tuple[int | None, float]]:
        """The best and the second best, each as (column, gain). Not splitting, None, gains 0."""
        field = {None: 0.0} | {j: g for j, g in enumerate(self.scores.tolist()) if g > TIE}
        podium: list[tuple[int | None, float]] = []
        while field and len(podium) < 2:
            good_enough = max(field.values()) - TIE
            column = next(j for j, gain in field.items() if gain >= good_enough)
            podium.append((column, field.pop(column)))
        return podium if len(podium) == 2 else podium * 2

    @cached_property
    def gap(self) -> float:
        (_, first), (_, second) = self.ranking
        return max(first - second, 0.0)

    @cached_property
    def verdict(self) -> str:
        """It splits on "bound" and "tie", and stays a leaf on any other verdict."""
        check = self.counts[None], self.scores[None], np.array([self.epsilon])
        return VERDICTS[verdicts(*check, self.tau, self.purity)[0]]

    @property
    def splits(self) -> bool:
        return self.verdict in ("bound", "tie")

    @property
    def poor(self) -> list[int]:
        return poor(self.scores[None], np.array([self.epsilon]))[0].nonzero()[0].tolist()

    # The rest puts it into words.

    @property
    def column(self) -> int | None:
        return self.ranking[0][0]

    @property
    def majority(self) -> float:
        return float(self.counts.max()) / self.n

    @property
    def best(self) -> str:
        return self._name(self.ranking[0][0])

    @property
    def second(self) -> str:
        return self._name(self.ranking[1][0])

    def _name(self, column: int | None) -> str:
        return NO_SPLIT if column is None else self.data.names[column]

    @property
    def gains(self) -> dict[str, float]:
        """The gain of every feature that is still in the race, best first."""
        field = zip(self.data.names, self.scores.tolist(), strict=True)
        return dict(sorted((pair for pair in field if pair[1] >= 0), key=lambda pair: -pair[1]))

    @cached_property
    def forecast(self) -> tuple[int, str] | None:
        """The further rows that it needs if the gap holds, and how it would then split."""
        if self.verdict != "wait" or max(self.gap, self.tau) <= TIE:
            return None
        short = rows_needed(max(self.gap, self.tau), self.delta, self.R) - self.n
        checks = max(math.ceil(short / self.grace), 1)
        return checks * self.grace, "bound" if self.gap >= self.tau else "tie"

    @cached_property
    def reason(self) -> str:
        """Why it splits, or why not."""
        gap, epsilon = apart(self.gap, self.epsilon)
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
                epsilon, tau = apart(self.epsilon, self.tau)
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


def apart(a: float, b: float) -> tuple[str, str]:
    """Print two numbers with just enough digits to show which is larger."""
    digits = next((d for d in range(3, 9) if number(a, d) != number(b, d)), 3)
    return number(round(a, 9), digits), number(b, digits)


def _share(share: float) -> str:
    return percent(share) if share < 0.999 else f"{math.floor(share * 1e4) / 100}%"
