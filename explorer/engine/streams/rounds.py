"""Count many rows, and run every check that falls among them. See `legs` for how."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Floats, Ints, Runs
from explorer.engine.streams import predictions
from explorer.engine.streams.bound import bound
from explorer.engine.streams.leaves import ASLEEP, Leaves
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.race import BOUND, TIED, VERDICTS, Race, poor, verdicts
from explorer.engine.streams.rows import Rows, one_hot
from explorer.engine.streams.sprout import Sprout

if TYPE_CHECKING:
    from explorer.engine.streams.hoeffding import HoeffdingTree

Queues = dict[int, Ints]  # by seat: the rows that a leaf has yet to count, in order
Check = tuple[int, int, Race]  # the row at which it fell, the leaf's seat, and the race


def play(
    tree: "HoeffdingTree", rows: Rows, queues: Queues, again: bool
) -> tuple[list[Check], Queues]:
    """Take each leaf's queue as far as its first check that changes anything.

    Return each leaf's latest check, and the rows that are left. Rows that come `again` are in the
    class counts already, and were guessed.
    """
    leaves = tree.leaves_
    if asleep := {seat: own for seat, own in queues.items() if leaves.page[seat] == ASLEEP}:
        _count_asleep(leaves, rows, asleep, again)
        if not (queues := {seat: own for seat, own in queues.items() if seat not in asleep}):
            return [], {}

    seats = np.fromiter(queues, int)
    pages = leaves.page[seats]
    counted = leaves.counted[pages]
    n = counted.sum(axis=1)
    reaches = zip(queues.values(), _reach(tree, pages, n).tolist(), strict=True)
    near, runs = _lined_up([queue[:reach] for queue, reach in reaches])
    weight = rows.weight[near]
    if again:  # such a row counts only at a leaf that has been born since
        weight *= leaves.number[seats].repeat(runs.sizes) > rows.newest[near]
    arrivals = leaves.arrivals(pages, runs, rows.X.take(near, axis=0), rows.y[near], weight)
    legs = Legs.of(arrivals, n, tree.grace)
    ahead = leaves.ahead(legs, arrivals)
    final, races = _run_checks(tree, legs, ahead, seats)
    stops = legs.rows.ends[final]

    if not again:  # a row past its leaf's stop is guessed anew in the next round
        rows.guess[near], lead = predictions.guesses(leaves, tree.leaves, seats, arrivals)
        leaves.counts[seats] += ahead.counted[final] - counted
        if lead is not None:
            leaves.lead[pages] = lead[stops - 1]
    leaves.adopt(ahead, final, pages)  # only now, as the guesses start from the old statistics

    left = {}
    for (seat, queue), taken in zip(queues.items(), (stops - runs.starts).tolist(), strict=True):
        if tree.rescan:
            _mark(rows, queue[:taken], leaves.number[seat])
        if taken < len(queue):
            left[seat] = queue[taken:]
    return [(int(near[place]), seat, race) for place, seat, race in races], left


def _count_asleep(leaves: Leaves, rows: Rows, queues: Queues, again: bool) -> None:
    """A sleeping leaf has no checks, so it takes all its rows."""
    seats, (which, runs) = np.fromiter(queues, int), _lined_up([*queues.values()])
    if not again:
        ones = one_hot(rows.y[which], rows.weight[which], leaves.classes)
        rows.guess[which] = predictions.majority_guesses(leaves.counts[seats], runs, ones)
        leaves.counts[seats] += runs.each(np.add, ones).T
    _mark(rows, which, leaves.number[seats].repeat(runs.sizes))


def _lined_up(queues: list[Ints]) -> tuple[Ints, Runs]:
    return np.concatenate(queues), Runs(np.fromiter(map(len, queues), int))


def _mark(rows: Rows, which: Ints, leaf: Ints) -> None:
    """Note who has had these rows, so that no rescan counts them there again."""
    rows.newest[which] = np.maximum(rows.newest[which], leaf)


def _reach(tree: "HoeffdingTree", pages: Ints, n: Floats) -> Ints:
    """Return how many rows to look ahead. Those past a split are tallied in vain."""
    tie = (bound(1, tree.delta, tree.R) / max(tree.tau, 1e-9)) ** 2
    reach = np.minimum(np.where(n < tie, tie - n + tree.grace, np.inf), 2 * n + 20 * tree.grace)
    return np.where(tree.leaves_.foreseeable(pages), reach, tree.grace).astype(int)


def _run_checks(
    tree: "HoeffdingTree", legs: Legs, ahead: Leaves, seats: Ints
) -> tuple[Ints, list[Check]]:
    """Return the last leg that stands for each leaf, and its latest check up to there."""
    checked, last = legs.checked.nonzero()[0], legs.of_leaf.ends - 1
    if not len(checked):
        return last, []
    counts = ahead.counted[checked]
    gains, thresholds = ahead.best_splits(checked, tree.impurity)
    epsilon = bound(counts.sum(axis=1), tree.delta, tree.R)
    verdict = verdicts(counts, gains, epsilon, tree.tau, tree.purity)

    stops = ~tree.leaves_.foreseeable(legs.page)
    dropping = tree.drop_poor and poor(gains, epsilon).any(axis=1)
    stops[checked] |= (verdict == BOUND) | (verdict == TIED) | dropping
    stops[last] = True
    final = stops.nonzero()[0]
    final = final[final.searchsorted(legs.of_leaf.starts)]

    latest = final - ~legs.checked[final]  # only a leaf's very last leg can lack a check
    has_one, checks = latest >= legs.of_leaf.starts, []
    for leg, seat in zip(latest[has_one].tolist(), seats[has_one].tolist(), strict=True):
        i = checked.searchsorted(leg)
        standing = counts[i].copy(), gains[i].copy(), thresholds[i].copy()
        race = tree.race_of(int(ahead.number[seat]), *standing)
        race.verdict = VERDICTS[verdict[i]]  # spares it working that out again
        checks.append((int(legs.rows.ends[leg]) - 1, seat, race))
    return final, checks


def check_by_check(
    leaves: Leaves, top: Sprout, rows: Rows, again: bool
) -> Iterator[tuple[Rows, Queues]]:
    """Yield lots of rows, each ending where some leaf is due for a check, and their queues."""
    seats, start = top.seats(rows.X), 0
    while start < len(rows):
        wait, queues = leaves.waits().data, defaultdict(list)
        later = seats[start:].data, rows.weight[start:].data, rows.newest[start:].data
        for i, (seat, weight, newest) in enumerate(zip(*later, strict=True)):
            queues[seat].append(i)
            if not again or leaves.number[seat] > newest:
                wait[seat] -= weight
            if wait[seat] <= 0:
                break
        leaf, stop = leaves.sitting[seat], start + i + 1
        yield rows[start:stop], {seat: np.array(queue) for seat, queue in queues.items()}
        if leaf.children:
            moving = stop + (seats[stop:] == seat).nonzero()[0]
            seats[moving] = leaf.seats(rows.X[moving])
        start = stop
