"""Write a page of problems for pencil and paper, and a separate key.

The key goes beside the worksheet: for sheet.html, it is sheet-key.html.
"""

import argparse
from pathlib import Path

from explorer.cli.flags import add_options, parsed
from explorer.engine.errors import InputError
from explorer.export.saving import save
from explorer.teach.worksheet import SEED, worksheet


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help="A name that ends in .html."
    )
    add_options(parser, "worksheet", {"seed": SEED})


def run(args: argparse.Namespace) -> None:
    path = Path(args.output)
    if path.suffix.lower() != ".html":
        raise InputError(f"The file's name must end in .html, and {args.output!r} does not.")
    sheet, key = worksheet(**parsed(args, {"seed": SEED}))
    print(f"Wrote {save(path, sheet)}")
    print(f"Wrote {save(path.with_stem(f'{path.stem}-key'), key)}")
