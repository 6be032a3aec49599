"""What every screen gets for own data: the actions, the menu, and the easel in its place."""

from collections.abc import Callable
from dataclasses import replace

from explorer.app import easel
from explorer.app.own import PAINT, files, model_file, preview
from explorer.app.own.data import ABOUT_DATA, PAINTED, UPLOADED, OwnData
from explorer.app.screen import Screen, Visit

ABSENT = (
    "This link was made with someone's own data, and the data is not in it, so you see an example "
    "instead. Upload the table again, or open a saved exploration from the Export menu."
)
ACTIONS = {
    "own-upload": preview.upload,
    "own-model": model_file.upload,
    "own-paste": preview.paste,
    "own-reopen": preview.reopen,
    "own-choose": preview.choose,
    "own-close": preview.close,
    "own-csv": files.download,
    "own-open": files.open_saved,
}


def with_own_data(visit: Visit, draw: Callable[[Visit], Screen]) -> Screen:
    """Draw a workspace, or the easel in its place, and add what own data needs."""
    own, name = OwnData.of(visit.own), visit.link.get("data")
    painting = visit.read({"paint": PAINT})["paint"]
    blank = painting and name == PAINTED and own.canvas
    if name in (UPLOADED, PAINTED) and name not in own.tables and not blank:
        visit.notes.append(ABSENT)
        for key in ABOUT_DATA:
            visit.link.pop(key, None)
    elif name == UPLOADED and own.upload and "data" in visit.changed:
        visit.link |= own.upload.plotted
        visit.changed |= set(own.upload.plotted)
    screen = (easel.screen if painting else draw)(visit)
    exports = [*screen.exports, files.menu(visit.link.get("data") in (UPLOADED, PAINTED))]
    later = list(screen.later)
    if own.draft and own.draft.upload is own.upload:  # the workspace has taken the preview's table
        visit.undoable = True
        later.insert(0, "own-close")
    return replace(screen, actions={**ACTIONS, **screen.actions}, exports=exports, later=later)
