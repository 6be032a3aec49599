"""A visitor's cuts are their work: those that still apply stay, and the others are named."""

from collections.abc import Mapping

from explorer.app.screen import Visit
from explorer.engine.errors import InputError
from explorer.engine.searches.by_hand import HandCut
from explorer.engine.searches.cut_lists import read_cuts, spell_cuts
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import listed
from explorer.recipe import Recipe

UNDO = "The browser's Back button undoes this."


def without(cuts: Mapping[str, HandCut], path: str) -> dict[str, HandCut]:
    """Return the cuts but for the one at a node and those below it."""
    return {other: cut for other, cut in cuts.items() if not other.startswith(path)}


def applying(text: str, recipe: Recipe, table: Dataset, notes: list[str]) -> str:
    """Return those cuts that a sound recipe can make on a table. Each other one gets a note."""
    try:
        cuts = read_cuts(text)
    except InputError as error:
        notes.append(f"{error} Using cuts = none.")
        return ""
    train = recipe.split(table)[0]
    for path in sorted(cuts, key=len):
        if path not in cuts:
            continue
        name = cuts[path][0]
        if name in table.names and name not in train.names:
            reason = f"The model learns from the two plotted features, so it cannot cut {name}."
        else:
            reason = recipe.refusal(train, {"cuts": spell_cuts({path: cuts[path]})})
        if reason:
            notes.append(reason)
            cuts = without(cuts, path)
    return spell_cuts(cuts)


def account(visit: Visit) -> None:
    """Say which cuts a new screen has lost, and let Back undo any change to them."""
    before, link = visit.before, visit.link
    for key in sorted(before.keys() | link.keys()):
        if not key.endswith(("cuts", "uncut")) or before.get(key) == link.get(key):
            continue
        visit.undoable = True
        if key.endswith("cuts"):
            old, new = _read(before.get(key, "")), _read(link.get(key, ""))
            moved = new.keys() if key in visit.changed else ()  # by the visitor's own hand
            lost = [p for p in old if old[p] != new.get(p) and p not in moved]
            if lost:
                names = listed([_worded(path, old[path]) for path in lost], most=4)
                whose = f"Your cuts {names} are" if lost[1:] else f"Your cut {names} is"
                visit.notes.append(f"{whose} left out. {UNDO}")
        elif before.get(key) == "leaf" and key not in visit.changed:
            visit.notes.append("The algorithm builds the tree again, in your place.")


def _read(text: str) -> dict[str, HandCut]:
    """A screen with no use for cuts, such as the atlas, leaves them in its link unchecked."""
    try:
        return read_cuts(text)
    except InputError:
        return {}


def _worded(path: str, cut: HandCut) -> str:
    return f"on {cut[0]} at {f'node {path}' if path else 'the root'}"
