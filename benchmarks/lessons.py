"""What a notebook's user waits for: the import, each kind of view, and each whole lesson."""

import subprocess
import sys
from tempfile import TemporaryDirectory

import nbformat
from IPython.core.formatters import DisplayFormatter
from nbclient import NotebookClient

import explorer as ex
from benchmarks.timing import header, ms, row, seconds
from explorer.teach import course, notebooks

QUIET = ["--log-level=ERROR"]
MODELS = {
    "A tree": ex.Tree(),
    "A fern": ex.Fern(),
    "50 rounds of boosting": ex.Boosting(),
    "A forest of 100": ex.Bagging(ex.Tree(features="sqrt")),
}


def start(code):
    return seconds(lambda: subprocess.check_call([sys.executable, "-c", code]))[0]


def shown(model, rows):
    data, display = ex.load("moons", rows=rows), DisplayFormatter().format
    return seconds(lambda: display(ex.show(model.fit(data))))[0]


def lesson(unit):
    book = nbformat.reads(notebooks.notebook(unit, instructor=True), 4)
    with TemporaryDirectory() as folder:
        client = NotebookClient(
            book, resources={"metadata": {"path": folder}}, extra_arguments=QUIET
        )
        return seconds(client.execute, budget=0.001)[0]


def main():
    header("A new Python", "Time from start to exit")
    for code in ("import numpy", "import explorer"):
        row(f"`{code}`", ms(start(code)))
    header("Fit, `ex.show` and display", "300 rows", "30,000 rows")
    for name, model in MODELS.items():
        row(name, ms(shown(model, 300)), ms(shown(model, 30_000)))
    times = sorted(map(lesson, course.units().values()))
    print(f"\nA solved lesson, in a new kernel: {times[0]:.1f} to {times[-1]:.1f} s")
