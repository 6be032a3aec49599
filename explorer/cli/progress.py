"""A line on the terminal that shows long work going on, and leaves no trace."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from explorer.engine.model import Progress

TICK, BAR = 0.4, 20  # seconds, characters


@contextmanager
def working(what: str) -> Iterator[Progress]:
    """Yield a function to report (done, total) to. Until it is called, only the time shows."""
    began, over, bar, width = time.monotonic(), threading.Event(), "", 0

    def report(done: float, total: float) -> None:
        nonlocal bar
        bar = f"[{'#' * int(BAR * done / total):<{BAR}}] {done / total:4.0%} "

    def show() -> None:
        nonlocal width
        while not over.wait(TICK):
            line = f"{what} {bar}{time.monotonic() - began:.0f} s"
            width = max(width, len(line))
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)

    clock = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        clock.start()
    try:
        yield report
    finally:
        over.set()
        if clock.is_alive():
            clock.join()
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
