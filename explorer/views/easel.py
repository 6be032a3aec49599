"""Painted points, under the regions of each model that follows the brush."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from explorer.engine.wording import amount
from explorer.forms import form_of
from explorer.story.errors import spell_errors
from explorer.story.outline import outline
from explorer.story.plane import Plane
from explorer.story.predicted import predicted
from explorer.story.runs import run_of
from explorer.story.text import shorten
from explorer.views import plane as planes
from explorer.views import tree
from explorer.views.brief import Room, at_a_glance
from explorer.views.markup import html
from explorer.views.plane_figure import picture_of
from explorer.views.player import asset
from explorer.views.recording import Recording, Steps, merge

PIXELS = 160
UNUSED = ("born", "gone", "tip")  # there is one step, and a tooltip would hide the brush
ROOM = (520, 480)  # about the size of the model's panel

HELP = Markup(
    '<p class="muted">Click the plane for one point, or drag to spray. A point has the class '
    "that you picked or, on a curve, its height as its target. "
    "The model learns all the points again after every change.</p>"
    '<p class="muted">They last as long as this tab is open. To keep them, download them, '
    "or save the exploration from the Export menu.</p>"
)

_TOOLS = """<div class="tools"><div class="brushes" role="group" aria-label="Brush">
{% for label, count in counts.items() %}
<button type="button" data-set="brush={{ loop.index0 }}" aria-label="Paint {{ label }}"
 data-tip="{{ label }}">{{ swatch(loop.index0) }}{{ shorten(label, 18, counts) }}
<span class="muted number">{{ count }}</span></button>
{% endfor %}
{% if counts %}<button type="button" data-action="paint" data-task="class">New class</button>
{% else %}<button type="button" data-set="brush=0">Points</button>{% endif %}</div>
<div class="tasks"><button type="button" data-set="brush=erase">Erase</button>
<button type="button" data-action="paint" data-task="undo" aria-keyshortcuts="Control+Z"
 aria-disabled="{{ 'false' if undoable else 'true' }}">Undo</button>
<button type="button" data-action="paint" data-task="clear">Clear</button>
<button type="button" data-action="paint" data-task="kind">
Paint {{ "a curve" if counts else "classes" }}</button>
{% if origin %}<button type="button" data-action="paint" data-task="origin">
Start from {{ shorten(origin, 18) }}</button>{% endif %}
<button type="button" data-action="own-csv">Download CSV</button>
<button type="button" data-action="paint" data-task="done" class="primary">Done</button>
</div></div>"""


def recording(plane: Plane, models: Mapping[str, Any]) -> Recording:
    """Return the whole stage. A model that is text is the reason why there is none."""
    said = answers(plane, models)
    figures: dict[str, Any] = dict.fromkeys(_slots(len(models)), picture_of(plane))
    stage = html(asset("easel.html"), titles=list(models))
    whole = Recording(stage, said.narration, figures, style=tree.style(), title="Painting")
    return merge(whole, dots(plane, len(models)), said)


def tools(counts: Mapping[str, int], undoable: bool, origin: str) -> Markup:
    return html(_TOOLS, counts=counts, undoable=undoable, origin=origin, shorten=shorten)


def dots(plane: Plane, count: int) -> Recording:
    """Return the points and the axes of so many planes."""
    points = planes.points(plane) | {"size": min(plane.point_size, 9)}
    points = {name: column for name, column in points.items() if name not in UNUSED}
    shown = merge(*(planes.rows(slot, plane, points) for slot in _slots(count)))
    return Recording(tables=shown.tables, props=shown.props)  # the figures stay as they are


def answers(plane: Plane, models: Mapping[str, Any]) -> Recording:
    """Return what the models make of the points."""
    shown, sentences = Recording(), []
    for slot, (title, model) in zip(_slots(len(models)), models.items(), strict=True):
        painted = [] if isinstance(model, str) else predicted(model, plane, PIXELS)
        for name, table in planes.painted(slot, plane, painted).items():
            if name.endswith(("boxes", "shapes")):
                table = {k: v for k, v in table.items() if k not in UNUSED}
            shown.tables[name] = table
        sentences.append(f"{title}: " * bool(title) + _verdict(model, plane))
    if len(models) == 1:
        shown.panels["model"] = _diagram(next(iter(models.values())), plane)
    shown.narration = [
        f"{amount(len(plane.data), 'point')}. {' '.join(sentences)}"
        if plane.data
        else "The plane is blank. Click it for one point, or drag to spray."
    ]
    return shown


def _slots(count: int) -> list[str]:
    return [f"easel-{i}" for i in range(count)]


def _verdict(model: Any, plane: Plane) -> str:
    if isinstance(model, str):
        return model
    if plane.curve:
        [error] = spell_errors([model.error(plane.data)], plane.data)
        return f"With {amount(model.size, 'question')}, its mean squared error is {error}."
    wrong = round(model.error(plane.data) * len(plane.data))
    result = f"{wrong:,} wrong" if wrong else "every point right"
    return f"With {amount(model.size, 'question')}, it gets {result}."


def _diagram(model: Any, plane: Plane) -> Any:
    if isinstance(model, str):
        return Markup('<p class="muted">It will appear here as you paint.</p>')
    return form_of(model).finished(model, plane, ROOM)


def whole_tree(model: Any, plane: Plane, room: Room) -> Markup:
    return at_a_glance(tree.TreePicture(outline(model.root), model.data, room=room))


def last_frame(model: Any, plane: Plane, room: Room) -> Any:
    if not form_of(model).run:
        return Markup('<p class="muted">Press Done to look inside it.</p>')
    run = run_of(model, plane)
    panel = run.form.structure(run, room, False).draw([run.last])
    # There is only one step here, so own.css shows each part as it is after the last.
    return [*panel.values.values()][-1] if isinstance(panel, Steps) else panel
