"""Test-then-train on streams, against river's Hoeffding trees on the same rows."""

import sys
import tracemalloc
from time import process_time

from river import tree as river

import explorer as ex
from benchmarks.timing import header, row, table

ROWS = 40_000
LEAVES = {"majority": "mc", "adaptive": "nba"}


def ours(data, call=None, **settings):
    """Return rows a second, and accuracy. `call` is how many rows each call of learn gets."""
    tree, X, y, call = ex.HoeffdingTree(**settings), data.X, data.y, call or len(data)
    start = process_time()
    for first in range(0, len(data), call):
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
    """Print what Python holds as a run under a budget goes on."""
    header("Rows (SEA, max_memory=500,000)", "Nodes", "tree.memory", "Held by Python")
    stream, tree = ex.Stream("sea"), ex.HoeffdingTree(max_memory=500_000)
    tracemalloc.start()
    for stop in (rows // 100, rows // 10, rows // 3, rows):
        for chunk in stream.chunks(stop, tree.rows):
            tree.learn(chunk)
        held = tracemalloc.get_traced_memory()[0]
        row(f"{stop:,}", tree.nodes, f"{tree.memory / 1e3:,.0f} kB", f"{held / 1e3:,.0f} kB")
    tracemalloc.stop()


def main(long=True):
    header("Stream", "Leaves", "Rows", "Rows/s", "river", "Ratio", "Accuracy", "river")
    streams = {
        "moons, 2 features": ex.Stream("moons").take(ROWS),
        "20 features": ex.Dataset.of(*table(ROWS // 2, 20)),
        "SEA": ex.Stream("sea").take(ROWS),
        "SEA by quarters": ex.Stream("sea-quarters", length=ROWS).take(ROWS),
        "LED": ex.Stream("led").take(ROWS),
        "random tree": ex.Stream("random-tree").take(ROWS),
    }
    for name, data in streams.items():
        for leaves in LEAVES:
            compare(name, data, leaves=leaves)
    inverted = ex.Stream("sea", change="abrupt", at=30_000).take(ROWS)
    compare("SEA inverted, adapting", inverted, leaves="majority", drift=True)
    moons = streams["moons, 2 features"]
    compare("moons, 100 rows a call", moons, 100, leaves="majority")
    compare("moons, 1 row a call", moons.take(slice(4000)), 1, leaves="majority")
    if long:
        memory(10_000_000)


if __name__ == "__main__":
    main(long="--short" not in sys.argv)
