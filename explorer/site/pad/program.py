"""Running a student's program: what it prints, shows and writes goes to the page."""

import base64
import io
import linecache
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import explorer as ex
from explorer.app.coded import CODE
from explorer.app.own.data import OwnData
from explorer.app.screen import UPLOAD_LIMIT
from explorer.datasets import CATALOGUE, load, to_csv
from explorer.engine.errors import InputError
from explorer.engine.evaluation.curves import ValidationCurve
from explorer.engine.evaluation.dependence import Dependence
from explorer.engine.evaluation.roc import Roc
from explorer.site.pad.faults import FILE
from explorer.teach.course import current

LONGEST_SOURCE = 100_000  # letters
MOST_PRINTED = 20_000
MOST_FILES = 20
CHOICES = ("target", "task", "kinds", "keep", "drop")


class Printer(io.TextIOBase):
    """Passes text on at once, so that a program that never ends can be seen at work."""

    def __init__(self, tell: Callable[[dict[str, Any]], None]) -> None:
        self.send, self.room = tell, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.room >= 0 and text:
            over = f"\n… Only the first {MOST_PRINTED:,} letters are shown.\n"
            self.send({"printed": text[: self.room] + over * (len(text) > self.room)})
            self.room -= len(text)
        return len(text)


class Program:
    def __init__(self, source: str, tell: Callable[[dict[str, Any]], None]) -> None:
        self.source, self.tell = source, tell
        self.id = f"{CODE}{zlib.crc32(ascii(source).encode()):08x}"
        self.file = f"{FILE} {self.id}>"
        self.names: dict[str, Any] = {"__name__": "__main__", "ex": ex}
        self.shown: tuple[Any, tuple[Any, ...], dict[str, Any]] | None = None

    def run(self, own: OwnData) -> None:
        if len(self.source) > LONGEST_SOURCE:
            raise InputError(f"The code is over the limit of {LONGEST_SOURCE:,} letters.")
        # With its lines known, tracebacks and the Source tab can quote it.
        lines = [f"{line}\n" for line in self.source.split("\n")]
        linecache.cache[self.file] = len(self.source), None, lines, self.file
        printer = Printer(self.tell)
        with (
            TemporaryDirectory() as folder,
            chdir(folder),
            warnings.catch_warnings(action="default"),
            _swapped(sys, stdout=printer, stderr=printer, stdin=io.StringIO()),
            _swapped(ex, show=self._show, load=_loader(own)),
        ):
            if theirs := own.upload and own.upload.model:  # for `ex.adopt`
                Path(Path(theirs.name).name).write_text(theirs.text, "utf-8")
            given = set(Path().iterdir())
            try:
                exec(compile(self.source, self.file, "exec", dont_inherit=True), self.names)
            except SystemExit as end:
                if end.code:
                    raise
            self._offer(sorted(filter(Path.is_file, set(Path().iterdir()) - given)))

    def _show(self, thing: Any, *arguments: Any, **options: Any) -> None:
        """A model goes to the stage, and a chart under the editor."""
        if isinstance(thing, ValidationCurve | Roc | Dependence):
            self.tell({"chart": ex.render(thing, "svg", **options).decode()})
        else:
            self.shown = thing, arguments, options

    def _offer(self, written: list[Path]) -> None:
        if len(written) > MOST_FILES or sum(p.stat().st_size for p in written) > UPLOAD_LIMIT:
            limit = f"{MOST_FILES} files and {UPLOAD_LIMIT / 1e6:g} MB"
            raise InputError(f"The code wrote more than the limit of {limit}.")
        for path in written:
            content = base64.b64encode(path.read_bytes()).decode()
            self.tell({"file": {"name": path.name, "content": content}})


def _loader(own: OwnData) -> Callable[..., ex.Dataset]:
    """Return `load`, which also finds the visitor's and the course's tables by the tab's names."""

    def loading(source: Any, **options: Any) -> ex.Dataset:
        upload, name = own.upload, source if isinstance(source, str) else ""
        if upload and upload.table and name == upload.name and name not in CATALOGUE:
            return upload.table.dataset(**{key: options[key] for key in CHOICES if key in options})
        for data in own.tables.values():  # pasted or painted: as its download would be read
            if name == f"{data.name}.csv":
                return replace(load(to_csv(data).encode(), **options), name=data.name)
        return load(current().files.get(name, source), **options)

    return loading


@contextmanager
def _swapped(module: Any, **values: Any) -> Iterator[None]:
    before = {name: getattr(module, name) for name in values}
    vars(module).update(values)
    try:
        yield
    finally:
        vars(module).update(before)
