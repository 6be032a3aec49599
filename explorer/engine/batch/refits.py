"""One recipe fitted to many tables, in one batch wherever that gives the very same models."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.stored import Stored, for_each
from explorer.engine.table.dataset import Dataset

MOST_TOGETHER = 10  # tables with no row in common: a round of boosting asks all rows of all


def refit(
    model: Any, data: Dataset, subsets: Iterable[Ints], count: int, progress: Any
) -> Iterator[Any]:
    """Yield what `model.fit(data.take(rows))` predicts with, for so many sets of rising `rows`."""
    width = max(4, 0 if data.classes is None else len(data.classes))
    forest, subsets = model.layers[0], iter(subsets)
    each = len(data) * (forest.members if forest else 1) * width
    size = int(np.clip(32 * arrays.BATCH // each, 1, MOST_TOGETHER)) if _alike(model) else 1
    for first in range(0, count, size):
        some = list(islice(subsets, size))
        team = [model.unlearnt(data.take(rows)) for rows in some]

        def report(done: float, total: float = 1, at: int = first, of: int = len(team)) -> None:
            progress(at + of * done / total, count)

        if len(team) == 1:
            team[0].fit(team[0].data, progress=report)
        else:
            _together(team, data, some, report)
        yield from team


def _alike(model: Any) -> bool:
    """Whether rows of weight 0 leave a model just as it would be without them.

    They do not if its pivot learns scales or edges, or if its sharpener draws lots among the rows.
    """
    sharpener = model.layers[1].with_state(search="exhaustive", features="all")
    return bool(sharpener.pivot.plain and not sharpener.by_chance)


def _together(fits: list[Any], data: Dataset, subsets: Sequence[Ints], report: Any) -> None:
    used = np.unique(np.concatenate(subsets))
    table, samples = data.take(used), [fit.member_rows() for fit in fits]
    weights = [np.zeros((len(own), len(used)), own.weights.dtype) for own in samples]
    for spread, own, rows in zip(weights, samples, subsets, strict=True):
        spread[:, used.searchsorted(rows)] = own.weights
    forest, sharpener = fits[0].layers[0], fits[0].layers[1].with_state()
    sharpener.prepare(table, np.ones(len(table)))
    dice = Dice(np.concatenate([own.dice.keys for own in samples]))
    columns = np.concatenate([own.columns for own in samples])
    everyone = replace(sharpener.whole(np.concatenate(weights), dice), columns=columns)
    stored = sharpener.sharpen(everyone, sharpener.searching(sharpener.menu(everyone), report))
    stored.soft = forest is not None and forest.vote == "soft"
    for i, (fit, own) in enumerate(zip(fits, samples, strict=True)):
        fit.keep([_Some(stored, i * len(own), len(own), stored.classes)])


@dataclass(eq=False, repr=False)
class _Some(Stored):
    """Some of the members of a batch, as far as predicting goes."""

    batch: Stored
    first: int
    members: int
    classes: int

    @property
    def sizes(self) -> Ints:
        return self.batch.sizes[self.first : self.first + self.members]

    def outputs(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self.batch.outputs(ask, self.first + member, rows)

    def ballots(self, ask: Ask, member: Ints, rows: Ints) -> Floats:
        return self.batch.ballots(ask, self.first + member, rows)

    def elect(self, mean_ballot: Floats, voters: Array, class_weights: Floats) -> Floats:
        return self.batch.elect(mean_ballot, voters, class_weights)


def predictions(fits: Iterable[Any], matrix: Floats) -> Iterator[Floats]:
    """Yield the outputs of each of `refit`'s models. Those of one batch are asked in one go."""
    batch: Stored | None = None
    for fit in fits:
        own = getattr(fit, "stored_", None)
        if not isinstance(own, _Some):
            yield fit.outputs(matrix)
            continue
        if own.batch is not batch:
            batch, ask = own.batch, fit.asking(matrix)
            outputs = list(for_each(batch.outputs, ask, batch.members, len(matrix)))
        yield outputs[own.first]
