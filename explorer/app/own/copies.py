"""The page keeps the lasting copy of own data (static/kept.js), and the server a working one.

Each upload and each painting has an id. A request names those that it is about (`own`). If the
server lacks one, after a reload, a restart, Back or a shortage of memory, it asks for it
(`wanted`), and the page asks again with its copy (`restore`). What is new or changed goes to the
page with the reply (`keep`). So no request depends on an earlier one, but for the preview's.
"""

import json
from secrets import token_hex
from typing import Any

from explorer.app.own.canvas import Canvas, Painting
from explorer.app.own.data import PAINTED, UPLOADED, OwnData
from explorer.app.own.exploration import read_data, write_data
from explorer.app.own.upload import Upload
from explorer.app.screen import UPLOAD_LIMIT

LONGEST_COPY = 2 * UPLOAD_LIMIT  # letters, as a request would carry it back


class Copies:
    def __init__(self) -> None:
        self.draft: Any = None
        self.uploads: dict[str, Upload] = {}  # by id
        self.canvases: dict[str, Canvas] = {}
        self._copied: dict[str, Painting] = {}  # each canvas as the page has it
        self._uncopied: dict[str, Upload] = {}  # too large for the page

    @property
    def pinned(self) -> Any:
        """All that the page could not send again, a canvas's Undo included."""
        return [self.draft, self._uncopied, self.canvases]

    def lend(self, ids: dict[str, str], restore: dict[str, str]) -> tuple[OwnData, list[str]]:
        """Return the data that a request names, and the ids that the page must first send."""
        known = self.uploads | self._uncopied
        for name, text in restore.items():
            upload, painting = read_data(json.loads(text))
            if upload:
                self.uploads[name] = known[name] = known.get(name, upload)
            if painting is not None and name not in self.canvases:
                self.canvases[name], self._copied[name] = Canvas(painting), painting
        upload, canvas = known.get(ids.get(UPLOADED, "")), self.canvases.get(ids.get(PAINTED, ""))
        found = {UPLOADED: upload, PAINTED: canvas}
        return OwnData(upload, canvas, self.draft), [ids[k] for k in ids if not found[k]]

    def take_back(self, ids: dict[str, str], lent: OwnData, now: OwnData) -> dict[str, Any]:
        """Note what a request made of the data. Return what its reply must say about that."""
        ids, keep = dict(ids), dict[str, str | None]()
        if now.draft is not lent.draft:
            self.draft = now.draft
        if now.upload and now.upload is not lent.upload:
            name = ids[UPLOADED] = token_hex(8)
            text = write_data(now.upload)
            fits = len(text) + text.count('"') + text.count("\\") <= LONGEST_COPY
            keep[name] = text if fits else None
            if fits:
                self.uploads[name] = now.upload
            else:  # beside it only the one in use, for Back
                earlier = {n: one for n, one in self._uncopied.items() if one is lent.upload}
                self._uncopied = earlier | {name: now.upload}
        if now.canvas:
            name = ids[PAINTED] = ids[PAINTED] if now.canvas is lent.canvas else token_hex(8)
            self.canvases[name] = now.canvas
            if (painting := now.canvas.painting) is not self._copied.get(name):
                self._copied[name], keep[name] = painting, write_data(painting)
        return {"own": ids, "keep": keep}

    def drop(self, but: str = "") -> None:
        previewed = self.draft and self.draft.upload
        self.uploads = {n: u for n, u in self.uploads.copy().items() if n == but or u is previewed}
