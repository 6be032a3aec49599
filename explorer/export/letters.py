"""How wide text is, with no font at hand.

Helvetica, Arial and Liberation Sans share their widths, so one table serves every platform.
"""

from functools import cache, lru_cache
from unicodedata import combining, east_asian_width, normalize

# The letters of each width, in hundredths of the font's size.
# fmt: off
_REGULAR = {
    19: "'", 22: "ijl’", 26: "|", 28: " \xa0!,./:;I[\\]ft·", 33: "()-`r{}“”", 35: '"', 39: "*",
    47: "^", 50: "Jcksvxyz", 55: "≤≥≈", 56: "#$0123456789?L_abdeghnopqu–", 58: "+<=>~×−α",
    61: "FTZ", 67: "&ABEKPSVXY", 72: "CDHNRUw", 78: "GOQ", 83: "Mm", 89: "%", 94: "W",
    100: "…", 102: "@",
}
_BOLD = {
    24: "'", 28: " \xa0,./I\\ijl|·’", 33: "!()-:;[]`ft", 39: "*r{}", 47: '"', 50: "z“”",
    55: "≤≥≈", 56: "#$0123456789J_aceksvxy–", 58: "+<=>^~×−", 61: "?FLTZbdghnopquα",
    67: "EPSVXY", 72: "&ABCDHKNRU", 78: "GOQw", 83: "M", 89: "%m", 94: "W", 98: "@", 100: "…",
}
# fmt: on
_WIDTHS = [
    {letter: width / 100 for width, letters in table.items() for letter in letters}
    for table in (_REGULAR, _BOLD)
]
SPARE = 1.15  # any other letter may bring in another font, and a broader one


def known(text: str) -> bool:
    """Return whether `width_of` is exact, rather than a generous guess."""
    return text.isascii() or all(letter in _WIDTHS[0] for letter in text)


@lru_cache(maxsize=4096)  # a diagram says the same few things many times
def width_of(text: str, size: float, bold: bool = False) -> float:
    widths = _WIDTHS[bold]
    if known(text):
        return size * sum(map(widths.__getitem__, text))
    return size * sum(_guess(letter, bold) for letter in text)


@cache
def _guess(letter: str, bold: bool) -> float:
    if combining(letter):
        return 0
    if east_asian_width(letter) in "WF":
        return 1.05
    bare = normalize("NFD", letter)[0]  # é is as wide as e
    return SPARE * _WIDTHS[bold].get(bare, (0.62 if letter.islower() else 0.75) + 0.07 * bold)
