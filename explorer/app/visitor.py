"""One visitor's requests: run off the event loop, and given up when a newer one comes."""

import json
import logging
import time
from collections.abc import Callable
from threading import Thread
from typing import Any

from explorer.app import replies
from explorer.app.replies import Actions, Message, Progress
from explorer.app.screen import UPLOAD_LIMIT, File
from explorer.app.turns import Turns
from explorer.engine.errors import InputError
from explorer.views.packing import dumps

LONGEST_MESSAGE = 2 * UPLOAD_LIMIT + 1_000_000  # JSON lengthens the pasted text that it carries
LONGEST_WORK = 120  # seconds of computing, whatever a workspace expected
PROGRESS_INTERVAL = 0.15
GONE = -1  # in place of the newest request, once the visitor has left

_log = logging.getLogger(__name__)
turns = Turns()


class Unwanted(BaseException):
    """Raised from `progress`, through whatever is at work, once nobody waits for the result."""


class Visitor:
    def __init__(self, send: Callable[[str], None]) -> None:
        self.send = send
        self.own: dict[str, Any] = {}
        self.actions: dict[int, Actions] = {}  # by screen
        self.newest = 0  # the number of the last request for a screen
        self.pieces: list[str] = []
        self.upload = bytearray()

    def receive(self, piece: str | bytes) -> None:
        """Take part of a request: bytes of its file, or text after "+" ("." if it is the last)."""
        if not isinstance(piece, str):
            self.upload += piece[: UPLOAD_LIMIT + 1 - len(self.upload)]  # enough to be refused
            return
        self.pieces.append(piece[1:])
        if sum(map(len, self.pieces)) > LONGEST_MESSAGE:
            self.pieces = []  # the page refuses these itself, with a message
        if piece[0] == "+" or not self.pieces:
            return
        text, self.pieces = "".join(self.pieces), []
        request, content, self.upload = json.loads(text), bytes(self.upload), bytearray()
        request["file"] = File(str(request["file"]), content) if "file" in request else None
        if "action" not in request:
            self.newest = request["id"]
        else:  # looked up now, as newer screens may replace these before its turn comes
            request["actions"] = self.actions.get(request["screen"], {})
        # Daemons, so that Ctrl+C does not wait for anyone's forest.
        Thread(target=self._answer, args=(request, self.newest), daemon=True).start()

    def leave(self) -> None:
        self.newest = GONE
        self.own, self.actions, self.pieces, self.upload = {}, {}, [], bytearray()

    def _answer(self, request: Message, newest: int) -> None:
        reply: Message = {"id": request["id"]}
        reported, began = time.monotonic(), time.thread_time()

        def check() -> None:
            if self.newest == GONE or (self.newest != newest and not request.get("lasting")):
                raise Unwanted
            if time.thread_time() > began + LONGEST_WORK:
                raise InputError(
                    f"That takes more than the {LONGEST_WORK} seconds that the app allows. "
                    "Choose something smaller, or run it on the command line."
                )

        def progress(done: float, total: float) -> None:
            nonlocal reported
            give_way()
            if time.monotonic() > reported + PROGRESS_INTERVAL:
                reported = time.monotonic()
                self.send(dumps(reply | {"progress": float(done / (total or 1))}))

        try:
            with turns.take(check) as give_way:
                if "action" in request:
                    answer = replies.act(request, request["actions"], self.own, progress)
                    text = dumps(reply | answer)
                else:
                    check()
                    text = dumps(reply | self._screen(request, progress))
        except Unwanted:
            text = dumps(reply | {"dropped": True})
        except InputError as error:
            text = dumps(reply | {"error": str(error)})
        except Exception as error:
            _log.exception("Could not answer %.300s", request.get("link"))
            problem = f"Something went wrong on our side ({type(error).__name__})."
            text = dumps(reply | {"error": f"{problem} The server's log has the details."})
        self.send(text)

    def _screen(self, request: Message, progress: Progress) -> Message:
        reply, actions = replies.draw(request, self.own, progress)
        # The browser may never show this screen, so the one that it shows now must still work.
        shown = request["screen"]
        self.actions = {shown: self.actions.get(shown, {}), request["id"]: actions}
        return reply
