"""Opening each page of a unit as a student would, to refuse what the app would pass over."""

import re
from collections.abc import Iterable

from explorer.app import links
from explorer.app.replies import screen_of
from explorer.app.screen import Screen, Visit
from explorer.engine.errors import InputError
from explorer.recipe import MODEL_OPTIONS, OPTIONS
from explorer.recipe.stream import StreamRecipe
from explorer.teach.filling import unknown, within
from explorer.teach.unit import Page, Unit


def check(units: Iterable[Unit]) -> None:
    for unit in units:
        for name, page in unit.pages.items():
            with within(f"{unit.file}: page {name!r:.60}"):
                _check_page(page)


def _check_page(page: Page) -> None:
    with within("link"):
        stages = _opened(page.values, page.values).recording.stage
    if "turn" in page.values:  # which gives way to the run
        stages += _opened({k: v for k, v in page.values.items() if k != "turn"}, ()).recording.stage
    for label in page.tries:
        with within(f"button {label!r:.60}"):
            changes = page.changes(label)
            if "view" in changes:
                raise InputError("A button stays in the page's workspace, so it cannot set view.")
            stages += _opened(page.tried(label), changes).recording.stage
    cards = dict.fromkeys(re.findall(r'data-card="([^"]+)"', stages))
    for panel in page.panels:
        if panel not in cards:
            raise unknown("panel", panel, cards)


def _opened(link: dict[str, str], new: Iterable[str]) -> Screen:
    """Return a link's screen, if it gives no note and each of the `new` keys is heeded."""
    visit = Visit(dict(link))
    visit.read(links.PAGE)
    if link["view"] == "learn":
        raise InputError("A page shows a workspace other than Learn.")
    screen = screen_of(visit)
    links.opening_step({"screen": 0}, visit, screen)
    if visit.notes:  # without the default that the app would go on with
        raise InputError(re.sub(r" Using [^“”'\"]*\.$", "", visit.notes[0]))
    known = [
        *links.PAGE,
        *links.LAYOUT,
        *(StreamRecipe.keys if link["view"] == "stream" else OPTIONS),
    ]
    if link["view"] == "compare":
        known += [f"{side}-{key}" for side in ("left", "right") for key in MODEL_OPTIONS]
    for key in new:
        if key in screen.recording.switches and key not in visit.link and key in link:
            raise InputError(f"{key} cannot be {link[key]!r:.60} on this screen.")
        if key not in known and not _heeded(link, key):
            raise unknown("key", key, known)
    return screen


def _heeded(link: dict[str, str], key: str) -> bool:
    """A workspace keeps no list of its keys, but it objects to nonsense in any that it reads."""
    visit = Visit(link | {key: "?"})
    try:
        screen_of(visit)
    except InputError:
        return True
    return bool(visit.notes) or key not in visit.link
