"""A model's whole step-through, as the stand-alone page."""

from explorer.export.page import page
from explorer.export.subject import Subject
from explorer.views.show import model_reel
from explorer.views.stream.reel import reel_of


def replay(subject: Subject) -> str:
    settings = subject.settings
    if subject.streaming:
        # One member saw its own weighting of the rows, so it is shown only as it stands.
        stream = settings.stream if settings.member is None else None
        rows = subject.model.rows if stream else None
        reel = reel_of(subject.model, stream, rows, x=settings.x, y=settings.y)
    else:
        shown = {name: getattr(settings, name) for name in ("x", "y", "order", "member", "step")}
        reel = model_reel(subject.whole, settings.test, **shown)
    reel.title = settings.title or reel.title
    return page(reel)
