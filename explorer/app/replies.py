"""Building the reply to a request: a screen for a link, or the patch that an action gives."""

import base64
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from markupsafe import Markup, escape

from explorer.app.own.equip import equip
from explorer.app.screen import WORKSPACES, Act, File, Patch, Screen, Visit
from explorer.engine.options import Option
from explorer.export.page import page
from explorer.views.packing import pack

Message = dict[str, Any]
Actions = Mapping[str, Callable[[Act], Patch | None]]
Progress = Callable[[float, float], None]

# What every link may hold, whatever its workspace.
PAGE = {
    "view": Option("grow", "View", "The workspace.", choices=tuple(WORKSPACES)),
    "step": Option(0, "Step", "The step to open on.", int, 0, 10**9, choices=("last",)),
    "theme": Option(None, "Theme", "Light or dark.", choices=("light", "dark"), optional=True),
    "hide": Option("", "Hide", "Names of controls to hide, with commas between."),
    "embed": Option(False, "Embed", "Leave out the header, for a course page.", bool),
    "present": Option(False, "Present", "Type large enough for a projector.", bool),
}


def draw(request: Message, held: dict[str, Any], progress: Progress) -> tuple[Message, Actions]:
    """Return the reply to a request for a screen, and that screen's actions.

    It depends only on the request and on the visitor's own data (`held`), so a screen that was
    dropped to save memory can be built again from its link.
    """
    visit = Visit(dict(request["link"]), held, progress)
    values = visit.read(PAGE)
    view = visit.link["view"] = values["view"]
    links = held.setdefault("links", {})  # by view, as last drawn
    before = links.get(view, visit.link)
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
    links[view] = dict(visit.link)
    reply = {
        "reel": reel,
        "link": visit.link,
        "page": values,
        "notes": list(dict.fromkeys(visit.notes)),
        "controls": Markup().join(screen.controls),
        "exports": Markup().join(screen.exports),
        "later": list(screen.later),
    }
    return reply, screen.actions


def act(request: Message, actions: Actions, held: dict[str, Any], progress: Progress) -> Message:
    """Return the reply to a request for one of a screen's `actions`."""
    call = Act(request["values"], int(request["step"]), request["link"], held, progress)
    call.file = request["file"]
    action = {"save-page": _save_page, **actions}.get(request["action"])
    patch = action(call) if action else None
    return {} if patch is None else _pack_patch(patch, request["known"])


def screen_of(visit: Visit) -> Screen:
    """Run the workspace that a visit's link names."""
    _, module = WORKSPACES[visit.link.get("view", "grow")]
    return equip(visit, import_module(module).screen)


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
