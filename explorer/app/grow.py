"""The Grow workspace: pick data and three layers, and step through the making of the model."""

import math
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from explorer.app import controls, grow_exports, presets, turn
from explorer.app.recipe_controls import data_controls, layer_controls
from explorer.app.recipes import forget, read_switches, setup
from explorer.app.screen import Act, Patch, Screen, Visit
from explorer.engine.options import Option
from explorer.recipe import OPTIONS
from explorer.story.runs import ForestRun, Run
from explorer.views.growth import Growth
from explorer.views.probe import no_probe, probe
from explorer.views.reel import Reel, merge

EXAMPLE = {"data": "moons", "depth": "4"}  # what an empty link opens on

# Keys that change in the browser, with no new screen.
PASSING = {"probe", "held-out", "follow", "shape", "shade", "detail", "try", "reveal"}

MEMBER = Option(None, "Look at", "The whole forest, or one member of it.", int, 0, optional=True)


def screen(visit: Visit) -> Screen:
    if not visit.link.keys() & {*OPTIONS, "preset"}:
        visit.link |= EXAMPLE
    visit.changed -= PASSING
    if len(visit.changed) == 1:
        forget(visit, ["probe"] * bool(visit.changed & {"data", "x", "y"}))
        forget(visit, ["member"] * bool(visit.changed & {"conditioner", "members", "preset"}))
    presets.expand(visit)
    given = setup(visit)
    model = given.fit(lambda done, total: visit.progress(0.7 * done, total))
    member = _member(visit, model)
    x, y = given.plotted
    growth = Growth.of(
        model if member is None else model.member(member),  # type: ignore[attr-defined]
        given.test,
        x=x,
        y=y,
        order=given.recipe["order"],
        progress=lambda done, total: visit.progress(0.7 * total + 0.3 * done, total),
        served=not visit.offline,
        member=member,
        finished=visit.link.get("step", "0") != "0",
    )
    run = growth.run

    def extras(act: Act) -> Patch:
        run.progress = act.progress
        return Patch(growth.extras())

    actions: dict[str, Callable[[Act], Patch | None]] = {
        "extras": extras,
        "probe": lambda act: _probe(act, run),
        "export": grow_exports.action(model, run, member),
    }
    layers = layer_controls(given, "", *_member_choice(model, member, "member", MEMBER))
    side = [data_controls(given), presets.control(given.recipe, given.train), layers]
    menu = grow_exports.menu(*_member_choice(model, member, "export-member", grow_exports.PART))
    if game := turn.take(visit, given, run):
        return Screen(game.reel(visit), side, actions | {"turn": game.act}, [menu])
    code = given.code + ("" if member is None else f"member = model.member({member})\n")
    reel = merge(growth.reel(code, complete=visit.offline), _linked_probe(visit, run))
    if visit.offline:
        reel.poster = growth.poster()
    read_switches(visit, reel)
    return turn.invite(Screen(reel, side, actions, [menu], later=["extras"]), given, run)


def _member(visit: Visit, model: Any) -> int | None:
    if not hasattr(model, "members"):
        visit.link.pop("member", None)
        return None
    return visit.read({"member": MEMBER.but(high=model.members - 1)})["member"]


def _member_choice(model: Any, member: int | None, name: str, option: Option) -> list[Markup]:
    if not hasattr(model, "members"):
        return []
    labels = {None: "Whole forest"} | {i: f"Member {i + 1}" for i in range(model.members)}
    return [controls.choice(name, option, member, labels=labels, kind="select")]


def _probe(act: Act, run: Run) -> Patch:
    """Drop the probe where the plane was clicked; a click in a margin, or none, removes it."""
    run.progress = act.progress
    if "x" not in act.values or not _inside(run, place := (act.number("x"), act.number("y"))):
        return Patch(no_probe(run), link={"probe": None}, redraw=False)
    key = act.values.get("key")
    row = key if isinstance(run, ForestRun) and key in range(len(run.data)) else None
    x, y = (_short(at, ruler.length) for at, ruler in zip(place, run.plane.rulers, strict=True))
    return Patch(probe(run, x, y, row=row), link={"probe": f"{x},{y}"}, redraw=False)


def _short(value: float, length: float) -> float:
    """Round to about a pixel."""
    return round(value, 3 - math.floor(math.log10(length) + 0.5))


def _inside(run: Run, place: tuple[float, ...]) -> bool:
    return all(r.low <= at <= r.high for r, at in zip(run.plane.rulers, place, strict=True))


def _linked_probe(visit: Visit, run: Run) -> Reel:
    if "probe" in visit.link:
        try:
            x, y = map(float, visit.link["probe"].split(","))
        except ValueError:
            visit.notes.append("probe must be two numbers, such as 0.2,0.5. Using none.")
        else:
            if _inside(run, (x, y)):
                return probe(run, x, y)
        del visit.link["probe"]
    return no_probe(run)
