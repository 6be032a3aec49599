"""The Export menu for a model: every format, with its options."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from explorer.app import controls
from explorer.app.screen import Act, File, Patch
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.searches.by_hand import HandCut
from explorer.export import FORMATS, OPTIONS, Settings
from explorer.export.forms import subject_of
from explorer.export.options import PICTURES
from explorer.export.sketch import Sketch, grafted
from explorer.export.writers import write
from explorer.forms import form_of
from explorer.story.plane import SPARE, Plane
from explorer.story.runs import Run
from explorer.story.turn import Turn

FILES = {name: title for name, title in FORMATS.items() if name != "html"}  # the page adds that
SLIDES = "slides"  # a button, and no format: a PDF with a page for each step
FILES = dict(list(FILES.items())[:4]) | {SLIDES: "PDF slides"} | FILES
PICTURE = OPTIONS["picture"].but(  # charts have their own part of the menu
    help="auto is the diagram, and for a GIF or slides both the plane and the diagram.",
    choices=("auto", "diagram", "plane", "both"),
)
FORMAT = Option("svg", "Format", "The kind of file.", choices=tuple(FILES))
MOMENT = Option(
    "finished",
    "State",
    "The finished model, or as it stands at this step.",
    choices=("finished", "this-step"),
)
PART = OPTIONS["member"].but(label="Part", help="The whole forest as one sheet, or one member.")
USUAL = ("picture", "theme")
RARE = ("direction", "levels", "histograms", "row", "title", "dpi", "seconds")
# A server has others to think of. Python and the command line may go further.
MOST_QUESTIONS = 100_000  # as rules or Python
MOST_PIXELS = 30_000_000
AHEAD = "export-"  # before each field's name, to keep it apart from the page's own controls


@lru_cache(maxsize=8)
def menu(*first: str) -> Markup:
    def field(name: str) -> Markup:
        option = PICTURE if name == "picture" else OPTIONS[name]
        if name == "histograms":
            labels = {None: "Auto", True: "Yes", False: "No"}
            return controls.choice(AHEAD + name, option, None, labels=labels)
        if name == "levels":
            return controls.slider(
                AHEAD + name, option, "auto", stops=["auto", *range(1, 13), "all"]
            )
        return controls.field(AHEAD + name, option, option.default)

    buttons = [controls.button(title, format=name) for name, title in FILES.items()]
    fields = controls.field(AHEAD + "moment", MOMENT, MOMENT.default), *map(field, USUAL)
    rare = controls.more(*map(field, RARE), name="more-export")
    return controls.group(
        "The model", controls.form("export", *first, *fields, rare, controls.row(*buttons))
    )


def action(
    model: Any, run: Run, shown: int | None, now: Callable[[Act], Any] | None = None
) -> Callable[[Act], Patch]:
    """Return the menu's action. `run` is that of the model, or of the member that is `shown`.

    Where the screen shows no step of the run, `now` returns the model that it does show.
    """

    def export(act: Act) -> Patch:
        member = PART.parse("member", str(act.values.get(f"{AHEAD}member", Option.spell(shown))))
        name = form_of(model).name.replace(" ", "-")
        name += "" if member is None else f"-member-{member + 1}"
        options = {"member": member, "order": run.order, "test": run.test}
        if this_step(act):
            if member != shown:
                raise InputError("“This step” is a step of what is on the screen: open that first.")
            if now is not None:
                return download(act, now(act), run.plane, f"{name}-your-turn")
            options["step"] = run.marks[act.frame(len(run.marks))]
            name += f"-step-{options['step']}"
        return download(act, model, run.plane, name, **options)

    return export


def in_turn(turn: Turn, cut: HandCut, placed: bool, act: Act) -> Sketch:
    """Return the tree that Your turn shows. The cut in hand is always on the plane, and counts as
    part of the tree once the visitor has `placed` it."""
    shown = {path: entry.node for path, entry in turn.entries.items()}
    if placed or _asked(act, turn.run.plane)[1].get("picture") == "plane":
        return Sketch(turn.run.model, grafted(shown[""], shown[turn.path], turn.divide(cut)))
    return Sketch(turn.run.model, shown[""])


def this_step(act: Act) -> bool:
    moment = str(act.values.get(f"{AHEAD}moment", MOMENT.default))
    return bool(MOMENT.parse("moment", moment) == "this-step")


def download(act: Act, model: Any, plane: Plane, name: str, **more: Any) -> Patch:
    """Export a model as the menu asks, to a file that is named for its data and then `name`."""
    format, options = _asked(act, plane)
    if format == SLIDES:
        format, name, options = "pdf", f"{name}-slides", options | {"slides": True}
    subject = subject_of(model, Settings(**options, **more, pixels=MOST_PIXELS), act.progress)
    if format in ("txt", "py"):
        _check_size(subject.model.size)
    content = write(subject, format)
    return Patch(download=File(f"{file_stem(plane.data.name)}-{name}.{format}", content))


def _check_size(questions: int) -> None:
    if questions > MOST_QUESTIONS:
        raise InputError(
            f"The model has {questions:,} questions, and the app writes out {MOST_QUESTIONS:,} at "
            "most. Choose one member or an earlier step, or use forest-explorer export."
        )


def file_stem(name: str) -> str:
    """Return a table's name as the start of a file's: "My garden.csv" gives "My-garden"."""
    stem = re.sub(r"\.[a-z]{2,4}\b", "", name, flags=re.IGNORECASE)
    return re.sub(r'[\s\x00-\x1f<>:"/\\|?*.,()]+', "-", stem)[:60].strip("-") or "data"


def _asked(act: Act, plane: Plane) -> tuple[str, dict[str, Any]]:
    """Return the format and the options that the menu holds."""
    values = {key.removeprefix(AHEAD): str(value) for key, value in act.values.items()}
    format = FORMAT.parse("format", values.get("format", FORMAT.default))
    options = {n: OPTIONS[n].parse(n, values[n]) for n in USUAL + RARE if values.get(n)}
    if format not in (*PICTURES, "gif", SLIDES):
        options.pop("picture", None)
    rulers = zip("xy", plane.rulers, strict=True)
    options |= {key: r.feature.name for key, r in rulers if r != SPARE}
    return format, options
