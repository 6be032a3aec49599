"""What one visitor has brought. It lives in their `Visit.own`, and nowhere else."""

from dataclasses import dataclass, field
from typing import Any, Self

from explorer.app.own.canvas import Canvas, Painting
from explorer.app.own.upload import Upload
from explorer.engine.table.dataset import Dataset

UPLOADED, PAINTED = "own", "painted"  # what a link's `data` calls them
# Keys of a link that mean nothing on other data.
ABOUT_DATA = ("data", "x", "y", "task", "class-weight", "cuts", "uncut", "probe")


@dataclass
class Arrival:
    """New data that the next screen is the first to show, and what it replaced."""

    changed: frozenset[str]  # the keys that the workspace should take as just set
    upload: Upload | None
    painting: Painting


@dataclass
class Shelf:
    upload: Upload | None = None
    canvas: Canvas = field(default_factory=Canvas)
    draft: Any = None  # the table in the preview
    arrival: Arrival | None = None

    @classmethod
    def of(cls, own: dict[str, Any]) -> Self:
        return own.setdefault("shelf", cls())

    @property
    def tables(self) -> dict[str, Dataset]:
        tables = {UPLOADED: self.upload.data} if self.upload else {}
        return tables | ({PAINTED: self.canvas.painting.data} if self.canvas.painting else {})

    def receive(
        self, *changed: str, upload: Upload | None = None, painting: Painting | None = None
    ) -> None:
        self.arrival = Arrival(frozenset(changed), self.upload, self.canvas.painting)
        self.upload = upload or self.upload
        if painting is not None:
            self.canvas.show(painting)

    def put_back(self, arrival: Arrival) -> None:
        self.upload = arrival.upload
        if self.canvas.painting is not arrival.painting:
            self.canvas.undo()
