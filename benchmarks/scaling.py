"""How fitting time grows with the rows, for every pivot, sharpener and search; and peak memory."""

import subprocess
import sys

import explorer as ex
from benchmarks.timing import header, ms, row, seconds, table
from explorer.engine.pivots import PIVOTS
from explorer.engine.searches import SEARCHES
from explorer.engine.sharpeners import SHARPENERS

SIZES = (300, 3000, 30_000)
PEAK = """
import resource, time, explorer as ex
from benchmarks.timing import table
start = time.perf_counter()
forest = ex.Bagging(ex.Tree(features="sqrt")).fit(*table(200_000, 20))
fitted = time.perf_counter() - start
forest.oob_error, forest.proximity(0)
print(f"{fitted:.0f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
"""


def measure(name, model):
    def time(model, rows):
        X, y = table(rows, 4)
        return seconds(lambda: model.fit(X, y), budget=0.2)[0]

    times = [time(model, rows) for rows in SIZES]
    row(name, *map(ms, times), f"{times[2] / times[1]:.0f}×", ms(time(ex.Bagging(model), 300)))


def main():
    sizes = [f"{rows:,} rows" for rows in SIZES]
    header("One model, 4 features", *sizes, "Last tenfold", "100 members, 300 rows")
    for sharpener, kind in SHARPENERS.items():
        for pivot, shape in PIVOTS.items():
            if not (kind.binary and shape.multiway):
                measure(f"{pivot} {sharpener}", kind(shape()))
    for search in list(SEARCHES)[1:]:
        measure(f"axis tree, {search} search", ex.Tree(search=search))
    peak = subprocess.check_output([sys.executable, "-c", PEAK], text=True).strip()
    print(f"\n100 trees on 200,000 × 20; peak with out-of-bag error and proximity: {peak}")
