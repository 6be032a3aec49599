"""What each slide of a model's growth shows. A form names one of these as its `film`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from explorer.datasets.catalogue import CATALOGUE
from explorer.datasets.streams import Stream
from explorer.engine.errors import InputError
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import quoted
from explorer.export.subject import Subject
from explorer.story.plane import Plane
from explorer.story.runs import Run, run_of
from explorer.story.stream.run import StreamRun

Parts = dict[str, Any]  # small models, by their titles; None leaves a frame empty
LATEST = 500  # of a stream's rows are plotted, as their labels may change
TURNING = ("begin", "split", "change", "alarm", "swap", "end")  # a stream's frames that get a slide


@dataclass
class Shot:
    model: Any  # as it then stands
    sentence: str
    counter: str
    node: int | None = None  # the number of the node that the sentence is about
    added: Parts | None = None  # what joins a vote, to be drawn in place of all the voters
    rows: Dataset | None = None  # to plot, if not the film's own


@dataclass
class Film:
    plane: Plane
    shots: list[Shot] = field(default_factory=list)


def run_for(subject: Subject) -> Run:
    settings, model = subject.settings, subject.finished
    x, y = (settings.x, settings.y) if settings.x or settings.y else _most_used(model)
    plane = Plane.of(model.data, x, y)
    return run_of(model, plane, test=settings.test, order=settings.order, progress=subject.progress)


def _most_used(model: Any) -> tuple[str | None, str | None]:
    """Return the features of a user's table on whose plane the steps will show best."""
    data = model.data
    if not len(data) or len(data.features) <= 2 or data.name in CATALOGUE:
        return None, None
    try:
        shares = model.importance(kind="impurity")
    except InputError:  # its questions mix features
        return None, None
    x, y, *_ = sorted(shares, key=lambda name: -shares[name])
    return x, y


def stream_run(subject: Subject) -> StreamRun:
    """A stream's tree keeps no past, so it learns its rows again."""
    settings, model, stream = subject.settings, subject.model, subject.settings.stream
    if isinstance(stream, Dataset):
        stream = Stream(stream, length=max(len(stream), 1), shuffle=False)
    if not isinstance(stream, Stream) or settings.member is not None:
        raise InputError(
            "A stream's tree keeps no past steps. For slides or a chart, export the whole model, "
            "and give the stream or the table that it learnt as stream=."
        )
    return StreamRun.of(model, stream, settings.x, settings.y, model.rows, 0, subject.progress)


def growing(subject: Subject, added: Callable[[Any], Parts] | None = None) -> Film:
    """Return the frames that the screen shows, as far as the step that is asked for."""
    settings, model = subject.settings, subject.finished
    run = run_for(subject.part(model, 0, 2))
    total, film = len(run.steps), Film(run.plane)
    said = dict(zip(run.marks, run.sentences, strict=True))
    said[0] = re.sub(r" Press Step[^.]*\.$", "", said[0])
    said[total] += f" {run.closing()}"
    last = total if settings.moment is None else settings.moment
    for k in [*(mark for mark in run.marks if mark < last), last]:
        subject.progress(total + k, 2 * total)
        step = run.steps[k - 1] if k else None
        counter = f"{run.unit} {k:,} of {total:,}"
        shot = Shot(model.at(k, run.order), said.get(k) or str(step), counter)
        if added:
            shot.added = added(step) if step else {f"No {run.unit} yet": None}
        elif step and step.kind in ("split", "leaf", "prune"):
            shot.node = step.node.number
        film.shots.append(shot)
    return film


def members(subject: Subject) -> Film:
    return growing(subject, lambda step: {f"Member {step.number}": step.member})


def rounds(subject: Subject) -> Film:
    return growing(subject, lambda step: {f"Round {step.number}": step.tree})


def gradient_rounds(subject: Subject) -> Film:
    def added(step: Any) -> Parts:
        if len(step.trees) == 1:
            return {f"Round {step.number}": step.trees[0]}
        pairs = zip(subject.classes, step.trees, strict=True)
        return {f"Round {step.number}, for {quoted(label)}": tree for label, tree in pairs}

    return growing(subject, added)


def streaming(subject: Subject) -> Film:
    """Return the moments at which a stream's tree changes."""
    run, second = stream_run(subject.part(subject.model, 0, 2)), subject.part(None, 1, 2).progress
    kinds = TURNING[subject.form.has_members :]  # before its first row, a forest has no members
    film, frames = Film(run.plane), [k for k, f in enumerate(run.frames) if f.kind in kinds]
    for done, k in enumerate(frames):
        second(done, len(frames))
        frame, then = run.frames[k], run.at(k, lambda *_, done=done: second(done, len(frames)))
        sentence = re.sub(r" Press [^.]*\.$", "", frame.sentence)
        shot = Shot(then, sentence, f"row {frame.row:,}", frame.look.number if frame.look else None)
        shot.rows = then.data.take(slice(-LATEST, None)) if then.rows else None
        if subject.form.has_members:
            shot.added = {"Member 1": then.member(0)}
        film.shots.append(shot)
    return film
