"""Bytes into numbered records of text. Libraries do the decoding, the dialect and the workbook."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO, Any

from explorer.datasets.limits import Limits
from explorer.engine.errors import InputError

Record = tuple[int, list[str]]  # a line's number, counting from 1, and its cells

# A table has too few words to tell code pages apart: offered any more than these, chardet takes
# "año" or "°C" in Windows-1252, much the commonest, for Polish or Chinese.
GUESSED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1254")
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "mac-roman": "Mac Roman",
}
ZIP = b"PK\x03\x04"
SEPARATORS = ",;\t|"
SAMPLE_LINES, SAMPLE_SIZE = 60, 16_000

# Formats that we refuse by name: their file endings, and how their content starts.
FOREIGN = {
    "ARFF": (".arff", rb"(%[^\n]*\n\s*)*@relation\s"),
    "JSON": (".json .jsonl", rb'[\[\s]*\{\s*"|\[\s*\['),
    "HTML or XML": (".html .htm .xml", rb"<(\?xml|!doctype|html|table)\b"),
    "an old or password-protected Excel workbook": (".xls", rb"\xd0\xcf\x11\xe0"),
    "Parquet": (".parquet", rb"PAR1[\x00-\x1f]"),
    "PDF": (".pdf", rb"%PDF-"),
    "a compressed archive": (".zip .gz .bz2 .xz .7z", rb"\x1f\x8b"),
    "another program's own format": (".ods .xlsb .numbers .docx .sav .dta .rds .pkl", rb"\$FL2"),
}
SAVE_AS = "Save the table as CSV, TSV or xlsx."
RECODE = "set the encoding, or save the file as UTF-8"


class UnsettledError(InputError):
    """The file may be read once its decimal mark or its encoding is given."""


@dataclass
class Source:
    """The records of a file that are not blank, read as they are asked for."""

    records: Iterator[Record]
    separator: str | None  # None in a workbook
    notes: list[str] = field(default_factory=list)


def open_bytes(
    data: bytes, name: str, limits: Limits, sheet: str | None, encoding: str | None
) -> Source:
    limits.check_size(len(data))
    ending = PurePath(name).suffix.lower()
    is_zip = data.startswith(ZIP)
    for what, (endings, _) in FOREIGN.items():
        if ending in endings.split():
            raise InputError(f"{name!r} is {what} ({ending}), which is not read here. {SAVE_AS}")
    if is_zip:
        return _open_workbook(data, limits, sheet)

    if encoding is not None:
        return open_text(data, encoding)

    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=GUESSED, prefer_superset=True
    )
    source = open_text(data, found["encoding"])
    if not data.isascii() and not str(found["encoding"]).lower().startswith("utf"):
        source.notes.append(f"Read the text as {found['encoding']}. If it looks wrong, {RECODE}.")
    return source


def open_text(data: bytes, encoding: str | None) -> Source:
    import clevercsv

    for what, (_, start) in FOREIGN.items():
        if re.match(start, data[:SAMPLE_SIZE].removeprefix(b"\xef\xbb\xbf").lstrip(), re.I):
            raise InputError(f"This is {what}, which is not read here. {SAVE_AS}")
    if encoding is None:
        raise InputError(f"This file holds neither text nor a workbook. {SAVE_AS}")
    lines = data[:SAMPLE_SIZE].decode(encoding, errors="ignore").strip().splitlines()
    if not lines:
        raise InputError("The file is empty.")
    if len(data) > SAMPLE_SIZE and len(lines) > 1:
        lines.pop()  # it was cut short
    sample = "\n".join(lines[:SAMPLE_LINES]).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(SEPARATORS))
    separator = (dialect and dialect.delimiter) or ","
    return Source(_csv_records(data, encoding, separator), separator)


def _csv_records(data: bytes, encoding: str, separator: str) -> Iterator[Record]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    # Strict, or a quote that is never closed would swallow the rows after it.
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = 0
    try:
        for cells in filter(any, reader):
            line = reader.line_num
            yield line, cells
    except csv.Error as error:
        raise InputError(
            f"The first row from line {line + 1} on has a quotation mark that is not closed, or "
            f'is not doubled ("") inside its cell, or a very long cell: {error}.'
        ) from None
    except UnicodeError:
        raise UnsettledError(f"Some of the text is not {encoding}: {RECODE}.") from None


def sheet_names(data: bytes, limits: Limits) -> list[str]:
    """Return the visible sheets of a workbook; none if this is another kind of file."""
    if not data.startswith(ZIP):
        return []
    with _workbook(data, limits) as (_, names):
        return names


@contextmanager
def _workbook(data: bytes, limits: Limits) -> Iterator[tuple[Any, list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"This is a zip archive, but not an xlsx workbook. {SAVE_AS}")
        unpacked = sum(part.file_size for part in archive.infolist())
        limits.check_size(unpacked, "Unpacked, the workbook is")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        yield book, [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"The workbook is damaged, and cannot be read: {error}.") from None


def _open_workbook(data: bytes, limits: Limits, wanted: str | None) -> Source:
    with _workbook(data, limits) as (book, names):
        _check_reach(zipfile.ZipFile(io.BytesIO(data)), limits)
        if wanted is not None and wanted not in book.sheet_names:
            raise InputError(f"There is no sheet {wanted!r}. There are: {', '.join(names)}.")
        tried = names if wanted is None else [wanted]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in tried)
        sheet = next((s for s in sheets if s.height > 1 and s.width > 1), None)
    if sheet is None and wanted is not None:
        raise InputError(f"The sheet {wanted!r} has no table: two columns and two rows.")
    if sheet is None:
        raise InputError("The workbook has no sheet with a table: two columns and two rows.")
    source = Source(_sheet_records(sheet), None)
    if others := [repr(name) for name in names if name != sheet.name]:
        source.notes.append(f"Read the sheet {sheet.name!r}, and not {', '.join(others)}.")
    return source


def _sheet_records(sheet: Any) -> Iterator[Record]:
    """A cell that is merged down over several rows belongs to each of them."""
    bottoms: dict[int, dict[int, int]] = {}  # by first row, then by column
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if 0 <= (j := left - sheet.start[1]) < sheet.width:
            bottoms.setdefault(top, {})[j] = bottom
    carried: dict[int, tuple[int, str]] = {}
    for i, values in enumerate(sheet.iter_rows()):
        cells = list(map(_cell_text, values))
        carried |= {j: (bottom, cells[j]) for j, bottom in bottoms.get(i, {}).items()}
        if any(cells):
            for j, (bottom, text) in carried.items():
                cells[j] = text if i <= bottom else cells[j]
            yield i + 1, cells


def _check_reach(archive: zipfile.ZipFile, limits: Limits) -> None:
    """One far-off cell stands for a huge rectangle."""
    # A cell takes over 20 bytes, so only a mostly empty sheet can pass this limit and not that one.
    most = limits.size // 10
    for part in archive.infolist():
        with archive.open(part) as file:
            column, row = _last_cell(file)
        width = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(column)))
        if width * row > most:
            raise InputError(
                f"A sheet reaches to column {column} and row {row:,}, over the limit of "
                f"{most:,} cells. Delete any stray cells far from the table."
            )


def _last_cell(file: IO[bytes]) -> tuple[str, int]:
    """Return the furthest column and row that hold a value, in a sheet's XML."""
    columns, row, xml = {b""}, 0, b""
    while chunk := file.read(1 << 20):
        xml = xml[-200:] + chunk
        cells = re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^/<>]*>', xml)
        columns |= {column for column, _ in cells}
        row = max([row, *map(int, {number for _, number in cells})])
    return max(columns, key=lambda letters: (len(letters), letters)).decode(), row


def _cell_text(value: Any) -> str:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    return str(value).upper() if type(value) is bool else str(value)
