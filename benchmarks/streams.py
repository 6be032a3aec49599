"""Test-then-train on streams, against river's Hoeffding trees on the same rows.

Each side gets the rows in its own form, made beforehand: a Dataset, or a dict for each row.
River runs compiled code when every feature is a number, and Python otherwise.
"""

import resource
import sys
from time import process_time

import numpy as np
from river import tree as river

import explorer as ex
from benchmarks.timing import header, ms, row, table

LEAVES = {"majority": "mc", "adaptive": "nba"}


def ours(data, call=None, predict=False, **settings):
    """Return rows a second, and accuracy. Given `call`, learn(X, y) gets so many rows at a time."""
    tree, X, y = ex.HoeffdingTree(**settings), data.X, data.y
    start = process_time()
    if call is None:
        tree.learn(data)
    for first in range(0, len(data), call) if call else ():
        if predict and first:
            tree.predict(X[first : first + call])
        tree.learn(X[first : first + call], y[first : first + call])
    accuracy = tree.accuracy  # inside the timing, so that no row is left waiting
    return len(data) / (process_time() - start), accuracy


def theirs(data, leaves="majority", drift=False):
    categories = [f.name for f in data.features if f.categories]
    settings = {"leaf_prediction": LEAVES[leaves], "nominal_attributes": categories}
    if drift:
        tree = river.HoeffdingAdaptiveTreeClassifier(bootstrap_sampling=False, seed=0, **settings)
    else:
        tree = river.HoeffdingTreeClassifier(**settings)
    rows = [dict(zip(data.names, values, strict=True)) for values in data.X.tolist()]
    right, start = 0, process_time()
    for x, y in zip(rows, data.y.tolist(), strict=True):
        right += tree.predict_one(x) == y
        tree.learn_one(x, y)
    return len(data) / (process_time() - start), right / len(data)


def compare(name, data, call=None, predict=False, leaves="majority", **settings):
    runs = [ours(data, call, predict, leaves=leaves, **settings) for _ in range(2)]
    (speed, accuracy), (peer, peer_accuracy) = max(runs), theirs(data, leaves, **settings)
    rates = f"{speed:,.0f}", f"{peer:,.0f}", f"{speed / peer:.2f}×"
    row(name, leaves, f"{len(data):,}", *rates, f"{accuracy:.1%}", f"{peer_accuracy:.1%}")


def shapes():
    rng = np.random.default_rng(0)

    def blobs(rows, features, classes):
        y = rng.integers(classes, size=rows)
        X = rng.normal(size=(rows, features)) + rng.normal(size=(classes, features))[y]
        return ex.Dataset.of(X, y, task="classification")

    X, y = table(200_000, 5)
    order = X[:, 0].argsort()
    yield "moons, 2 features", ex.Stream("moons").take(300_000)
    yield "moons, a short run", ex.Stream("moons").take(40_000)
    yield "20 features", ex.Dataset.of(*table(100_000, 20))
    yield "100 features", ex.Dataset.of(*table(30_000, 100))
    yield "10 classes, 10 features", blobs(100_000, 10, 10)
    yield "26 classes, 16 features", blobs(60_000, 16, 26)
    yield "pure noise", ex.Dataset.of(rng.random((200_000, 10)), rng.integers(2, size=200_000))
    yield "sorted by a feature", ex.Dataset.of(X[order], y[order])
    yield "SEA", ex.Stream("sea").take(100_000)
    yield "SEA by quarters", ex.Stream("sea-quarters").take(100_000)
    yield "LED", ex.Stream("led").take(40_000)
    yield "random tree", ex.Stream("random-tree").take(100_000)


def drift():
    header("Rows (SEA, drift=True)", "Time", "Times that of the first")
    data, times = ex.Stream("sea").take(500_000), []
    for rows in (50_000, 500_000):
        times.append(rows / max(ours(data.take(slice(rows)), drift=True)[0] for _ in range(3)))
        row(f"{rows:,}", ms(times[-1]), f"{times[-1] / times[0]:.1f}")


def memory(rows):
    """Print the process's peak memory as a run under a budget goes on."""
    header("Rows (SEA, max_memory=200,000)", "Nodes", "tree.memory", "Peak of the process")
    stream, tree = ex.Stream("sea"), ex.HoeffdingTree(max_memory=200_000)
    for stop in (rows // 100, rows // 10, rows // 3, rows):
        for chunk in stream.chunks(stop, tree.rows):
            tree.learn(chunk)
        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        row(f"{stop:,}", tree.nodes, f"{tree.memory / 1e3:,.0f} kB", f"{peak / 1e6:,.1f} MB")


def main():
    memory(10_000_000)  # first, while nothing else has raised the peak
    header("Stream", "Leaves", "Rows", "Rows/s", "river", "Ratio", "Accuracy", "river")
    for name, data in shapes():
        for leaves in LEAVES:
            compare(name, data, leaves=leaves)
    inverted = ex.Stream("sea", change="abrupt", at=30_000).take(40_000)
    compare("SEA inverted, adapting", inverted, drift=True)
    gradual = ex.Stream("moons", change="gradual", at=10_000, width=20_000).take(40_000)
    compare("moons changing gradually, adapting", gradual, drift=True)
    moons = ex.Stream("moons").take(300_000)
    for call, rows in ((10_000, 300_000), (1000, 300_000), (1, 30_000)):
        compare(f"moons, learn(X, y) by {call:,}", moons.take(slice(rows)), call)
    for call, rows in ((1000, 100_000), (1, 2000)):
        compare(f"moons, predict then learn by {call:,}", moons.take(slice(rows)), call, True)
    drift()
