"""The picture of each form's structure, and how it follows the step when it is large."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.steps.step import Step, in_brief
from explorer.story.outline import NEVER, Entry
from explorer.story.runs import FernRun, Run, TreeRun, TrunkRun
from explorer.story.runs.votes import VoteRun
from explorer.views import fern, members, tree
from explorer.views.brief import Room, briefs
from explorer.views.excerpts import Draw, crown, excerpts
from explorer.views.markup import WAITING
from explorer.views.recording import Cases, Steps
from explorer.views.svg import tag
from explorer.views.trunk import Ladder


@dataclass
class Structure:
    draw: Callable[[Sequence[int]], Any]  # → a panel that is right at these frames
    zooms: bool = True
    slow: bool = False  # whether drawing all the frames must wait until the first picture shows
    whole: Callable[[], Markup] | None = None  # all of it at once, if `draw` gives excerpts

    def panel(self, frames: Sequence[int], first: bool = False) -> Any:
        """Return a panel that obeys the switch "follow". At `first`, the whole must wait."""
        if self.whole is None:
            return self.draw(frames)
        return Cases("follow", {True: self.draw(frames)}, WAITING if first else self.whole())


def stepwise(run: Run, frames: Sequence[int], draw: Callable[[int], Any]) -> Steps:
    """Return a panel for each of some frames. At the others it says that more is to come."""
    gaps = {0, *(frame + 1 for frame in frames if frame < run.last)}
    return Steps(dict.fromkeys(gaps, WAITING) | {k: draw(k) for k in run.each_frame(frames)})


def of_questions(run: Run, room: Room, served: bool) -> Structure:
    """A form with no picture of its own lists the questions that it asks so far."""

    def asked(frame: int) -> Markup:
        questions = run.model.at(run.marks[frame]).questions
        return tag("ol", *(tag("li", in_brief(question)) for question in questions))

    return Structure(partial(stepwise, run, draw=asked), zooms=False)


def of_fern(run: FernRun, room: Room, served: bool) -> Structure:
    return Structure(partial(stepwise, run, draw=partial(fern.picture, run)))


def of_trunk(run: TrunkRun, room: Room, served: bool) -> Structure:
    return Structure(lambda frames: Ladder(run).svg)


def of_voters(run: VoteRun, room: Room, served: bool) -> Structure:
    opens = served and run.form.has_members
    return Structure(lambda frames: members.strip(run, opens, len(frames) > 1), zooms=False)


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

    def parts(frames: Sequence[int]) -> Steps:
        end = max((frame + 1 for frame in frames if frame < run.last), default=0)
        ending = {run.last: _finished(kept, draw, run.last)} if run.last in frames else {}
        return Steps(excerpts(opened[:end], draw) | {end: WAITING} | ending)

    picture = draw(run.entries) if len(run.entries) <= tree.MOST_NODES else None
    if not (picture and picture.followable):
        return Structure(parts, slow=True, whole=lambda: (picture or draw(run.entries)).svg)

    def growing(frames: Sequence[int]) -> Markup:
        whole = picture.at(None if frames[1:] else frames[0])
        if run.last not in frames:
            return whole
        # The last frame steps back, to what pruning has left.
        left = [draw(kept)] if len(kept) < len(run.entries) else []
        smaller = [each.at(run.last) for each in left] + briefs([picture, *left][-1])
        return whole + _from(run.last, smaller)

    return Structure(growing)


def _from(step: int, drawings: Sequence[Markup]) -> Markup:
    """Return drawings that are on offer from a step on."""
    opening = Markup('<svg data-born="{}"').format(step)
    return Markup().join(opening + drawing[len("<svg") :] for drawing in drawings)


def _finished(entries: Sequence[Entry], draw: Draw, last: int) -> Markup:
    """Return a large tree whole, then in brief, or else its top. The first that fits will show."""
    if len(entries) > tree.MOST_NODES:
        return crown(entries[0], draw)
    picture = draw(entries, "")
    whole = [picture.at(last)] if picture.scale > 0.5 else []
    return Markup().join(whole + (briefs(picture) or [crown(entries[0], draw)]))
