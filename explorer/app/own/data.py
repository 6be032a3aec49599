"""What one visitor has brought. It lives in their `Visit.own`, and nowhere else."""

from dataclasses import dataclass, replace
from typing import Any, Self

from explorer.app.own.canvas import Canvas
from explorer.app.own.upload import Upload
from explorer.app.screen import Act, Patch
from explorer.engine.table.dataset import Dataset

UPLOADED, PAINTED = "own", "painted"  # what a link's `data` calls them
# Keys of a link that mean nothing on other data.
ABOUT_DATA = ("data", "x", "y", "task", "class-weight", "cuts", "uncut", "probe", "model")


@dataclass
class OwnData:
    upload: Upload | None = None
    canvas: Canvas | None = None  # None until the visitor has been to the easel
    draft: Any = None  # the table in the preview

    @classmethod
    def of(cls, own: dict[str, Any]) -> Self:
        return own.setdefault("data", cls())

    @property
    def tables(self) -> dict[str, Dataset]:
        tables = {UPLOADED: self.upload.data} if self.upload else {}
        if self.canvas and self.canvas.painting:
            tables[PAINTED] = self.canvas.painting.data
        return tables


def use(act: Act, draft: Any, plotted: dict[str, str]) -> Patch:
    """Put the preview's table to use. The preview stays until the workspace has taken it."""
    own = OwnData.of(act.own)
    before, now = own.upload, replace(draft.upload, plotted=plotted)
    own.upload, own.draft = now, replace(draft, upload=now)
    same = before and before.table is now.table and before.data.target == now.data.target
    # Other columns of the table on the screen are no new data, so cuts by hand may stay.
    shown = same and act.link.get("data") == UPLOADED
    return Patch(link=plotted if shown else {"data": UPLOADED} | plotted)
