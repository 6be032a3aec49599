"""A model's whole step-through, as the stand-alone page. The views are slow to import."""

from typing import Any

from explorer.export.subject import Subject


def model_page(subject: Subject) -> str:
    from explorer.views.show import model_recording

    settings = subject.settings
    shown = {name: getattr(settings, name) for name in ("x", "y", "order", "member", "step")}
    return _page(
        subject, model_recording(subject.whole, settings.test, progress=subject.progress, **shown)
    )


def stream_page(subject: Subject) -> str:
    from explorer.views.stream.recording import recording_of

    settings = subject.settings
    # One member saw its own weighting of the rows, so it is shown only as it stands.
    stream = settings.stream if settings.member is None else None
    rows = subject.model.rows if stream else None
    recording = recording_of(
        subject.model, stream, rows, x=settings.x, y=settings.y, progress=subject.progress
    )
    return _page(subject, recording)


def _page(subject: Subject, recording: Any) -> str:
    from explorer.export.page import page

    recording.title = subject.settings.title or recording.title
    return page(recording)
