"""The one visitor of a browser's worker. static/worker.js is the other half.

Requests run one at a time, and while one runs no message can arrive. So the page rings a bell,
which long work looks at now and then. It is then unwound, and starts again after the newer one.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from explorer.app.replies import Message
from explorer.app.scheduler import MOMENT, Postponed
from explorer.app.visitor import Request, Unwanted, Visitor
from explorer.site import pad

COURSE = "/course"  # the folder of the site's own course, if it has one
LOOK = 0.04  # seconds between two looks at the bell, each of which takes about a millisecond
NO_MEMORY = (
    "That needs more memory than the browser gives. Choose something smaller, or run it on the "
    "command line."
)


class NotDownloaded(Postponed):
    """Raised by an import, with the name of the part of the site that must be downloaded first."""


class Finder:
    """Comes last in `sys.meta_path`, so it hears only of modules that are not here."""

    def __init__(self, parts: Mapping[str, str]) -> None:
        self.parts = dict(parts)  # by module

    def find_spec(self, name: str, *_: Any) -> None:
        if name in self.parts:
            raise NotDownloaded(self.parts[name])

    def arrived(self, part: str) -> None:
        self.parts = {module: other for module, other in self.parts.items() if other != part}
        sys.path_importer_cache.clear()  # it remembers what each folder held


@cache
def _use_course() -> None:
    """This is part of the first request, as the course's tables may need a reader downloaded."""
    if os.path.isdir(COURSE):
        from explorer.teach import course

        course.use(COURSE)


class Errand(Request):
    def __init__(self, visitor: Visitor, message: Message, file: bytes) -> None:
        super().__init__(visitor, message, file)
        self.patient = bool(message.get("background"))  # it lets all others go first
        self.lacks = ""  # the part that it waits for

    def admit(self) -> None:
        _use_course()
        super().admit()
        if self.patient and self.unwanted():
            raise Unwanted

    def blame(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return NO_MEMORY
        return pad.blame(error) or f"{super().blame(error)} The browser's console has the details."


class Worker:
    def __init__(self, send: Callable[[str], None], rung: Callable[[], bool], finder: Finder):
        self.visitor, self.rung, self.finder = Visitor(send), rung, finder
        self.errands: list[Errand] = []
        pad.install(send)

    def receive(self, text: str, file: Any = None) -> None:
        self.errands.append(
            Errand(self.visitor, json.loads(text), file.to_bytes() if file else b"")
        )

    def lacking(self) -> str:
        """Return the parts that requests wait for, as JSON."""
        return json.dumps(sorted({errand.lacks for errand in self.errands} - {""}))

    def downloaded(self, part: str, failure: str = "") -> None:
        """Let the requests that waited for a part go on or, if it did not come, say why."""
        if not failure:
            self.finder.arrived(part)
        for errand in [errand for errand in self.errands if errand.lacks == part]:
            errand.lacks = ""
            if failure:
                self.errands.remove(errand)
                errand.send({"error": failure})

    def work(self) -> bool:
        """Answer or postpone the next request. Return whether there was one."""
        ready = [errand for errand in self.errands if not errand.lacks or errand.unwanted()]
        if not ready:
            return False
        errand = min(ready, key=lambda errand: (errand.patient, errand.id))
        acts = "action" in errand.message
        urgent = acts and not errand.patient
        # An action that someone waits for has a moment, so that quick ones keep their order.
        due = time.monotonic() + (MOMENT if urgent else LOOK)
        in_the_way = urgent and sum(not other.patient for other in ready) > 1

        def give_way() -> None:
            nonlocal due
            if time.monotonic() > due:
                if in_the_way or self.rung():
                    raise Postponed
                due = time.monotonic() + LOOK

        try:
            if errand.lacks:
                errand.send({"dropped": True})
            else:
                errand.answer(give_way)
        except NotDownloaded as absent:
            [errand.lacks] = absent.args
        except Postponed:
            errand.patient = acts
        else:
            self.errands.remove(errand)
        return True
