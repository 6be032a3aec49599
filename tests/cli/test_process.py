"""The command as a process: pipes, signals, terminals and encodings."""

import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "explorer"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


def test_fit_loads_nothing_heavy():
    script = (
        "import sys\nfrom explorer.cli import main\nmain(['fit', 'iris'])\n"
        "heavy = {'panel', 'bokeh', 'pandas', 'pygraphviz', 'jinja2', 'PIL', 'typst'}\n"
        "assert not heavy & set(sys.modules), heavy & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_a_windows_code_page_loses_nothing():
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run([*COMMAND, "fit", "iris"], env=windows, capture_output=True)
    assert "petal_length ≥ 2.45" in run.stdout.decode() and run.stderr == b""


@posix
def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "fit", "iris"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


@posix
def test_long_work_shows_progress_and_ctrl_c_leaves_the_file(tmp_path):
    (path := tmp_path / "old.svg").write_text("precious")
    screen, terminal = os.openpty()
    long = ["export", "moons", "--conditioner", "bagging", "--members", "500000", "-o", path]
    with subprocess.Popen(
        [*COMMAND, *long],
        stderr=terminal,
        # A test run in the background would hand down its own deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        while b"\n" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert b"Fitting [" in shown and shown.endswith(b"forest-explorer: Interrupted.\r\n")
    assert process.returncode == 130 and path.read_text() == "precious"
