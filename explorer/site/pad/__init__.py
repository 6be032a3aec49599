"""The Python tab's Run button. Only the browser's worker installs it: a server runs no code.

While a program runs, the page is sent what `static/pad.js` shows under the editor.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.app.own.data import OwnData
from explorer.app.own_screens import ACTIONS
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Patch, Visit
from explorer.site.pad.faults import blame, fault_of

__all__ = ["blame", "install"]

KEPT = 8  # models, for the browser's Back button and the other workspaces
STALE = ("member", "round", "tree", "probe", "leaf")  # keys that were about another model


def install(send: Callable[[str], None]) -> None:
    ACTIONS["run-code"] = partial(run, lambda news: send(json.dumps({"pad": news})))


def run(tell: Callable[[dict[str, Any]], None], act: Act) -> Patch | None:
    """Run a program, and return the changes to the link that put its model on the stage."""
    # These bring in streams, courses and adoption, which the first screen need not wait for.
    from explorer.site.pad.choice import chosen
    from explorer.site.pad.program import Program

    program = Program(str(act.values["source"]), tell)
    tell({"begun": True})
    try:
        program.run(OwnData.of(act.own))
        if (choice := chosen(program)) is None:
            return None
        name, made, asked = choice
        changes = dict.fromkeys(STALE, "") | {f"{act.values['prefix']}model": program.id} | asked
        if act.link["view"] not in ("evaluate", "learn"):  # whose last steps give an answer away
            changes.setdefault("step", "last")
        # Drawing calls the student's methods too, and here a mistake in one still has its line.
        link = {key: value for key, value in (act.link | changes).items() if value}
        kept = [each for each in act.own.get("coded", {}).items() if each[0] != program.id]
        models = dict([*kept[1 - KEPT :], (program.id, made)])
        own = {**act.own, "coded": models}
        screen = screen_of(Visit(link, own, act.progress, frozenset(changes)))
        if "steps" in screen.later:
            screen.actions["steps"](act)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        tell({"fault": fault_of(error, program.file)})
        return None
    act.own["coded"] = models
    tell({"made": name})
    return Patch(link=changes)
