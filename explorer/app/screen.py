"""What a workspace is: a module in this package, with a function `screen(visit) -> Screen`.

    OPTIONS = {"rows": Option(20, "Rows", "How many rows to draw.", int, 1, 500)}

    def screen(visit: Visit) -> Screen:
        values = visit.read(OPTIONS)
        model = fit(values["rows"], progress=visit.progress)

        def probe(act: Act) -> Patch:
            return Patch(Recording(panels={"answer": explain(model, act.number("x"), act.step)}))

        return Screen(recording_of(model), controls.fields(OPTIONS, values), {"probe": probe})

It runs in a worker thread whenever the link changes, so it keeps nothing in globals that belongs
to a visitor. If it or an action raises `InputError`, the visitor sees the message and the page
stays as it was. Actions stay in memory: let them hold the model, not the recording.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.story.runs import Run
from explorer.views.recording import Recording, merge

# By `view`: the name in the header, and the module, which is imported when first asked for.
WORKSPACES = {
    "grow": ("Grow", "explorer.app.grow"),
    "compare": ("Compare", "explorer.app.compare"),
    "evaluate": ("Evaluate", "explorer.app.evaluate"),
    "stream": ("Stream", "explorer.app.stream"),
    "bits": ("Bits", "explorer.app.bits"),
    "learn": ("Learn", "explorer.app.learn"),
}

UPLOAD_LIMIT = 25_000_000


def _unwatched(done: float, total: float) -> None:
    """Take progress that nobody is waiting on."""


@dataclass
class Visit:
    """One visitor's request for a screen."""

    # The link's values. What is here when the workspace returns becomes the page's address.
    link: dict[str, str] = field(default_factory=dict)
    # This visitor's own things, such as an uploaded table; shared by all of their workspaces.
    own: dict[str, Any] = field(default_factory=dict)
    # Call it often during long work: it draws the bar, and raises once the work is unwanted.
    progress: Progress = _unwatched
    # The keys that a control, a button or an action has just set. None, if a link was opened.
    changed: frozenset[str] = frozenset()
    before: Mapping[str, str] = field(default_factory=dict)  # the link of the screen it replaces
    undoable: bool = False  # set it, and the browser's Back button will lead to `before`
    notes: list[str] = field(default_factory=list)  # shown over the stage
    offline: bool = False  # the recording is for a saved page, so no action will ever be called
    mark: int | None = None  # where the player stood, on the scale of `Screen.marks`

    def read(self, options: Mapping[str, Option]) -> dict[str, Any]:
        """Return each option's value. A bad one leaves the link, with a note, for its default."""
        values = {name: option.default for name, option in options.items()}
        for name in [name for name in options if name in self.link]:
            try:
                values[name] = options[name].parse(name, self.link[name])
            except InputError as error:
                self.notes.append(f"{error} Using {Option.spell(values[name])}.")
                del self.link[name]
        return values

    @property
    def opening(self) -> int:
        """The step that the link opens on; -1 for the last."""
        step = self.link.get("step", "0")
        return int(step) if step.isdecimal() and len(step) < 10 else -1

    def opening_among(self, marks: Sequence[int]) -> int:
        """The step to open on, of those with these `Screen.marks`: near where the player stood."""
        step, mark, last = self.opening, self.mark, len(marks) - 1
        if mark is None or "step" in self.changed or step < 0:
            return last if step < 0 else min(step, last)
        return min(range(len(marks)), key=lambda k: (abs(marks[k] - mark), abs(k - step)))

    @property
    def hurried(self) -> bool:
        """Whether a hand is on a control, so that the step on show should come before the rest."""
        return bool(self.changed) and "step" in self.link and not self.offline

    def forget(self, *keys: str) -> None:
        """Take keys out of the link, but for those that the visitor has just set."""
        for key in set(keys) - self.changed:
            self.link.pop(key, None)


@dataclass
class File:
    name: str
    content: bytes | str


@dataclass
class Act:
    """One call of an action. `values` come from the browser: check them as you would a link's."""

    values: dict[str, Any] = field(default_factory=dict)
    step: int = 0  # -1: the last, in a run whose steps the page does not have yet
    link: dict[str, str] = field(default_factory=dict)  # as it is now, switches included
    own: dict[str, Any] = field(default_factory=dict)
    progress: Progress = _unwatched
    file: File | None = None  # an upload, in bytes

    def frame(self, count: int) -> int:
        """Return the step as a place among so many frames."""
        return count - 1 if self.step < 0 else min(self.step, count - 1)

    def number(self, name: str) -> float:
        option = Option(math.nan, name, "", float)
        return float(option.parse(name, str(self.values.get(name))))


@dataclass
class Patch:
    """An action's answer. Every part is optional."""

    # Its tables, props, panels, focus, switches and stops replace those of the same names;
    # its narration, counter and start, if set, replace the old ones.
    recording: Recording | None = None
    link: Mapping[str, Any] | None = None  # changes (None removes a key); {} only redraws
    redraw: bool = True  # False: note the changes in the address, and keep this screen
    open: Mapping[str, Any] | None = None  # instead, a whole link, as a new entry of the history
    notes: Sequence[str] = ()
    download: File | None = None
    dialog: str | None = None  # markup to show in the page's dialog; "" closes it
    then: str | None = None  # an action to call next, for a result that comes in parts


Action = Callable[[Act], Patch | None]


@dataclass
class Screen:
    recording: Recording
    controls: Sequence[str] = ()  # markup for the side bar (see `controls`); with none, no bar
    actions: Mapping[str, Action] = field(default_factory=dict)
    exports: Sequence[str] = ()  # markup for the Export menu, which adds the stand-alone page
    later: Sequence[str] = ()  # actions to call as soon as the screen shows, for slow panels
    # Where each step lies on a scale that outlasts a change of settings, such as a stream's rows.
    marks: Sequence[int] = ()

    def followed_by(
        self,
        rest: Callable[[], Recording],
        visit: Visit,
        *runs: Run,
        steps: Callable[[], Recording] | None = None,
    ) -> Self:
        """Add what is slow, and not needed for a first look: later or, in a saved page, now.

        If the recording holds `only` one step, the whole of it comes before that, from `steps`.
        The `runs` that they work on report to those later requests, which can stop them.
        """
        if visit.offline:
            merge(self.recording, rest())
            return self

        def send(make: Callable[[], Recording], then: str | None, act: Act) -> Patch:
            for run in runs:
                run.progress = act.progress
            return Patch(make(), then=then)

        self.actions = {**self.actions, "extras": partial(send, rest, None)}
        if steps:
            self.actions["steps"] = partial(send, lambda: _changing(steps()), "extras")
        self.later = [*self.later, "extras" if self.recording.only is None else "steps"]
        return self


def _changing(recording: Recording) -> Recording:
    """Leave out the stage and the switches, which the visitor may have set meanwhile."""
    return Recording(
        "",
        recording.narration,
        tables=recording.tables,
        props=recording.props,
        panels=recording.panels,
    )
