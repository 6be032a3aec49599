"""A Bokeh figure, for what has thousands of marks: themed, empty, and for the player to fill.

A picture is built once, and is JSON from then on. Only building it imports Bokeh, so a site, which
brings them ready made in the file `READY`, runs without.
"""

import json
from collections.abc import Mapping
from functools import partial
from importlib.resources import files
from threading import Lock
from typing import Any

from explorer.story.palette import FAINT, INK, MUTED
from explorer.views.recording import Picture

FONT = "Inter, -apple-system, Segoe UI, Roboto, Helvetica Neue, Arial, sans-serif"

SIDES = "left", "right", "top", "bottom"  # in the order that a quad takes them

READY = "static/figures.json"

_ready = files("explorer.views") / READY
_drawn: dict[str, str] = json.loads(_ready.read_bytes()) if _ready.is_file() else {}  # by name
_drawing = Lock()


def name_of(picture: Any) -> str:
    if isinstance(picture, partial):
        return f"{name_of(picture.func)}{picture.args}{picture.keywords}"
    return f"{picture.__module__}.{picture.__qualname__}"


def drawn(picture: Picture) -> str:
    """Return a picture as the JSON that BokehJS embeds."""
    name = name_of(picture)
    if name not in _drawn:
        from bokeh.embed import json_item

        with _drawing:
            _drawn[name] = json.dumps(json_item(picture(), theme=None), separators=(",", ":"))
    return _drawn[name]


def source(name: str, *columns: str) -> Any:
    """Return an empty source, which the recording's table "slot.name" fills."""
    from bokeh.models import ColumnDataSource

    return ColumnDataSource({column: [] for column in columns}, name=name)


def words(plot: Any, name: str, *columns: str, **style: Any) -> None:
    """Add text, from a source that has x, y, text and colour besides these `columns`."""
    font = {"text_font": {"value": FONT}, "text_font_size": "11px", "text_color": "colour"}
    table = source(name, "x", "y", "text", "colour", *columns)
    plot.text("x", "y", "text", source=table, **font, **style)


def figure() -> Any:
    """Return a figure that fills its slot, with no tools: the player handles the pointer."""
    from bokeh import plotting
    from bokeh.models import Range1d

    plot: Any = plotting.figure(
        x_range=Range1d(start=1, end=10, name="x_range"),
        y_range=Range1d(start=1, end=10, name="y_range"),
        sizing_mode="stretch_both",
        tools="",
        toolbar_location=None,
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        min_border=6,
        lod_threshold=None,
    )
    plot.xaxis.name, plot.yaxis.name = "x_axis", "y_axis"
    plot.grid.grid_line_color = None
    for axis in plot.axis:
        axis.update(
            axis_line_color=FAINT,
            major_tick_line_color=FAINT,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_line_color=None,
            major_label_text_color=MUTED,
            major_label_text_font=FONT,
            major_label_text_font_size="11.0px",  # Bokeh's own "11px" would not be sent, or scaled
            major_label_standoff=3,
            axis_label_text_color=INK,
            axis_label_text_font=FONT,
            axis_label_text_font_size="12px",
            axis_label_text_font_style="normal",
            axis_label_standoff=3,
        )
    return plot


def axes(
    slot: str,
    *,
    x: tuple[float, float] | None = None,
    y: tuple[float, float] | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    x_ticks: Mapping[float, str] | None = None,
    y_ticks: Mapping[float, str] | None = None,
) -> dict[str, Any]:
    """Return a recording's `props` for a figure's ranges, labels and (if given) labelled ticks.

    Any of them may be `Steps` or `Cases`.
    """
    props: dict[str, Any] = {}
    for name, span, label, ticks in (("x", x, x_label, x_ticks), ("y", y, y_label, y_ticks)):
        if span is not None:
            props[f"{slot}.{name}_range"] = {"span": span}
        if label is not None or ticks is not None:
            props[f"{slot}.{name}_axis"] = {"axis_label": label, "ticks": ticks}
    return props
