"""Questions about a category: the best set of its values, a random set, or a branch for each."""

from dataclasses import replace

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.questions import UNDECIDED, Questions
from explorer.engine.batch.runs import Runs
from explorer.engine.goals import Goal
from explorer.engine.measures import FLATTEST, TINY
from explorer.engine.searches.menu import Watcher
from explorer.engine.searches.response import Response

FEW = 10  # categories, which can be parted in 511 ways


def best_subset(response: Response, goal: Goal) -> Questions:
    """Sort the categories where that is exact. Elsewhere try every subset, if there are few."""
    if response.nodes.classes <= 2 and response.nodes.cell is None:
        return best_in_order(response, goal)

    def cut(part: Response) -> Questions:
        return best_of_all(part, goal) if _are_few(part)[0] else best_in_order(part, goal)

    return response.each_part(_are_few(response), cut)


def best_in_order(response: Response, goal: Goal) -> Questions:
    """Sort the categories by mean target or by a class's share, and cut that line like a number.

    For a numeric target or two classes in one cell, no subset is better (Breiman et al., 1984).
    That fails if the best cut leaves a branch too small: then subsets are tried after all.
    """
    best = _sorted_cut(response, goal)
    if (unrestricted := goal.unrestricted) is None:
        return best
    unwatched = replace(response, menu=replace(response.menu, watcher=Watcher()))
    hindered = _sorted_cut(unwatched, unrestricted).score > best.score + response.nodes.tie
    hindered &= response.categories.sizes > 2
    if not hindered.any():
        return best
    nodes, other = hindered.nonzero()[0], best_of_all(response.where(hindered), goal)
    wins = (other.score > best.score[nodes] + response.nodes.tie[nodes]).nonzero()[0]
    return best.replaced(nodes[wins], other.take(wins))


def _sorted_cut(response: Response, goal: Goal) -> Questions:
    categories, nodes = response.categories, response.nodes
    best, right = np.full(len(nodes), -np.inf), np.zeros(len(categories.code), dtype=bool)
    for place in _orders(response):
        line = response.line_up(goal, place[categories.of_row])
        scores = goal.along(line)
        gap = line.best(scores)
        last_left = place[categories.of_row[line.beside(gap)[0]]]
        better = scores[gap] > best + nodes.tie
        best = np.where(better, scores[gap], best)
        right = np.where(better[categories.owner], place > last_left[categories.owner], right)
    return categories.questions(right, best)


def _orders(response: Response) -> list[Ints]:
    """Return each category's place by the mean target, or by the share of each class in turn."""
    categories, nodes = response.categories, response.nodes
    tallies = nodes.tally(categories.of_row, categories.owner)
    if nodes.curvature is not None:  # by the Newton step that each would take alone
        residual, curvature = nodes.sums(tallies, categories.owner)
        return [categories.ranked(residual / np.maximum(curvature, FLATTEST))]
    weight = np.maximum(tallies.sum(axis=0) if nodes.classes else tallies[0], TINY)
    rows = tallies[1:2] if nodes.classes in (0, 2) else tallies
    return [categories.ranked(row / weight) for row in rows]


def best_of_all(response: Response, goal: Goal) -> Questions:
    """Try all 2^(c−1) − 1 ways to part c categories, the first staying on the left."""
    categories, nodes = response.categories, response.nodes
    part, parts = categories.place, categories.sizes
    if not (few := _are_few(response)).all():
        # Of too many, those at the two ends of the order matter most. The others move as one.
        place, spare = _orders(response)[0], (parts - FEW)[categories.owner]
        pooled = place - (place - FEW // 2).clip(0, spare.clip(0))
        part, parts = np.where(few[categories.owner], part, pooled), np.where(few, parts, FEW)
    score, chosen = np.full(len(nodes), -np.inf), np.zeros(len(nodes), dtype=int)
    for c in np.unique(parts[parts > 1]):
        some = (parts == c).nonzero()[0]
        masks = np.arange(2, 2**c, 2)  # bit i says whether part i goes right
        subsets = (masks[:, None] >> np.arange(c)) & 1 == 1
        part_of_row = part[categories.of_row[nodes.items(some)]]
        scores = goal.among(nodes.take(some), part_of_row, subsets).ravel()
        response.menu.watcher.scored(scores)
        best = Runs(np.full(len(some), len(masks))).first_best(scores, nodes.tie[some])
        score[some], chosen[some] = scores[best], masks[best % len(masks)]
    return categories.questions((chosen[categories.owner] >> part) & 1, score)


def _are_few(response: Response) -> Array:
    return response.categories.count(response.categories.known) <= FEW


def one_branch_each(response: Response, goal: Goal) -> Questions:
    categories, nodes = response.categories, response.nodes
    score = goal.of_many(nodes, categories.of_row, categories)
    score[categories.sizes < 2] = -np.inf
    response.menu.watcher.scored(score)
    questions = categories.questions(categories.place, score, categories.sizes)
    weights: Floats = np.bincount(categories.of_row, nodes.weight).astype(float)
    heaviest = categories.place[categories.first_best(weights, 1e-12 * nodes.total)]
    questions.missing = np.where(questions.missing == UNDECIDED, heaviest, questions.missing)
    return questions


def random_subset(response: Response) -> Questions:
    """Toss a coin for each category, and again while all land the same way. Not yet scored."""
    categories = response.categories
    dice = response.nodes.dice.fork("subset")[categories.owner].fork(categories.code)
    known = categories.count(categories.known)
    right = categories.known.copy()  # a single category can only part from the missing values
    again = known > 1
    while again.any():
        dice = dice.fork("again")
        right = np.where(again[categories.owner], (dice.uniform() < 0.5) & categories.known, right)
        again &= categories.count(right) % known.clip(1) == 0
    return categories.questions(right, np.zeros(len(categories)))
