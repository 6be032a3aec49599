"""What a leaf answers: its commonest class, naive Bayes, or whichever of them has done better."""

import numpy as np

from explorer.engine.arrays import Floats, Ints, Runs, group
from explorer.engine.streams.leaves import ASLEEP, Leaves
from explorer.engine.streams.legs import before
from explorer.engine.streams.observer import Arrivals
from explorer.engine.streams.rows import Rows, one_hot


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


def guess_then_count(
    leaves: Leaves, rule: str, seats: Ints, runs: Runs, rows: Rows, which: Ints
) -> None:
    """Guess a run of rows at each seat, each from just those ahead of it. Count their classes."""
    y, weight = rows.y[which], rows.weight[which]
    ones = one_hot(y, weight, leaves.classes)
    guess = leader(before(runs, leaves.counts[seats].T, ones), floor=0.0)
    leaves.counts[seats] += runs.each(np.add, ones).T

    if rule != "majority" and len(awake := (leaves.page[seats] != ASLEEP).nonzero()[0]):
        own, pages, runs = runs.items(awake), leaves.page[seats[awake]], Runs(runs.sizes[awake])
        active = leaves.arrivals(pages, runs, rows.X.take(which[own], axis=0), y[own], weight[own])
        counts = before(runs, leaves.counted[pages].T, ones.take(own, axis=1))
        majority, bayes = guess[own], leader(naive_bayes(leaves, active, counts), floor=-np.inf)
        bayes = np.where(bayes < 0, majority, bayes)
        if rule == "adaptive":
            won = active.weight * (1 * (bayes == active.y) - (majority == active.y))
            bayes = np.where(before(runs, leaves.lead[pages], won) >= 0, bayes, majority)
            leaves.lead[pages] += runs.each(np.add, won)
        guess[own] = bayes
    rows.guess[which] = guess
