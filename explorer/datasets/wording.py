"""Lists and counts, as notes and messages word them."""

from collections.abc import Iterable


def some(words: Iterable[str], most: int = 6) -> str:
    """Return "a, b and c", cut short with "and 9 more" if the list is long."""
    shown = list(words)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
