"""Finding the sums in what a screen prints, and doing them again as a student would."""

import math
import re
from decimal import Decimal
from html import unescape

from explorer.views.recording import Cases, Steps

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?"
MATHS = rf"(?:{NUMBER}|log₂|ln(?=\()|exp(?=\()|[-−+×·/()²√^% …])++"  # it never backtracks
CHAIN = re.compile(rf"{MATHS}(?:[=≈]{MATHS})+")
SIGNS = {"−": "-", "×": "*", "·": "*", "²": "**2", "^": "**", "log₂": "log2", "%": "/100", ",": ""}
FUNCTIONS = {"log2": math.log2, "ln": math.log, "exp": math.exp, "sqrt": math.sqrt}
FRACTION = re.compile(r"<span><span>([^<]*)</span>\s*<span>([^<]*)</span></span>")


def lines(value):
    """Yield the lines of text in a panel, at every step and under every switch."""
    if isinstance(value, Steps | Cases):
        for each in [*value.values.values(), getattr(value, "default", None)]:
            yield from lines(each)
    elif isinstance(value, str):
        text = FRACTION.sub(r"(\1) / (\2)", str(value)) if "fraction" in value else str(value)
        text = re.sub(r'<svg class="swatch".*?</svg>', "", text)
        text = re.sub(r"</?(p|div|td|th|text|li|svg)\b[^>]*>", "\n", text)
        yield from unescape(re.sub(r"</?[a-z][^>]*>", "", text)).splitlines()


def value_of(text):
    text = re.sub(rf"√({NUMBER})", r"√(\1)", text).replace("√", "sqrt")
    for sign, python in SIGNS.items():
        text = text.replace(sign, python)
    return eval(text, dict(FUNCTIONS))


def sums(line):
    """Yield each sum of a line that is written out in full: its working, and its result."""
    for chain in CHAIN.finditer(line):
        *workings, last = (part.strip() for part in re.split("[=≈]", chain[0]))
        result = re.match(rf"[-−]?{NUMBER}%?(?![\d.]*\s*[-−+×·/])", last)
        for working in workings:
            whole = working.count("(") == working.count(")") and "…" not in working
            if result and whole and re.match(r"−?[\d(√le].*[−+×·/(√^]", working):
                yield working, result[0]


def gives(working, result):
    """Whether a sum rounds to its printed result. A short one must hold to three digits."""
    printed = Decimal(re.sub("[,%]", "", result).replace("−", "-"))
    unit = 10.0 ** printed.as_tuple().exponent
    if result.endswith("%"):
        return abs(100 * value_of(working) - float(printed)) <= min(unit, 0.1) * 0.500001
    if "." not in result:
        unit = min(unit, 10.0 ** (printed.adjusted() - 2))
    return abs(value_of(working) - float(printed)) <= unit * 0.500001


def checked(*panels):
    """Return how many sums some panels print, having recomputed each."""
    found = {sum for panel in panels for line in lines(panel) for sum in sums(line)}
    wrong = [(*sum, value_of(sum[0])) for sum in found if not gives(*sum)]
    assert not wrong, wrong[:5]
    return len(found)
