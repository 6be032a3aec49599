"""Write the lesson notebooks: the students' in FOLDER, and the instructor's in FOLDER/instructor.

A notebook that is already there is never touched. To start afresh, delete it and run this again.
"""

import argparse

from explorer.engine.wording import amount


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="Where to write them. It is made if need be."
    )


def run(args: argparse.Namespace) -> None:
    from explorer.teach.notebooks import write

    written = [new for _, new in write(args.folder)]
    print(f"Wrote {amount(sum(written), 'notebook')} to {args.folder}")
    if kept := written.count(False):
        print(f"Left {amount(kept, 'existing notebook')} untouched")
