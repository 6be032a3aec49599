"""The Export menu for a model: every format, with its options."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from explorer.app import controls
from explorer.app.screen import Act, File, Patch
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.export import FORMATS, OPTIONS, render
from explorer.story.plane import Plane
from explorer.story.runs import Run, form

FILES = {name: title for name, title in FORMATS.items() if name != "html"}  # the page adds that
FORMAT = Option("svg", "Format", "The kind of file.", choices=tuple(FILES))
MOMENT = Option(
    "finished",
    "State",
    "The finished model, or as it stands at this step.",
    choices=("finished", "this-step"),
)
PART = OPTIONS["member"].but(label="Part", help="The whole forest as one sheet, or one member.")
USUAL = ("picture", "theme")
RARE = ("direction", "levels", "histograms", "row", "title", "dpi")
AHEAD = "export-"  # before each field's name, to keep it apart from the page's own controls


def menu(*first: str) -> Markup:
    def field(name: str) -> Markup:
        option = OPTIONS[name]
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


def action(model: Any, run: Run, shown: int | None) -> Callable[[Act], Patch]:
    """Return the menu's action. `run` is that of the model, or of the member that is `shown`."""

    def export(act: Act) -> Patch:
        format, options, this_step = asked(act, run.plane)
        member = PART.parse("member", str(act.values.get(f"{AHEAD}member", Option.spell(shown))))
        name = f"{run.data.name}-{form(model)}" + (
            "" if member is None else f"-member-{member + 1}"
        )
        if this_step:
            if member != shown:
                raise InputError("“This step” is a step of what is on the screen: open that first.")
            options["step"] = run.marks[act.frame(len(run.marks))]
            name += f"-step-{options['step']}"
        content = render(model, format, member=member, order=run.order, **options)
        return Patch(download=File(f"{name}.{format}", content))

    return export


def asked(act: Act, plane: Plane) -> tuple[str, dict[str, Any], bool]:
    """Return the format and the options that the menu holds, and whether this step is wanted."""
    values = {key.removeprefix(AHEAD): str(value) for key, value in act.values.items()}
    format = FORMAT.parse("format", values.get("format", FORMAT.default))
    options = {n: OPTIONS[n].parse(n, values[n]) for n in USUAL + RARE if values.get(n)}
    if options.get("picture") == "plane":
        if format not in ("svg", "png", "pdf"):
            del options["picture"]
        else:
            rulers = zip("xy", plane.rulers, strict=True)
            options |= {key: r.feature.name for key, r in rulers if r.column is not None}
    moment = MOMENT.parse("moment", values.get("moment", MOMENT.default))
    return format, options, moment == "this-step"
