"""What `fit`, `predict` and `export` share: from DATA and the flags to a fitted model."""

import argparse
from dataclasses import dataclass, replace
from typing import Any

from explorer.adoption import adopt
from explorer.adoption.files import read_file
from explorer.cli.flags import add_options, given, parsed
from explorer.cli.progress import working
from explorer.datasets import CATALOGUE, DECIMAL, ENCODING, HEADER, HEADER_ROW, KIND, SHEET, load
from explorer.datasets.streams import GENERATORS, Stream
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import listed
from explorer.export.labels import visible
from explorer.presets import PRESETS
from explorer.recipe import DATA_OPTIONS, LAYERS, MODEL_OPTIONS, OPTIONS, Recipe
from explorer.recipe import stream as stream_recipe
from explorer.recipe.options import owners_of

HOEFFDING = "hoeffding"
MOST_FRESH = 100_000  # test rows drawn from a generator

FILE = {
    "header": HEADER,
    "header-row": HEADER_ROW,
    "decimal": DECIMAL,
    "sheet": SHEET,
    "encoding": ENCODING,
}
TABLE = {name: option for name, option in DATA_OPTIONS.items() if name != "data"}
MODEL = {
    "preset": Option(
        None, "Method", "A published method. Other flags change it.", choices=tuple(PRESETS)
    ),
    **MODEL_OPTIONS,
    "sharpener": OPTIONS["sharpener"].but(choices=(*OPTIONS["sharpener"].choices, HOEFFDING)),
}
STREAM = {name: option for name, option in stream_recipe.OPTIONS.items() if name not in OPTIONS}
SPLITTING = ("test", "x", "y", "columns", "task", "data-seed")  # these serve both kinds of model


@dataclass
class Trained:
    model: Any
    train: Dataset  # of a generated stream, only the latest rows
    test: Dataset
    recipe: Recipe
    stream: Stream | None = None


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="DATA",
        help="The name of a built-in data set or stream, or a CSV, TSV or xlsx file.",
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
    parser.add_argument(
        "--model",
        metavar="FILE",
        help="Fit nothing, and use this saved model: XGBoost's or CatBoost's JSON, or LightGBM's "
        "text.",
    )
    add_options(parser, "reading a file", FILE)
    add_options(parser, "data", TABLE)
    add_options(parser, "model", {name: _placed(name, option) for name, option in MODEL.items()})
    add_options(parser, f"streams (--sharpener {HOEFFDING})", STREAM)


def _placed(name: str, option: Option) -> Option:
    """Return a setting, with the choice that it belongs to unless that is the whole layer."""
    for layer, owners in owners_of(name).items():
        if len(owners) < len(LAYERS[layer]):
            return option.but(help=f"With --{layer} {listed(owners, 'or')}. {option.help}")
    return option


def trained(args: argparse.Namespace) -> Trained:
    if args.model is not None:
        return _adopted(args)
    chosen = parsed(args, {name: MODEL[name] for name in ("preset", "sharpener")})
    endless = args.source in GENERATORS and args.source not in CATALOGUE
    if chosen.get("sharpener", HOEFFDING * endless) == HOEFFDING:
        return _streamed(args)
    if endless:
        raise InputError(f"{args.source} is an endless stream, for --sharpener {HOEFFDING}.")
    recipe, table = prepared(args)
    train, test = recipe.split(table)
    with working("Fitting") as progress:
        model = recipe.model(train).fit(train, progress=progress)
    return Trained(model, train, test, recipe)


def prepared(args: argparse.Namespace) -> tuple[Recipe, Dataset]:
    """Return the recipe that the flags spell, and the whole table."""
    _refuse(given(args, STREAM), f"unless sharpener is {HOEFFDING}")
    preset = PRESETS.get(parsed(args, {"preset": MODEL["preset"]}).get("preset", ""))
    method = {name: Option.spell(value) for name, value in preset.values.items()} if preset else {}
    recipe = Recipe.from_flags(method | given(args, TABLE | MODEL_OPTIONS))
    table = _table(args, recipe)
    train, _ = recipe.split(table)
    for key in given(args, MODEL_OPTIONS):
        if reason := recipe.idle(key, train):
            raise InputError(reason)
    if preset and (misfit := preset.misfit(train)):
        raise InputError(misfit)
    return recipe, table


def _adopted(args: argparse.Namespace) -> Trained:
    _refuse(
        given(args, MODEL | STREAM | {"columns": TABLE["columns"], "task": TABLE["task"]}),
        "with --model",
    )
    plan = read_file(args.model)
    task = "regression" if plan.classes is None else "classification"
    # We do not know which rows it has seen, so none is held out unless that is asked for.
    recipe = Recipe.from_flags({"test": "0", "task": task} | given(args, TABLE))
    train, test = recipe.split(_table(args, recipe))
    with working("Adopting"):
        model = adopt(plan, train)
    return Trained(model, model.data, test, recipe)


def _streamed(args: argparse.Namespace) -> Trained:
    flags = given(args, stream_recipe.OPTIONS)
    _refuse(given(args, MODEL).keys() - {"sharpener", *flags}, "on a Hoeffding tree")
    recipe = Recipe.from_flags(given(args, {name: OPTIONS[name] for name in SPLITTING}))
    if args.source in GENERATORS:
        columns = [name for name in ("target", "kind", "keep", "drop") if getattr(args, name)]
        others = [name for name in ("columns", "task", *FILE) if name in args]
        _refuse([*columns, *others], "on a generated stream")
        table, flags["data"] = None, args.source
    else:
        table, test = recipe.split(_table(args, recipe))
    run = stream_recipe.StreamRecipe.from_flags(flags, own=table)
    for reason in run.too_late:
        raise InputError(reason)
    stream = run.stream
    with working("Learning") as progress:
        model = run.learnt(progress)
    if table is None:
        fresh = min(round(recipe["test"] * stream.length), MOST_FRESH)
        test = stream.sample(fresh, at=stream.length - 1) if fresh else model.data.take(slice(0))
    return Trained(model, model.data if table is None else table, test, recipe, stream)


def reading(args: argparse.Namespace) -> dict[str, Any]:
    """Return what the flags say about reading a file, as keywords of `load`."""
    return {name.replace("-", "_"): value for name, value in parsed(args, FILE).items()}


def _refuse(flags: Any, when: str) -> None:
    if flags:
        raise InputError(f"{min(flags)} has no effect {when}.")


def _table(args: argparse.Namespace, recipe: Recipe) -> Dataset:
    entry, how = CATALOGUE.get(args.source), reading(args)
    if entry:
        _refuse(given(args, FILE), f"on {args.source}, which is built in")
    if not (entry and entry.generated):
        _refuse(
            recipe.given.keys() & {"rows", "noise"}, "unless the data is generated, as moons is"
        )
    kinds = {}
    for column, _, kind in (pair.rpartition("=") for pair in args.kind):
        if not column:
            raise InputError(f"--kind must be COLUMN=number or COLUMN=category, not {kind!r}.")
        kinds[column] = KIND.parse(f"The kind of {column!r}", kind)
    columns = {"target": args.target, "kinds": kinds, "keep": args.keep, "drop": args.drop}
    with working("Reading"):
        table = load(args.source, task=recipe["task"], **recipe.shape, **columns, **how)
    recipe.plotted(table)  # refuses an unknown feature
    named = replace(table, name=visible(table.name))  # a file's name can be any bytes
    return named.from_cells(table.written)
