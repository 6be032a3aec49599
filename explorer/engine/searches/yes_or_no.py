"""A response that is only ever 0 or 1 has one cut, so there is nothing to sort."""

import numpy as np

from explorer.engine.batch.questions import UNDECIDED, Questions
from explorer.engine.searches.trial import Trial


def only_cut(trial: Trial) -> Questions:
    batch, answers = trial.batch, trial.responses.astype(np.int64)
    yes = batch.each(np.add, answers)
    score = np.where((yes > 0) & (yes < batch.sizes), trial.goal.of(batch, answers), -np.inf)
    trial.asker.count(score)
    nodes = len(batch)
    return Questions.cuts(trial.parameters, score, np.full(nodes, 0.5), np.full(nodes, UNDECIDED))
