"""Forests on bits beside scikit-learn's on raw floats, and the Bits workspace in Chromium."""

from functools import partial
from statistics import median

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import explorer as ex
from benchmarks.app import CHANGE
from benchmarks.timing import header, ms, row, seconds
from explorer.datasets.kidney import cohort
from explorer.story.bits.study import RECORD
from tests.app.driver import App, chromium, running


def compare(train, test, depth, code="binary"):
    """Both get the same array, 10 members, √p tries a node, and a weight of 9 on the injured."""
    shared = {"class_weight": {1: 9, 0: 1}}
    tree = ex.Tree(ex.Bit(3, code), features="sqrt", depth=depth)
    models = [
        ex.Bagging(tree, members=10, **shared),
        RandomForestClassifier(10, criterion="entropy", max_depth=depth, random_state=0, **shared),
    ]
    ours, theirs = seconds(*(partial(m.fit, train.matrix, train.outcome) for m in models))
    predicting = seconds(*(partial(m.predict, test.matrix) for m in models), budget=0.3)
    row(
        f"{len(train):,} × {len(train.features)}",
        depth or "none",
        code,
        f"{ms(ours)} / {ms(theirs)}",
        f"{theirs / ours:.1f}×",
        " / ".join(f"{1e6 * time / len(test):.2f}" for time in predicting),
        " / ".join(f"{ex.f_beta(test.outcome, m.predict(test.matrix)):.3f}" for m in models),
    )


def forests():
    print("The synthetic cohort: a forest on 3 bits a feature / scikit-learn's on raw floats.")
    header("Table", "Depth", "Code", "Fit", "Faster by", "Encode and predict, µs a row", "F3")
    whole = cohort().halves()
    record = [half.select(*RECORD) for half in whole]
    for halves in (record, whole):
        compare(*halves, 8)
        compare(*halves, None)
    compare(*record, 8, "thermometer")
    compare(*(half.select(*RECORD) for half in cohort(140_000).halves()), 8)


def packing():
    header("Rows × 10 features", "Code", "Bits a row", "Learn edges", "Pack", "Unpack")
    for rows, bits, code in [
        (20_000, 4, "binary"),
        (200_000, 4, "binary"),
        (20_000, 8, "thermometer"),
    ]:
        X = np.random.default_rng(0).normal(size=(rows, 10))
        encoder = ex.Encoder(bits, code).fit(X)
        jobs = [(encoder.fit, X), (encoder.pack, X), (encoder.unpack, encoder.pack(X))]
        times = seconds(*(partial(*job) for job in jobs), budget=1)
        row(f"{rows:,}", code, f"{encoder.width:,}", *map(ms, times))


def workspace():
    header("Part", "Control", "Median to repaint", "Slowest")
    parts = "follow", "stripes", "trees", "study", "forest"
    sliders = [(part, "bits", "2357846") for part in parts]
    with running() as url, chromium() as browser, App(browser, url) as app:
        for part, key, values in [*sliders, ("curve", "code", ["gray", "thermometer", "binary"])]:
            app.open(f"view=bits&part={part}&step=last")
            times = [app.settle().page.evaluate(CHANGE, {key: value}) / 1000 for value in values]
            row(part, key, ms(median(times)), ms(max(times)))


def main():
    forests()
    packing()
    workspace()
