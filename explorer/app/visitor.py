"""One open page: its requests, and what is kept for it between them.

When a request runs is the host's affair: `guest.py` on a server, `site/worker.py` in a browser.
"""

import logging
import time
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from threading import Lock, local
from typing import Any, cast

from explorer.app import replies
from explorer.app.own.copies import Copies
from explorer.app.own.data import UPLOADED
from explorer.app.own_screens import ACTIONS
from explorer.app.replies import Actions, Message
from explorer.app.scheduler import Postponed
from explorer.app.screen import File, Visit
from explorer.engine.errors import InputError
from explorer.views.packing import dumps

LONGEST_WORK = 120  # seconds of computing, whatever a workspace expected
PROGRESS_INTERVAL = 0.15
GONE = -1  # in place of the newest request, once the visitor has left

_log = logging.getLogger(__name__)
_thread = local()  # its `request` is the one that this thread is answering


class Unwanted(BaseException):
    """Raised from `progress`, through whatever is at work, once nobody waits for the result."""


def _progress(done: float, total: float) -> None:
    """A screen may keep this and call it in an action: it is then the action's progress."""
    _thread.request.progress(done, total)


class Visitor:
    def __init__(self, send: Callable[[str], None]) -> None:
        self.send = send
        self.own: dict[str, Any] = {}
        self.copies = Copies()
        self.screens: dict[int, Actions] = {}  # by the request that drew each
        self.newest = 0  # the number of the last request for a screen
        self.replying = Lock()  # copies of a painting must reach the page in order


class Request:
    """One request, from its arrival to its reply, which it gets whatever happens."""

    def __init__(self, visitor: Visitor, message: Message, file: bytes) -> None:
        name = message.get("file")
        message["file"] = None if name is None else File(str(name), file)
        if "action" not in message:
            visitor.newest = message["id"]
        self.visitor, self.message = visitor, message
        self.id, self.newest = message["id"], visitor.newest
        self.reported = time.monotonic()

    def unwanted(self) -> bool:
        newest = self.visitor.newest
        return newest == GONE or (newest != self.newest and not self.message.get("lasting"))

    def admit(self) -> None:
        """Raise, if the work is not to begin."""
        if self.unwanted() and "action" not in self.message:  # a brush stroke still counts
            raise Unwanted

    def answer(self, give_way: Callable[[], None]) -> None:
        """Do the work and reply. `give_way` is called now and then, and may raise."""
        self.give_way, self.began = give_way, time.thread_time()
        _thread.request = self
        try:
            self.admit()
            self._reply()
        except Postponed:
            raise
        except Unwanted:
            self.send({"dropped": True})
        except InputError as error:
            self.send({"error": str(error)})
        except BaseException as error:  # a library's panic is no Exception
            self.send({"error": self.blame(error)})
        finally:
            _thread.request = None
            del self.give_way  # which may refer to this request, and so would keep its file alive

    def blame(self, error: BaseException) -> str:
        """Return what to tell the visitor of an error that nobody expected."""
        _log.exception("Could not answer %.300s", self.message.get("link"))
        return f"Something went wrong on our side ({type(error).__name__})."

    def progress(self, done: float, total: float) -> None:
        if self.unwanted():
            raise Unwanted
        if time.thread_time() > self.began + LONGEST_WORK:
            raise InputError(
                f"That takes more than the {LONGEST_WORK} seconds that the app allows. "
                "Choose something smaller, or run it on the command line."
            )
        self.give_way()
        if time.monotonic() > self.reported + PROGRESS_INTERVAL:
            self.reported = time.monotonic()
            self.send({"progress": float(done / (total or 1))})

    def send(self, reply: Message) -> None:
        self.visitor.send(dumps({"id": self.id} | reply))

    def _reply(self) -> None:
        visitor, message = self.visitor, self.message
        ids = message.get("own", {})
        lent, wanted = visitor.copies.lend(ids, message.get("restore", {}))
        if wanted:
            self.send({"wanted": wanted})
            return
        # Requests run side by side, so each has its own view of which data is in use.
        data = replace(lent)
        own = cast(dict[str, Any], ChainMap(visitor.own, {"data": data}))
        reply = self._act(own) if "action" in message else self._draw(own)
        with visitor.replying:
            reply |= visitor.copies.take_back(ids, lent, data)
            self.send(reply)
        if "action" not in message:
            visitor.copies.drop(but=reply["own"].get(UPLOADED, ""))

    def _draw(self, own: dict[str, Any]) -> Message:
        reply, actions = replies.draw(self.message, own, _progress)
        # The browser may never show this screen, so the one that it shows now must still work.
        shown = self.message["screen"]
        screens = {n: kept for n, kept in self.visitor.screens.copy().items() if n == shown}
        self.visitor.screens = screens | {self.id: actions}
        return reply

    def _act(self, own: dict[str, Any]) -> Message:
        message, visitor = self.message, self.visitor
        actions = visitor.screens.get(message["screen"])
        if actions is None and message["action"] in ACTIONS:  # these need no model
            return replies.act(message, ACTIONS, own, _progress)
        if actions is None:  # it was dropped
            actions = replies.screen_of(Visit(dict(message["link"]), own, _progress)).actions
        try:
            return replies.act(message, actions, own, _progress)
        finally:
            if visitor.newest == self.newest:  # a long action may have made room by dropping it
                visitor.screens[message["screen"]] = actions
