"""An export reports its progress, stops when told to, and costs what it shows."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import explorer as ex
from explorer.export import FORMATS, render
from explorer.story import surface

MOONS = ex.load("moons")


class Stop(BaseException):
    pass


@pytest.mark.parametrize(
    ("format", "options"), [*((format, {}) for format in FORMATS), ("png", {"picture": "plane"})]
)
def test_progress_is_reported_and_may_stop_the_work(format, options, tmp_path, monkeypatch):
    monkeypatch.setattr(surface, "SLICE", 100_000)  # as if the forest were large
    forest = ex.Bagging(ex.Tree(ex.Oblique(), depth=2), members=20).fit(MOONS)
    shares = []
    render(forest, format, progress=lambda done, total: shares.append(done / total), **options)
    assert len(shares) >= 10 and min(shares) >= 0 and max(shares) <= 1
    calls = iter(range(5))

    def progress(done, total):
        if next(calls, None) is None:
            raise Stop

    (path := tmp_path / f"old.{format}").write_text("precious")
    with pytest.raises(Stop):
        ex.export(forest, path, progress=progress, **options)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "precious"


@pytest.mark.parametrize("format", ["svg", "dot", "txt"])
@pytest.mark.parametrize("model", [ex.Tree(), ex.Fern(depth=8), ex.Boosting(rounds=20)])
def test_one_model_reports_progress_too(model, format):
    calls = []
    render(model.fit(MOONS), format, progress=lambda done, total: calls.append(done))
    assert len(calls) >= 15


INTERRUPTED = """
import os, signal, sys, threading
import typst
from explorer.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)
module, name = sys.argv[1].rsplit(".", 1)
owner = __import__(module, fromlist=[name])
real = getattr(owner, name)

def interrupted(*arguments, **options):
    threading.Timer(0.001, os.kill, [os.getpid(), signal.SIGINT]).start()
    return real(*arguments, **options)

setattr(owner, name, interrupted)
sys.exit(main("export moons --conditioner bagging --members 12 -o".split() + sys.argv[2:]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot send itself Ctrl+C there")
@pytest.mark.parametrize(
    "during",
    ["explorer.export.diagram.diagram", "explorer.export.drawing.drawing", "typst.compile"],
)
def test_ctrl_c_gives_130_and_leaves_the_old_file(during, tmp_path):
    (path := tmp_path / "old.png").write_text("precious")
    run = subprocess.run([sys.executable, "-c", INTERRUPTED, during, path], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"forest-explorer: Interrupted.\n")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "precious"


@pytest.mark.parametrize("format", ["svg", "txt"])
def test_a_very_deep_tree_takes_memory_in_proportion(format):
    peaks = []
    for rows in (500, 2000):
        tree = ex.Tree().fit({"x": np.arange(rows)}, np.arange(rows) % 2)
        render(ex.Tree().fit(MOONS), format)  # so that imports are not counted
        tracemalloc.start()
        render(tree, format)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 5 * peaks[0]  # the square would be 16 times
