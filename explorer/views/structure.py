"""Which picture shows a run's structure, and how it follows the step when it is large."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from explorer.engine.node import Node
from explorer.engine.step import Step
from explorer.story.outline import NEVER, Entry, outline
from explorer.story.runs import ChainRun, FernRun, ForestRun, Run, TreeRun, TrunkRun
from explorer.views import fern, members, tree
from explorer.views.excerpts import crown, excerpts
from explorer.views.reel import Cases, Steps
from explorer.views.trunk import Ladder

WHOLE = 80  # a finished tree of more nodes shows only its top, until it is asked to fit


@dataclass
class Structure:
    title: str
    draw: Callable[[], Any]
    zooms: bool = True
    close_ups: list[str] = field(default_factory=list)  # a CSS transform for each frame, if large
    excerpts: Callable[[int], Steps] | None = None  # if larger still: for so many frames

    @cached_property
    def panel(self) -> Any:
        """All of it."""
        return self.draw()

    def following(self, frames: int, whole: bool = True) -> Any:
        """Return a panel that obeys the switch "follow"; excerpts cover only so many frames."""
        if self.excerpts is None:
            return self.panel
        return Cases("follow", {True: self.excerpts(frames)}, self.panel if whole else None)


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
    assert isinstance(run, ChainRun | ForestRun)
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

    def parts(frames: int) -> Steps:
        end = draw(kept).svg if len(kept) <= WHOLE else crown(run.entries[0], draw)
        return Steps(excerpts(opened[:-1][:frames], draw) | {len(opened) - 1: end})

    shape = Structure("Tree", lambda: draw(run.entries).svg)
    picture = draw(run.entries) if len(run.entries) <= tree.MOST_NODES else None
    if picture is None or not picture.followable:
        shape.excerpts = parts
    elif picture.scale < tree.SMALLEST:  # the last frame steps back to show the whole tree
        shape.close_ups = [*map(picture.close_up, opened[:-1], range(len(opened))), "none"]
        if len(kept) < len(run.entries):  # and then only what pruning has left of it
            shape.draw = lambda: Steps({0: picture.svg, len(opened) - 1: draw(kept).svg})
    return shape


def round_trees(run: ChainRun) -> Steps:
    """Return the small tree of each round of boosting."""
    pictures: list[Any] = [None]
    for frame in list(run.each_frame())[1:]:
        entries = tree.visible(outline(run.step(frame).tree.root), 15)
        pictures.append(tree.TreePicture(entries, run.data).svg)
    return Steps(pictures)
