"""Out-of-bag error on the bundled tables, beside figures from R's randomForest and rFerns."""

from statistics import mean

import explorer as ex
from benchmarks.timing import header, row

SEEDS = range(5)
# Percent. The figures from R are second-hand. Those for ferns on car and glass are from a separate
# implementation of the same fern.
FORESTS = {
    "iris": 4.47, "wine": 1.80, "breast_cancer": 3.76, "sonar": 15.38, "ionosphere": 6.52,
    "glass": 20.19, "car": 2.80, "tic_tac_toe": 0.99, "house_votes": 4.05,
}  # fmt: skip
FERNS = {
    ("iris", 5): 4.67, ("wine", 5): 3.62, ("breast_cancer", 5): 4.75, ("sonar", 5): 18.94,
    ("ionosphere", 5): 7.01, ("car", 5): 15.3, ("car", 10): 13.1, ("glass", 5): 28.8,
    ("glass", 10): 26.5,
}  # fmt: skip


def compare(label, name, sharpener, members, expected):
    data, margin = ex.load(name), 5 if name == "glass" else 3
    forests = (ex.Bagging(sharpener, members=members, seed=seed) for seed in SEEDS)
    error = 100 * mean(forest.fit(data).oob_error for forest in forests)
    within = "yes" if abs(error - expected) <= margin else "NO"
    row(label, name, f"{error:.2f}", f"{expected:.2f} ± {margin}", within)


def main():
    header("Model", "Table", f"Error %, mean of {len(SEEDS)} seeds", "Expected", "Within")
    for name, expected in FORESTS.items():
        compare("500 trees", name, ex.Tree(measure="gini", features="sqrt"), 500, expected)
    for (name, depth), expected in FERNS.items():
        compare(f"1,000 ferns, depth {depth}", name, ex.Fern(depth=depth), 1000, expected)
