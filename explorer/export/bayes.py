"""For exported code: the naive Bayes models in the leaves of a stream's tree."""

from typing import Any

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
            if isinstance(model, dict):
                score += math.log(model.get(value, 1))
            elif not math.isnan(value):
                mean, variance = model
                score -= (math.log(variance) + (value - mean) * (value - mean) / variance) / 2
        scores[label] = score
    best = max(scores.values())
    return next(label for label, score in scores.items() if score >= best - 1e-12)
'''


def leaf_model(tree: Any, number: int) -> dict[int, tuple[float, dict[str, Any]]]:
    return tree.naive_bayes(number)
