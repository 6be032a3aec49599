"""The Learn workspace: the course's contents, its tours, practice, and worksheets."""

import random
from dataclasses import replace

from explorer.app import controls
from explorer.app.learn_tour import STYLE, tour
from explorer.app.screen import Act, File, Patch, Screen, Visit
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.teach import course
from explorer.teach.practice import Offer, offered, usual
from explorer.teach.worksheet import SEED, logarithms, parts, worksheet
from explorer.views.markup import html
from explorer.views.player import asset
from explorer.views.recording import Recording

TOUR = Option(None, "Tour", "Which tour to take.", optional=True)
PRACTICE = Option(None, "Practice", "Which problem to practise.", optional=True)
NUMBERS = Option(None, "Numbers", "The same one gives the same problem.", int, 0, 10**9)
PART = Option("contents", "Part", "Which page.", choices=("contents", "worksheet", "key"))


def screen(visit: Visit) -> Screen:
    tours = {name: unit for name, unit in course.units().items() if unit.pages}
    if visit.link.get("tour") == "first" and tours and "first" not in tours:
        visit.link["tour"] = next(iter(tours))
    if name := _one_of(visit, "tour", TOUR, [*tours]):
        return tour(visit, tours[name])
    problems = {name: offer for name, offer in offered().items() if offer.fresh}
    if name := _one_of(visit, "practice", PRACTICE, [*problems]):
        return _practice(visit, name, problems)
    part = visit.read({"part": PART})["part"]
    if part != "contents" or "sheet" in visit.link:
        return _paper(visit, key=part == "key")
    now = course.current()
    books = {k: b for k, b in now.books.items() if any(k in u.chapters for u in now.units.values())}
    return _page("contents", "Learn", course=now, books=books, problems=problems)


def _one_of(visit: Visit, key: str, option: Option, names: list[str]) -> str | None:
    # With no choices an option would take any text.
    name = visit.read({key: option.but(choices=tuple(names) or ("",))})[key]
    return name or None


def _page(template: str, title: str, **values: object) -> Screen:
    stage = html(asset(f"learn-{template}.html", "explorer.app"), **values)
    return Screen(Recording(stage, style=STYLE, title=title))


def _practice(visit: Visit, name: str, problems: dict[str, Offer]) -> Screen:
    numbers = visit.read({"numbers": NUMBERS})["numbers"]
    numbers = random.randrange(10**6) if numbers is None else numbers
    visit.link["numbers"] = str(numbers)
    # Past every sheet's number, so that practice is never the key to a sheet.
    problem = problems[name].draw(int(SEED.high) + 1 + numbers)
    names = [*problems]
    return _page(
        "practice",
        f"Practice: {problem.title}",
        name=name,
        problem=problem,
        parts=parts,
        logs=logarithms(columns=4) if problem.logs else "",
        after=next(iter(names[names.index(name) + 1 :]), None),
    )


def _paper(visit: Visit, key: bool) -> Screen:
    """The worksheet and its key have a page each, so that no student comes on the key by chance."""
    sheet = visit.read({"sheet": SEED})["sheet"]
    offers, usually = offered(), usual()

    def download(act: Act) -> Patch:
        ticked = {name: act.link.get(f"with-{name}", str(name in usually)) for name in offers}
        names = [name for name in offers if ticked[name].lower() == "true"]
        if not names:
            raise InputError("Tick at least one problem.")
        paper = worksheet(sheet, ",".join(names))[key]
        return Patch(download=File(f"worksheet-{sheet}{'-key' * key}.html", paper))

    number = controls.entry("sheet", SEED, sheet)
    page = _page("paper", "Key" if key else "Worksheet", key=key, offers=offers)
    page.recording.panels = {"number": number}  # changed in place, so that it keeps the focus
    page.recording.switches = {f"with-{name}": name in usually for name in offers}
    return replace(page, actions={"worksheet": download})
