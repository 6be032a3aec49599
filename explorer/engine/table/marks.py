"""Which decimal mark a column of text uses."""

import math
import re
from collections.abc import Iterable
from itertools import islice

from explorer.engine.table.reading import numeral

MARKS = {"point": ".", "comma": ","}

_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def reads_two_ways(digits: str) -> bool:
    """1.234 is a little over one in London, and over a thousand in Berlin."""
    return _TWO_WAYS.fullmatch(digits) is not None


def decimal_shown(numerals: Iterable[str]) -> str | None:
    """Return the decimal mark of most of the first numerals that can be read in only one way."""
    marked = (x for x in numerals if ("." in x or "," in x) and not reads_two_ways(x))
    fits = ([decimal for decimal in MARKS if not math.isnan(numeral(x, decimal))] for x in marked)
    votes = list(islice((fit[0] for fit in fits if len(fit) == 1), 25))
    return max(votes, key=votes.count, default=None)
