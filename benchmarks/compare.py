"""The server's share of Compare, the atlas and Your turn: from a link to the messages sent."""

from functools import partial
from itertools import product
from urllib.parse import parse_qsl

from benchmarks.timing import header, ms, row, seconds
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.views.packing import dumps, pack

SCREENS = {
    "Two trees": "view=compare&right-pivot=oblique",
    "Two forests of 100": "view=compare&left-preset=random-forest&right-preset=extra-trees",
    "Atlas, classes": "view=compare&part=atlas",
    "Atlas, numbers": "view=compare&part=atlas&data=hill",
    "Your turn, opening": "view=grow&turn=L&cuts=x>=0",
}
ROWS = (300, 3000)


def visit(query: str, rows: int) -> Visit:
    return Visit({"data": "moons", "rows": str(rows)} | dict(parse_qsl(query)))


def show(query: str, rows: int, complete: bool) -> None:
    """Make the first message and, if `complete`, all that follow it unasked."""
    screen = screen_of(visit(query, rows))
    dumps(pack(screen.recording))
    waiting = list(screen.later) * complete
    for name in waiting:
        patch = screen.actions[name](Act())
        dumps(pack(patch.recording))
        waiting += filter(None, [patch.then])


def drag(rows: int) -> float:
    asked = visit("view=grow&turn=root&reveal=true", rows)
    action = screen_of(asked).actions["turn"]
    move = Act({"slot": "plane", "phase": "move", "x": 0.1, "y": 0}, link=asked.link)
    return seconds(lambda: dumps(pack(action(move).recording)))[0]


def main() -> None:
    cases = list(product(ROWS, (False, True)))
    header("Screen", *(f"{rows:,} rows, {'all' if whole else 'first'}" for rows, whole in cases))
    for name, query in SCREENS.items():
        row(name, *map(ms, seconds(*(partial(show, query, *case) for case in cases), budget=8)))
    row(
        "Your turn, one move of a drag", *("" if whole else ms(drag(rows)) for rows, whole in cases)
    )
