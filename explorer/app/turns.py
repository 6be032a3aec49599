"""Sharing one interpreter among visitors, so that a heavy request does not hold up light ones.

Threads that compute at once all slow down. So requests start one at a time, and each has the
interpreter to itself for a moment. One that needs longer goes on in the gaps that others leave.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Semaphore
from time import monotonic

MOMENT = 0.5  # seconds
MOST_LONG = 3  # further long requests wait, which bounds the memory in use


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
            done, until = self._newest = (Event(), monotonic() + MOMENT)
        admitted = False

        def give_way() -> None:
            nonlocal admitted
            check()
            if monotonic() > until:
                while not (admitted := admitted or self._long.acquire(timeout=MOMENT)):
                    check()
                self._wait_for_newest()

        try:
            yield give_way
        finally:
            done.set()
            if admitted:
                self._long.release()
