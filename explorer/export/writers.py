"""Which writer makes which format."""

from explorer.engine.predictor import Predictor
from explorer.export.diagram import diagram
from explorer.export.layout import placed
from explorer.export.options import Settings
from explorer.export.pictures import picture
from explorer.export.rules import rules
from explorer.export.subject import Subject


def write(model: Predictor, format: str, settings: Settings) -> bytes:
    subject = Subject.of(model, settings)
    if format == "txt":
        return rules(subject).encode()
    if format == "dot":
        return diagram(subject).dot().encode()
    return picture(placed(diagram(subject)), format, settings.dpi)
