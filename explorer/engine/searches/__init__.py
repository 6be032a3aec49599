"""Searches: the ways to pick one question out of all that a pivot could ask."""

from explorer.engine.searches.best_of import BestOf
from explorer.engine.searches.disturbed import Disturbed
from explorer.engine.searches.exhaustive import Exhaustive
from explorer.engine.searches.genetic import Genetic
from explorer.engine.searches.random import Random
from explorer.engine.searches.search import Search

SEARCHES: dict[str, type[Search]] = {
    "exhaustive": Exhaustive,
    "random": Random,
    "best-of": BestOf,
    "disturbed": Disturbed,
    "genetic": Genetic,
}
