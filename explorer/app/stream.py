"""The Stream workspace: watch the Hoeffding bound decide, as rows stream past."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from explorer.app import grow_exports, own
from explorer.app.coded import coded
from explorer.app.screen import Act, Patch, Screen, Visit
from explorer.app.stream_controls import DETAIL, side_bar
from explorer.datasets.streams import GENERATORS, Stream
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.recipe.limits import times
from explorer.recipe.stream import APP_WORK, OPTIONS, StreamRecipe
from explorer.story.stream.run import StreamRun
from explorer.views import plane_svg
from explorer.views.recording import Recording
from explorer.views.stream.experiments import EXPERIMENTS
from explorer.views.stream.recording import FOLLOW, staged

SWITCHES = {
    "tab": Option("race", "Tab", "", choices=("race", *EXPERIMENTS)),
    "side": Option("accuracy", "Side", "", choices=("accuracy", "counters", "source", "python")),
    "leaf": Option(FOLLOW, "Leaf", "", int, low=1, high=10**9, choices=(FOLLOW,)),
    "follow": Option(True, "Close up", "", bool),
}
EXAMPLE = {"data": "moons", "data-seed": "34"}  # the first race takes a few checks to win
QUICK = 500_000  # the work up to which a saved page holds both experiments


def screen(visit: Visit) -> Screen:
    if not visit.link.keys() & OPTIONS.keys():
        visit.link |= EXAMPLE
    if "data" in visit.changed:
        visit.forget("x", "y", "leaf", "noise")
        if visit.link.get("data", EXAMPLE["data"]) not in GENERATORS:
            visit.forget("rows")  # nobody has asked for further laps of this table
    recipe, stream = _read(visit)
    model, length = recipe.model(), None
    if written := coded(visit, OPTIONS):
        model, stream, length = written.learner()
    x, y = _plotted(visit, stream)
    if written:
        x, y = written.look.get("x", x), written.look.get("y", y)
    detail = visit.read({"detail": DETAIL})["detail"]
    run = StreamRun.of(model, stream, x, y, length, detail, visit.progress)

    switches = visit.read(SWITCHES)
    if switches["leaf"] not in run.lives:
        switches["leaf"] = FOLLOW
        visit.link.pop("leaf", None)
    opened = [name for name in EXPERIMENTS if name == switches["tab"]]
    done = [] if not visit.offline else [*EXPERIMENTS] if recipe.work() < QUICK else opened
    code = written.code if written else recipe.code(own.source(visit))
    whole = partial(staged, run, done, served=not visit.offline, python=code)
    rows = [frame.row for frame in run.frames]
    hurried = visit.changed and not visit.offline
    recording = whole(only=visit.opening_among(rows), leaf=switches["leaf"]) if hurried else whole()
    recording.switches |= switches
    if visit.offline:
        recording.poster = plane_svg.picture(run.plane, run.model)

    actions = {name: _experiment(name, replace(run.tree), stream) for name in EXPERIMENTS}
    actions["export"] = partial(_export, run)
    made = Screen(recording, side_bar(visit, recipe, run, detail), actions, [grow_exports.menu()])
    if hurried:
        made.followed_by(Recording, visit, steps=lambda: _without_experiments(whole()))
    return replace(made, later=[*made.later, *opened], marks=rows)


def _without_experiments(recording: Recording) -> Recording:
    """Their results may have come already."""
    return replace(
        recording, panels={k: v for k, v in recording.panels.items() if k not in EXPERIMENTS}
    )


def followers(visit: Visit) -> dict[str, Callable[[Dataset], Any]]:
    """While points are painted, the tree learns them as a stream."""
    recipe = _read(visit)[0]
    return {"": lambda data: replace(recipe, own=data).learnt(visit.progress)}


def _read(visit: Visit) -> tuple[StreamRecipe, Stream]:
    options, tables = StreamRecipe(app=True).options(), own.tables(visit)
    options["data"] = options["data"].but(choices=(*options["data"].choices, *tables))
    values = visit.read(options)
    given = {key: values[key] for key in values if key in visit.link}
    recipe = StreamRecipe(given, app=True, own=tables.get(values["data"]))
    try:
        stream = recipe.stream
    except InputError as error:
        if visit.changed or recipe["data"] not in tables:
            raise
        # Their table has changed since this link was made.
        visit.notes.append(f"{error} Using data = {EXAMPLE['data']}.")
        visit.forget("x", "y", "leaf")
        visit.link |= EXAMPLE
        return _read(visit)
    for key in recipe.given:
        if reason := recipe.idle(key):
            if not visit.changed and recipe[key] != options[key].default:
                visit.notes.append(reason)
            del visit.link[key]
    visit.notes += recipe.too_late
    if (work := recipe.work()) > APP_WORK:
        raise InputError(
            f"That is about {times(work, APP_WORK)} times the work that the app allows at once. "
            "Choose fewer rows or a longer grace period, or run it on the command line with "
            "forest-explorer fit --sharpener hoeffding."
        )
    return recipe, stream


def _plotted(visit: Visit, stream: Stream) -> list[str | None]:
    names, chosen = stream.rows(0, 0).names, [visit.link.get(key) for key in "xy"]
    for i, key in enumerate("xy"):
        if chosen[i] is not None and chosen[i] not in names:
            visit.notes.append(f"{key} names no feature of this stream: {chosen[i]!r:.60}.")
            chosen[i] = None
            del visit.link[key]
    return chosen


def _experiment(name: str, tree: Any, stream: Stream) -> Callable[[Act], Patch | None]:
    """Return an action that sends the next part of an experiment, and asks to be called again."""
    parts: list[Iterator[Markup]] = []
    acts: list[Act] = []

    def advance(act: Act) -> Patch | None:
        acts[:] = [act]
        # A cancelled call does not put its spent iterator back, so the next one starts afresh.
        begin = partial(EXPERIMENTS[name], stream, tree)
        running = parts.pop() if parts else begin(lambda *share: acts[0].progress(*share))
        panel = next(running, None)
        parts.append(running)
        return None if panel is None else Patch(Recording(panels={name: panel}), then=name)

    return advance


def _export(run: StreamRun, act: Act) -> Patch:
    now = grow_exports.this_step(act)
    model = run.at(act.frame(len(run.frames)), act.progress) if now else run.model
    name = f"hoeffding-row-{model.rows}"
    return grow_exports.download(act, model, run.plane, name, stream=run.stream)
