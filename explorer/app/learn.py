"""The Learn workspace: guided tours, each page a card beside another workspace's own screen."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup

from explorer.app import controls
from explorer.app.links import PAGE
from explorer.app.screen import WORKSPACES, Act, File, Patch, Screen, Visit
from explorer.engine.options import Option
from explorer.teach.course import Unit, units
from explorer.teach.worksheet import SEED, worksheet
from explorer.views.markup import html
from explorer.views.player import asset
from explorer.views.reel import Reel

TOUR = Option(None, "Tour", "Which tour to take.", choices=tuple(units()), optional=True)
NUMBER = Option(1, "Page", "The page of the tour.", int, low=1)
ANSWER = Option(0, "Answer", "The answer that was chosen; 0 for none.", int, low=0)
OWN = ("view", "tour", "page", "answer")
CARD = Markup('<section class="tour card" aria-label="Tour" data-panel="tour"></section>')

Action = Callable[[Act], Patch | None]


def screen(visit: Visit) -> Screen:
    name = visit.read({"tour": TOUR})["tour"]
    return _contents(visit) if name is None else _tour(visit, units()[name])


def _contents(visit: Visit) -> Screen:
    sheet = visit.read({"sheet": SEED})["sheet"]
    stage = html(
        asset("learn-contents.html", "explorer.app"),
        units=units().values(),
        number=controls.entry("sheet", SEED, sheet),
    )

    def download(act: Act) -> Patch:
        key = act.values.get("paper") == "key"
        return Patch(download=File(f"worksheet-{sheet}{'-key' * key}.html", worksheet(sheet)[key]))

    reel = Reel(stage, style=asset("learn.css", "explorer.app"), title="Learn")
    return Screen(reel, actions={"worksheet": download})


def _tour(visit: Visit, unit: Unit) -> Screen:
    pages = list(unit.pages.values())
    number = visit.read({"page": NUMBER.but(high=len(pages))})["page"]
    page = pages[number - 1]
    answer = visit.read({"answer": ANSWER.but(high=len(page.choices))})["answer"]

    # The prepared state goes into the address once. From then on the workspace may change any key.
    state = {key: value for key, value in page.values.items() if key not in PAGE}
    if next(iter(state)) not in visit.link:
        visit.link |= state | visit.link
    view = page.values["view"]
    inner = replace(visit, link=_inside(view, visit.link))
    shown: Screen = import_module(WORKSPACES[view][1]).screen(inner)
    visit.link = inner.link | {key: visit.link[key] for key in OWN if key in visit.link}

    after = next((u for u in units().values() if u.number == unit.number + 1), None)
    card = html(
        asset("learn-tour.html", "explorer.app"),
        unit=unit,
        number=number,
        page=page,
        after=after,
        tries={label: _try(to, state, visit.link) for label, to in page.tries.items()},
        view=view,
        workspace=WORKSPACES[view][0],
        address=urlencode({k: v for k, v in inner.link.items() if k == "view" or k not in PAGE}),
    )
    reel = replace(
        shown.reel,
        stage=CARD + shown.reel.stage,
        panels=shown.reel.panels | {"tour": card},
        switches=shown.reel.switches | {"answer": str(answer), "panels": ",".join(page.panels)},
        style="".join([shown.reel.style, asset("learn.css", "explorer.app")]),
        title=f"{unit.title}: {page.title}",
        start=int(page.values.get("step", 0)),  # never the end: the student predicts first
    )
    actions = {name: _passed_on(view, action) for name, action in shown.actions.items()}
    return replace(shown, reel=reel, controls=(), actions=actions)


def _inside(view: str, link: dict[str, str]) -> dict[str, str]:
    """Return the link as the workspace on show would have it."""
    return {"view": view} | {key: value for key, value in link.items() if key not in OWN}


def _passed_on(view: str, action: Action) -> Action:
    return lambda act: action(replace(act, link=_inside(view, act.link)))


def _try(query: str, state: dict[str, str], link: dict[str, str]) -> tuple[str, bool]:
    """Return a button's changes to the link, and whether they are in force."""
    changes = {k: v or state.get(k, "") for k, v in parse_qsl(query, keep_blank_values=True)}
    return urlencode(changes), all(link.get(k, "") == v for k, v in changes.items() if k != "step")
