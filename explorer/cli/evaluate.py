"""Judge a model: how complex it should be, its bias and variance, its mistakes or its features."""

import argparse
from pathlib import Path

from explorer.cli import training
from explorer.cli.flags import add_options, given, parsed
from explorer.cli.progress import working
from explorer.engine.errors import InputError
from explorer.export.labels import visible
from explorer.export.options import PICTURES
from explorer.recipe.options import APP_DEFAULTS
from explorer.story.evaluate.case import BY_HAND, Case
from explorer.story.evaluate.complexity import SETTINGS, VARY, cannot_vary
from explorer.story.evaluate.parts import PART, PARTS

OPTIONS = {
    name: option.but(help=f"With --part {key}. {option.help}")
    for key, part in PARTS.items()
    for name, option in part.options().items()
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    saves = "Also save the page (.html), or a chart (.svg, .png or .pdf)."
    parser.add_argument("-o", "--output", metavar="FILE", help=saves)
    parser.add_argument("--chart", metavar="NAME", help="Which one to save; by default, the first.")
    add_options(parser, "judging", {"part": PART} | OPTIONS)
    training.add_flags(parser)


def run(args: argparse.Namespace) -> None:
    key = parsed(args, {"part": PART}).get("part", PART.default)
    format = Path(args.output or "").suffix[1:].lower()
    if args.output and format not in ("html", *PICTURES):
        endings = ".html, .svg, .png or .pdf"
        raise InputError(f"The file's name must end in {endings}, and {args.output!r} does not.")
    if args.chart and format not in PICTURES:
        raise InputError("--chart needs -o, with a name that ends in .svg, .png or .pdf.")
    case = _case(args)
    with working("Judging") as case.progress:
        options = PARTS[key].options(case)
        for name in given(args, OPTIONS).keys() - options.keys():
            where = "on a numeric target" if name in PARTS[key].options() else f"in --part {key}"
            raise InputError(f"{name} has no effect {where}.")
        if "vary" in args and (reason := cannot_vary(case.recipe, VARY.parse("--vary", args.vary))):
            raise InputError(reason)
        values = {name: option.default for name, option in options.items()} | parsed(args, options)
        # The curve ends at the recipe's own members or rounds. Any other setting it overrides.
        varied = SETTINGS[values.get("vary", "rows")].key
        if varied in args and varied not in ("members", "rounds") and "vary" in args:
            raise InputError(f"{varied} has no effect with --vary {values['vary']}.")
        part = PARTS[key](case, values)
        if args.output:
            from explorer.export.results import recording_file
            from explorer.export.saving import save
            from explorer.views.evaluate import whole_recording

            save(args.output, recording_file(whole_recording(part), format, args.chart))
    for line in [*(f"Note: {note}" for note in (*case.train.notes, *part.notes)), *part.report()]:
        print(visible(line))


def _case(args: argparse.Namespace) -> Case:
    if args.model is not None:
        theirs = training.trained(args)
        plotted = theirs.recipe.plotted(theirs.train)
        return Case(theirs.recipe, theirs.train, theirs.test, theirs.model, plotted)
    if getattr(args, "sharpener", "").lower() == training.HOEFFDING:
        raise InputError("A Hoeffding tree is tested on each row before it learns it: see fit.")
    vars(args).setdefault("test", str(APP_DEFAULTS["test"]))
    recipe, table = training.prepared(args)
    if recipe.by_hand:
        raise InputError(BY_HAND)
    train, test = recipe.split(table)
    return Case(recipe, train, test, recipe.model(train), recipe.plotted(table), args.source)
