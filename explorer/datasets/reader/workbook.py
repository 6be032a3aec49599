"""An xlsx workbook into numbered records of text, by way of calamine."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

from explorer.datasets.limits import Limits
from explorer.datasets.reader.opened import SAVE_AS, Opened, Record
from explorer.datasets.reader.survey import Survey
from explorer.engine.errors import InputError

ZIP = b"PK\x03\x04"
DAMAGE = zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, LookupError, ValueError


def sheet_names(data: bytes, limits: Limits) -> list[str]:
    """Return the visible sheets of a workbook; none if this is another kind of file."""
    if not data.startswith(ZIP):
        return []
    with _workbook(data, limits) as (_, names):
        return names


@contextmanager
def _workbook(data: bytes, limits: Limits) -> Iterator[tuple[Any, list[str]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _damage_refused():
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"This is a zip archive, but not an xlsx workbook. {SAVE_AS}")
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.check_size(unpacked, "Unpacked, the workbook is")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        yield book, [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


@contextmanager
def _damage_refused() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and has no class that can be imported.
        panic = type(error).__name__ == "PanicException"
        if not (panic or isinstance(error, (CalamineError, OverflowError, *DAMAGE))):
            raise
        raise InputError(f"The workbook is damaged, and cannot be read: {error}.") from None


def open_workbook(data: bytes, limits: Limits, wanted: str | None) -> Opened:
    notes: list[str] = []
    with _workbook(data, limits) as (book, names):
        if wanted is not None and wanted not in book.sheet_names:
            raise InputError(f"There is no sheet {wanted!r}. There are: {', '.join(names)}.")
        survey = Survey(zipfile.ZipFile(io.BytesIO(data)), limits)
        for name in names if wanted is None else [wanted]:
            notes = survey.check(name)
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            if sheet.height > 1 and sheet.width > 1:
                if others := [repr(other) for other in names if other != name]:
                    notes.insert(0, f"Read the sheet {name!r}, and not {', '.join(others)}.")
                return Opened(_sheet_records(sheet, survey), None, notes)
    why = "".join(f" {note}" for note in notes)
    if wanted is not None:
        raise InputError(f"The sheet {wanted!r} has no table: two columns and two rows.{why}")
    raise InputError(f"The workbook has no sheet with a table: two columns and two rows.{why}")


def _sheet_records(sheet: Any, survey: Survey) -> Iterator[Record]:
    """A cell that is merged down over several rows belongs to each of them."""
    bottoms: dict[int, dict[int, int]] = {}  # by first row, then by column
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if 0 <= (j := left - sheet.start[1]) < sheet.width:
            bottoms.setdefault(top, {})[j] = bottom
    carried: dict[int, tuple[int, str]] = {}
    letters = 0
    with _damage_refused():
        for i, values in enumerate(sheet.iter_rows()):
            cells = list(map(_cell_text, values))
            carried |= {j: (bottom, cells[j]) for j, bottom in bottoms.get(i, {}).items()}
            for j, (bottom, text) in carried.items() if any(cells) else ():
                if i <= bottom:
                    cells[j] = text
                    survey.check_text(letters := letters + len(text))
            yield i + 1, cells


def _cell_text(value: Any) -> str:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    return str(value).upper() if type(value) is bool else str(value)
