"""The best threshold on a response."""

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.questions import Questions
from explorer.engine.goals import Goal
from explorer.engine.searches.response import Response


def best_threshold(response: Response, goal: Goal) -> Questions:
    """Sort the rows once, and cut halfway across the gap that scores most."""
    line = response.line_up(goal)  # sorted, with each gap where the best cut may be
    scores = goal.along(line)
    best = line.best(scores)
    below, above = response.values_of(line.beside(best))
    question = response.at_least(midpoint(below, above), scores.take(best))
    return better_side(question, response, goal) if response.has_missing else question


def better_side(first: Questions, response: Response, goal: Goal) -> Questions:
    """Missing values sort first, so they have gone left. Try them last, on the right, too."""
    some = response.missing_last()  # the nodes that have any
    last, nodes, tie = best_threshold(some, goal), some.nodes.picked, some.nodes.tie
    assert nodes is not None
    first.missing[nodes], last.missing[:] = 0, 1
    earlier = (last.score >= first.score[nodes] - tie) & (last.threshold < first.threshold[nodes])
    wins = ((last.score > first.score[nodes] + tie) | earlier) & np.isfinite(last.threshold)
    return first.replaced(nodes[wins], last.take(wins.nonzero()[0]))


def only_cut(response: Response, goal: Goal) -> Questions:
    """A response that is only ever 0 or 1 has one cut, so there is nothing to sort."""
    score = response.score(response.values.astype(np.int64), goal)
    response.menu.watcher.scored(score)
    return response.at_least(np.full(len(score), 0.5), score)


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
