"""The painting screen, which stands in for a workspace while the link says paint=true."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.app import controls, presets, recipe_controls, recipes
from explorer.app.own.canvas import Canvas, Painting
from explorer.app.own.data import ABOUT_DATA, PAINTED, OwnData
from explorer.app.screen import WORKSPACES, Act, Patch, Screen, Visit
from explorer.datasets import CATALOGUE
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.recipe import DATA_OPTIONS, Recipe
from explorer.views import easel

Follower = Callable[[Dataset], Any]  # from points to a fitted model

ERASE = "erase"
LONGEST_PATH = 2000


def screen(visit: Visit) -> Screen:
    own = OwnData.of(visit.own)
    canvas = own.canvas = own.canvas or Canvas()
    if visit.link.get("data") != PAINTED:
        _enter(visit, canvas)
    brush = visit.read({"brush": _brush(canvas.painting)})["brush"]
    side = [] if _own_followers(visit) else _model_controls(visit, canvas.painting)
    drawn = canvas.painting
    models = _fitted(visit, drawn)
    recording = easel.recording(drawn.plane, models)
    recording.panels["tools"] = _tools(canvas)
    recording.switches["brush"] = brush

    def follow(act: Act) -> Patch | None:
        """Fit apart from `_paint`, so that a slow model never holds up the brush."""
        nonlocal drawn
        if (painting := canvas.painting) is drawn:
            return None
        fitted = _fitted(Visit(dict(act.link), act.own, act.progress), painting)
        drawn = painting
        return Patch(easel.answers(painting.plane, fitted))

    actions = {"paint": lambda act: _paint(act, canvas, len(models)), "follow": follow}
    return Screen(recording, [_about(), *side], actions)


def _enter(visit: Visit, canvas: Canvas) -> None:
    """Offer the data that was on the screen to paint on. An earlier painting comes first."""
    tables = OwnData.of(visit.own).tables
    name, canvas.origin = visit.link.get("data", ""), None
    if name in tables or name in CATALOGUE:
        link = {key: value for key, value in visit.link.items() if key in DATA_OPTIONS}
        given = recipes.setup(Visit(link | {"columns": "plotted"}, visit.own))
        if painting := Painting.of(given.table, *given.plotted):
            canvas.origin = given.table.name, painting
    if canvas.origin and not canvas.painting:
        canvas.show(canvas.origin[1])
    for key in ABOUT_DATA:
        visit.link.pop(key, None)
    # Every point that is painted should count, so none is held out.
    visit.link |= {"data": PAINTED, "test": "0.0"}


def _model_controls(visit: Visit, painting: Painting) -> list[Markup]:
    """A blank canvas still needs its controls, so a small table then stands in for it."""
    visit.link["data"] = PAINTED if painting else "dozen" if painting.classes else "parabola"
    presets.expand(visit)
    given = recipes.setup(visit)
    visit.link["data"] = PAINTED
    return [presets.control(given.recipe, given.train), recipe_controls.layer_controls(given)]


def _own_followers(visit: Visit) -> Callable[[Visit], Mapping[str, Follower]] | None:
    _, module = WORKSPACES[visit.link.get("view", "grow")]
    return getattr(import_module(module), "followers", None)


def _followers(visit: Visit) -> Mapping[str, Follower]:
    if followers := _own_followers(visit):
        blank = {} if PAINTED in OwnData.of(visit.own).tables else {"data": "moons"}
        return followers(Visit(visit.link | blank, visit.own, visit.progress))
    recipe, _ = Recipe.from_link(visit.link)
    return {"": lambda data: recipe.model(data).fit(data, progress=visit.progress)}


def _fitted(visit: Visit, painting: Painting) -> dict[str, Any]:
    """Return, by title, each model or else the reason why there is none."""
    models: dict[str, Any] = {}
    for title, fit in _followers(visit).items():
        try:
            models[title] = fit(painting.data) if painting else ""
        except InputError as error:
            models[title] = str(error)
    return models


def _brush(painting: Painting) -> Option:
    last = max(len(painting.classes) - 1, 0)
    return Option(0, "Brush", "The class to paint, from 0.", int, 0, last, choices=(ERASE,))


def _paint(act: Act, canvas: Canvas, planes: int) -> Patch:
    """One action serves the brush and the buttons, so that they take effect in order."""
    task, before = act.values.get("task"), canvas.painting
    brush = Visit(dict(act.link)).read({"brush": _brush(before)})["brush"]
    if task == "done":
        blank = {} if before else {"data": None}
        return Patch(link={"paint": None, "brush": None, "step": "last", **blank})
    if task == "undo":
        canvas.undo()
    elif task == "clear":
        canvas.show(before.cleared() if before else Painting.blank(curve=not before.classes))
    elif task == "kind":
        canvas.show(Painting.blank(curve=bool(before.classes)))
    elif task == "origin" and canvas.origin:
        canvas.show(canvas.origin[1])
    elif task == "class":
        canvas.show(before.with_class())
        brush = len(before.classes)
    else:
        label = None if brush == ERASE else brush
        canvas.stroke(_path(act), label, starting=act.values.get("phase") == "start")
    if canvas.painting is before:
        return Patch()
    if canvas.painting.plane.curve != before.plane.curve:  # other figures, and other controls
        return Patch(link={"brush": None})
    recording = easel.dots(canvas.painting.plane, planes)
    recording.panels["tools"] = _tools(canvas)
    if task is None:
        return Patch(recording, then="follow")
    recording.switches["brush"] = brush = brush if _brush(canvas.painting).accepts(brush) else 0
    return Patch(recording, link={"brush": brush}, redraw=False, then="follow")


def _path(act: Act) -> Any:
    with suppress(TypeError, ValueError):
        path = np.array(act.values.get("path"), dtype=float)
        if path.shape[1:] == (2,) and np.isfinite(path).all():
            return path[:: len(path) // LONGEST_PATH + 1]
    raise InputError("A stroke must be a list of places on the plane.")


def _tools(canvas: Canvas) -> str:
    painting = canvas.painting
    counts = np.bincount(painting.labels, minlength=len(painting.classes)).tolist()
    origin = canvas.origin[0] if canvas.origin and canvas.origin[1] is not painting else ""
    return easel.tools(
        dict(zip(painting.classes, counts, strict=False)), bool(canvas.earlier), origin
    )


def _about() -> str:
    return controls.group("Painting", easel.HELP, name="painting")
