"""Fit a model on one table, and write its prediction for every row of another as CSV."""

import argparse
import csv
import io
import re
import sys
from pathlib import Path
from typing import Any

from explorer.cli import training
from explorer.cli.progress import working
from explorer.datasets.unlabelled import Unlabelled
from explorer.datasets.writing import guarded
from explorer.engine.errors import InputError
from explorer.engine.wording import number, percent
from explorer.export.labels import visible
from explorer.export.saving import save


def add_flags(parser: argparse.ArgumentParser) -> None:
    training.add_flags(parser)
    parser.add_argument(
        "new",
        metavar="NEW",
        help="A CSV, TSV or xlsx file with the columns that the model learnt from. It needs no "
        "target.",
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE.csv", help="Where to write. By default, standard output."
    )
    parser.add_argument(
        "--new-sheet", metavar="TEXT", help="Which sheet of NEW to read, if it is a workbook."
    )


def run(args: argparse.Namespace) -> None:
    _check_paths(args)
    trained = training.trained(args)
    model, data = trained.model, trained.model.data
    with working("Predicting"):
        try:
            encoding = training.reading(args).get("encoding")
            new = Unlabelled.read(Path(args.new), trained.train, args.new_sheet, encoding)
            predicted = model.predict(new.columns).tolist()
        except InputError as error:
            reason = str(error).replace(", and X has ", ", and the file has ")
            raise InputError(f"In {visible(args.new)}: {reason}") from None
    kept = new.identifier(data)
    columns = ({} if kept is None else {kept: new.columns[kept]}) | {data.target: predicted}
    text = io.StringIO()
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)

    notes = [*trained.train.notes, *(f"In {args.new}: {note}" for note in new.notes)]
    if len(trained.test):
        wrong = model.error(trained.test)
        spelt = f"{number(wrong, 4)} (mean squared)" if data.classes is None else percent(wrong)
        notes.append(f"The error on the rows that were held out is {spelt}.")
    for note in notes:
        print(visible(f"Note: {note}"), file=sys.stderr)
    if args.output is None:
        print(text.getvalue(), end="")
    else:
        save(args.output, text.getvalue())


def _check_paths(args: argparse.Namespace) -> None:
    """Refuse before the fit, which may be long."""
    if not Path(args.new).expanduser().exists():
        raise InputError(f"There is no file called {args.new!r:.200}.")
    if args.output is None:
        return
    output = Path(args.output).expanduser()
    if output.suffix.lower() in (".xlsx", ".xls", ".tsv", ".json"):
        raise InputError(f"Predictions are written as CSV, not as {output.suffix}.")
    for given in (Path(args.source).expanduser(), Path(args.new).expanduser()):
        if output.exists() and given.exists() and output.samefile(given):
            raise InputError(f"Writing to {args.output!r} would replace a file that is read.")


def _cell(value: Any) -> str:
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    return text if re.fullmatch(r"-[\d.]+(e[-+]?\d+)?", text) else guarded(text)
