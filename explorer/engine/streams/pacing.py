"""Two paces at which rounds are adopted: each leaf as far as it can go, or all in step.

Both yield checks, and expect the tree to have obeyed each before it asks for the next.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import BATCH, Bools, Ints, one_hot
from explorer.engine.batch.runs import Runs, group
from explorer.engine.streams.bound import bound
from explorer.engine.streams.leaves import ASLEEP, Leaves
from explorer.engine.streams.predictions import majority_guesses
from explorer.engine.streams.race import Race
from explorer.engine.streams.rounds import Round
from explorer.engine.streams.rows import Rows
from explorer.engine.streams.sprout import Sprout

if TYPE_CHECKING:
    from explorer.engine.streams.hoeffding import HoeffdingTree

Check = tuple[int, Sprout, Race]  # the row at which it fell, the leaf, and the race
LOTS = 24  # the most checks to look ahead to, in step. Those past a split are run in vain


def all_at_once(tree: "HoeffdingTree", top: Sprout, rows: Rows, again: bool) -> Iterator[Check]:
    """Let each leaf run on to its first check that changes anything. No leaf may be asleep.

    Of a leaf's checks in one round, only the latest is yielded.
    """
    leaves, queues = tree.leaves_, top.queues(rows.X, np.arange(len(rows)))
    while queues:
        seats = np.fromiter(queues, int)
        reaches = zip(queues.values(), _reach(tree, leaves.page[seats]).tolist(), strict=True)
        near = [queue[:reach] for queue, reach in reaches]
        runs = Runs(np.fromiter(map(len, near), int))
        played = Round(tree, rows, seats, np.concatenate(near), runs, again)

        legs = played.legs
        stops = played.decisive | ~leaves.foreseeable(legs.page)
        stops[legs.of_leaf.ends - 1] = True
        final = stops.nonzero()[0]
        final = final[final.searchsorted(legs.of_leaf.starts)]
        played.adopt(final)

        waiting, taken = [], (legs.rows.ends[final] - runs.starts).tolist()
        for (seat, queue), count in zip(queues.items(), taken, strict=True):
            if tree.rescan:
                rows.mark(queue[:count], leaves.number[seat])
            if count < len(queue):
                waiting.append((leaves.sitting[seat], queue[count:]))
        latest = final - ~legs.checked[final]  # only a leaf's very last leg can lack a check
        for leg in latest[latest >= legs.of_leaf.starts].tolist():
            yield int(played.last_row[leg]), leaves.sitting[played.seat[leg]], played.race(leg)

        queues = {}
        for node, queue in waiting:  # one that has split passes its rows on to its children
            queues |= node.queues(rows.X, queue)


def _reach(tree: "HoeffdingTree", pages: Ints) -> Ints:
    """Return how many rows to look ahead. Those past a split are tallied in vain."""
    n = tree.leaves_.counted[pages].sum(axis=1)
    tie = (bound(1, tree.delta, tree.R) / max(tree.tau, 1e-9)) ** 2
    reach = np.minimum(np.where(n < tie, tie - n + tree.grace, np.inf), 2 * n + 20 * tree.grace)
    return np.where(tree.leaves_.foreseeable(pages), reach, tree.grace).astype(int)


def in_step(
    tree: "HoeffdingTree", top: Sprout, rows: Rows, again: bool
) -> Iterator[tuple[Rows, list[Check]]]:
    """Learn *lots* of rows, each ending at some leaf's check. Yield each lot, and that check."""
    leaves, seats = tree.leaves_, top.seats(rows.X)
    while len(rows):
        ends = _lot_ends(leaves, rows, seats, again)
        asleep = leaves.page[seats[: ends[-1]]] == ASLEEP
        sleeping = asleep.any() and not again  # whether sleeping leaves have rows to count
        if sleeping:
            _guess_asleep(leaves, rows, *_lined_up(seats, asleep))
        played, lot_of_leg = None, np.zeros(0, dtype=int)
        if not asleep.all():
            awake, which, runs = _lined_up(seats, ~asleep)
            lot_of_row = np.searchsorted(ends, which, side="right")
            played = Round(tree, rows, awake, which, runs, again, lot_of_row)
            lot_of_leg = lot_of_row[played.legs.rows.ends - 1]

        for i, (start, stop) in enumerate(pairwise([0, *ends])):
            lot, checks, decisive = rows[start:stop], [], False
            if sleeping:
                own = asleep[start:stop]
                np.add.at(leaves.counts, (seats[start:stop][own], lot.y[own]), lot.weight[own])
            if tree.rescan:
                lot.mark(slice(None), leaves.number[seats[start:stop]])
            if played and len(legs := (lot_of_leg == i).nonzero()[0]):
                played.adopt(legs)
                for leg in legs[played.legs.checked[legs]].tolist():  # at most one
                    checks = [(len(lot) - 1, leaves.sitting[played.seat[leg]], played.race(leg))]
                    decisive = played.decisive[leg]
            yield lot, checks
            if decisive:
                break

        rows, seats, seat = rows[stop:], seats[stop:], seats[stop - 1]
        if decisive:  # the leaf may have split
            moving = (seats == seat).nonzero()[0]
            seats[moving] = checks[0][1].seats(rows.X[moving])


def _lot_ends(leaves: Leaves, rows: Rows, seats: Ints, again: bool) -> list[int]:
    """Return after how many rows each of the next checks falls; or the end, if that comes first."""
    active = leaves.page[list(leaves.sitting)]
    active = active[active != ASLEEP]
    # A lot may need a page for every active leaf.
    room = 4 * BATCH // max(len(active) * leaves.page_size, 1)
    lots = min(room, LOTS) if leaves.foreseeable(active).all() else 1
    wait, ends = leaves.waits().data, []
    for i, (seat, weight) in enumerate(zip(seats.data, rows.weight.data, strict=True)):
        if not again or leaves.number[seat] > rows.newest[i]:
            wait[seat] -= weight
        if wait[seat] <= 0:
            wait[seat] = wait[seat] % leaves.grace or leaves.grace
            ends.append(i + 1)
            if len(ends) >= lots:
                return ends
    return ends if ends[-1:] == [len(rows)] else [*ends, len(rows)]


def _lined_up(seats: Ints, chosen: Bools) -> tuple[Ints, Ints, Runs]:
    """Return the seats that some of the first rows reach, and those rows: a run for each."""
    which = chosen.nonzero()[0]
    distinct, order, runs = group(seats[which])
    return distinct, which[order], runs


def _guess_asleep(leaves: Leaves, rows: Rows, seats: Ints, which: Ints, runs: Runs) -> None:
    ones = one_hot(rows.y[which], rows.weight[which], leaves.classes)
    rows.guess[which] = majority_guesses(leaves.counts[seats], runs, ones)
