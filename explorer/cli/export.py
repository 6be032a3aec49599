"""Fit a model, and write it as a diagram, a plane, slides, a chart, rules, Python or a page."""

import argparse
import os
import sys
from pathlib import Path

from explorer.cli import training
from explorer.cli.flags import add_options, parsed
from explorer.cli.progress import working
from explorer.engine.errors import InputError
from explorer.engine.wording import listed
from explorer.export import FORMATS, OPTIONS, Settings, export, format_of
from explorer.export.labels import visible
from explorer.export.writers import check
from explorer.recipe import OPTIONS as RECIPE

OWN = {name: option for name, option in OPTIONS.items() if name not in RECIPE}


def add_flags(parser: argparse.ArgumentParser) -> None:
    endings = listed([f".{format}" for format in FORMATS], "or")
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help=f"A name that ends in {endings}."
    )
    add_options(parser, "export", OWN)
    training.add_flags(parser)


def run(args: argparse.Namespace) -> None:
    # What can be refused at once is refused before the fit, which may be long.
    options = parsed(args, OWN)
    _check_output(Path(args.output).expanduser(), Path(args.source).expanduser())
    check(Settings.of(options), format_of(args.output))
    trained = training.trained(args)
    options |= {name: value for name, value in trained.recipe.given.items() if name in OPTIONS}
    options |= {"test": trained.test or None, "stream": trained.stream}
    with working("Writing") as progress:
        export(trained.model, args.output, progress=progress, **options)
    for note in trained.train.notes:
        print(f"Note: {visible(note)}", file=sys.stderr)
    print(f"Wrote {args.output}")


def _check_output(output: Path, source: Path) -> None:
    format_of(output)
    problem, folder = "", output.parent
    if not folder.is_dir():
        problem = f"there is no folder {str(folder)!r}"
    elif not os.access(folder, os.W_OK):
        problem = f"the folder {str(folder)!r} is not writable"
    elif output.exists() and source.exists() and output.samefile(source):
        problem = "it is the file that holds the data"
    if problem:
        raise InputError(f"Cannot write {str(output)!r}: {problem}.")
