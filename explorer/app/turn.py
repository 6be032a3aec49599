"""Your turn, in Grow: the visitor cuts a node, and then sees how near the best they came."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from explorer.app import controls, grow_exports, hand_cuts, turn_controls
from explorer.app.recipes import Setup, compare_link
from explorer.app.screen import Act, Patch, Screen, Visit
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.searches.by_hand import ByHand, HandCut
from explorer.engine.searches.cut_lists import read_cuts, spell_cuts
from explorer.recipe import DATA_OPTIONS, Recipe
from explorer.story.runs import Run, run_of
from explorer.story.turn import Paths, Turn
from explorer.views import turn as views
from explorer.views.markup import html
from explorer.views.player import asset
from explorer.views.recording import Recording, merge

ROOT = "root"  # a link cannot hold its path, which is empty
REVEAL = Option(False, "Reveal", "Show the best cut.", bool)
FRESH = {"try": None, "reveal": None, "step": None}  # for a new node
FINISHED = "Your tree is finished: no node is left to cut."
NOTHING = "There is nothing to cut: a stopping rule, or the data, makes the root a leaf."
_CONTEST = """<div class="card contest" data-card="contest" data-title="Contest" data-at="1 2"
 data-least="340" data-control="contest">{{ contest }}</div>"""


def invite(screen: Screen, given: Setup, run: Any) -> Screen:
    """Add the button that starts a turn to Grow's screen."""

    def begin(act: Act) -> Patch | None:
        if act.values.keys() & {
            "do",
            "slot",
            "changed",
        }:  # left over from the last turn
            return None
        nodes = Paths(run)
        path = nodes.next_split(act.frame(len(run.marks)))
        if given.recipe["uncut"] == "leaf":
            path = next(nodes.waiting(), path)
        return Patch(link=FRESH | {"turn": path or ROOT})

    why_not = given.recipe.idle("cuts")
    tip = why_not or "Make the next cut yourself, and see how near the best you come."
    buttons = [
        html(
            '<button type="button" data-control="turn" data-tip="{{ tip }}"{{ state|xmlattr }}>'
            "Your turn</button>",
            tip=tip,
            state={"disabled": ""} if why_not else {"data-action": "turn"},
        )
    ]
    if given.recipe.by_hand:
        buttons.append(controls.button("Clear my cuts", link={"cuts": None, "uncut": None}))
    screen.recording.panels["tools"] = Markup(" ").join(buttons)
    if given.recipe["cuts"] and given.recipe["uncut"] == "leaf":
        _conclude(screen.recording, given, run)
    return screen if why_not else replace(screen, actions={**screen.actions, "turn": begin})


def _conclude(recording: Recording, given: Setup, run: Any) -> None:
    """If the visitor has built the whole tree, say so, and set it against the algorithm's."""
    if next(Paths(run).waiting(), None) is None:
        recording.narration = [*recording.narration[:-1], f"{FINISHED} {recording.narration[-1]}"]
        recording.stage += html(_CONTEST, contest=_contest(given, run))
        recording.style += asset("turn.css")


def _contest(given: Setup, run: Run) -> Markup:
    recipe, train = given.recipe, given.train
    plain = recipe.without("cuts", "uncut")
    rival: Any = plain.model(train).fit(train, progress=given.visit.progress)
    link, alone = compare_link(recipe, plain), recipe["uncut"] == "leaf"
    return views.contest(run.model, rival, given.test, link, alone)


def take(visit: Visit, given: Setup, run: Any) -> "Game | None":
    """Return the turn that a link asks for. If there can be none, its keys leave the link."""
    if visit.changed & DATA_OPTIONS.keys():  # a new puzzle
        visit.forget("try", "reveal")
    if visit.before.get("uncut") == "leaf" and "uncut" not in visit.link and visit.changed:
        visit.forget("turn")  # the tree that they were building is gone
    if "turn" in visit.link and not visit.offline:
        if why_not := given.recipe.idle("cuts"):
            visit.notes.append(why_not)
        elif (path := _path(visit, nodes := Paths(run))) is not None:
            return Game(given, Turn(nodes, path, read_cuts(given.recipe["cuts"] or "")))
    for key in ("turn", "try", "reveal"):
        visit.link.pop(key, None)
    return None


def _path(visit: Visit, nodes: Paths) -> str | None:
    asked = visit.link["turn"]
    path = "" if asked == ROOT else asked
    if path in nodes.by_path and nodes.may_cut(nodes.by_path[path]):
        return path
    if not nodes.may_cut(nodes.by_path[""]):
        visit.notes.append(NOTHING)
        return None
    if not visit.changed:
        visit.notes.append(f"turn names no node that can be cut: {asked!r:.60}. Using root.")
    visit.link["turn"] = ROOT
    visit.link.pop("try", None)
    return ""


@dataclass(eq=False)
class Game:
    given: Setup
    turn: Turn
    answers: int = 0  # so far; it makes each one differ from the last, so that fields are reset

    @property
    def recipe(self) -> Recipe:
        return self.given.recipe

    @property
    def cuts(self) -> dict[str, HandCut]:
        return read_cuts(self.recipe["cuts"] or "")

    @property
    def alone(self) -> bool:
        """Whether the visitor builds the whole tree."""
        return bool(self.recipe["uncut"] == "leaf")

    def recording(self, visit: Visit) -> Recording:
        try:
            cut = self._in_hand(visit.link)
        except InputError as error:
            visit.notes += [f"try: {error}"] * (not visit.changed)
            del visit.link["try"]
            cut = self._in_hand(visit.link)
        run = self.turn.run
        contest = _contest(self.given, run) if self.cuts and run.model.size else Markup()
        recording = views.still(
            self.turn, turn_controls.tools(self.alone, bool(self.cuts)), contest
        )
        moving = self._recording(cut, visit.read({"reveal": REVEAL})["reveal"])
        merge(recording, moving).narration = moving.narration
        return recording

    def _in_hand(self, link: dict[str, str]) -> HandCut:
        """Return the cut in the link; failing that, the one kept here, or one to start from."""
        turn, data = self.turn, self.given.train
        if "try" not in link:
            kept = self.cuts.get(turn.path)
            return kept or turn.first_cut(turn.columns[0])
        if list(cuts := read_cuts(link["try"])) != [""]:
            raise InputError("It must be one cut, such as x>=0.5.")
        ByHand(cuts).check_use(turn.run.model, data)
        if data.column(cuts[""][0]) not in turn.columns:
            raise InputError(f"No cut on {cuts[''][0]!r:.60} divides this node.")
        return cuts[""]

    def _recording(self, cut: HandCut, revealed: bool, source: str = "") -> Recording:
        """Return what follows a cut. The field that is its `source` is left as it is."""
        self.answers += 1
        divided = self.turn.divide(cut)
        recording = views.moving(self.turn, divided, revealed, self.alone)
        fields = turn_controls.fields(self.turn, cut, self.answers)
        recording.panels |= {name: field for name, field in fields.items() if name != source}
        recording.panels["buttons"] = turn_controls.buttons(
            self.alone, revealed, bool(divided.question)
        )
        return recording

    def act(self, act: Act) -> Patch:
        """Answer a drag, a field or a button. They share one action, so that they keep in order."""
        cut, do = self._in_hand(act.link), act.values.get("do")
        revealed = do == "reveal" or REVEAL.parse("reveal", act.link.get("reveal", "false"))
        if do in ("keep", "reveal") and act.values.get("exact") == "":
            raise InputError(turn_controls.EMPTY)
        if do == "keep":
            return self._keep(cut, act)
        if do == "leave":
            return self._leave(self.recipe, act, after=False)
        if do == "best":
            cut = self.turn.best_cut
        elif "slot" in act.values:
            cut = self._dragged(cut, act)
        elif "changed" in act.values:
            cut = turn_controls.read(self.turn, cut, act)
        source = "where" if str(act.values.get("changed")).startswith(("where", "right")) else ""
        recording = self._recording(cut, revealed, source)
        if act.values.get("phase") == "move":
            return Patch(recording)
        changes = {"try": spell_cuts({"": cut}), "reveal": revealed or None}
        return Patch(recording, link=changes, redraw=False)

    def on_screen(self, act: Act) -> Any:
        """Return the tree so far, for an export of this step."""
        made = "try" in act.link or self.turn.path in self.cuts
        return grow_exports.in_turn(self.turn, self._in_hand(act.link), made, act)

    def _dragged(self, cut: HandCut, act: Act) -> HandCut:
        """Return the cut moved to the pointer or, for categories, with one changing sides."""
        turn, (name, where) = self.turn, cut
        column = self.given.train.column(name)
        for axis, ruler in zip("xy", turn.run.plane.rulers, strict=True):
            if ruler.column != column or where is None:
                continue
            place = act.number(axis)
            if not isinstance(where, Collection):
                low, high, decimals = turn.scale(column)
                return name, round(min(max(place, low), high), decimals) + 0.0
            if act.values.get("phase") == "end" and round(place) in turn.values(column):
                picked = str((ruler.feature.categories or ())[round(place)])
                return name, [c for c in turn.categories(column) if (c in where) != (c == picked)]
        return cut

    def _keep(self, cut: HandCut, act: Act) -> Patch:
        path, divided = self.turn.path, self.turn.divide(cut)
        if divided.question is None:
            raise InputError("That cut does not divide the node. Move it first.")
        if self.turn.run.model.too_weak(divided):
            raise InputError("That cut gains less than the least gain that the tree asks for.")
        cuts = self.cuts
        if cuts.get(path) != cut:  # those below were made for other rows
            cuts = hand_cuts.without(cuts, path) | {path: cut}
        read_cuts(text := spell_cuts(cuts))  # refuses more than a link may hold
        return self._leave(self.recipe.but({"cuts": text}), act, after=True)

    def _leave(self, recipe: Recipe, act: Act, after: bool) -> Patch:
        """Go to the next node that needs a cut, or back to Grow at this node's step."""
        visit = Visit({"cuts": recipe["cuts"] or ""})
        given, old = replace(self.given, recipe=recipe, visit=visit), self.turn.run
        run: Any = run_of(given.fit(act.progress), old.plane, order=old.order)
        nodes, link = Paths(run), FRESH | {"cuts": given.recipe["cuts"]}
        if self.alone and after:
            if (path := next(nodes.waiting(), None)) is not None:
                return Patch(link=link | {"turn": path or ROOT})
            return Patch(link=link | {"turn": None, "step": "last", "front": "contest"})
        step = run.frame(list(nodes.by_path).index(self.turn.path) + after)
        link |= {"turn": None, "step": "last" if self.alone and self.cuts else step}
        return Patch(link=link | ({} if link["cuts"] else {"uncut": None}))
