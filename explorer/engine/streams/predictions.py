"""What a leaf answers: its commonest class, naive Bayes, or whichever of them has done better."""

import numpy as np

from explorer.engine.arrays import Floats, Ints, one_hot
from explorer.engine.batch.runs import Runs, group
from explorer.engine.streams.leaves import ASLEEP, Leaves
from explorer.engine.streams.legs import before, running
from explorer.engine.streams.rows import Arrivals


def shares(counts: Floats) -> Floats:
    """Return the share of each class; equal shares where there are no counts."""
    counts = counts + ~counts.any(axis=-1, keepdims=True)
    return counts / counts.sum(axis=-1, keepdims=True)


def leader(scores: Floats, floor: float) -> Ints:
    """Return each row's first class with the highest score; −1 if none is above the floor."""
    best, found = np.full(scores.shape[1], floor), np.full(scores.shape[1], -1)
    for c, score in enumerate(scores):
        found += (score > best + 1e-12) * (c - found)
        np.maximum(best, score, out=best)
    return found


def naive_bayes(leaves: Leaves, rows: Arrivals, counts: Floats) -> Floats:
    """Return ln[(n_c + 1) · Π P(value | class)] for the classes counted: classes × rows."""
    score = np.log(counts + 1)
    for observer in leaves.observers:
        score += observer.log_likelihood(rows, counts, leaves.seen)
    return np.where(counts > 0, score, -np.inf)


def probabilities(leaves: Leaves, rule: str, seats: Ints, X: Floats) -> Floats:
    """Return the class probabilities of rows that are not to be learnt."""
    answer, page = shares(leaves.counts).take(seats, axis=0), leaves.page[seats]
    if rule == "majority":
        return answer
    trusted = leaves.counted.any(axis=1) & (leaves.lead >= 0)
    if len(which := ((page != ASLEEP) & trusted[page]).nonzero()[0]):
        pages, order, runs = group(page[which])
        which, nothing = which[order], np.zeros(len(which))
        rows = leaves.arrivals(pages, runs, X[which], nothing.astype(int), nothing)
        score = naive_bayes(leaves, rows, rows.each(leaves.counted))
        answer[which] = shares(np.exp(score - score.max(axis=0)).T)
    return answer


def majority_guesses(counts: Floats, runs: Runs, ones: Floats) -> Ints:
    """Guess a run of rows at each of some leaves, each row from just those ahead of it."""
    return leader(before(runs, counts.T, ones), floor=0.0)


def guesses(leaves: Leaves, rule: str, seats: Ints, rows: Arrivals) -> tuple[Ints, Floats | None]:
    """Do the same by any rule, at active leaves. If adaptive, give Bayes' lead after each row."""
    ones = one_hot(rows.y, rows.weight, leaves.classes)
    majority = majority_guesses(leaves.counts[seats], rows.runs, ones)
    if rule == "majority":
        return majority, None
    counts = before(rows.runs, leaves.counted[rows.pages].T, ones)
    bayes = leader(naive_bayes(leaves, rows, counts), floor=-np.inf)
    bayes = np.where(bayes < 0, majority, bayes)
    if rule == "bayes":
        return bayes, None
    won = rows.weight * (1 * (bayes == rows.y) - (majority == rows.y))
    lead = running(rows.runs, leaves.lead[rows.pages], won)
    return np.where(lead - won >= 0, bayes, majority), lead
