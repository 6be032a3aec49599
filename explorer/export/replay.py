"""A model's whole step-through, as the stand-alone page."""

from explorer.export.subject import Subject
from explorer.views.recording import Recording
from explorer.views.saved import document
from explorer.views.show import stepped
from explorer.views.stream.recording import recording_of


def model_page(subject: Subject) -> str:
    settings = subject.settings
    shown = {name: getattr(settings, name) for name in ("x", "y", "order", "member", "step")}
    recording, _ = stepped(subject.whole, settings.test, progress=subject.progress, **shown)
    return _page(subject, recording)


def stream_page(subject: Subject) -> str:
    settings = subject.settings
    # One member saw its own weighting of the rows, so it is shown only as it stands.
    stream = settings.stream if settings.member is None else None
    rows = subject.model.rows if stream else None
    recording = recording_of(
        subject.model, stream, rows, x=settings.x, y=settings.y, progress=subject.progress
    )
    return _page(subject, recording)


def _page(subject: Subject, recording: Recording) -> str:
    recording.title = subject.settings.title or recording.title
    return document(recording)
