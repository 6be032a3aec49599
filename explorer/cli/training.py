"""What `fit` and `export` share: from DATA and the flags to a fitted model."""

import argparse
from dataclasses import dataclass
from typing import Any

from explorer.cli.flags import add_options, given, parsed
from explorer.cli.progress import working
from explorer.datasets import CATALOGUE, DECIMAL, HEADER, KIND, SHEET, load
from explorer.engine.dataset import Dataset
from explorer.engine.errors import InputError
from explorer.recipe import DATA_OPTIONS, MODEL_OPTIONS, Recipe

FILE = {"header": HEADER, "decimal": DECIMAL, "sheet": SHEET}
TABLE = {name: option for name, option in DATA_OPTIONS.items() if name != "data"}


@dataclass
class Trained:
    model: Any
    train: Dataset
    test: Dataset
    recipe: Recipe


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="DATA", help="A built-in data set's name, or a CSV, TSV or xlsx file."
    )
    columns = parser.add_argument_group("columns")
    columns.add_argument(
        "--target", metavar="COLUMN", help="The column to predict. By default, the last."
    )
    for flag, metavar, about in [
        ("--kind", "COLUMN=KIND", "Read a column as a number or a category."),
        ("--keep", "COLUMN", "Put back a column that was left out."),
        ("--drop", "COLUMN", "Leave out a column."),
    ]:
        columns.add_argument(
            flag, action="append", default=[], metavar=metavar, help=f"{about} May be repeated."
        )
    add_options(parser, "reading a file", FILE)
    add_options(parser, "data", TABLE)
    add_options(parser, "model", MODEL_OPTIONS)


def trained(args: argparse.Namespace) -> Trained:
    recipe = Recipe.from_flags(given(args, TABLE | MODEL_OPTIONS))
    with working("Reading"):
        train, test = recipe.split(_table(args, recipe))
    with working("Fitting") as progress:
        model = recipe.model(train).fit(train, progress=progress)
    return Trained(model, train, test, recipe)


def _table(args: argparse.Namespace, recipe: Recipe) -> Dataset:
    entry, reading = CATALOGUE.get(args.source), parsed(args, FILE)
    if entry and reading:
        raise InputError(f"--{next(iter(reading))} is for files, and {args.source} is built in.")
    for key in ("rows", "noise"):
        if key in recipe.given and not (entry and entry.generated):
            raise InputError(f"--{key} has an effect only on generated data, such as moons.")
    kinds = {}
    for column, _, kind in (pair.rpartition("=") for pair in args.kind):
        if not column:
            raise InputError(f"--kind must be COLUMN=number or COLUMN=category, not {kind!r}.")
        kinds[column] = KIND.parse(f"The kind of {column!r}", kind)
    shape = {"rows": recipe["rows"], "noise": recipe["noise"], "seed": recipe["data-seed"]}
    columns = {"target": args.target, "kinds": kinds, "keep": args.keep, "drop": args.drop}
    return load(args.source, task=recipe["task"], **shape, **columns, **reading)
