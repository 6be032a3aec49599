"""The last two parts of the Bits workspace: the synthetic kidney study, and its forest."""

from markupsafe import Markup

from explorer.app import controls
from explorer.app.bits_controls import code_controls, depth_control
from explorer.app.screen import Act, File, Patch, Screen, Visit
from explorer.datasets import kidney
from explorer.engine.options import Option
from explorer.engine.pivots import Bit
from explorer.export import FORMATS, render
from explorer.story.bits.study import METHODS, Study
from explorer.views.bits.forest import forest_recording
from explorer.views.bits.study import PATIENTS, study_recording
from explorer.views.markup import html

OPTIONS = {
    "weight": Option(
        Study.weight,
        "Class weight",
        "In training, one injured patient counts as so many well ones. F3 itself counts 9.",
        float,
        low=0.1,
        high=100,
    ),
    "members": Option(Study.members, "Trees", "How many trees vote.", int, low=1, high=20),
    "cohort": kidney.SEED,
}
SWITCHES = {
    "patient": Option("injured", "Patient", "Whose samples show.", choices=tuple(PATIENTS)),
    "method": Option("bits", "Method", "Whose confusion matrix shows.", choices=METHODS),
}
WEIGHTS = [0.2, 0.5, 1, 2, 3, 5, 9, 15, 30, 50, 100]
FORMAT = Option("svg", "Format", "The kind of file.", choices=("svg", "png", "pdf", "txt", "py"))


def study(visit: Visit) -> Screen:
    chosen, side = _settings(visit)
    recording = study_recording(chosen, chosen.contenders(visit.progress), **visit.read(SWITCHES))
    return _screen(chosen, Screen(recording, side))


def forest(visit: Visit) -> Screen:
    chosen, side = _settings(visit)
    fitted = chosen.forest(Bit(chosen.bits, chosen.code), progress=visit.progress)
    recording, tooltips = forest_recording(fitted, visit.progress)
    return _screen(chosen, Screen(recording, side)).followed_by(tooltips, visit)


def _settings(visit: Visit) -> tuple[Study, list[Markup]]:
    encoding, code = code_controls(visit, bits=Study.bits)
    depth, slider = depth_control(visit, Study.depth)
    values = visit.read(OPTIONS)
    labels = {weight: f"{weight:g}×" for weight in [*WEIGHTS, values["weight"]]}
    weight = controls.slider(
        "weight", OPTIONS["weight"], values["weight"], stops=WEIGHTS, labels=labels
    )
    hint = '<p class="small muted">{{ text }}</p>'
    costs = html(
        hint,
        text="More weight on the injured: fewer are missed, at the price of more false alarms.",
    )
    side = [
        code,
        controls.group(
            "Forests", weight, costs, *controls.fields(OPTIONS, values, "members"), slider
        ),
        controls.group(
            "Patients",
            controls.entry("cohort", OPTIONS["cohort"], values["cohort"]),
            html(hint, text="An injured kidney lets creatinine build up in the blood."),
            html(hint, text=kidney.SYNTHETIC),
        ),
    ]
    return Study(**encoding, depth=depth, seed=values.pop("cohort"), **values), side


def _screen(chosen: Study, screen: Screen) -> Screen:
    """Add the forest on bits to the Export menu, as a sheet of diagrams, as rules or as code."""

    def export(act: Act) -> Patch:
        format = FORMAT.parse("format", str(act.values.get("format")))
        fitted = chosen.forest(Bit(chosen.bits, chosen.code), progress=act.progress)
        return Patch(
            download=File(
                f"synthetic-kidney-forest.{format}", render(fitted, format, progress=act.progress)
            )
        )

    buttons = [
        controls.button(FORMATS[name], action="export", format=name) for name in FORMAT.choices
    ]
    screen.exports = [controls.group("The forest on bits", controls.row(*buttons))]
    screen.actions = {"export": export}
    return screen
