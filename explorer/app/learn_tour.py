"""A guided tour: each page is a card beside another workspace's own screen."""

from dataclasses import replace
from importlib import import_module
from urllib.parse import urlencode

from markupsafe import Markup

from explorer.app import links
from explorer.app.screen import WORKSPACES, Action, Screen, Visit
from explorer.engine.options import Option
from explorer.teach import course
from explorer.teach.unit import Unit
from explorer.views.markup import html
from explorer.views.player import asset

NUMBER = Option(1, "Page", "The page of the tour.", int, low=1)
ANSWER = Option(0, "Answer", "The answer that was chosen; 0 for none.", int, low=0)
OWN = ("view", "tour", "page", "answer")
CARD = Markup('<section class="tour card" aria-label="Tour" data-panel="tour"></section>')
STYLE = asset("learn.css", "explorer.app")


def tour(visit: Visit, unit: Unit) -> Screen:
    number = visit.read({"page": NUMBER.but(high=len(unit.pages))})["page"]
    if not visit.offline:
        return _page(visit, unit, number)
    # A saved page is for someone who has yet to answer. It carries the run of each of its buttons.
    page = [*unit.pages.values()][number - 1]
    visit.link = {"view": "learn"}
    saved = _page(visit, unit, number)
    for label in [label for label in page.tries if label not in page.seeks]:
        changed = replace(visit, link=page.tried(label) | {"view": "learn"})
        recording = _page(changed, unit, number, fresh=False).recording
        changes = page.changes(label)  # with no step of its own, it stays at the student's
        saved.recording.others[label] = replace(
            recording, start=_step(changes) if "step" in changes else None
        )
    return saved


def _page(visit: Visit, unit: Unit, number: int, fresh: bool = True) -> Screen:
    name, page = [*unit.pages.items()][number - 1]
    answer = visit.read({"answer": ANSWER.but(high=len(page.choices))})["answer"]

    # The prepared state goes into the address once. From then on the workspace may change any key.
    state = {key: value for key, value in page.values.items() if key not in links.PAGE}
    if fresh and not _holds(visit.link, state):
        visit.link |= state | visit.link
    view = page.values["view"]
    inner = replace(visit, link=_inside(view, visit.link))
    shown: Screen = import_module(WORKSPACES[view][1]).screen(inner)
    visit.link = inner.link | {key: visit.link[key] for key in OWN if key in visit.link}

    later = (u for u in course.units().values() if u.number > unit.number and u.pages)
    card = html(
        asset("learn-tour.html", "explorer.app"),
        unit=unit,
        number=number,
        name=name,
        page=page,
        saved=visit.offline,
        after=next(later, None),
        tries={label: _try(page.changes(label), visit.link) for label in page.tries},
        view=view,
        workspace=WORKSPACES[view][0],
        address=urlencode(
            {k: v for k, v in inner.link.items() if k == "view" or k not in links.PAGE}
        ),
    )
    recording = replace(
        shown.recording,
        stage=CARD + shown.recording.stage,
        panels=shown.recording.panels | {"tour": card},
        switches=shown.recording.switches
        | {"answer": str(answer), "panels": ",".join(page.panels)},
        style="".join([shown.recording.style, STYLE]),
        title=f"{unit.title}: {page.title}",
        start=_step(page.values),  # not the end, unless it says so: the student predicts first
    )
    if (
        visit.offline
    ):  # a saved page has no address, so what its link chose must be in the recording
        links.read_switches(visit.link, recording)
    actions = {name: _passed_on(view, action) for name, action in shown.actions.items()}
    return replace(shown, recording=recording, controls=(), actions=actions)


def _holds(link: dict[str, str], state: dict[str, str]) -> bool:
    """Return whether a page's state has gone into a link. Two sides must be told apart there."""

    def sided(keys: dict[str, str]) -> bool:
        return any(key.startswith(("left-", "right-")) for key in keys)

    first = "data" if "data" in state else next(iter(state), "")
    return first in link and (sided(link) or not sided(state))


def _step(link: dict[str, str]) -> int:
    step = link.get("step") or "0"
    return -1 if step == "last" else int(step)


def _inside(view: str, link: dict[str, str]) -> dict[str, str]:
    """Return the link as the workspace on show would have it."""
    return {"view": view} | {key: value for key, value in link.items() if key not in OWN}


def _passed_on(view: str, action: Action) -> Action:
    return lambda act: action(replace(act, link=_inside(view, act.link)))


def _try(changes: dict[str, str], link: dict[str, str]) -> tuple[str, bool]:
    """Return a button's changes to the link, and whether they are in force."""
    held = [link.get(key, "") == value for key, value in changes.items() if key != "step"]
    return urlencode(changes), bool(held) and all(held)
