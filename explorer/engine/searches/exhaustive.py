"""Try everything."""

from dataclasses import dataclass

from explorer.engine.batch.questions import Questions
from explorer.engine.searches.search import Search
from explorer.engine.searches.subsets import best_subset, one_branch_each
from explorer.engine.searches.thresholds import best_threshold
from explorer.engine.searches.trial import Trial
from explorer.engine.searches.yes_or_no import only_cut


@dataclass(repr=False, eq=False)
class Exhaustive(Search):
    """Score every cut of every response, and keep the best."""

    by_chance = False
    scans = True

    def cut(self, trial: Trial) -> Questions:
        if trial.asker.pivot.yes_or_no:
            return only_cut(trial)
        categories = one_branch_each if trial.asker.pivot.multiway else best_subset
        return trial.by_kind(best_threshold, categories)
