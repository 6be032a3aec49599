"""Sharing one interpreter among visitors, so that a heavy request does not hold up light ones.

Threads that compute at once all slow down. So jobs start one at a time, and each has the
interpreter to itself for a moment. One that needs longer goes on in the gaps that others leave.

The first thread takes every job that it can, and alone may finish one when memory is short: what
a thread has freed is often kept for that thread, so large jobs on several would add up. A job that
a helping thread cannot finish is unwound, and starts again on the first. Left to wait half done,
it would hold on to its memory, and a hundred may be waiting.
"""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Thread, local
from time import monotonic, thread_time

MOMENT = 0.5  # seconds
STRETCH = 0.01  # seconds that a long job computes between two looks at the others
MOST_LONG = 3  # jobs that go on past their moment at once
THREADS = MOST_LONG + 1  # so that one is always there for light jobs

_thread = local()  # `helps` is true on all of a scheduler's threads but the first


class Postponed(BaseException):
    """Raised through whatever is at work, which is to start again later."""


def expect_large(size: int = 0) -> None:
    """Call it before work that takes much memory without giving way, to have it done in turn.

    If its `size` is known, in bytes, it is refused unless there is room for that.
    """
    if getattr(_thread, "helps", False):
        raise Postponed
    if size and (check := getattr(_thread, "check_growth", None)):
        check(size)


@dataclass(eq=False)
class Job:
    # It is given `give_way` to call now and then, which says whether it looked at the others.
    run: Callable[[Callable[[], bool]], object]
    given_up: Callable[[], bool]  # if so, it does not wait, as it will end at once


class Scheduler:
    def __init__(
        self, make_room: Callable[[], bool], check_growth: Callable[[int], None] | None = None
    ) -> None:
        """`make_room` frees memory if it is short, and says if there is enough for several jobs."""
        self._make_room, self._check_growth = make_room, check_growth
        self._changed = Condition()
        self._new: deque[Job] = deque()
        self._postponed: deque[Job] = deque()
        self._first_is_busy = False
        self._long: set[Job] = set()  # on the helping threads
        self._newest: Job | None = None  # while it runs
        self._moment_ends = 0.0
        for n in range(THREADS):  # daemons, so that Ctrl+C does not wait for anyone's forest
            Thread(target=self._work, args=[n == 0], daemon=True).start()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._new.append(job)
            self._changed.notify_all()

    def _work(self, first: bool) -> None:
        _thread.helps, _thread.check_growth = not first, self._check_growth
        while True:
            with self._changed:
                while not (job := self._next(first)):
                    self._changed.wait(self._moment_left() or MOMENT)
                self._first_is_busy |= first
                self._changed.notify_all()
            self._run(job, first)
            del job  # or an idle thread would keep its visitor

    def _next(self, first: bool) -> Job | None:
        for job in self._postponed:
            if first or job.given_up():
                self._postponed.remove(job)
                return job
        if self._new and (first or self._first_is_busy) and not self._moment_left():
            self._newest, self._moment_ends = self._new.popleft(), monotonic() + MOMENT
            return self._newest
        return None

    def _moment_left(self) -> float:
        return max(self._moment_ends - monotonic(), 0) if self._newest else 0

    def _run(self, job: Job, first: bool) -> None:
        due, postponed = thread_time() + (MOMENT if job is self._newest else 0), False

        def give_way() -> bool:
            nonlocal due
            if thread_time() < due:
                return False
            self._go_on(job, first)
            due = thread_time() + STRETCH
            return True

        try:
            job.run(give_way)
        except Postponed:
            postponed = True
        except Exception:  # the thread must outlive it
            logging.getLogger(__name__).exception("A job failed")
        with self._changed:
            self._long.discard(job)
            self._first_is_busy &= not first
            if job is self._newest:
                self._newest = None
            if postponed:
                self._postponed.append(job)
            self._changed.notify_all()

    def _go_on(self, job: Job, first: bool) -> None:
        """Let a long job go on, after the newest has had its moment, or else postpone it."""
        roomy = self._make_room()
        with self._changed:
            if not first:
                self._long.add(job)
                if not roomy or len(self._long) >= MOST_LONG:
                    self._long.remove(job)
                    raise Postponed
            if (newest := self._newest) not in (None, job):
                self._changed.wait_for(lambda: self._newest is not newest, self._moment_left())
