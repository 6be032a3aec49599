"""Breed questions."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.goals import Goal
from explorer.engine.measures import TINY
from explorer.engine.options import setting
from explorer.engine.searches.random import BestOf, extent, filled
from explorer.engine.searches.search import Search, winners
from explorer.engine.searches.trial import Trial

if TYPE_CHECKING:
    from explorer.engine.asker import Asker

MUTATION = 0.2  # the chance that a gene mutates
STEP = 0.1  # a mutation's standard deviation, as a share of the gene's range


@dataclass(repr=False, eq=False)
class Genetic(Search):
    """Start from random questions; let the fitter ones mix and mutate; always keep the best.

    A question's genes are its parameters, and either where its threshold lies in the range of
    its responses (its *level*, from 0 to 1) or the side of each category.
    """

    how = "Fittest of {count} bred"

    population: int = setting(20, "Population", "Questions in a generation.", int, low=2, high=200)
    generations: int = setting(10, "Generations", "Rounds of breeding.", int, low=0, high=100)

    def wants(self, allowed: Ints) -> Ints:
        return np.minimum(allowed, self.population)

    def effort(self, allowed: int) -> int:
        return self.population * (self.generations + 1)

    def choose(self, asker: "Asker", batch: Batch, goal: Goal, slots: Ints) -> Questions:
        # Individual i of node j is question i × nodes + j.
        crowd = batch.copies(self.population)
        place, node = np.divmod(np.arange(len(crowd)), len(batch))
        dice = crowd.dice.fork(place)
        slots = filled(slots, self.population, batch).ravel()

        def fittest(questions: Questions) -> Ints:
            return winners(questions.score.reshape(self.population, -1), batch)

        def parent(dice: Dice, scores: Floats) -> Ints:
            a, b = (dice.fork(i).integers(self.population) * len(batch) + node for i in (0, 1))
            return np.where(scores[b] > scores[a] + batch.tie[node], b, a)

        trial = asker.trial(crowd.rolled(dice), goal, slots)
        questions = BestOf().cut(trial)
        level = _level(trial, questions)
        asker.note(questions)
        for generation in range(self.generations):
            dice = dice.fork(generation)
            mother, father = (parent(dice.fork(who), questions.score) for who in ("ma", "pa"))
            children, levels = _breed(asker, questions, level, mother, father, dice)

            # Some children have their columns redrawn, which makes them new questions altogether.
            new = (dice.fork("redraw").uniform() < MUTATION).nonzero()[0]
            if len(new):
                anew = crowd.rolled(dice).take(new)
                other = dice.fork("slot").integers(self.population) * len(batch) + node
                trial = asker.trial(anew, goal, slots[other[new]])
                fresh = BestOf().cut(trial)
                children, levels[new] = children.replaced(new, fresh), _level(trial, fresh)

            children = _score(Trial(asker, crowd, goal, children.parameters), children, levels)
            best, first = fittest(questions), np.arange(len(batch))
            levels[first] = level[best]
            questions, level = children.replaced(first, questions.take(best)), levels
            asker.note(questions)
        return questions.take(fittest(questions))


def _level(trial: Trial, questions: Questions) -> Floats:
    low, high = extent(trial)
    return np.nan_to_num((questions.threshold.clip(low) - low) / (high - low).clip(TINY))


def _breed(
    asker: "Asker", questions: Questions, level: Floats, mother: Ints, father: Ints, dice: Dice
) -> tuple[Questions, Floats]:
    """Mix the parents gene by gene if they read the same columns, else copy the mother; mutate."""
    children = questions.take(mother)
    genes = np.column_stack([questions.parameters, level])
    hers, his = genes[mother], genes[father]
    ranges = np.column_stack([asker.pivot.ranges(children.parameters), np.ones(len(mother))])
    alike = ((hers == his) | np.isnan(hers) | (ranges > 0)).all(axis=1)
    count = genes.shape[1]
    genes = np.where(alike[:, None] & (dice.fork("mix").uniform(count) < 0.5), his, hers)
    mutates = dice.fork("mutate").uniform(count) < MUTATION
    genes += mutates * STEP * ranges * dice.normal(count)
    children.parameters = genes[:, :-1].astype(children.parameters.dtype)

    if (routes := children.routes) is not None and not asker.pivot.multiway:
        his_routes = questions.take(np.where(alike, father, mother)).routes
        assert his_routes is not None
        mix, flip = dice.fork("routes")[routes.owner].fork(routes.codes).uniform(2).T
        side = np.where(mix < 0.5, his_routes.branch, routes.branch) ^ (flip < MUTATION)
        children.routes = replace(routes, branch=side)
    return children, genes[:, -1]


def _score(trial: Trial, questions: Questions, level: Floats) -> Questions:
    low, high = extent(trial)
    threshold = np.where(level > 0, low + level * (high - low), -np.inf)
    routed = np.isnan(questions.threshold)
    questions.threshold = np.where(routed, np.nan, np.where(low < high, threshold, -np.inf))
    if not trial.asker.pivot.multiway:
        return trial.scored(questions)
    # A branch for each category leaves nothing to mutate, so those keep their parent's score.
    numbers = (~routed).nonzero()[0]
    if not len(numbers):
        return questions
    return questions.replaced(numbers, trial.where(~routed).scored(questions.take(numbers)))
