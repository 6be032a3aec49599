"""Building the reply to a request: a screen for a link, or the patch that an action gives."""

import base64
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from markupsafe import Markup, escape

from explorer.app import chart_exports, hand_cuts, links
from explorer.app.links import PAGE
from explorer.app.own_screens import with_own_data
from explorer.app.screen import WORKSPACES, Act, Action, File, Patch, Screen, Visit
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.views.packing import pack
from explorer.views.saved import document

Message = dict[str, Any]
Actions = Mapping[str, Action]


def draw(request: Message, held: dict[str, Any], progress: Progress) -> tuple[Message, Actions]:
    """Return the reply to a request for a screen, and that screen's actions.

    It depends only on the request and on the visitor's own data (`held`), so a screen that was
    dropped to save memory can be built again from its link.
    """
    changed = frozenset(request.get("changes", ()))
    before = {} if request.get("revisit") else request["link"]
    visit = Visit(links.asked(request), held, progress, changed, before)
    visit.mark = (request.get("place") or {}).get("mark")
    values = visit.read(PAGE)
    visit.link["view"] = values["view"]
    screen = screen_of(visit)
    step = links.opening_step(request, visit, screen)
    recording = pack(screen.recording, request["known"])
    progress(1, 1)
    reply = {
        "recording": recording,
        "link": {key: value for key, value in visit.link.items() if key != "step"},
        "step": step,
        "marks": list(screen.marks),
        "entry": links.is_new_entry(request, visit),
        "home": links.home(visit.link),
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
    everywhere: Actions = {"save-page": _save_page, "save-chart": chart_exports.download}
    action = {**everywhere, **actions}.get(request["action"])
    patch = action(call) if action else None
    return {} if patch is None else _pack_patch(patch, request["known"])


def screen_of(visit: Visit) -> Screen:
    """Run the workspace that a visit's link names."""
    _, module = WORKSPACES[visit.link.get("view", "grow")]
    screen = with_own_data(visit, import_module(module).screen)
    links.read_switches(visit.link, screen.recording)
    # Another workspace, or another page of a tour, has not lost the cuts of this one.
    if all(visit.before.get(key) == visit.link.get(key) for key in ("view", "tour", "page")):
        hand_cuts.account(visit)
    return screen


def _save_page(act: Act) -> Patch:
    recording = screen_of(Visit(dict(act.link), act.own, act.progress, offline=True)).recording
    return Patch(download=File(f"forest-explorer-{act.link['view']}.html", document(recording)))


def _pack_patch(patch: Patch, known: list[str]) -> Message:
    reply: Message = {"notes": list(patch.notes), "then": patch.then}
    if patch.recording is not None:
        reply |= {"recording": pack(patch.recording, known)}
    if patch.link is not None:
        changes = {k: "" if v is None else Option.spell(v) for k, v in patch.link.items()}
        reply |= {"changes": changes, "redraw": patch.redraw}
    if patch.open is not None:
        reply["open"] = {k: Option.spell(v) for k, v in patch.open.items() if v is not None}
    if patch.dialog is not None:
        reply["dialog"] = escape(patch.dialog)
    if patch.download is not None:
        content = patch.download.content
        encoded = base64.b64encode(content.encode() if isinstance(content, str) else content)
        reply["download"] = {"name": patch.download.name, "content": encoded.decode()}
    return reply
