"""Does the promise hold? Replay the root's decision on fresh streams, and count its mistakes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.streams.evaluation import Source
from explorer.engine.streams.hoeffding import DELTA
from explorer.engine.streams.hoeffding_tree import HoeffdingTree
from explorer.engine.streams.race import Race
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import listed, named, number, percent

DELTAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
VERY_LARGE = 200_000  # rows on which the truly best feature is judged
PARTS = 10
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
            f"δ = {number(self.delta)}: the bound split {self.by_bound} of {self.streams} "
            f"streams and was wrong on {self.wrong} ({percent(self.rate)}, 95% interval "
            f"{listed(map(percent, self.interval), 'to')}); ties forced {self.by_tie}, "
            f"{self.wrong_ties} of them wrong; {self.undecided} undecided."
        )


@dataclass(frozen=True, repr=False)
class Promise:
    truth: Race  # the root's race on a very large sample
    best: list[str]  # the features that even so many rows cannot tell from its leader
    outcomes: list[Outcome]
    source: str  # what the streams were

    @property
    def standing(self) -> str:
        truth = self.truth
        if len(self.best) > 1:
            return (
                f"On {truth.n:,} rows, {named(self.best, most=4)} are level: each is a right pick."
            )
        return f"On {truth.n:,} rows, {truth.best} leads {truth.second} by {number(truth.gap)}."

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __repr__(self) -> str:
        first = f"The root's first split, on {self.source}. {self.standing}"
        return "\n".join([first, *map(str, self.outcomes)])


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
    truth, best = _truth(stream, rules, seed=streams)

    decisions: dict[float, list[Race]] = {delta: [] for delta in deltas}
    for seed in range(streams):
        root = HoeffdingTree(**rules, grace=tree.grace, delta=min(deltas, default=0.5))
        for delta, race in _first_splits(root, _trial(stream, patience, seed), deltas).items():
            decisions[delta].append(race)
        if progress is not None:
            progress(seed + 1, streams)
    outcomes = [_outcome(delta, races, streams, best) for delta, races in decisions.items()]
    source = "fresh streams" if stream.table is None else "shuffles of the table, one lap each"
    return Promise(truth, best, outcomes, source)


def _trial(stream: Source, rows: int, seed: int) -> Dataset:
    if stream.table is None:
        return stream.sample(rows, seed)
    order = np.random.default_rng([stream.seed, seed]).permutation(len(stream.table))
    return stream.table.take(order[:rows])


def _truth(stream: Source, rules: dict[str, Any], seed: int) -> tuple[Race, list[str]]:
    """Return the root's race on very many rows, and the features that are level with its leader.

    Those trail it by less than three standard errors, which are measured on parts of the rows.
    A table is its own truth, with no error.
    """
    never = HoeffdingTree(**rules, grace=10**9)  # it is never checked, so it stays one leaf
    if stream.table is not None:
        truth, error = never.learn(stream.table).race(), np.zeros(1)
    else:
        parts = []
        for part in range(PARTS):
            rows = stream.sample(VERY_LARGE // PARTS, seed=seed + part)
            parts.append(replace(never.learn(rows)).learn(rows).race().scores)
        truth = never.race()
        leads = np.array(parts)[:, [truth.scores.argmax()]] - parts
        error = leads.std(axis=0, ddof=1) / math.sqrt(PARTS)
    level = truth.scores.max() - truth.scores <= 3 * error + 1e-9
    return truth, [truth.data.names[column] for column in level.nonzero()[0]]


def _first_splits(root: HoeffdingTree, rows: Dataset, deltas: list[float]) -> dict[float, Race]:
    """δ changes only the verdict, not the gains: so one run of the most cautious serves all."""
    splits: dict[float, Race] = {}
    for race in root.watch(rows):
        assert isinstance(race, Race)
        for delta in set(deltas) - set(splits):
            if (judged := race.judged(delta=delta)).splits:
                splits[delta] = judged
        if race.splits:
            break
    return splits


def _outcome(delta: float, races: list[Race], streams: int, best: list[str]) -> Outcome:
    count = Counter((race.verdict, race.best not in best) for race in races)
    by_bound, by_tie = (count[how, False] + count[how, True] for how in ("bound", "tie"))
    rows = float(np.median([race.n for race in races])) if races else math.nan
    return Outcome(delta, streams, by_bound, count["bound", True], by_tie, count["tie", True], rows)
