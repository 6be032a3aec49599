"""The screens that show before Python has loaded. static/prepared.js is the other half."""

import json
import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import parse_qsl, urlencode

from explorer.app import replies
from explorer.app.replies import Message
from explorer.app.screen import WORKSPACES
from explorer.engine.errors import InputError
from explorer.teach.course import units
from explorer.views.packing import dumps

Link = dict[str, str]


def screens() -> Iterator[tuple[set[str], bytes]]:
    """Yield each screen's answers, with every spelling of its link."""
    seen: set[str] = set()
    for link in _links():
        if _key(link) not in seen:
            answers = _answers(link)
            keys = {_key(link), _key(answers["reply"]["link"])}
            seen |= keys
            yield keys, dumps(answers).encode()


def _links() -> Iterator[Link]:
    for view in WORKSPACES:
        yield {"view": view}
    yield {"view": "learn", "tour": "first"}
    for unit in [unit for unit in units().values() if unit.pages]:
        tour = {"view": "learn", "tour": unit.name}
        yield tour
        for number in range(1, len(unit.pages) + 1):
            yield tour | {"page": str(number)}
    # Learn's other pages. Not its practice problems, which get new numbers each time.
    contents = _answers({"view": "learn"})["reply"]["recording"]["stage"]
    for query in re.findall(r'href="\?(view=learn&amp;part=[^"]*)"', contents):
        yield dict(parse_qsl(unescape(query)))


def _key(link: Link) -> str:
    """Spell a link as JavaScript's URLSearchParams does."""
    return urlencode(sorted(link.items()), safe="*").replace("~", "%7E")


def _answers(link: Link) -> Message:
    """Ask what the page would: for the screen, and then for each of its slow panels."""
    request: Message = {"open": link, "link": {}, "screen": 0, "known": []}
    held: Message = {}
    try:
        reply, actions = replies.draw(request, held, _unwatched)
        request |= {"link": reply["link"], "step": reply["recording"].get("start", 0)}
        request |= {
            "values": {},
            "file": None,
            "known": list(reply["recording"].get("pictures", ())),
        }
        later, due = [], list(reply["later"])
        while due:
            action = due.pop(0)
            patch = replies.act(request | {"action": action}, actions, held, _unwatched)
            later.append((action, patch))
            due += filter(None, [patch.get("then")])
    except InputError as error:
        raise InputError(f"Cannot prepare the screen ?{urlencode(link)}: {error}") from None
    card = json.dumps(reply["recording"].get("panels", {}).get("tour", ""))
    return {"reply": reply, "later": later, "answers": re.findall(r'"answer=(\d+)', card)}


def _unwatched(done: float, total: float) -> None:
    """Take progress that nobody is waiting on."""
