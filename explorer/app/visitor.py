"""One open page: its requests, run off the event loop, and what is kept for it between them."""

import json
import logging
import re
import time
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from math import inf
from threading import Lock, local
from typing import Any, cast

from explorer.app import replies
from explorer.app.equip import ACTIONS
from explorer.app.memory import Budget, sizes_of
from explorer.app.own.copies import LONGEST_COPY, Copies
from explorer.app.own.data import UPLOADED
from explorer.app.replies import Actions, Message
from explorer.app.scheduler import Job, Postponed, Scheduler, expect_large
from explorer.app.screen import UPLOAD_LIMIT, File, Visit
from explorer.engine.errors import InputError
from explorer.views.packing import dumps

LONGEST_MESSAGE = LONGEST_COPY + 1_000_000
SHORT_MESSAGE = 100_000  # bytes; one this short is taken even when the server is full
SWELLING = 5  # about how many times its size a file takes, once it is read as a table
LARGE_CLAIM = 25_000_000  # bytes
LONGEST_WORK = 120  # seconds of computing, whatever a workspace expected
LONGEST_WAIT = 120  # seconds for which a request may be kept from starting
PROGRESS_INTERVAL = 0.15
SLIGHT = 0.02  # seconds
GONE = -1  # in place of the newest request, once the visitor has left
ALIVE = dumps({"alive": True})

_log = logging.getLogger(__name__)
_thread = local()  # its `request` is the one that this thread is answering


class Unwanted(BaseException):
    """Raised from `progress`, through whatever is at work, once nobody waits for the result."""


def _progress(done: float, total: float) -> None:
    """A screen may keep this and call it in an action: it is then the action's progress."""
    _thread.request.progress(done, total)


class Visitor:
    def __init__(self, send: Callable[[str], None], scheduler: Scheduler, budget: Budget) -> None:
        self.send, self.scheduler, self.budget = send, scheduler, budget
        self.own: dict[str, Any] = {}
        self.copies = Copies()
        self.screens: dict[int, Actions] = {}  # by the request that drew each
        self.newest = 0  # the number of the last request for a screen
        self.incoming = Incoming()
        self.claims: dict[int, int] = {}  # by request, the bytes that its table will take
        self.weighed = self.droppable = 0
        self.weighing_time = 0.0
        self.replying = Lock()  # copies of a painting must reach the page in order

    @property
    def pinned(self) -> int:
        return self.weighed + sum(self.claims.copy().values()) + SWELLING * self.incoming.size

    def drop(self) -> None:
        """Let go of all that can be had again, from a link or from the page."""
        self.screens, self.droppable = {}, 0
        self.copies.drop()

    def leave(self) -> None:
        self.newest = GONE
        self.drop()
        self.own, self.copies, self.incoming = {}, Copies(), Incoming()
        self.budget.forget(self)

    def receive(self, piece: str | bytes) -> None:
        """Take part of a request: bytes of its file, or text after "+" ("." if it is the last).

        A lone "?" only asks whether the server is still there.
        """
        if piece != "?":
            self.budget.note_use(self)
            self.incoming.add(piece, self._check_room)
        if not isinstance(piece, str) or piece[0] != ".":
            self.send(ALIVE)
            return
        whole, self.incoming = self.incoming, Incoming()
        if whole.refusal:
            self.send(dumps({"id": whole.id, "error": whole.refusal}))
            return
        message = json.loads("".join(whole.text))
        name = message.get("file")
        message["file"] = None if name is None else File(str(name), bytes(whole.file))
        if "action" not in message:
            self.newest = message["id"]
        self.claims[message["id"]] = SWELLING * whole.size
        request = Request(self, message)
        self.scheduler.submit(Job(request.answer, request.given_up))

    def _check_room(self, size: int) -> None:
        if size > SHORT_MESSAGE:
            self.budget.check_room(self, SWELLING * size + sum(self.claims.copy().values()))

    def weigh(self, work: float) -> None:
        """Note what is kept after so many seconds of work, unless that would take longer."""
        if work + SLIGHT < self.weighing_time:
            return
        began = time.thread_time()
        kept = [self.screens, self.copies.uploads]
        self.weighed, self.droppable = sizes_of(self.copies.pinned, kept)
        self.weighing_time = time.thread_time() - began
        self.budget.trim()


class Incoming:
    """A request that arrives in pieces. One that is refused midway is kept no longer."""

    def __init__(self) -> None:
        self.file, self.text = bytearray(), list[str]()
        self.id, self.refusal = 0, ""

    @property
    def size(self) -> int:
        return len(self.file) + sum(map(len, self.text))

    def add(self, piece: str | bytes, check_room: Callable[[int], None]) -> None:
        if isinstance(piece, str):
            if not self.id and (start := re.match(r'.\{"id": ?(\d+)', piece)):
                self.id = int(start[1])
            self.text.append(piece[1:])
        else:
            self.file += piece[: UPLOAD_LIMIT + 1 - len(self.file)]  # enough to be refused
        try:
            if self.size > LONGEST_MESSAGE:
                raise InputError(f"That is over the limit of {UPLOAD_LIMIT / 1e6:g} MB.")
            check_room(self.size)
        except InputError as error:
            self.refusal = self.refusal or str(error)
        if self.refusal:
            self.file, self.text = bytearray(), []


class Request:
    """One request, from its arrival to its reply, which it gets whatever happens."""

    def __init__(self, visitor: Visitor, message: Message) -> None:
        self.visitor, self.message = visitor, message
        self.id, self.newest = message["id"], visitor.newest
        self.arrived = self.reported = time.monotonic()

    def given_up(self) -> bool:
        return self._unwanted() or time.monotonic() > self.arrived + LONGEST_WAIT

    def _unwanted(self) -> bool:
        newest = self.visitor.newest
        return newest == GONE or (newest != self.newest and not self.message.get("lasting"))

    def answer(self, give_way: Callable[[], bool]) -> None:
        self.give_way, self.began = give_way, time.thread_time()
        self.size_before = self.visitor.budget.process_size()
        _thread.request = self
        try:
            self._reply()
        except Postponed:
            raise
        except Unwanted:
            self._send({"dropped": True})
        except InputError as error:
            self._send({"error": str(error)})
        except BaseException as error:  # a library's panic is no Exception
            _log.exception("Could not answer %.300s", self.message.get("link"))
            problem = f"Something went wrong on our side ({type(error).__name__})."
            self._send({"error": f"{problem} The server's log has the details."})
        finally:
            _thread.request = None
            del self.give_way  # which refers to this request, and so would keep its file alive
        try:
            self.visitor.weigh(time.thread_time() - self.began if "action" in self.message else inf)
        finally:
            del self.visitor.claims[self.id]

    def progress(self, done: float, total: float) -> None:
        if self._unwanted():
            raise Unwanted
        if time.thread_time() > self.began + LONGEST_WORK:
            raise InputError(
                f"That takes more than the {LONGEST_WORK} seconds that the app allows. "
                "Choose something smaller, or run it on the command line."
            )
        if self.give_way():
            self.visitor.budget.check_process(self.size_before)
        if time.monotonic() > self.reported + PROGRESS_INTERVAL:
            self.reported = time.monotonic()
            self._send({"progress": float(done / (total or 1))})

    def _send(self, reply: Message) -> None:
        self.visitor.send(dumps({"id": self.id} | reply))

    def _reply(self) -> None:
        visitor, message = self.visitor, self.message
        large = visitor.claims[self.id] > LARGE_CLAIM
        if self._unwanted() and (large or "action" not in message):  # a brush stroke still counts
            raise Unwanted
        if time.monotonic() > self.arrived + LONGEST_WAIT:
            raise InputError(
                f"The server is full: other visitors' work kept this waiting for {LONGEST_WAIT} "
                "seconds. Try again, or choose something smaller."
            )
        if large:
            expect_large()
        ids = message.get("own", {})
        lent, wanted = visitor.copies.lend(ids, message.get("restore", {}))
        if wanted:
            self._send({"wanted": wanted})
            return
        # Requests run side by side, so each has its own view of which data is in use.
        data = replace(lent)
        own = cast(dict[str, Any], ChainMap(visitor.own, {"data": data}))
        reply = self._act(own) if "action" in message else self._draw(own)
        with visitor.replying:
            reply |= visitor.copies.take_back(ids, lent, data)
            self._send(reply)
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
