"""What a leaf answers: its commonest class, naive Bayes, or whichever of them has done better."""

import numpy as np

from explorer.engine.arrays import Floats, Ints, first_largest
from explorer.engine.streams.leaves import Leaves
from explorer.engine.streams.observer import Arrivals
from explorer.engine.streams.rows import Rows, before, one_hot


def shares(counts: Floats) -> Floats:
    """Return the share of each class; equal shares where there are no counts."""
    counts = counts + ~counts.any(axis=-1, keepdims=True)
    return counts / counts.sum(axis=-1, keepdims=True)


def naive_bayes(leaves: Leaves, rows: Arrivals, counts: Floats) -> Floats:
    """Return P(class | row) ∝ (n_c + 1) · Π P(value | class), among the classes counted."""
    score = np.log(counts + 1)
    for observer in leaves.observers:
        score += observer.log_likelihood(rows, counts, leaves.seen)
    score[counts == 0] = -1e305  # below any that a counted class can have
    return shares(np.exp(score - score.max(axis=1, keepdims=True)))


def probabilities(leaves: Leaves, rule: str, seats: Ints, X: Floats) -> Floats:
    """Return the class probabilities of rows that are not to be learnt."""
    answer = shares(leaves.counts[seats])
    if rule != "majority":
        awake, rows = leaves.arrivals(seats, X)
        counts = leaves.counted[rows.page]
        trusted = counts.any(axis=1) & (leaves.lead[rows.page] >= 0)
        answer[awake[trusted]] = naive_bayes(leaves, rows, counts)[trusted]
    return answer


def guess_then_count(leaves: Leaves, rule: str, seats: Ints, rows: Rows) -> None:
    """Guess each row from just the rows ahead of it, and then count it."""
    ones = one_hot(rows.y, rows.weight, leaves.classes)
    counts = before(leaves.counts, seats, ones)
    rows.guess[:] = np.where(counts.any(axis=1), first_largest(counts), -1)
    awake, active = leaves.arrivals(seats, rows.X, rows.y, rows.weight)

    if rule != "majority" and len(awake):
        majority, counts = rows.guess[awake], before(leaves.counted, active.page, ones[awake])
        bayes = first_largest(naive_bayes(leaves, active, counts))
        bayes = np.where(counts.any(axis=1), bayes, majority)
        if rule == "adaptive":
            won = rows.weight[awake] * (1 * (bayes == active.y) - (majority == active.y))
            bayes = np.where(before(leaves.lead, active.page, won) >= 0, bayes, majority)
            np.add.at(leaves.lead, active.page, won)
        rows.guess[awake] = bayes

    np.add.at(leaves.counts.reshape(-1), seats * leaves.classes + rows.y, rows.weight)
    leaves.observe(active)
