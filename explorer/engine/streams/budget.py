"""Memory: only the most promising leaves may keep statistics. The others sleep."""

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.streams.leaves import ASLEEP, Leaves

EVERY = 1000  # rows between two rankings of the leaves, besides the one after each split
NUMBER = 8  # bytes
NODE = 1500  # bytes, about, for a node's Python objects


def promise(leaves: Leaves, seats: Ints, row: int) -> Floats:
    """Return reach × error: the share of the whole stream that each leaf gets wrong.

    No split of the leaf could lower the tree's error by more.
    """
    counts = leaves.counts[seats]
    return (counts.sum(axis=1) - counts.max(axis=1)) / np.maximum(row - leaves.since[seats], 1)


def feature_bytes(leaves: Leaves) -> Ints:
    """Return what an active leaf spends on each feature."""
    sizes = np.zeros(len(leaves.known.features), dtype=int)
    for observer in leaves.observers:
        sizes[observer.columns] = NUMBER * observer.numbers(leaves.seen)
    return sizes


def leaf_bytes(leaves: Leaves, seats: Ints) -> Ints:
    """Return what each leaf's statistics take or, if it is asleep, would take on waking."""
    pages = leaves.page[seats]
    return (~leaves.dropped[pages] | (pages == ASLEEP)[:, None]) @ feature_bytes(leaves)


def in_use(leaves: Leaves) -> int:
    """Return the bytes that the nodes and the live counters take."""
    seats = np.fromiter(leaves.sitting, int)
    return NODE * leaves.nodes + int(leaf_bytes(leaves, seats[leaves.page[seats] != ASLEEP]).sum())


def ration(
    leaves: Leaves, max_active: int | None, memory: int | None, row: int
) -> tuple[list[int], list[int]]:
    """Leave just the most promising leaves active. Return the seats put to sleep, and woken."""
    seats = np.fromiter(leaves.sitting, int)  # oldest first, so that they win ties
    seats = seats[np.argsort(-promise(leaves, seats, row).round(12), kind="stable")]
    best = seats[:max_active]
    if memory is not None:  # as nodes fill it, ever fewer leaves fit
        spare = memory - NODE * (leaves.nodes + 2)  # the next split's children must fit too
        best = best[leaf_bytes(leaves, best).cumsum() <= spare]
    rest = seats[len(best) :]
    slept = rest[leaves.page[rest] != ASLEEP].tolist()
    woken = best[leaves.page[best] == ASLEEP].tolist()
    for seat in slept:
        leaves.sleep(seat)
    for seat in woken:
        leaves.wake(seat)
    return slept, woken
