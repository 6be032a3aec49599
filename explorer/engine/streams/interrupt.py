"""Ctrl+C, held back until the work has reached a good place to stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from typing import Any


@contextmanager
def postponed_interrupt(ask_to_stop: Callable[[], None]) -> Iterator[None]:
    """A first Ctrl+C asks the block to stop, and acts when it has. A second acts at once."""
    usual = signal.getsignal(signal.SIGINT)
    if current_thread() is not main_thread() or not callable(usual):  # then none is raised here
        yield
        return
    held: list[Any] = []

    def hold(*details: Any) -> None:
        signal.signal(signal.SIGINT, usual)
        held.extend(details)
        ask_to_stop()

    try:
        signal.signal(signal.SIGINT, hold)
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held:
        usual(*held)
