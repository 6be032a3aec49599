"""The tree on raw numbers and the tree on bits, frame by frame: what each costs and scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.cached import cached_property
from explorer.engine.steps.step import in_brief
from explorer.engine.wording import amount, number
from explorer.story.errors import told_apart
from explorer.story.runs import Run

FLOAT = 32  # bits, as in the article


@dataclass(eq=False, repr=False)
class Rival:
    name: str
    run: Run
    width: int  # bits in a row

    def _own(self, frame: int) -> int:
        """The smaller tree finishes first, and waits."""
        return min(frame, len(self.run.marks) - 1)

    def tried(self, frame: int) -> int | None:
        """Return how many questions were scored at this frame's node; None if none were."""
        audit = self.run.step(frame).audit if 0 < frame == self._own(frame) else None
        return audit.count if audit else None

    @cached_property
    def _nodes(self) -> list[int]:
        return np.cumsum([1, *(len(step.node.children) for step in self.run.steps)]).tolist()

    def nodes(self, frame: int) -> int:
        return self._nodes[self.run.marks[self._own(frame)]]

    def error(self, rows: str, frame: int) -> float:
        return self.run.errors[rows][self._own(frame)]

    def bar(self, rows: str, frame: int) -> int:
        """Return the length of its score's bar, out of 100."""
        error = self.error(rows, frame)
        share = error / (self.error(rows, 0) or 1) if self.run.data.classes is None else 1 - error
        return round(100 * min(share, 1))

    def sentence(self, frame: int) -> str:
        if frame != self._own(frame):
            return f"{self.name}: finished."
        node = self.run.step(frame).node
        if node.question is None:
            return f"{self.name}: node {node.number} is a leaf for {node.verdict(self.run.data)}."
        best = f"best of {amount(self.tried(frame) or 0, 'question')}"
        return f"{self.name}, {best}: {in_brief(node.question)}, gain {number(node.gain)}."


def scores(rivals: Sequence[Rival], rows: str, frame: int) -> list[str]:
    """Return the accuracies, or the mean squared errors, on the "training" or "test" rows."""
    errors, classes = [r.error(rows, frame) for r in rivals], rivals[0].run.data.classes is not None
    return told_apart([1 - error if classes else error for error in errors], classes)


def narration(raw: Rival, bits: Rival) -> list[str]:
    """Return a sentence for each frame, and one more to sum up."""
    last = max(len(rival.run.marks) for rival in (raw, bits))
    rows = "test" if raw.run.test else "training"
    score = "squared error" if raw.run.data.classes is None else "accuracy"
    own, other = scores([bits, raw], rows, last)
    return [
        f"Both trees start from the same {amount(len(raw.run.data), 'row')}. One may cut between "
        "any two values; the other may only ask whether a bit is 1. Press Step.",
        *(f"{raw.sentence(frame)} {bits.sentence(frame)}" for frame in range(1, last)),
        f"On bits, the root chose among {amount(bits.tried(1) or 0, 'question')} instead of "
        f"{raw.tried(1) or 0:,}. The tree has {amount(bits.nodes(last), 'node')} against "
        f"{raw.nodes(last):,}, and a {rows} {score} of {own} against "
        f"{other}. Reset and Step to watch both trees grow.",
    ]
