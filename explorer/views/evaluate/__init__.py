"""The Evaluate workspace's pictures, one part a file."""

from typing import Any

from explorer.engine.model import Progress
from explorer.story.evaluate.case import Judgement
from explorer.story.evaluate.complexity import Complexity
from explorer.story.evaluate.features import Features
from explorer.story.evaluate.mistakes import Mistakes
from explorer.story.evaluate.variance import BiasAndVariance
from explorer.views import player
from explorer.views.evaluate import complexity, features, mistakes, variance
from explorer.views.recording import Recording, Steps, merge

# Each has `first(part, steps)`, and `rest(part, progress)` for what is slow and can follow.
VIEWS: dict[type[Judgement], Any] = {
    Complexity: complexity,
    BiasAndVariance: variance,
    Mistakes: mistakes,
    Features: features,
}


def style() -> str:
    return player.asset("bits.css") + player.asset("evaluate.css")


def first(part: Judgement, only: int | None = None) -> Recording:
    """Return what shows at once: every step or, far sooner, `only` one."""
    steps = range(len(part.sentences)) if only is None else [only]
    recording = VIEWS[type(part)].first(part, steps)
    recording.narration, recording.start, recording.style = part.sentences, part.start, style()
    recording.only = only
    recording.title += f" on {part.case.train.name}"
    if part.case.opening:
        code, recording.switches["python"] = part.code, False
        recording.panels["python"] = code if isinstance(code, str) else Steps(code)
    return recording


def rest(part: Judgement, progress: Progress) -> Recording:
    return VIEWS[type(part)].rest(part, progress)


def whole_recording(part: Judgement) -> Recording:
    return merge(first(part), rest(part, part.case.stretch(1, 1)))
