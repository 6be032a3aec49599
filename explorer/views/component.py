"""A recording as a Panel component. Only `ex.show` imports this, and Panel with it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import param
from panel.custom import JSComponent

from explorer.engine.node import Node
from explorer.story.outline import Entry
from explorer.views import player, saved
from explorer.views.recording import Recording

HEIGHT = 730


class StepThrough(JSComponent):
    """A model's growth. The browser plays it, and keeps `step` and `node` in sync with Python."""

    step = param.Integer(0, bounds=(0, None), doc="How many steps have been taken.")
    node = param.Integer(None, allow_None=True, doc="The number of a tree's selected node.")

    _page = param.String()
    _marks = param.List(doc="The step at each of the player's frames.")
    _keys = param.List(doc="Each node's number, and the range of keys that lights it.")

    _esm = str(player.asset("component.js"))

    def __init__(
        self,
        recording: Recording,
        marks: Sequence[int] = (),
        entries: Sequence[Entry] = (),
        **params: Any,
    ) -> None:
        marks = list(marks or range(max(len(recording.narration), 1)))
        usual: dict[str, Any] = {
            "height": HEIGHT,
            "step": marks[min(recording.start or 0, len(marks) - 1)],
        }
        if "width" not in params:
            usual["sizing_mode"] = "stretch_width"
        keys = [[entry.node.number, entry.key, entry.last] for entry in entries]
        super().__init__(_marks=marks, _keys=keys, **usual | params)
        self.recording = recording
        self._nodes = {entry.node.number: entry.node for entry in entries}
        self.param.step.bounds = 0, marks[-1]
        self.param.node.bounds = min(self._nodes, default=0), max(self._nodes, default=None)

    @property
    def selected(self) -> Node | None:
        """The node whose number is `node`."""
        return None if self.node is None else self._nodes.get(self.node)

    def _get_model(self, *arguments: Any, **options: Any) -> Any:
        self._page = self._page or saved.document(self.recording, bare=True)
        return super()._get_model(*arguments, **options)

    # On its own in a notebook it is a saved page, which needs neither a kernel nor Panel's scripts.

    def _repr_html_(self) -> str:
        frame = next(k for k, mark in enumerate(self._marks) if mark >= self.step)
        return saved.cell(replace(self.recording, start=frame), self.height or HEIGHT)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        return {}

    def __repr__(self, depth: int = 0) -> str:
        return (
            f"<{self.recording.title or 'View'}: {max(len(self.recording.narration) - 1, 0)} steps>"
        )

    __str__ = __repr__
