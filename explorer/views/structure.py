"""The picture of each form's structure, and how it follows the step when it is large."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from explorer.engine.cached import cached_property
from explorer.engine.node import Node
from explorer.engine.steps.step import Step, in_brief
from explorer.story.outline import NEVER, Entry
from explorer.story.runs import ChainRun, FernRun, ForestRun, Run, TreeRun, TrunkRun
from explorer.views import fern, members, tree
from explorer.views.excerpts import Draw, crown, excerpts
from explorer.views.markup import WAITING
from explorer.views.overview import briefs
from explorer.views.reel import Cases, Steps
from explorer.views.svg import tag
from explorer.views.trunk import Ladder

Room = tuple[float, float]  # about the size of its panel


@dataclass
class Structure:
    draw: Callable[[], Any]
    zooms: bool = True
    excerpts: Callable[[int], dict[int, Any]] | None = None  # if large: for so many frames
    ending: Callable[[], dict[int, Any]] | None = None  # for the last frame, if large

    @cached_property
    def panel(self) -> Any:
        """All of it."""
        return self.draw()

    def following(self, frames: int, ending: bool = True, whole: bool = True) -> Any:
        """Return a panel that obeys the switch "follow". Of excerpts, it holds only those named."""
        if self.excerpts is None or self.ending is None:
            return self.panel
        followed = Steps(self.excerpts(frames) | (self.ending() if ending else {}))
        return Cases("follow", {True: followed}, self.panel if whole else WAITING)


def of_questions(run: Run, room: Room, served: bool) -> Structure:
    """A form with no picture of its own lists the questions that it asks so far."""

    def asked(step: int) -> Markup:
        questions = run.model.at(step).questions
        return tag("ol", *(tag("li", in_brief(question)) for question in questions))

    return Structure(lambda: Steps([asked(run.marks[k]) for k in run.each_frame()]), zooms=False)


def of_fern(run: FernRun, room: Room, served: bool) -> Structure:
    return Structure(lambda: Steps([fern.picture(run, k) for k in range(len(run.marks))]))


def of_trunk(run: TrunkRun, room: Room, served: bool) -> Structure:
    return Structure(lambda: Ladder(run).svg)


def of_chain(run: ChainRun, room: Room, served: bool) -> Structure:
    return Structure(lambda: members.strip(run), zooms=False)


def of_forest(run: ForestRun, room: Room, served: bool) -> Structure:
    return Structure(lambda: members.strip(run, opens=served), zooms=False)


def of_tree(run: TreeRun, room: Room, served: bool) -> Structure:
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

    last = len(opened) - 1
    picture = draw(run.entries) if len(run.entries) <= tree.MOST_NODES else None
    if picture and picture.followable:
        # The last frame steps back, to what pruning has left.
        smaller = [draw(kept).svg] * (len(kept) < len(run.entries)) + briefs(draw(kept))
        return Structure(lambda: picture.svg + _from(last, smaller))
    return Structure(
        lambda: (picture or draw(run.entries)).svg,
        excerpts=parts,
        ending=lambda: {last: _finished(kept, draw)},
    )


def _from(step: int, drawings: Sequence[Markup]) -> Markup:
    """Return drawings that are on offer from a step on."""
    opening = Markup('<svg data-born="{}"').format(step)
    return Markup().join(opening + drawing[len("<svg") :] for drawing in drawings)


def _finished(entries: Sequence[Entry], draw: Draw) -> Markup:
    """Return a large tree whole, then in brief, or else its top. The first that fits will show."""
    if len(entries) > tree.MOST_NODES:
        return crown(entries[0], draw)
    picture = draw(entries, "")
    whole = [picture.svg] * (picture.scale > 0.5)
    return Markup().join(whole + (briefs(picture) or [crown(entries[0], draw)]))
