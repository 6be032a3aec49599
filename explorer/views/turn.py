"""Your turn as a recording: what stays put, and what follows the cut in hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.sharpeners import Tree
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number
from explorer.story.errors import error_heading, spell_errors
from explorer.story.margins import Margins
from explorer.story.outline import Entry
from explorer.story.palette import ACCENT, INK
from explorer.story.runs.scene import Choice
from explorer.story.turn import Turn, as_large_as
from explorer.views import curve, sums, tree
from explorer.views import plane as planes
from explorer.views.markup import html
from explorer.views.plane_figure import DIM, HOLLOW
from explorer.views.player import asset
from explorer.views.recording import Recording
from explorer.views.svg import tag

ROOM = (560, 230)  # about the size of the tree's panel

_CONTEST = """<table class="numbers"><tr><td></td><th>Questions</th>
{% for name in names %}<th>{{ name }}</th>{% endfor %}</tr>
{% for label, size, errors in rows %}<tr class="{{ 'now' if loop.first }}"><th>{{ label }}</th>
<td>{{ size }}</td>{% for error in errors %}<td>{{ error }}</td>{% endfor %}</tr>{% endfor %}
</table><div class="small">{{ verdict }} <a href="{{ link }}">See them side by side</a></div>"""


@dataclass(eq=False)
class _Picker(tree.TreePicture):
    """A tree in which some nodes are buttons."""

    paths: dict[Entry, str] = field(default_factory=dict)

    def _node(self, entry: Entry) -> Markup:
        if entry not in self.paths:
            return super()._node(entry)
        path, node = self.paths[entry], entry.node
        name = f"Cut node {node.number}" + " again" * bool(entry.children)
        about = {"role": "button", "tabindex": 0, "aria_label": name, "data_tip": name}
        link = f"turn={path or 'root'}&try=&reveal="
        return super()._node(entry) + tag(
            "g", self.card[entry].box("pick"), data_link=link, **about
        )


class _Gains(Margins):
    """The margins: empty until the reveal, and then with the visitor's own cut marked too."""

    def hidden(self) -> Margins:
        for side, ruler in enumerate(self.plane.rulers):
            if ruler.column is not None:
                self._title(side, "how good a cut here is: hidden")
        return self

    def revealed(self, turn: Turn, divided: Node) -> Margins:
        self.draw([Choice(turn.audit, turn.best)], turn.area)
        # The accent belongs to the cut in hand, so the best one is drawn in ink.
        self.dots = [(*dot[:3], INK if dot[3] == ACCENT else dot[3], dot[4]) for dot in self.dots]
        self.words = [
            (x, y, f"best {text}", INK, *rest) if colour == ACCENT else (x, y, text, colour, *rest)
            for x, y, text, colour, *rest in self.words
        ]
        self.hills = [(x, y, INK if colour == ACCENT else colour) for x, y, colour in self.hills]
        self.guides = []
        for side, ruler in enumerate(self.plane.rulers):
            if divided.question and divided.question.column == ruler.column:
                self._mark(side, divided.question, ACCENT, 8)
        return self


def still(turn: Turn, tools: Sequence[str], contest: str) -> Recording:
    """Return all that does not depend on the cut in hand."""
    run, plane = turn.run, turn.run.plane
    here = np.isin(plane.shown, turn.node.rows)
    look = HOLLOW * here + DIM * (run.weights[plane.shown] > 0)
    nodes, entries = turn.nodes, turn.entries
    mine = {entries[path].node for path in turn.cuts if path in entries and path != turn.path}
    picture = _Picker(
        turn.outline,
        run.data,
        now={entries[turn.path].node: [0]},
        classes=lambda node: "mine" * (node in mine),
        ghosts=False,
        room=ROOM,
        paths={e: p for p, e in entries.items() if nodes.may_cut(nodes.by_path[p])},
    )
    parts = {"key": planes.key(plane), "caption": plane.caption, "number": turn.node.number}
    room = {"top": True, "right": plane.up.column is not None, "side": planes.LARGE}
    return replace(
        planes.rows("plane", plane, planes.points(plane) | {"look": look}, **room),
        stage=html(asset("turn.html"), tools=tools, contest=contest, **parts),
        panels={"structure": picture.svg},
        style=tree.style() + asset("turn.css"),
        title=f"Your turn on {run.data.name}",
    )


def moving(turn: Turn, divided: Node, revealed: bool, alone: bool = False) -> Recording:
    """Return what follows the cut in hand. Until it is `revealed`, nothing tells of the best."""
    run, plane, question = turn.run, turn.run.plane, divided.question
    gains = _Gains(plane).revealed(turn, divided) if revealed else _Gains(plane).hidden()
    regions = turn.regions(divided)
    tables = planes.regions("plane", plane, regions) | curve.of_regions("plane", plane, regions)
    tables |= planes.margins("plane", {0: gains})
    tables["plane.cut"] = planes.lines({0: turn.area.cut(question) if question else []})
    best = turn.area.cut(turn.best) if revealed else []
    tables["plane.open"] = planes.lines({0: [*turn.area.rings, *best]})
    working = [tag("p", "This cut does not divide the node, so it gains nothing.", class_="muted")]
    if question:
        working = sums.divided(run, divided)
    # No cut can gain more than the impurity, so that is the yardstick until the best is known.
    name, most = ("Best gain", turn.best.score) if revealed else ("Impurity", turn.node.impurity)
    meter = sums.shares({"Your gain": divided.gain, name: max(most, 0)}, most, number, "Your gain")
    panels = {"working": Markup().join(working), "meter": meter}
    return Recording(
        narration=[turn.sentence(divided, revealed, alone)], tables=tables, panels=panels
    )


def contest(mine: Tree, rival: Tree, test: Dataset, link: str, alone: bool) -> Markup:
    """Return a table of the visitor's tree against the algorithm's, cut short and finished."""
    who = "Greedy" if rival.searcher.scans else "Algorithm"
    short, train = as_large_as(rival, mine.size), mine.data
    yours = "Your tree" if alone else "Your cuts, then the algorithm's"
    trees = {yours: mine, f"{who}, no larger": short, f"{who}, finished": rival}
    sets = {"training": train} | ({"test": test} if test else {})
    errors = (
        spell_errors([m.error(rows) for m in trees.values()], train) for rows in sets.values()
    )
    rows = [(label, m.size, own) for (label, m), *own in zip(trees.items(), *errors, strict=True)]
    judge, kind = (test, "test") if test else (train, "training")
    gap = mine.error(judge) - short.error(judge)
    outcome = "you draw with" if abs(gap) < 1e-12 else "you beat" if gap < 0 else "you trail"
    size = amount(mine.size, "question")
    verdict = f"With {size} allowed, {outcome} the algorithm on the {kind} rows."
    names = [error_heading(train, kind) for kind in sets]
    return html(_CONTEST, rows=rows, names=names, verdict=verdict, link=link)
