"""Point at a bit, and see on the plane what it asks."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.bits.encoder import Encoder
from explorer.engine.wording import percent
from explorer.story import palette
from explorer.story.bits import title
from explorer.story.bits.stripes import Asked, asked
from explorer.story.plane import Plane
from explorer.views import plane as planes
from explorer.views import plane_figure, player
from explorer.views.figures import SIDES, source
from explorer.views.markup import html
from explorer.views.recording import Recording, Steps

BITS = """<table class="numbers wide choosable questions">
{% for bit in bits %}{% if bit.bit == 0 %}
<tr><th>{{ bit.field.name }}</th><th>is 1 for</th><th>Rows</th></tr>{% endif %}
<tr data-key="{{ loop.index }}" data-seek="{{ loop.index }}">
<td><button type="button" data-seek="{{ loop.index }}">Bit {{ bit.bit + 1 }}</button></td>
<td><svg viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true">
<path d="{{ strip(bit) }}"/></svg>{{ bit.words }}</td>
<td>{{ percent(bit.share) }}</td></tr>{% endfor %}</table>"""


def picture() -> Any:
    plot = plane_figure.picture()
    look = {"fill_color": palette.ACCENT, "fill_alpha": 0.2, "line_color": palette.ACCENT}
    plot.quad(*SIDES, **look, line_alpha=0.6, level="overlay", source=source("yes:lit", *SIDES))
    edges = source("edges", *SIDES, "alpha")
    ends = "left", "bottom", "right", "top"
    plot.segment(*ends, color=palette.FAINT, alpha="alpha", level="underlay", source=edges)
    return plot


def stripes_recording(encoder: Encoder, plane: Plane) -> Recording:
    bits = asked(encoder, plane)
    spans = [(bit.ruler, span, key) for key, bit in enumerate(bits, 1) for span in bit.spans]
    fields = [(r, encoder.fields[r.column]) for r in plane.rulers if r.column is not None]
    edges = [
        (ruler, (at, at), min(0.7, 10 / field.buckets))
        for ruler, field in fields
        if field.feature.categories is None
        for at in field.edges
    ]

    def boxes(parts: list[Any], extra: str) -> dict[str, Any]:
        across, up = plane.across.span, plane.up.span[::-1]
        rows = [(*s, *up, e) if r is plane.across else (*across, *s, e) for r, s, e in parts]
        return dict(zip([*SIDES, extra], np.reshape(rows, (-1, 5)).T, strict=True))

    opening = "A tree on bits can ask only these questions. Point at one, or step through them."
    sampled = f" Showing {len(plane.shown):,} rows." * (len(plane.shown) < len(plane.data))
    shown = planes.rows("stripes", plane, side=planes.LARGE)
    shown.tables |= {"stripes.yes": boxes(spans, "key"), "stripes.edges": boxes(edges, "alpha")}
    return replace(
        shown,
        stage=html(player.asset("bits-stripes.html")),
        narration=[opening if bits else "Constant features take no bits.", *map(str, bits)],
        figures={"stripes": picture},
        panels={
            "data": title(plane.data),
            "legend": planes.legend(plane),
            "bits": html(BITS, bits=bits, strip=_strip, percent=percent),
            "caption": f"The faint lines are bucket edges: close where rows are dense.{sampled}",
        },
        focus={"": Steps([None, *((key, key) for key in range(1, len(bits) + 1))])},
        start=min(1, len(bits)),
        style=player.asset("bits.css"),
        title="What a bit asks",
    )


def _strip(bit: Asked) -> str:
    ends = (np.reshape(bit.spans, (-1, 2)) - bit.ruler.low) / bit.ruler.length * 1000
    return "".join(f"M{low:.1f} 0H{high:.1f}V1H{low:.1f}Z" for low, high in ends)
