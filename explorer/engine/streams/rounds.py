"""Count many rows, and run every check that falls among them. See `legs` for how."""

from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints, Runs, group
from explorer.engine.streams import predictions
from explorer.engine.streams.bound import hoeffding_bound
from explorer.engine.streams.leaves import ASLEEP, Leaves
from explorer.engine.streams.legs import Legs
from explorer.engine.streams.race import BOUND, TIED, Race, poor, verdicts
from explorer.engine.streams.rows import Rows

if TYPE_CHECKING:
    from explorer.engine.streams.hoeffding import HoeffdingTree

Check = tuple[int, int, Race]  # the row at which it fell, the leaf's seat, and the race


def play(
    tree: "HoeffdingTree", rows: Rows, seats: Ints, todo: Ints, again: bool
) -> tuple[list[Check], Ints]:
    """Take each leaf's rows among `todo`, as far as its first check that changes anything.

    Return each leaf's latest check, and the rows that are left. Rows that come `again` are in the
    class counts already, and were guessed.
    """
    leaves = tree.leaves_
    seat, order, runs = group(seats[todo])
    todo, number = todo[order], leaves.number[seat].repeat(runs.sizes)
    weight = rows.weight[todo]
    if again:  # such a row counts only at a leaf that has been born since
        weight *= number > rows.newest[todo]

    # A sleeping leaf takes all its rows. An active one looks ahead, to see where it must stop.
    taken, checks = runs.sizes.copy(), []
    if len(awake := (leaves.page[seat] != ASLEEP).nonzero()[0]):
        pages = leaves.page[seat[awake]]
        n = leaves.counted[pages].sum(axis=1)
        taken[awake] = np.minimum(taken[awake], _reach(tree, pages, n))
        near = _firsts(runs, awake, taken)
        legs = Legs.of(pages, Runs(taken[awake]), weight[near], n, tree.grace)
        ahead = leaves.ahead(legs, rows, todo[near], weight[near])
        final, races = _run_checks(tree, legs, ahead, seat[awake])
        taken[awake] = legs.rows.ends[final] - legs.rows.starts[legs.of_leaf.starts]
        checks = [(int(todo[near[place]]), own, race) for place, own, race in races]

    done = _firsts(runs, np.arange(len(seat)), taken)
    if not again:
        predictions.guess_then_count(leaves, tree.leaves, seat, Runs(taken), rows, todo[done])
    if len(awake):  # only now, as the guesses start from the statistics as they were
        leaves.adopt(ahead, final, pages)
    rows.newest[todo[done]] = np.maximum(rows.newest[todo[done]], number[done])
    return checks, np.delete(todo, done) if len(done) < len(todo) else todo[:0]


def _run_checks(
    tree: "HoeffdingTree", legs: Legs, ahead: Leaves, seats: Ints
) -> tuple[Ints, list[Check]]:
    """Return the last leg that stands for each leaf, and its latest check up to there."""
    checked = legs.checked.nonzero()[0]
    counts = ahead.counted[checked]
    gains, thresholds = ahead.best_splits(checked, tree.impurity)

    stops = ~tree.leaves_.foreseeable(legs.page)
    stops[checked] |= _decisive(tree, counts, gains)
    stops[legs.of_leaf.ends - 1] = True
    final = stops.nonzero()[0]
    final = final[final.searchsorted(legs.of_leaf.starts)]

    latest = final - ~legs.checked[final]  # only a leaf's very last leg can lack a check
    has_one, checks = latest >= legs.of_leaf.starts, []
    for leg, seat in zip(latest[has_one].tolist(), seats[has_one].tolist(), strict=True):
        i = checked.searchsorted(leg)
        standing = counts[i].copy(), gains[i].copy(), thresholds[i].copy()
        race = tree.race_of(int(ahead.number[seat]), *standing)
        checks.append((int(legs.rows.ends[leg]) - 1, seat, race))
    return final, checks


def _firsts(runs: Runs, which: Ints, counts: Ints) -> Ints:
    """Return the first so many items of some runs."""
    some = Runs(counts[which])
    return np.arange(some.ends[-1]) + (runs.starts[which] - some.starts).repeat(some.sizes)


def _reach(tree: "HoeffdingTree", pages: Ints, n: Floats) -> Floats:
    """Return how many rows to look ahead. Those past a split are tallied in vain."""
    tie = (hoeffding_bound(1, tree.delta, tree.R) / max(tree.tau, 1e-9)) ** 2
    reach = np.minimum(np.where(n < tie, tie - n + tree.grace, np.inf), 2 * n + 20 * tree.grace)
    return np.where(tree.leaves_.foreseeable(pages), reach, tree.grace)


def _decisive(tree: "HoeffdingTree", counts: Floats, gains: Floats) -> Bools:
    epsilon = hoeffding_bound(counts.sum(axis=1), tree.delta, tree.R)
    verdict = verdicts(counts, gains, epsilon, tree.tau, tree.purity)
    dropping = tree.drop_poor and poor(gains, epsilon).any(axis=1)
    return (verdict == BOUND) | (verdict == TIED) | dropping
