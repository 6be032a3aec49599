"""The methods written as plainly as possible, one row at a time, to check the engine against."""

from collections import Counter
from itertools import combinations, pairwise
from math import isnan, log2


def weight(rows):
    return sum(w for _, _, w in rows)


def shares(rows):
    counts = Counter()
    for _, y, w in rows:
        counts[y] += w
    return [count / weight(rows) for count in counts.values()]


def entropy(rows):
    return -sum(q * log2(q) for q in shares(rows))


def gini(rows):
    return 1 - sum(q * q for q in shares(rows))


def variance(rows):
    mean = sum(w * y for _, y, w in rows) / weight(rows)
    return sum(w * (y - mean) ** 2 for _, y, w in rows) / weight(rows)


def gain(rows, goes_right, impurity):
    sides = [[row for row in rows if goes_right(row[0]) == side] for side in (False, True)]
    return impurity(rows) - sum(weight(s) / weight(rows) * impurity(s) for s in sides if s)


def questions(rows, categorical):
    """Yield every two-way question as (column, function), in the order that settles ties."""
    for j, is_category in enumerate(categorical):
        values = sorted({x[j] for x, _, _ in rows if not isnan(x[j])})
        if is_category:
            sets = [s for size in range(len(values) + 1) for s in combinations(values, size)]
        else:
            sets = [values] + [[v for v in values if v > a] for a, _ in pairwise(values)]
        for right in sets:
            for missing in (False, True):

                def goes_right(x, j=j, right=right, missing=missing):
                    return missing if isnan(x[j]) else x[j] in right

                if len({goes_right(x) for x, _, _ in rows}) == 2:
                    yield j, goes_right


def best(rows, categorical, score):
    """Return (score, column, function) of the first question within 1e-9 of the best, or None."""
    scored = [(score(ask), j, ask) for j, ask in questions(rows, categorical)]
    top = max((s for s, _, _ in scored), default=None)
    return next((entry for entry in scored if entry[0] >= top - 1e-9), None)


def rows_of(data, weights, which=None):
    which = range(len(data)) if which is None else which
    return [(data.matrix[i], data.outcome[i], weights[i]) for i in which if weights[i] > 0]
