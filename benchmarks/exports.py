"""Exports beside scikit-learn's, and the command line from start to finish."""

import csv
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pygraphviz
from sklearn.tree import DecisionTreeClassifier, export_graphviz, export_text

import explorer as ex
from benchmarks.timing import header, ms, row, seconds, table
from explorer.export import render


def peer(tree, format):
    """scikit-learn's export. Its DOT is drawn by the Graphviz inside pygraphviz."""
    if format == "txt":
        return export_text(tree, max_depth=100)
    dot = export_graphviz(tree, filled=True, rounded=True)
    return dot if format == "dot" else pygraphviz.AGraph(string=dot).draw(format=format, prog="dot")


def trees():
    X, y = table(20_000, 10, classes=3)
    header("Tree", "Format", "Ours", "scikit-learn", "Size")
    for leaves, formats in ((64, "svg png pdf dot txt py"), (640, "svg dot txt py")):
        full = ex.Tree(depth=12).fit(X, y)
        splits = np.cumsum([step.kind == "split" for step in full.steps()])
        ours = full.at(int(splits.searchsorted(leaves - 1)) + 1)
        theirs = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X, y)
        for format in formats.split():
            jobs = [partial(render, ours, format, levels="all")]
            jobs += [partial(peer, theirs, format)] * (format != "py")
            times = [*map(ms, seconds(*jobs, budget=1)), "none"]
            row(f"{2 * ours.size + 1:,} nodes", format, *times[:2], kilobytes(jobs[0]()))


def others():
    penguins = ex.load("penguins")
    tree, forest = ex.Tree().fit(penguins), ex.Bagging(ex.Tree(features="sqrt")).fit(penguins)
    header("Penguins", "Time", "Size")
    for name, job in {
        "Tree with histograms, SVG": partial(render, tree, "svg", histograms=True),
        "Tree's plane, SVG": partial(render, tree, "svg", picture="plane"),
        "Tree's plane, PNG": partial(render, tree, "png", picture="plane"),
        "Tree's stand-alone page": partial(render, tree, "html"),
        "Sheet of 100 trees, SVG": partial(render, forest, "svg"),
        "100 trees as Python": partial(render, forest, "py"),
    }.items():
        size = kilobytes(job())
        row(name, ms(*seconds(job, budget=0.5)), size)


def kilobytes(content):
    return f"{len(content) / 1000:,.0f} kB"


def write_table(path, rows):
    """Write 11 numbers, 3 categories and a class."""
    X, y = table(rows, 14)
    words = np.array(["clay", "loam", "sand", "silt"])[np.digitize(X[:, :3], [-1, 0, 1])]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"x{j}" for j in range(14)), "class"])
        labels = np.array(["no", "yes"])[y]
        writer.writerows(zip(*words.T.tolist(), *X[:, 3:].round(3).T.tolist(), labels, strict=True))


def command_line():
    header("Command", "Time from start to exit")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (50_000, 500_000):
            write_table(Path(folder, f"{rows}.csv"), rows)
        for command in (
            "fit iris",
            "export iris -o tree.svg",
            "fit 50000.csv --json",
            "fit 500000.csv --json",
            "export 50000.csv -o tree.svg",
        ):
            start = perf_counter()
            words = [sys.executable, "-m", "explorer", *command.split()]
            subprocess.run(words, cwd=folder, check=True, capture_output=True)
            row(f"`{command}`", ms(perf_counter() - start))


def main():
    trees()
    others()
    command_line()
