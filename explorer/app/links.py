"""The link is the state, and these are its rules. The page has none of its own.

A request for a screen holds `link`, the address of what is on the page, and one of:

    changes   the keys that a control, a button or an action has set ("" removes one), with
              `place`: the step, whether it is the run's last, and its mark if the screen has marks
    open      a whole link; with `revisit`, it is the address bar's own, after Back or a reload

A workspace may then take further keys out of its `Visit.link`. What is left is the new address.
"""

from collections.abc import Mapping
from typing import Any

from explorer.app.screen import WORKSPACES, Screen, Visit
from explorer.engine.options import Option
from explorer.views.recording import Recording

# How the page looks. These go along to whichever link is opened next.
LOOK = {
    "theme": Option(None, "Theme", "Light or dark.", choices=("light", "dark"), optional=True),
    "hide": Option("", "Hide", "Names of controls to hide, with commas between."),
    "embed": Option(False, "Embed", "Leave out the header, for a course page.", bool),
    "present": Option(False, "Present", "Type large enough for a projector.", bool),
}
# What every link may hold, whatever its workspace.
PAGE = {
    "view": Option("grow", "View", "The workspace.", choices=tuple(WORKSPACES)),
    "step": Option(0, "Step", "The step to open on.", int, 0, 10**9, choices=("last",)),
    **LOOK,
}
LAYOUT = ("fill", "front", "panels")  # switches that every stage has, and that take any text
# To change one of these is to go elsewhere, so the browser's Back button leads to the old link.
PLACES = ("view", "part", "member", "round", "tree", "tour", "page", "paint", "turn")


def asked(request: Mapping[str, Any]) -> dict[str, str]:
    """Return the link that a request asks for."""
    shown = request["link"]
    if "open" in request:
        link = {_today(k, v): v for k, v in request["open"].items() if k not in LOOK}
        return link | {key: shown[key] for key in LOOK if key in shown}
    link, changes = dict(shown), request.get("changes", {})
    if place := request.get("place"):
        # Someone looking at a finished model wants to see what the change does to it.
        link["step"] = "last" if place["ended"] else str(place["step"])
    return {key: value for key, value in (link | changes).items() if value or key not in changes}


def _today(key: str, value: str) -> str:
    """Older links call the structure's tab `shape`, which is now a setting of boosting."""
    old = key.endswith("shape") and value in ("model", "round", "python")
    return f"{key.removesuffix('shape')}tab" if old else key


def read_switches(link: dict[str, str], recording: Recording) -> None:
    """Start the switches as the link has them. A value that this stage lacks leaves the link."""
    recording.switches |= {name: link[name] for name in LAYOUT if name in link}
    for name in recording.switches.keys() & link.keys():
        value, usual = link[name], recording.switches[name]
        toggled = isinstance(usual, bool) and value in ("true", "false")
        if toggled or f'data-set="{name}={value}"' in recording.stage:
            recording.switches[name] = value
        elif value != Option.spell(usual):  # or else the workspace has read it itself
            del link[name]


def opening_step(request: Mapping[str, Any], visit: Visit, screen: Screen) -> int | None:
    """Return the step to open on: -1 for the last, and None for the recording's own choice."""
    if "step" not in visit.link:
        return None
    step = visit.read(PAGE)["step"]
    if step == "last":
        return -1
    last = len(screen.recording.narration) - 1
    if screen.marks and visit.mark is not None and "step" not in visit.changed:
        return visit.opening_among(screen.marks)
    # Only a link can be wrong; a changed control may simply have made the run shorter.
    if step > last > 0 and not request["screen"]:
        visit.notes.append(f"step must be from 0 to {last}, not {step}. Using {last}.")
    return int(step)


def is_new_entry(request: Mapping[str, Any], visit: Visit) -> bool:
    """Return whether the screen gets an entry of its own in the browser's history."""
    if "open" in request:
        return not request.get("revisit")
    return visit.undoable or any(visit.before.get(key) != visit.link.get(key) for key in PLACES)


def home(link: Mapping[str, str]) -> dict[str, str] | None:
    """Return where a workspace's own tab leads from this link, if anywhere."""
    inside = link["view"] == "learn" and link.keys() & {"tour", "practice", "part"}
    return {"view": "learn"} if inside else None
