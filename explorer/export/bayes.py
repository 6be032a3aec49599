"""For exported code: the naive Bayes models in the leaves of a stream's tree."""

from typing import Any

import numpy as np

from explorer.engine.streams.gaussian import bell
from explorer.engine.streams.leaves import ASLEEP
from explorer.engine.streams.looking import look_at

NAIVE_BAYES = '''
def naive_bayes(row, leaf):
    """Return the likeliest class. For each, a leaf holds its prior and a model of each feature.

    A number has a bell curve, (mean, variance); a category has the probability of each value.
    """
    scores = {}
    for label, (prior, features) in leaf.items():
        score = math.log(prior)
        for name, model in features.items():
            value = row[name]
            if FEATURES[name] == "category":
                score += math.log(model.get(value, 1))
            elif not math.isnan(value):
                mean, variance = model
                score -= (math.log(variance) + (value - mean) * (value - mean) / variance) / 2
        scores[label] = score
    best = max(scores.values())
    return next(label for label, score in scores.items() if score >= best - 1e-12)
'''


def leaf_model(tree: Any, number: int) -> dict[int, tuple[float, dict[str, Any]]]:
    """Return a leaf's model for each class's index; nothing if it answers with its majority."""
    leaves, features = tree.leaves_, tree.data.features
    page = leaves.page[look_at(tree.top_, number).seat]
    if page == ASLEEP or leaves.lead[page] < 0:
        return {}
    counts = leaves.counted[page]
    present = counts.nonzero()[0].tolist()
    models: dict[int, dict[str, Any]] = {c: {} for c in present}
    for column in (~leaves.dropped[page]).nonzero()[0]:
        name, categories = features[column].name, features[column].categories
        if categories == ():
            continue
        observer, j = leaves.observer_of(column)
        if categories is None:
            n, mean, variance = bell(observer.sums[page, j], observer.origin[page, j])
            for c in present if (n[present] >= 2).all() else ():
                models[c][name] = float(mean[c]), float(variance[c])
        else:
            values = max(leaves.seen.values(column), 1)
            shares = (observer.branches(page, j, np.nan) + 1) / (counts + values)
            for c in present:
                models[c][name] = dict(zip(categories, shares[:, c].tolist(), strict=True))
    return {c: (float(counts[c]) + 1, models[c]) for c in present}
