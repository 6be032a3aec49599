"""A model as text that a person can follow."""

from collections.abc import Iterator

from explorer.export.labels import visible
from explorer.export.subject import Subject


def rules(subject: Subject) -> str:
    lines = [*heading(subject), *subject.form.rules(subject)]
    lines += [*[""] * bool(subject.footnotes), *subject.footnotes]
    return "".join(f"{visible(line)}\n" for line in lines)


def heading(subject: Subject) -> list[str]:
    lines = [line for line in (subject.title, subject.reading) if line]
    return [*lines, ""] if lines else []


def indented(part: Subject) -> Iterator[str]:
    """Yield the rules of a member or a round."""
    return (line and f"    {line}" for line in part.form.rules(part))


def deepest(subject: Subject) -> float:
    """Return the last level to print."""
    levels = subject.settings.levels
    return float("inf") if isinstance(levels, str) else levels
