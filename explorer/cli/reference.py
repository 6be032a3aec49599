"""The manual's list of flags, made from the parsers: `python -m explorer.cli.reference PAGE`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from explorer.cli import parsers

MARK = "<!-- The rest of this page is made by: python -m explorer.cli.reference docs/cli.md -->"


def reference() -> str:
    """Return a table for each group of flags, under the commands that share it."""
    users: dict[tuple[str, str], list[str]] = {}
    for command, parser in parsers()[1].items():
        for group in parser._action_groups:
            if rows := "\n".join(_rows(group)):
                plain = group.title in ("options", "positional arguments")
                users.setdefault(("" if plain else str(group.title), rows), []).append(command)
    tables: dict[str, list[str]] = {}
    for (title, rows), commands in users.items():
        heading = ", ".join(f"`{name}`" for name in commands)
        heading += f": {title}" * bool(title and commands[1:])
        tables.setdefault(heading, []).append(rows)
    top = "| Flag | What it does |\n| --- | --- |"
    return "".join("\n".join([f"\n### {h}\n", top, *rows, ""]) for h, rows in tables.items())


def _rows(group: argparse._ArgumentGroup) -> Iterator[str]:
    for action in group._group_actions:
        if action.dest != "help":
            value = str(action.metavar or action.dest.upper()) * (action.nargs != 0)
            flag = f"{', '.join(action.option_strings)} {value}".strip()
            cells = f"`{flag}`", (action.help or "").replace("%%", "%")
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def updated(page: str) -> str:
    return f"{page.partition(MARK)[0]}{MARK}\n{reference()}"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(updated(path.read_text("utf-8")), "utf-8")
