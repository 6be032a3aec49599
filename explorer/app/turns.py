"""Sharing one interpreter among visitors, so that a heavy request does not hold up light ones.

Threads that compute at once all slow down. So requests start one at a time, and each has the
interpreter to itself for a moment. One that needs longer goes on in the gaps that others leave.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from threading import Event, Lock, Semaphore
from time import monotonic, thread_time

MOMENT = 0.5  # seconds
MOST_LONG = 3  # further long requests wait, which bounds the memory in use


def tune_threads() -> None:
    """Keep the interpreter itself from making one request wait for another."""
    # NumPy lets go of it often, and by default waits 5 ms each time to have it back.
    sys.setswitchinterval(0.0005)
    if sys.version_info < (3, 12):
        # Until 3.12 a cached property has one lock for all instances, and so for all visitors.
        no_lock = property(lambda self: nullcontext(), lambda self, lock: None)
        cached_property.lock = no_lock  # type: ignore[attr-defined]


class Turns:
    def __init__(self) -> None:
        self._door = Lock()
        self._long = Semaphore(MOST_LONG)
        self._newest = (Event(), 0.0)  # set when that request is done; when its moment ends

    def _wait_for_newest(self) -> None:
        done, until = self._newest
        done.wait(until - monotonic())

    @contextmanager
    def take(self, check: Callable[[], None]) -> Iterator[Callable[[], None]]:
        """Wait for a turn. Yield a function to call now and then, which gives way to others.

        `check` is called whenever it is, and during long waits; it may raise to give up.
        """
        with self._door:
            self._wait_for_newest()
            done, _ = self._newest = (Event(), monotonic() + MOMENT)
        admitted, began = False, thread_time()

        def give_way() -> None:
            nonlocal admitted
            check()
            if thread_time() >= began + MOMENT:
                while not (admitted := admitted or self._long.acquire(timeout=MOMENT)):
                    check()
                self._wait_for_newest()

        try:
            yield give_way
        finally:
            done.set()
            if admitted:
                self._long.release()
