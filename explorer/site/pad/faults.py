"""An error as a student needs it: what went wrong, and on which of their lines."""

import traceback
from typing import Any

from explorer.engine.errors import InputError

FILE = "<your code"  # how its name starts in a traceback
MOST_LETTERS = 2000
MOST_CALLS = 4
HINTS = {
    ModuleNotFoundError: "This tab has explorer, NumPy and the standard library.",
    EOFError: "There is no keyboard for input() here.",
}


def fault_of(error: BaseException, file: str) -> dict[str, Any]:
    """Return its words, and the student's lines that led to it: the innermost comes last."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename.startswith(file)]
    if isinstance(error, SyntaxError) and error.filename == file:
        text, lines = f"{type(error).__name__}: {error.msg}", [error.lineno or 1]
    elif isinstance(error, InputError):
        text = str(error)
    else:  # in Python's own words, which may add "Did you mean…?"
        text = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
        text = f"{text.strip()[:MOST_LETTERS]}\n{HINTS.get(type(error), '')}".strip()
        if frames and "/explorer/engine/" in frames[-1].filename:
            text += "\nThe engine could not use what your code gave it."
    return {"text": text, "lines": [*dict.fromkeys(reversed(lines))][:MOST_CALLS][::-1]}


def blame(error: BaseException) -> str:
    """Return words for an error in a student's method that the stage called later; or else ""."""
    fault = fault_of(error, FILE)
    return f"Line {fault['lines'][-1]} of your code: {fault['text']}" if fault["lines"] else ""
