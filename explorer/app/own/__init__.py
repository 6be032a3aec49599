"""A visitor's own data, in every workspace: uploaded, pasted, painted, or saved and opened.

A workspace offers `tables(visit)` as values of `data`, and shows `buttons(visit)`. `equip` adds
the rest around it. To have its own models follow the brush, a workspace defines
`followers(visit) -> {title: function from a Dataset to a fitted model}`.
"""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from markupsafe import Markup

from explorer.app import controls
from explorer.app.own import files, preview
from explorer.app.own.canvas import NAME
from explorer.app.own.shelf import ABOUT_DATA, PAINTED, UPLOADED, Shelf
from explorer.app.screen import Screen, Visit
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.views.markup import html

PAINT = Option(False, "Paint", "Paint points, and watch the model follow.", bool)
ENDINGS = (".csv", ".tsv", ".txt", ".tab", ".data", ".dat", ".xlsx", ".xlsm")
ABSENT = (
    "This link was made with someone's own data, and the data is not in it, so you see an example "
    "instead. Upload the table again, or open a saved exploration from the Export menu."
)
ACTIONS = {
    "own-upload": preview.upload,
    "own-paste": preview.paste,
    "own-reopen": preview.reopen,
    "own-choose": preview.choose,
    "own-close": preview.close,
    "own-csv": files.download,
    "own-save": files.save,
    "own-open": files.open_saved,
}


def tables(visit: Visit) -> dict[str, Dataset]:
    """Return this visitor's tables, by the value of `data` that names each."""
    return Shelf.of(visit.own).tables


def source(visit: Visit) -> str | None:
    """Return Python that loads the visitor's table; None if the link names a built-in one."""
    upload, name = Shelf.of(visit.own).upload, visit.link.get("data")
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
    return html('<div class="own" data-control="own">{{ row }}</div>', row=controls.row(*parts))


def equip(visit: Visit, draw: Callable[[Visit], Screen]) -> Screen:
    """Draw a workspace, or the easel in its place, and add what own data needs."""
    shelf = Shelf.of(visit.own)
    arrival, shelf.arrival = shelf.arrival, None
    if arrival:
        visit.changed = arrival.changed
    painting = visit.read({"paint": PAINT})["paint"]
    name = visit.link.get("data")
    blank = painting and name == PAINTED and (arrival or shelf.canvas.entered)
    if name in (UPLOADED, PAINTED) and name not in shelf.tables and not blank:
        visit.notes.append(ABSENT)
        for key in ABOUT_DATA:
            visit.link.pop(key, None)
    if painting:
        # Imported late, as it uses the recipes, which use this module.
        draw = import_module("explorer.app.own.easel").screen
    try:
        screen = draw(visit)
    except Exception:
        if arrival:  # the page keeps what it showed, so that must keep its data
            shelf.put_back(arrival)
        raise
    exports = [*screen.exports, files.menu(visit.link.get("data") in (UPLOADED, PAINTED))]
    later = [*["own-close"] * bool(arrival and shelf.draft), *screen.later]
    return replace(screen, actions={**ACTIONS, **screen.actions}, exports=exports, later=later)
