"""Which picture shows a run's structure, and how it follows the step when it is large."""

from dataclasses import dataclass, field
from typing import Any

from explorer.engine.node import Node
from explorer.engine.step import Step
from explorer.story.outline import outline
from explorer.story.runs import ChainRun, FernRun, ForestRun, Run, TreeRun, TrunkRun
from explorer.views import fern, members, tree
from explorer.views.reel import Steps
from explorer.views.trunk import Ladder


@dataclass
class Structure:
    title: str
    panel: Any
    zooms: bool = True
    close_ups: list[str] = field(default_factory=list)  # a CSS transform for each frame, if large


def structure(run: Run, room: tuple[float, float] = tree.ROOM, opens: bool = False) -> Structure:
    frames = range(len(run.marks))
    if isinstance(run, TreeRun):
        return _tree(run, room)
    if isinstance(run, FernRun):
        return Structure("Fern", Steps([fern.picture(run, frame) for frame in frames]))
    if isinstance(run, TrunkRun):
        ladder = Ladder(run)
        tall = ladder.size[1] > room[1] / 0.8
        return Structure("Trunk", ladder.svg, True, [ladder.close_up(k) for k in frames if tall])
    assert isinstance(run, ChainRun | ForestRun)
    forest = isinstance(run, ForestRun)
    return Structure("Members" if forest else "Rounds", members.strip(run, opens and forest), False)


def _tree(run: TreeRun, room: tuple[float, float]) -> Structure:
    nodes = [(run.step(frame) or run.steps[0]).node for frame in range(len(run.marks))]
    now: dict[Node, list[int]] = {}
    for frame, node in enumerate(nodes):
        now.setdefault(node, []).append(frame)
    words = Step(run.data, run.model.impurity)

    def note(node: Node) -> str:
        return words.impurity(node.impurity)

    picture = tree.TreePicture(run.entries, run.data, run.noun, now, note, room=room)
    close_ups = []
    if picture.scale < tree.SMALLEST:  # the last frame steps back to show the whole tree
        close_ups = [*(picture.close_up(run.entry[node]) for node in nodes[:-1]), "none"]
    return Structure("Tree", picture.svg, True, close_ups)


def round_trees(run: ChainRun) -> Steps:
    """Return the small tree of each round of boosting."""
    pictures: list[Any] = [None]
    for frame in list(run.each_frame())[1:]:
        entries = tree.visible(outline(run.step(frame).tree.root), 15)
        pictures.append(tree.TreePicture(entries, run.data).svg)
    return Steps(pictures)
