"""Text as people write it: what counts as missing, and when two spellings are one label."""

import re
import unicodedata
from collections import Counter

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NULL", "null"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# A spreadsheet runs a cell that starts like this, unless an apostrophe guards it.
FORMULA = re.compile(r"'*[=+\-@]")

RARE = 10  # a spelling is a slip if another is this many times as common


def clean(cell: str) -> str:
    """Drop what nobody can see: outer spaces, NULs, and how an accent happens to be stored."""
    return unicodedata.normalize("NFC", cell.replace("\0", "").replace("\ufeff", "")).strip()


def unguard(label: str) -> str:
    return label[1:] if label.startswith("'") and FORMULA.match(label) else label


def all_guarded(labels: list[str]) -> bool:
    """An apostrophe before every cell of a column says, as in a spreadsheet: take it as typed."""
    return all(x.startswith("'") for x in labels) and not all(x.endswith("'") for x in labels)


def slips(counts: Counter[str]) -> dict[str, str]:
    """Map each rare spelling (MALE, male.) to the common one that it differs from only in form."""
    usual: dict[str, str] = {}
    mended = {}
    for label, count in counts.most_common():
        form = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        common = usual.setdefault(form, label)
        # In a short code, case can be the meaning: genotypes AA, Aa and aa.
        if RARE * count <= counts[common] and (len(form) > 2 or form == "no"):
            mended[label] = common
    return mended
