"""Painting a forest's vote over the plane, against scikit-learn's `predict` on the same grid."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import explorer as ex
from benchmarks.timing import header, ms, row, seconds
from explorer.story import surface
from explorer.story.plane import Plane
from explorer.story.runs import run_of


def compare(name, rows, size):
    data = ex.load(name, rows=rows)
    plane = Plane.of(data)
    grid = plane.grid(size)
    ours = ex.Bagging(members=100).fit(data)
    theirs = RandomForestClassifier(100, criterion="entropy", max_features=None, random_state=0)
    theirs.fit(data.X, data.y)

    def paint():
        return run_of(ours, plane).predicted(size)

    painting, predicting = seconds(paint, lambda: theirs.predict(grid), budget=3)
    exact = np.array_equal(paint(), surface.pixels(plane, ours.predict_proba(grid)))
    ratio = f"{predicting / painting:.1f}×"
    row(f"{name}, {rows:,} rows", f"{size} × {size}", ms(painting), ms(predicting), ratio, exact)


def main():
    header("100 trees on", "Grid", "Painting", "scikit-learn", "Faster by", "Equals our predict")
    for name, rows in (("moons", 300), ("three-classes", 300), ("spiral", 3000)):
        for size in (135, 405):  # the sizes of Grow's frames, and of its last one
            compare(name, rows, size)
