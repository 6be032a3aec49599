"""Test-then-train on streams, against river's Hoeffding trees on the same rows.

Each side gets the rows in its own form, made beforehand: a Dataset, or a dict for each row.
River runs compiled code when every feature is a number, and Python otherwise.
"""

import resource
import sys
from time import process_time

from river import tree as river

import explorer as ex
from benchmarks.timing import header, row, table

LEAVES = {"majority": "mc", "adaptive": "nba"}


def ours(data, call=None, **settings):
    """Return rows a second, and accuracy. Given `call`, learn(X, y) gets so many rows at a time."""
    tree, X, y = ex.HoeffdingTree(**settings), data.X, data.y
    start = process_time()
    if call is None:
        tree.learn(data)
    for first in range(0, len(data), call) if call else ():
        tree.learn(X[first : first + call], y[first : first + call])
    return len(data) / (process_time() - start), tree.accuracy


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


def compare(name, data, call=None, **settings):
    (speed, accuracy), (peer, peer_accuracy) = (
        ours(data, call, **settings),
        theirs(data, **settings),
    )
    rates = f"{speed:,.0f}", f"{peer:,.0f}", f"{speed / peer:.2f}x"
    row(
        name,
        settings["leaves"],
        f"{len(data):,}",
        *rates,
        f"{accuracy:.1%}",
        f"{peer_accuracy:.1%}",
    )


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
    streams = {
        "moons, 2 features": ex.Stream("moons").take(300_000),
        "moons, a short run": ex.Stream("moons").take(40_000),
        "20 features": ex.Dataset.of(*table(100_000, 20)),
        "SEA": ex.Stream("sea").take(100_000),
        "SEA by quarters": ex.Stream("sea-quarters").take(100_000),
        "LED": ex.Stream("led").take(40_000),
        "random tree": ex.Stream("random-tree").take(100_000),
    }
    for name, data in streams.items():
        for leaves in LEAVES:
            compare(name, data, leaves=leaves)
    inverted = ex.Stream("sea", change="abrupt", at=30_000).take(40_000)
    compare("SEA inverted, adapting", inverted, leaves="majority", drift=True)
    moons = streams["moons, 2 features"]
    for call, rows in ((300_000, 300_000), (10_000, 300_000), (1000, 100_000), (1, 2000)):
        compare(f"moons, learn(X, y) by {call:,}", moons.take(slice(rows)), call, leaves="majority")
