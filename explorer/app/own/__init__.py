"""A visitor's own data, in every workspace: uploaded, pasted, painted, or saved and opened.

A workspace offers `tables(visit)` as values of `data`, and shows `buttons(visit)`. own_screens.py
adds the rest around it. To have its own models follow the brush, a workspace defines
`followers(visit) -> {title: function from a Dataset to a fitted model}`.
"""

from markupsafe import Markup

from explorer.app import controls
from explorer.app.own.canvas import NAME
from explorer.app.own.data import PAINTED, UPLOADED, OwnData
from explorer.app.screen import Visit
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.views.markup import html

PAINT = Option(False, "Paint", "Paint points, and watch the model follow.", bool)
ENDINGS = (".csv", ".tsv", ".txt", ".tab", ".data", ".dat", ".xlsx", ".xlsm")


def tables(visit: Visit) -> dict[str, Dataset]:
    """Return this visitor's tables, by the value of `data` that names each."""
    return OwnData.of(visit.own).tables


def source(visit: Visit) -> str | None:
    """Return Python that loads the visitor's table; None if the link names a built-in one."""
    upload, name = OwnData.of(visit.own).upload, visit.link.get("data")
    if name == PAINTED:
        return f"ex.load('{NAME}.csv', task='classification')"
    return upload.source if name == UPLOADED and upload else None


def buttons(visit: Visit) -> Markup:
    parts = [
        controls.upload("Upload", "own-upload", ENDINGS),
        controls.button("Paste", action="own-paste", tip="Paste cells from a spreadsheet."),
        controls.button("Paint", link={"paint": True}, tip=PAINT.help),
    ]
    if visit.link.get("data") == UPLOADED:
        tip = "Choose the target, the features and their kinds, and see what was done to the file."
        parts.append(controls.button("Columns", action="own-reopen", tip=tip))
        parts.append(controls.upload("Model file", "own-model", (".json", ".txt")))
    return html('<div class="own" data-control="own">{{ row }}</div>', row=controls.row(*parts))
