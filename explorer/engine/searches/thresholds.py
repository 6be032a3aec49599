"""The best threshold on a response: sort the rows once, and score every gap between them."""

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.questions import UNDECIDED, Questions
from explorer.engine.batch.runs import Runs, edges
from explorer.engine.searches.trial import Trial

_EITHER_SIDE = np.array([[0], [1]])


def scan(trial: Trial, ranks: Array, every_cut: bool = False) -> tuple[Ints, Ints, Floats, Runs]:
    """Return the items in order of rank, the places to cut after, their scores and their nodes."""
    batch = trial.batch
    keys, order = batch.order_within(ranks)
    gap = edges(keys)
    cut = gap[1:]  # never between equal values
    if trial.goal.at_borders and not every_cut:
        # Nor between two rows of one class, unless either shares its value with other rows.
        outcome, shares = batch.outcome.take(order), ~(gap[:-1] & gap[1:])
        cut[:-1] &= (outcome[:-1] != outcome[1:]) | shares[:-1] | shares[1:]
    cut[batch.ends - 1] = True  # no cut at all, but it gives every node an entry
    after = cut.nonzero()[0]
    scores = trial.goal.along(batch, order, after)
    cuts = Runs(batch.each(np.add, cut))
    scores[cuts.ends - 1] = -np.inf
    return order, after, scores, cuts


def best_cut(trial: Trial, ranks: Array) -> tuple[Floats, Ints]:
    """Return each node's best score, and the items just below and just above that cut."""
    order, after, scores, cuts = scan(trial, ranks)
    if trial.asker.record is not None:  # the cuts that were skipped count as tried
        skips = trial.goal.at_borders
        trial.asker.count(scan(trial, ranks, every_cut=True)[2] if skips else scores)
    best = cuts.first_best(scores, trial.batch.tie)
    return scores.take(best), order.take(after.take(best) + _EITHER_SIDE, mode="clip")


def best_threshold(trial: Trial) -> Questions:
    def cut(trial: Trial, ranks: Array, missing: Ints) -> Questions:
        score, neighbours = best_cut(trial, ranks)
        threshold = midpoint(*trial.response_of(neighbours.ravel()).reshape(2, -1))
        return Questions.cuts(trial.parameters, score, threshold, missing)

    # Missing values have rank 0, so the first scan sends them left.
    ranks = trial.asker.pivot.ranks(trial)
    left = cut(trial, ranks, np.full(len(trial.batch), UNDECIDED))
    if ranks.all():
        return left

    gaps = trial.batch.each(np.minimum, ranks) == 0
    nodes = gaps.nonzero()[0]
    left.missing[nodes] = 0
    ranks = missing_last(ranks)[trial.batch.items(nodes)]
    right = cut(trial.where(gaps), ranks, np.ones(len(nodes), dtype=int))
    rival, tie = left.score[nodes], trial.batch.tie[nodes]
    earlier = (right.score >= rival - tie) & (right.threshold < left.threshold[nodes])
    wins = ((right.score > rival + tie) | earlier) & np.isfinite(right.threshold)
    return left.replaced(nodes[wins], right.take(wins.nonzero()[0]))


def missing_last(ranks: Array) -> Array:
    return np.where(ranks == 0, ranks.max() + 1, ranks)


def midpoint(below: Floats, above: Floats) -> Floats:
    """Return a threshold with below < t ≤ above; −∞, "is it known?", next to a missing value."""
    middle = (below + above) / 2
    # (1.6 + 1.8) / 2 is a hair over 1.7 in binary. Make it the 1.7 that a reader will see.
    size = np.maximum(np.maximum(-below, above), 1e-10)
    unit = 10.0 ** (12 - np.floor(np.log10(size)))
    tidy = np.rint(middle * unit) / unit
    if (astray := ~((below < tidy) & (tidy <= above))).any():
        plain = np.where(np.isnan(middle), -np.inf, np.where(below < middle, middle, above))
        return np.where(astray, plain, tidy)
    return tidy
