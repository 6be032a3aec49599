"""Does the promise hold? Replay the root's decision on fresh streams, and count its mistakes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.streams.bound import DELTA
from explorer.engine.streams.hoeffding import HoeffdingTree, grow
from explorer.engine.streams.queues import Check
from explorer.engine.streams.race import Race
from explorer.engine.streams.source import Source
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import listed, percent

DELTAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
VERY_LARGE = 200_000  # rows on which the truly best feature is judged
_COUNT = Option(1, "", "", int, low=1)


def wilson(count: int, trials: int, z: float = 1.96) -> tuple[float, float]:
    """Return a 95% interval for a chance, which stays honest when the count is 0."""
    middle = (count + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(count * (trials - count) / trials + z**2 / 4) / (trials + z**2)
    return max(middle - half, 0.0), min(middle + half, 1.0)


@dataclass(frozen=True)
class Outcome:
    """What the roots of all the streams did, for one δ."""

    delta: float
    streams: int
    by_bound: int
    wrong: int  # splits won by the bound that picked the wrong feature: all that δ speaks of
    by_tie: int
    wrong_ties: int
    rows: float  # the median number of rows before a split; NaN if none came

    @property
    def undecided(self) -> int:
        return self.streams - self.by_bound - self.by_tie

    @property
    def rate(self) -> float:
        """The share of all streams on which the bound picked the wrong feature."""
        return self.wrong / self.streams

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wrong, self.streams)

    def __str__(self) -> str:
        return (
            f"δ = {self.delta:g}: the bound split {self.by_bound} of {self.streams} streams and "
            f"was wrong on {self.wrong} ({percent(self.rate)}, 95% interval "
            f"{listed(map(percent, self.interval), 'to')}); ties forced {self.by_tie}, "
            f"{self.wrong_ties} of them wrong; {self.undecided} undecided."
        )


@dataclass(frozen=True, repr=False)
class Promise:
    truth: Race  # the root's race on a very large sample
    outcomes: list[Outcome]

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __repr__(self) -> str:
        lead = f"{self.truth.best} leads {self.truth.second} by {self.truth.gap:.4f}"
        return "\n".join([f"On {self.truth.n:,} rows, {lead}.", *map(str, self.outcomes)])


def promise(
    stream: Source,
    tree: HoeffdingTree | None = None,
    deltas: Sequence[float] = DELTAS,
    streams: int = 200,
    patience: int = 5000,
    progress: Progress | None = None,
) -> Promise:
    """Run the root of `tree` on fresh streams, for each δ, for at most `patience` rows each."""
    tree = tree or HoeffdingTree()
    deltas = [DELTA.check("delta", delta) for delta in deltas]
    _COUNT.check("streams", streams)
    _COUNT.check("patience", patience)
    rules = {name: getattr(tree, name) for name in ("tau", "measure", "numeric", "purity")}
    never = HoeffdingTree(**rules, grace=VERY_LARGE + 1)
    for seed in range(10):  # in parts, to need little memory
        never.learn(stream.sample(VERY_LARGE // 10, seed=streams + seed))
    truth = never.race()

    decisions: dict[float, list[Race]] = {delta: [] for delta in deltas}
    for seed in range(streams):
        root = HoeffdingTree(**rules, grace=tree.grace, delta=min(deltas, default=0.5))
        for delta, race in _first_splits(root, stream.sample(patience, seed), deltas).items():
            decisions[delta].append(race)
        if progress is not None:
            progress(seed + 1, streams)
    return Promise(truth, [_outcome(d, races, streams, truth) for d, races in decisions.items()])


def _first_splits(root: HoeffdingTree, rows: Dataset, deltas: list[float]) -> dict[float, Race]:
    """δ changes only the verdict, not the gains: so one run of the most cautious serves all."""
    splits: dict[float, Race] = {}
    for race in root.watch(rows):
        assert isinstance(race, Race)
        check = Check(race.counts, race.scores, race.thresholds)
        for delta in set(deltas) - set(splits):
            ((*_, verdict),) = grow([check], race.R, delta, race.tau, race.purity)
            if (judged := replace(race, verdict=verdict)).splits:
                splits[delta] = judged
        if race.splits:
            break
    return splits


def _outcome(delta: float, races: list[Race], streams: int, truth: Race) -> Outcome:
    best = truth.ranking[0][1]
    count = Counter((race.verdict, truth.gains[race.best] < best - 1e-9) for race in races)
    by_bound, by_tie = (count[how, False] + count[how, True] for how in ("bound", "tie"))
    rows = float(np.median([race.n for race in races])) if races else math.nan
    return Outcome(delta, streams, by_bound, count["bound", True], by_tie, count["tie", True], rows)
