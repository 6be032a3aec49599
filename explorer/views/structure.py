"""Which picture shows a run's structure, and how it follows the step when it is large."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.steps.step import Step
from explorer.story.outline import NEVER, Entry, outline
from explorer.story.runs import ChainRun, FernRun, ForestRun, Run, TreeRun, TrunkRun
from explorer.views import fern, members, tree
from explorer.views.excerpts import Draw, crown, excerpts
from explorer.views.markup import WAITING
from explorer.views.overview import overview
from explorer.views.reel import Cases, Steps
from explorer.views.trunk import Ladder

FAINTEST = 0.66  # a finished tree that would be drawn smaller than this is drawn in brief


@dataclass
class Structure:
    title: str
    draw: Callable[[], Any]
    zooms: bool = True
    close_ups: list[str] = field(default_factory=list)  # a CSS transform for each frame, if large
    excerpts: Callable[[int], dict[int, Any]] | None = None  # if larger still: for so many frames
    ending: Callable[[], dict[int, Any]] | None = None  # for the last frame, if large

    @cached_property
    def panel(self) -> Any:
        """All of it."""
        return self.draw()

    def following(self, frames: int, ending: bool = True, whole: bool = True) -> Any:
        """Return a panel that obeys the switch "follow". Of excerpts, it holds only those named."""
        if self.ending is None:
            return self.panel
        if self.excerpts is None:
            return Cases("follow", {True: Steps({0: self.panel} | self.ending())}, self.panel)
        followed = Steps(self.excerpts(frames) | (self.ending() if ending else {}))
        return Cases("follow", {True: followed}, self.panel if whole else WAITING)


def structure(run: Run, room: tuple[float, float] = tree.ROOM, opens: bool = False) -> Structure:
    frames = range(len(run.marks))
    if isinstance(run, TreeRun):
        return _tree(run, room)
    if isinstance(run, FernRun):
        return Structure("Fern", lambda: Steps([fern.picture(run, frame) for frame in frames]))
    if isinstance(run, TrunkRun):
        ladder = Ladder(run)
        close_ups = [ladder.close_up(k) for k in frames if ladder.size[1] > room[1] / 0.8]
        return Structure("Trunk", lambda: ladder.svg, close_ups=close_ups)
    if not isinstance(run, ChainRun | ForestRun):  # only a glance at the finished model
        return Structure("Model", lambda: WAITING, zooms=False)
    forest = isinstance(run, ForestRun)
    title = "Members" if forest else "Rounds"
    return Structure(title, lambda: members.strip(run, opens and forest), zooms=False)


def _tree(run: TreeRun, room: tuple[float, float]) -> Structure:
    opened = [run.entry[(run.step(frame) or run.steps[0]).node] for frame in range(len(run.marks))]
    now: dict[Node, list[int]] = {}
    for frame, entry in enumerate(opened):
        now.setdefault(entry.node, []).append(frame)
    words = Step(run.data, run.model.impurity)

    def note(node: Node) -> str:
        return words.impurity(node.impurity)

    def draw(entries: Sequence[Entry], heading: str = "") -> tree.TreePicture:
        return tree.TreePicture(entries, run.data, run.noun, now, note, room=room, heading=heading)

    kept = [entry for entry in run.entries if entry.gone == NEVER]

    def parts(frames: int) -> dict[int, Any]:
        return excerpts(opened[:-1][:frames], draw) | {min(frames, len(opened) - 1): WAITING}

    picture = draw(run.entries) if len(run.entries) <= tree.MOST_NODES else None
    shape = Structure("Tree", lambda: (picture or draw(run.entries)).svg)
    if picture is None or not picture.followable:
        shape.excerpts = parts
    elif picture.scale < tree.SMALLEST:
        shape.close_ups = [*map(picture.close_up, opened[:-1], range(len(opened))), "none"]
    if shape.excerpts or shape.close_ups:  # the last frame steps back, to what pruning has left
        shape.ending = lambda: {len(opened) - 1: _finished(kept, draw)}
    return shape


def _finished(entries: Sequence[Entry], draw: Draw) -> Markup:
    """Return the most of a tree that can be read: all of it, all of it in brief, or its top."""
    if len(entries) > tree.MOST_NODES:
        return crown(entries[0], draw)
    picture = draw(entries, "")
    if picture.scale >= FAINTEST:
        return picture.svg
    return overview(picture) or crown(entries[0], draw)


def round_trees(run: ChainRun) -> Steps:
    """Return the small tree of each round of boosting."""
    pictures: list[Any] = [None]
    for frame in list(run.each_frame())[1:]:
        entries = tree.visible(outline(run.step(frame).tree.root), 15)
        pictures.append(tree.TreePicture(entries, run.data).svg)
    return Steps(pictures)
