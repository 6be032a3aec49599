"""One visitor's requests: run off the event loop, and given up when a newer one comes."""

import base64
import json
import logging
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from threading import Thread
from typing import Any

from markupsafe import Markup, escape

from explorer.app import own
from explorer.app.screen import UPLOAD_LIMIT, WORKSPACES, Act, File, Patch, Screen, Visit
from explorer.app.turns import Turns
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.export.page import page
from explorer.views.packing import dumps, pack

Message = dict[str, Any]

# What every link may hold, whatever its workspace.
PAGE = {
    "view": Option("grow", "View", "The workspace.", choices=tuple(WORKSPACES)),
    "step": Option(0, "Step", "The step to open on.", int, 0, 10**9, choices=("last",)),
    "theme": Option(None, "Theme", "Light or dark.", choices=("light", "dark"), optional=True),
    "hide": Option("", "Hide", "Names of controls to hide, with commas between."),
    "embed": Option(False, "Embed", "Leave out the header, for a course page.", bool),
    "present": Option(False, "Present", "Type large enough for a projector.", bool),
}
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
        self.links: dict[str, dict[str, str]] = {}  # by view, as last drawn
        self.actions: dict[int, Mapping[str, Callable[[Act], Patch | None]]] = {}  # by screen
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
                    text = dumps(reply | self._act(request, progress))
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

    def _screen(self, request: Message, progress: Callable[[float, float], None]) -> Message:
        visit = Visit(dict(request["link"]), self.own, progress)
        values = visit.read(PAGE)
        view = visit.link["view"] = values["view"]
        before = self.links.get(view, visit.link)
        keys = (before.keys() | visit.link.keys()) - PAGE.keys()
        visit.changed = frozenset(key for key in keys if before.get(key) != visit.link.get(key))
        screen = screen_of(visit)
        reel = pack(screen.reel, request["known"])
        if "step" in visit.link:
            step = visit.read(PAGE)["step"]
            reel["start"] = -1 if step == "last" else step
            last = max(len(screen.reel.narration) - 1, 0)
            # Only a link can be wrong; a changed control may simply have made the run shorter.
            if reel["start"] > last > 0 and not request["screen"] and not screen.reel.more:
                visit.notes.append(f"step must be from 0 to {last}, not {step}. Using {last}.")
        progress(1, 1)
        self.links[view] = dict(visit.link)
        # The browser may never show this screen, so the one that it shows now must still work.
        shown = request["screen"]
        self.actions = {shown: self.actions.get(shown, {}), request["id"]: screen.actions}
        return {
            "reel": reel,
            "link": visit.link,
            "page": values,
            "notes": list(dict.fromkeys(visit.notes)),
            "controls": Markup().join(screen.controls),
            "exports": Markup().join(screen.exports),
            "later": list(screen.later),
        }

    def _act(self, request: Message, progress: Callable[[float, float], None]) -> Message:
        act = Act(request["values"], int(request["step"]), request["link"], self.own, progress)
        act.file = request["file"]
        actions = {"save-page": _save_page, **request["actions"]}
        action = actions.get(request["action"])
        patch = action(act) if action else None
        return {} if patch is None else _pack_patch(patch, request["known"])


def screen_of(visit: Visit) -> Screen:
    """Run the workspace that a visit's link names."""
    _, module = WORKSPACES[visit.link.get("view", "grow")]
    return own.equip(visit, import_module(module).screen)


def _save_page(act: Act) -> Patch:
    reel = screen_of(Visit(dict(act.link), act.own, act.progress, offline=True)).reel
    return Patch(download=File(f"forest-explorer-{act.link['view']}.html", page(reel)))


def _pack_patch(patch: Patch, known: list[str]) -> Message:
    reply: Message = {"notes": list(patch.notes), "then": patch.then}
    if patch.reel is not None:
        reply |= {"reel": pack(patch.reel, known), "append": patch.append}
    if patch.link is not None:
        changes = {k: "" if v is None else Option.spell(v) for k, v in patch.link.items()}
        reply |= {"changes": changes, "redraw": patch.redraw}
    if patch.dialog is not None:
        reply["dialog"] = escape(patch.dialog)
    if patch.download is not None:
        content = patch.download.content
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        reply["download"] = {"name": patch.download.name, "content": encoded.decode()}
    return reply
