"""Why river's majority leaves are a little more accurate, and what that costs it.

River starts a new leaf's n at the rows that it inherits from its parent, though none of them is in
the leaf's statistics. Here river is also run with those rows taken out of n, and nothing else.
"""

from statistics import fmean

import numpy as np
from river import tree as river

import explorer as ex
from benchmarks.timing import header, row

STREAMS = 100


class Watched:
    """Mixed into a river tree: it notes each split, and may count only a leaf's `own` rows."""

    own = False

    def _new_leaf(self, initial_stats=None, parent=None):
        leaf = super()._new_leaf(initial_stats, parent)
        leaf.inherited = leaf.total_weight
        return leaf

    def _attempt_to_split(self, leaf, parent, branch, **more):
        self.excess = leaf.inherited * self.own
        super()._attempt_to_split(leaf, parent, branch, **more)
        if parent is not None and (node := parent.children[branch]) is not leaf:
            node.how = "tie" if self.epsilon < self.tau else "bound"

    def _hoeffding_bound(self, R, delta, n):
        self.epsilon = super()._hoeffding_bound(R, delta, n - self.excess)
        return self.epsilon


class Plain(Watched, river.HoeffdingTreeClassifier):
    pass


class Adapting(Watched, river.HoeffdingAdaptiveTreeClassifier):
    pass


def theirs(data, own, drift=False):
    """Return river's tree, and its test-then-train accuracy."""
    categories = [f.name for f in data.features if f.categories]
    settings = {"leaf_prediction": "mc", "nominal_attributes": categories}
    tree = Adapting(bootstrap_sampling=False, seed=0, **settings) if drift else Plain(**settings)
    tree.own, right = own, 0
    for values, y in zip(data.X.tolist(), data.y.tolist(), strict=True):
        x = dict(zip(data.names, values, strict=True))
        right += tree.predict_one(x) == y
        tree.learn_one(x, y)
    return tree, right / len(data)


def accuracies(name, source, rows, seeds, drift=False):
    change = {"change": "abrupt", "at": 30_000} if drift else {}
    results = []
    for seed in range(seeds):
        data = ex.Stream(source, seed=seed, **change).take(rows)
        ours = [ex.HoeffdingTree(drift=drift, rescan=n).learn(data).accuracy for n in (0, 10_000)]
        results.append([*ours, *(theirs(data, own, drift)[1] for own in (False, True))])
    ours, rescanning, peer, corrected = 100 * np.array(results).T
    cells = [
        f"{fmean(lead):+.1f} ({min(lead):+.1f} to {max(lead):+.1f})"
        for lead in (ours - peer, ours - corrected, rescanning - peer)
    ]
    row(name, f"{rows:,}", seeds, f"{fmean(ours):.1f}%", *cells)


def close_race(seed, rows=11_000):
    """Twin gates tie at the root. Behind either, `good` is right 85% of the time and `fair` 82%."""
    rng = np.random.default_rng(seed)
    gate, hidden, lies, more_lies = rng.random((4, rows)) < [[0.5], [0.3], [0.15], [0.18]]
    X = {"gate": gate, "twin": gate, "good": hidden ^ lies, "fair": hidden ^ more_lies}
    return ex.Dataset.of(X, gate ^ hidden)


def wrong_splits():
    names = "Ours", "river", "river, own rows only"
    splits = {name: [] for name in names}
    for data in map(close_race, range(STREAMS)):
        below = ex.HoeffdingTree().learn(data).root.children
        splits["Ours"] += [(node.how, node.race.best) for node in below if node.children]
        for name, own in zip(names[1:], (False, True), strict=True):
            below = theirs(data, own)[0]._root.children
            splits[name] += [(node.how, node.feature) for node in below if hasattr(node, "how")]
    header(
        "The root's children, δ = 1e-7", "Splits", "Before ε < τ", "Of those, on a worse feature"
    )
    for name, found in splits.items():
        won = [feature for how, feature in found if how == "bound"]
        row(name, len(found), len(won), sum(feature != "good" for feature in won))


def main():
    leads = "Points ahead of river", "Of river, own rows only", "Of river, with rescan=10,000"
    header("Majority leaves", "Rows", "Seeds", "Accuracy", *leads)
    accuracies("moons", "moons", 40_000, seeds=10)
    accuracies("SEA", "sea", 100_000, seeds=5)
    accuracies("random tree", "random-tree", 100_000, seeds=15)
    accuracies("SEA inverted, adapting", "sea", 40_000, seeds=5, drift=True)
    wrong_splits()
