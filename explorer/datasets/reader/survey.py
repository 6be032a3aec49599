"""A look through a sheet's XML for what calamine would choke on, or pass over in silence."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree

from explorer.datasets.limits import MB, Limits
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.wording import amount

# A workbook counts time in days. Python's dates run from the year 1 to the year 9999.
FIRST_DAY, LAST_DAY = -693_593, 2_958_466
TIME_FORMATS = {*range(14, 23), 45, 46, 47}  # those that are built in

_PLACE = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^/<>]*>')
_SHARED = re.compile(rb""" t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_LARGE = re.compile(rb"<(?:\w+:)?c( [^<>]*)>\s*(?:<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*<[^<>]*>)\s*)?"
                    rb"<(?:\w+:)?v>(-?(?:\d{6,}[\d.]*|[\d.]+[eE]\+?\d+))<")  # fmt: skip
_UNWORKED = re.compile(
    rb"<(?:\w+:)?c( [^<>]*)>\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*<[^<>]*>)\s*"
    rb"(<(?:\w+:)?v ?(?:/>|></[^<>]*>)\s*)?</(?:\w+:)?c>"
)
_NOT_CODES = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^]]*\]', re.I)


class Survey:
    def __init__(self, archive: zipfile.ZipFile, limits: Limits) -> None:
        self.archive, self.limits = archive, limits
        self.parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def check(self, sheet: str) -> list[str]:
        """Refuse a sheet that cannot be read in reason, and return notes on one that can."""
        columns, row, letters = {b""}, 0, 0
        unworked, first = 0, ""
        for xml in self._pieces(sheet):
            places = _PLACE.findall(xml)
            columns |= {column for column, _ in places}
            row = max([row, *map(int, {number for _, number in places})])
            for index, uses in Counter(_SHARED.findall(xml)).items():
                letters += uses * self._lengths.get(int(index), 0)
            for cell, days in _LARGE.findall(xml):
                self._check_time(cell, float(days))
            for cell, empty in _UNWORKED.findall(xml) if b"f>" in xml or b"f " in xml else ():
                if not (empty and _attribute(cell, "t") == "str"):  # whose result is ""
                    unworked, first = unworked + 1, first or _attribute(cell, "r")
        self._check_reach(max(columns, key=lambda name: (len(name), name)).decode(), row)
        self.check_text(letters)
        note = (
            f"Read {amount(unworked, 'formula')} with no stored value as missing, from cell "
            f"{first} on. To work them out, open the workbook in a spreadsheet and save it."
        )
        return [note] * bool(unworked)

    def check_text(self, letters: int) -> None:
        """A text is stored once, however many cells show it. Read, it is in each of them."""
        most = min(self.limits.size, max(25 * MB, 20 * self._size))
        Limits(most).check_size(letters, "Written out in every cell, the sheet's text is")

    def _check_reach(self, column: str, row: int) -> None:
        """One far-off cell stands for a huge rectangle."""
        # A cell takes over 20 bytes, so only a mostly empty sheet can fail this limit alone.
        most = self.limits.size // 10
        width = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(column)))
        if width * row > most:
            raise InputError(
                f"A sheet reaches to column {column} and row {row:,}, over the limit of "
                f"{most:,} cells. Delete any stray cells far from the table."
            )

    def _check_time(self, cell: bytes, days: float) -> None:
        if FIRST_DAY <= days < LAST_DAY or _attribute(cell, "t") not in ("", "n"):
            return
        if int(_attribute(cell, "s") or 0) in self._time_styles:
            raise InputError(
                f"Cell {_attribute(cell, 'r')} is formatted as a date or a time, but holds "
                f"{days:g}, which is neither. Correct the cell, or format it as a number."
            )

    def _pieces(self, sheet: str) -> Iterator[bytes]:
        """Yield a sheet's XML, about a megabyte of whole rows at a time."""
        entries = self._elements("workbook.xml", "sheet")
        (entry,) = (entry.items() for entry in entries if entry.get("name") == sheet)
        (key,) = (value for name, value in entry if name.endswith("}id"))
        links = self._elements("_rels/workbook.xml.rels", "Relationship")
        (path,) = (link.attrib["Target"] for link in links if link.get("Id") == key)
        rest = b""
        with self.archive.open(self.parts["xl/" + re.sub("^/?(xl/)?", "", path.lower())]) as file:
            while chunk := file.read(MB):
                whole, end, rest = (rest + chunk).rpartition(b"row>")
                yield whole + end

    def _elements(self, part: str, tag: str) -> Iterator[ElementTree.Element]:
        if name := self.parts.get(f"xl/{part}"):
            with self.archive.open(name) as file:
                for _, element in ElementTree.iterparse(file):
                    if element.tag.rpartition("}")[2] == tag:
                        yield element
                        element.clear()

    @cached_property
    def _size(self) -> int:
        return sum(part.file_size for part in self.archive.infolist())

    @cached_property
    def _lengths(self) -> dict[int, int]:
        texts = self._elements("sharedstrings.xml", "si")
        return {i: sum(map(len, text.itertext())) for i, text in enumerate(texts)}

    @cached_property
    def _time_styles(self) -> set[int]:
        formats = TIME_FORMATS | {
            int(custom.attrib["numFmtId"])
            for custom in self._elements("styles.xml", "numFmt")
            if re.search("(?i)[dmyhs]", _NOT_CODES.sub("", custom.get("formatCode", "")))
        }
        return {
            i
            for styles in self._elements("styles.xml", "cellXfs")
            for i, style in enumerate(styles)
            if int(style.get("numFmtId", 0)) in formats
        }


def _attribute(attributes: bytes, name: str) -> str:
    found = re.search(rf"""\s{name}=["']([^"']*)""", attributes.decode(errors="replace"))
    return found[1] if found else ""
