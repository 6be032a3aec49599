"""Hand-made cuts as one line of text, for links and flags.

    x>=0.1,L:y>=-0.5,R:soil=clay|sand,RL:outlook

Each is a path and a colon (neither for the root), then a feature and its threshold, the categories
that go right, or nothing, for a branch each. Those signs are %-escaped within a name.
"""

import re
from collections.abc import Collection, Mapping
from urllib.parse import quote, unquote

from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.searches.by_hand import HandCut, branches

MOST_CUTS, LONGEST_PATH, LONGEST_TEXT = 100, 100, 4000

_CUT = re.compile(r"(?:([^:]*):)?([^:>=|]+)(?:(>=|=)([^:>=]*))?")
_THRESHOLD = Option(0.0, "Threshold", "", float)


def read_cuts(text: str) -> dict[str, HandCut]:
    if len(text) > LONGEST_TEXT or text.count(",") >= MOST_CUTS:
        raise InputError(f"cuts holds at most {MOST_CUTS} cuts, in {LONGEST_TEXT:,} characters.")
    cuts: dict[str, HandCut] = {}
    for part in text.split(",") if text else ():
        if not (found := _CUT.fullmatch(part)):
            raise InputError(f"cuts must be like x>=0.1,L:soil=clay|sand, not {part!r:.60}.")
        path, name, sign, where = found[1] or "", unquote(found[2]), found[3], found[4]
        if len(branches(path)) > LONGEST_PATH:
            raise InputError(f"cuts reach at most {LONGEST_PATH} levels down.")
        if path in cuts:
            raise InputError(f"cuts has two cuts at {path or 'the root'}.")
        if sign == ">=":
            cuts[path] = name, _THRESHOLD.parse("A cut's threshold", where)
        else:
            cuts[path] = name, [*map(unquote, filter(None, where.split("|")))] if sign else None
    return cuts


def spell_cuts(cuts: Mapping[str, HandCut]) -> str:
    """The reverse of `read_cuts`."""
    parts = []
    for path in sorted(cuts, key=lambda path: (len(branches(path)), path)):
        name, where = cuts[path]
        text = f"{path}:" * bool(path) + _escaped(name)
        if isinstance(where, Collection):
            text += "=" + "|".join(_escaped(str(category)) for category in where)
        elif where is not None:
            text += f">={float(where)!r}".removesuffix(".0")
        parts.append(text)
    return ",".join(parts)


def _escaped(name: str) -> str:
    return re.sub("[%,:>=|]", lambda sign: quote(sign[0], safe=""), name)
