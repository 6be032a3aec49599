"""A run on a stream as a recording."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from operator import itemgetter
from typing import Any

from markupsafe import Markup

from explorer.datasets.streams import Stream
from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.streams import HoeffdingTree, OnlineBagging
from explorer.engine.streams.race import Race
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount
from explorer.engine.wording import number as spell
from explorer.story.outline import NEVER
from explorer.story.plane import Plane
from explorer.story.stream.lives import CheckHistory, LeafState
from explorer.story.stream.outlines import TreeOutline
from explorer.story.stream.recorder import Frame
from explorer.story.stream.run import StreamRun
from explorer.views import plane as planes
from explorer.views import plane_figure, plane_svg, source, tree
from explorer.views.markup import html
from explorer.views.player import asset
from explorer.views.recording import Cases, Recording, Steps
from explorer.views.stream import counters, curves, plane, race
from explorer.views.stream.experiments import EXPERIMENTS
from explorer.views.stream.tree import StreamTree
from explorer.views.svg import tag

ROOM = (710, 244)  # about the size of the tree's panel
FOLLOW = "auto"  # the value of the switch "leaf" that follows the steps
Looks = dict[Any, dict[int, LeafState]]  # by leaf, or FOLLOW, and by frame


def recording_of(
    model: HoeffdingTree | OnlineBagging,
    stream: Stream | Dataset | None = None,
    rows: int | None = None,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    detail: int = 0,
    experiments: bool = False,
    step: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Recording:
    """Return a fresh run of a model's settings on a stream or, with none, the model as it stands.

    A table is replayed once, in its order. Every decision from row `detail` on is a step, until
    there are too many. With `experiments`, the evaluation and the promise are run too.
    """
    if isinstance(stream, Dataset):
        stream = Stream(stream, length=max(len(stream), 1), shuffle=False)
    if stream is None:
        run = StreamRun(model, Plane.of(model.data, x, y))
    elif isinstance(stream, Stream):
        run = StreamRun.of(model, stream, x, y, rows=rows, detail=detail, progress=progress)
    else:
        raise InputError(f"The rows must be a Stream or a table, not {stream!r:.60}.")
    recording = staged(run, EXPERIMENTS if experiments and stream else ())
    recording.poster, recording.start = plane_svg.picture(run.plane, run.model), step
    return recording


def staged(
    run: StreamRun,
    done: Iterable[str] = (),
    served: bool = False,
    python: str = "",
    only: int | None = None,
    leaf: Any = FOLLOW,
) -> Recording:
    """Return the view. The experiments in `done` are run now; a server runs the others.

    For a quick first look it holds `only` one frame, and the race of one `leaf`.
    """
    periods, done = run.periods, list(done)
    frames = {k: frame for k, frame in enumerate(run.frames) if only in (None, k)}
    shown = [period for period in periods if only is None or period.start <= only < period.end]
    looks = {number: life.looks for number, life in run.lives.items()} | {FOLLOW: _followed(run)}
    pictures = [
        StreamTree(e.entries, run.plane.data, ghosts=False, room=ROOM, lives=e.lives, only=only)
        for e in shown
    ]
    offered = [name for name in EXPERIMENTS if served or name in done]
    about = {"offered": offered, "done": done, "python": python}
    recording = Recording(
        stage=html(asset("stream.html"), run=run, **about),
        narration=[frames[k].sentence if k in frames else "" for k in run.marks],
        counter=[f"row {frame.row:,}" for frame in run.frames],
        figures={plane.SLOT: plane_figure.picture},
        tables=plane.tables(run, only),
        props=planes.frame(plane.SLOT, run.plane),
        switches={"leaf": FOLLOW, "tab": "race", "side": "accuracy", "follow": True},
        stops={**run.stops},
        pace=5,
        style=tree.style() + asset("stream.css"),
        title=run.title,
        only=only,
    )
    recording.focus[""] = _by_leaf(
        looks, partial(_keys, periods), [period.start for period in periods]
    )
    if only is not None:
        looks = {number: _up_to(only, looks[number]) for number in (leaf, FOLLOW)}
    recording.panels = _race_panels(run, looks) | {
        "heading": Steps({0: "Rows to come", 1: "Latest rows"}) if run.stream else "Latest rows",
        "legend": planes.legend(run.plane),
        "caption": _caption(run.plane),
        "tree": Steps({period.start: p.svg for period, p in zip(shown, pictures, strict=True)}),
        "hint": _hint(run),
        "memory": Steps({k: _memory(frame) for k, frame in frames.items()}),
        "accuracy": curves.accuracy(run, only),
        "readings": Steps({k: curves.readings(frame) for k, frame in frames.items()}),
        "python": python,
        "source": Steps({k: source.panel(frame.code) for k, frame in frames.items()}),
    }
    for name in offered:
        recording.panels[name] = tag("p", "Running the experiment…", class_="muted")
        if name in done and run.stream is not None:
            *_, recording.panels[name] = EXPERIMENTS[name](run.stream, run.tree, lambda *_: None)
    return recording


def _followed(run: StreamRun) -> dict[int, LeafState]:
    """Return the leaf that each frame is about. One that is about none stays with the last."""
    return {k: frame.look for k, frame in enumerate(run.frames) if frame.look is not None}


def _up_to(frame: int, looks: dict[int, LeafState]) -> dict[int, LeafState]:
    """Return the one look that holds at a frame."""
    latest = max((k for k in looks if k <= frame), default=min(looks))
    return {latest: looks[latest]}


def _by_leaf(
    every: Looks, show: Callable[[int, LeafState], Any], redrawn: Iterable[int] = ()
) -> Cases:
    """Return what to show of the leaf that was clicked or, if none was, of each frame's own."""

    def steps(looks: dict[int, LeafState]) -> Steps:
        # Where the tree is drawn afresh, the same look has a new place.
        again = {k: looks[max(j for j in looks if j <= k)] for k in redrawn if k > min(looks)}
        return Steps({k: show(k, look) for k, look in (again | looks).items()})

    clicked = {number: steps(looks) for number, looks in every.items() if number != FOLLOW}
    return Cases("leaf", clicked, steps(every[FOLLOW]))


def _mapped(cases: Cases, change: Callable[[Any], Any]) -> Cases:
    def mapped(steps: Steps) -> Steps:
        return Steps({k: change(value) for k, value in steps.values.items()})

    return Cases("leaf", {k: mapped(v) for k, v in cases.values.items()}, mapped(cases.default))


def _keys(periods: list[TreeOutline], frame: int, look: LeafState) -> tuple[int, int] | None:
    """Return the keys that light a node at a frame."""
    period = next(period for period in periods if frame < period.end)
    return next(((e.key, e.last) for e in period.lives if e.node.number == look.number), None)


def _race_panels(run: StreamRun, looks: Looks) -> dict[str, Any]:
    tracks, drawn = _tracks(run, looks), {}
    unchecked = {
        "standings": race.starters(run.plane.data.names),
        "formula": race.formula(run.rules, run.tree.grace),
    }

    def checked(check: Race, dropped: list[str]) -> dict[str, Markup]:
        formula = race.formula(check, check.n, check.gap)
        return {"standings": race.standings(check, dropped), "formula": formula}

    def parts(frame: int, look: LeafState) -> dict[str, Any]:
        if look not in drawn:
            drawn[look] = (checked(look.race, look.dropped) if look.race else unchecked) | {
                "racer": f"The race at leaf {look.number}",
                "track": tracks[look.history],
                "verdict": race.verdict(look, run.tree.grace),
                "counters": counters.table(look),
            }
        return drawn[look]

    every = _by_leaf(looks, parts)
    panels = {name: _mapped(every, itemgetter(name)) for name in next(iter(drawn.values()))}
    verdicts = dict(panels["verdict"].values)
    for number in verdicts:
        life = run.lives[number]
        ends = {0: f"Leaf {number} has not been born yet."} if life.born else {}
        ends |= {life.gone: f"Node {number} is no longer in the tree."} if life.gone < NEVER else {}
        verdicts[number] = Steps(verdicts[number].values | ends)
    panels["verdict"].values = verdicts
    panels["racer"].values = {number: f"The race at leaf {number}" for number in verdicts}
    return panels


def _tracks(run: StreamRun, every: Looks) -> dict[CheckHistory | None, Markup]:
    """Return the chart of each history, and under None an empty one."""
    looks = [pair for own in reversed(every.values()) for pair in own.items()]
    stops: dict[CheckHistory, dict[int, Race]] = defaultdict(dict)
    for frame, look in sorted(looks, key=lambda pair: pair[0]):
        if look.history and look.race and look.race not in stops[look.history].values():
            stops[look.history][frame] = look.race
    tracks: dict[CheckHistory | None, Markup] = {None: race.track(run.rules, [], [])}
    for history, races in stops.items():
        spans = zip(race.stretches([*races]), races.values(), strict=True)
        tracks[history] = race.track(
            history.last, history.marks, [(*span, one) for span, one in spans]
        )
    return tracks


def _caption(plane: Plane) -> Markup | None:
    """The card is low, so where the slice lies is left to a tooltip."""
    if not plane.hidden:
        return None
    words = f"A slice, with {amount(len(plane.hidden), 'feature')} held fixed"
    return tag("dfn", words, tabindex=0, data_tip=plane.caption)


def _hint(run: StreamRun) -> Steps:
    """Return what the tree is waiting for or, once it has split, how to read it."""
    first = min(life.opened for life in run.lives.values())
    words = "When a feature wins the race, this leaf becomes a question, with new leaves below it."
    waiting = tag("span", words, class_="awaited")
    key = "✓ bound: a clear win. ≈ tie: too close to call. Click a node to see its race."
    return Steps({0: waiting} | ({first: key} if first < NEVER else {}))


def _memory(frame: Frame) -> str:
    size = f"{spell(frame.memory / 1e3, places=0)} kB"
    size = f"{spell(frame.memory / 1e6, places=1)} MB" if frame.memory >= 1e6 else size
    asleep = f", {frame.asleep:,} asleep" if frame.asleep else ""
    active = amount(frame.active, "active leaf", "active leaves")
    return f"{amount(frame.nodes, 'node')} · {active}{asleep} · {size}"
