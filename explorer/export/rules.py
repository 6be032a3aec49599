"""A model as text that a person can follow."""

from collections.abc import Iterator

from explorer.export.labels import visible
from explorer.export.subject import Subject


def rules(subject: Subject) -> str:
    lines = [*heading(subject), *body(subject)]
    lines += [*[""] * bool(subject.footnotes), *subject.footnotes]
    return "".join(f"{visible(line)}\n" for line in lines)


def heading(subject: Subject) -> list[str]:
    lines = [line for line in (subject.title, subject.reading) if line]
    return [*lines, ""] if lines else []


def body(subject: Subject) -> Iterator[str]:
    return subject.form.rules(subject)


def indented(lines: Iterator[str]) -> Iterator[str]:
    return (line and f"    {line}" for line in lines)


def deepest(subject: Subject) -> float:
    """Return the last level to print."""
    levels = subject.settings.levels
    return float("inf") if isinstance(levels, str) else levels
