"""From a fitted scikit-learn tree to a diagram, beside dtreeviz and supertree.

All three draw every node, with a histogram for each question. dtreeviz needs Graphviz's `dot`.
supertree writes data and a script, and leaves the drawing to a browser, so its time is given both
without that and with it; ours is then opened in the same browser.
"""

import io
import logging
import sys
import tempfile
import warnings
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import dtreeviz
from sklearn.tree import DecisionTreeClassifier
from supertree import SuperTree

import explorer as ex
from benchmarks.timing import header, ms, row, seconds, table
from tests.app.driver import chromium

NAMES, CLASSES = [f"x{j}" for j in range(10)], ["0", "1", "2"]


def ours(model, X, y, folder):
    return ex.export(ex.adopt(model, X, y), folder / "ours.svg", levels="all", histograms=True)


def by_dtreeviz(model, X, y, folder):
    drawn = dtreeviz.model(model, X, y, feature_names=NAMES, class_names=CLASSES, target_name="y")
    drawn.view().save(str(folder / "dtreeviz.svg"))


def by_supertree(model, X, y, folder):
    with redirect_stdout(io.StringIO()):
        tree = SuperTree(model, X, y, NAMES, CLASSES)
        tree.save_html(str(folder / "supertree.html"), start_depth=model.max_depth)
    return folder / "supertree.html"


def on_screen(page, write, node, nodes):
    """Write a file, open it, and wait until the browser has painted all of its nodes."""
    page.goto(write().as_uri())
    page.wait_for_function(
        "([node, n]) => document.querySelectorAll(node).length >= n", arg=[node, nodes]
    )
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def main(keep=None):
    warnings.simplefilter("ignore")
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    X, y = table(5_000, 10, classes=3)
    files = "Ours, SVG", "dtreeviz, SVG", "supertree, undrawn HTML"
    header("Depth", "Nodes", *files, "Ours, on screen", "supertree, on screen")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page = browser.new_page(viewport={"width": 1600, "height": 900}, offline=True)
        for depth in (4, 8):
            model = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y)
            (folder := Path(keep or scratch, str(depth))).mkdir(parents=True, exist_ok=True)
            mine, slow, theirs = (
                partial(write, model, X, y, folder) for write in (ours, by_dtreeviz, by_supertree)
            )
            nodes = model.tree_.node_count
            written = seconds(mine, theirs, budget=3)
            opened = seconds(
                partial(on_screen, page, mine, "g.node", nodes),
                partial(on_screen, page, theirs, "g.treeNode", nodes),
                budget=10,
            )
            times = written[0], *seconds(slow, budget=5), written[1], *opened
            row(depth, nodes, *map(ms, times))


if __name__ == "__main__":
    main(*sys.argv[1:])  # a folder in which to keep the pictures
