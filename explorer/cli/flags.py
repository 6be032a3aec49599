"""Flags made from `Option`s. They arrive as text, and only if they were given."""

import argparse
from collections.abc import Mapping
from typing import Any

from explorer.engine.options import Option


def add_options(parser: argparse.ArgumentParser, title: str, options: Mapping[str, Option]) -> None:
    group = parser.add_argument_group(title)
    for name, option in options.items():
        switch: dict[str, Any] = {"nargs": "?", "const": "true"} if option.kind is bool else {}
        word = "TEXT" if _free_text(option) else "NAME"
        group.add_argument(
            f"--{name}",
            dest=name,
            default=argparse.SUPPRESS,
            metavar={int: "N", float: "X", bool: "true|false"}.get(option.kind, word),
            help=_help(option).replace("%", "%%"),
            **switch,
        )


def _help(option: Option) -> str:
    takes = "" if _free_text(option) else option.but(optional=False).allowed
    default = "" if option.default in (None, "") else f"default {Option.spell(option.default)}"
    values = "; ".join(filter(None, [takes * (option.kind is not bool), default]))
    return option.help + f" ({values})" * bool(values)


def given(args: argparse.Namespace, options: Mapping[str, Option]) -> dict[str, str]:
    return {name: text for name, text in vars(args).items() if name in options}


def parsed(args: argparse.Namespace, options: Mapping[str, Option]) -> dict[str, Any]:
    """Return the value of each of these options that was given."""
    return {
        name: text if _free_text(options[name]) else options[name].parse(f"--{name}", text)
        for name, text in given(args, options).items()
    }


def _free_text(option: Option) -> bool:
    """Such a flag is taken as typed: a sheet may be called "None", and a title may be empty."""
    return option.kind is str and not option.choices
