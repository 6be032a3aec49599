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


def clean(cell: str) -> str:
    """Drop what nobody can see: outer spaces, NULs, and how an accent happens to be stored."""
    return unicodedata.normalize("NFC", cell.replace("\0", "").replace("\ufeff", "")).strip()


def unguard(label: str) -> str:
    return label[1:] if label.startswith("'") and FORMULA.match(label) else label


def all_guarded(labels: list[str]) -> bool:
    """An apostrophe before every cell of a column says, as in a spreadsheet: take it as typed."""
    return all(x.startswith("'") for x in labels) and not all(x.endswith("'") for x in labels)


def slips(counts: Counter[str]) -> dict[str, str]:
    """Map each rarer spelling (MALE, Male, male.) to the commonest of the same word."""
    spellings: dict[str, list[str]] = {}
    for label in counts:
        spellings.setdefault(_bare(label).lower(), []).append(label)
    mended: dict[str, str] = {}
    for word, group in spellings.items():
        # In short or mixed codes, case is the meaning: genotypes AA and Aa; MBps and Mbps.
        if len(group) > 1 and (len(word) > 2 or word == "no"):
            forms = {word, word.upper(), word.capitalize(), word.title()}
            if forms.issuperset(map(_bare, group)):
                common = max(group, key=counts.__getitem__)
                mended |= {label: common for label in group if label != common}
    return mended


def _bare(label: str) -> str:
    return unicodedata.normalize("NFKC", label).removesuffix(".")
