"""Text as people write it: a spreadsheet's guards, and when two spellings are one label."""

import re
import unicodedata
from collections.abc import Callable

from explorer.engine.table.reading import word

# A spreadsheet runs a cell that starts like this, unless an apostrophe guards it.
FORMULA = re.compile(r"'*[=+\-@]")


def unguard(label: str) -> str:
    return label[1:] if label.startswith("'") and FORMULA.match(label) else label


def all_guarded(labels: list[str]) -> bool:
    """An apostrophe before every cell of a column says, as in a spreadsheet: take it as typed."""
    return all(x.startswith("'") for x in labels) and not all(x.endswith("'") for x in labels)


def slips(labels: list[str], count: Callable[[str], int]) -> dict[str, str]:
    """Map each rarer spelling (MALE, Male, male.) to the commonest of the same word."""
    together = "\0".join(labels) + "\0"
    plainer = unicodedata.normalize("NFKC", together).replace(".\0", "\0")
    if plainer == together and together in (together.lower(), together.upper()):
        return {}
    bare = plainer.lower().split("\0")[:-1]
    if len(set(bare)) == len(bare):
        return {}
    spellings: dict[str, list[str]] = {}
    for key, label in zip(bare, labels, strict=True):
        spellings.setdefault(key, []).append(label)
    mended: dict[str, str] = {}
    for group in spellings.values():
        # One odd spelling, such as mRNA, shows that the case of these letters has a meaning.
        if len(group) > 1 and len(set(map(word, group))) == 1:
            common = max(group, key=count)
            mended |= {label: common for label in group if label != common}
    return mended
