"""A feature's histogram, the same values flattened into buckets, and one value's journey."""

from typing import Any

import numpy as np

from explorer.engine.bits.codes import CODES
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.packing import pack
from explorer.engine.wording import amount, number
from explorer.story import palette
from explorer.story.bits import axis_label, title
from explorer.story.bits.journey import Journey, histogram, spelt
from explorer.story.plane import round_ticks
from explorer.views import player
from explorer.views.figures import FONT, axes, figure, source
from explorer.views.markup import html
from explorer.views.recording import Recording, Steps

NEIGHBOURS = 6  # fields of the packed row that are shown on each side of the one followed

SEARCH = """<table class="numbers wide"><tr><th>Question</th><th>Answer</th>
<th>Still possible</th></tr>
{% for c in journey.comparisons %}<tr data-born="{{ loop.index }}" data-now="{{ loop.index }}"
 data-key="{{ c.first }}" data-last="{{ c.last }}"><td>{{ journey.text }} ≥ {{ c.edge }}?</td>
<td>{{ "yes" if c.above else "no" }}{% if digits %} <b class="digit on{{ c.above|int }}">
{{- c.above|int }}</b>{% endif %}</td><td>{{ c.left }}</td></tr>{% endfor %}</table>
<p class="muted" data-gone="1">Each question halves the buckets that are left.</p>"""

SPELL = """<p class="muted" data-gone="{{ born }}">A bucket's number is spelt in a code.</p>
<div data-born="{{ born }}"><p class="spelling">{{ k }} is
{% if word|length <= 8 %}{% for bit in word %}<b class="digit on{{ bit }}">{{ bit }}</b>{% endfor %}
{% else %}{{ k }} ones, {{ word|length - k }} zeros{% endif %}</p>
<p class="muted">{{ how }}</p>
<table class="numbers wide">{% for code, word in words.items() %}
<tr{{ ' class=hot' if code == own }}>
<td>{{ term(code|capitalize, code ~ " code") }}</td><td class="word">{{ word }}</td></tr>
{% endfor %}</table></div>"""

PACK = """<p class="muted" data-gone="{{ born }}">The bits of all the features go side by side.</p>
<div data-born="{{ born }}"><div class="fields">{% for name, value, word, flag, own in fields %}
<div{{ ' class=own' if own }}><span>{{ name }}</span><span class="muted">{{ value }}</span>
<span class="word">{{ word if word or flag else "–" }}<u>{{ flag }}</u></span>
</div>{% endfor %}</div>
<p>{{ size }} in all{% if integer is not none %}: the integer
<b class="word">{{ integer }}</b>{% endif %}.
<span class="muted">{{ notes }}</span></p></div>"""

WIDTHS = """<div class="card" data-card="bits" data-title="Bits" data-at="1 1" data-least="300 200">
<h2>The bits that each feature needs</h2>
<div class="fill scroll" tabindex="0"><table class="numbers">
<tr><th>Feature</th><th>Values</th><th>Bits</th></tr>{% for field in fields %}
<tr><td>{{ field.name }}</td><td>{{ field.buckets }}{{ " and missing" if field.flag }}</td>
<td>{{ field.width }}</td></tr>{% endfor %}</table></div></div>"""


def bars() -> Any:
    plot = figure(grid=False)
    sides = {"left": "left", "right": "right", "top": "top", "bottom": 0}
    columns = "left", "right", "top"
    fill = {"fill_color": "colour", "fill_alpha": "alpha", "line_color": None}
    plot.quad(**sides, **fill, source=source("bars", *columns, "colour", "alpha"))
    lit = {"fill_color": palette.ACCENT, "fill_alpha": 0.14, "line_color": None}
    plot.quad(**sides, fill_alpha=0, line_color=None, source=source("bands", *columns))
    plot.quad(**sides, **lit, source=source("bands:lit", *columns), level="overlay")
    edges = source("edges", "x", "top", "alpha")
    plot.segment("x", 0, "x", "top", color=palette.MUTED, alpha="alpha", source=edges)
    value = source("value", "x", "top", "text")
    plot.segment("x", 0, "x", "top", color=palette.ACCENT, width=2, source=value)
    plot.scatter("x", "top", size=13, color=palette.ACCENT, source=value)
    style = {"text_font": {"value": FONT}, "text_font_size": "13px", "text_font_style": "bold"}
    place = {"y_offset": -8, "text_align": "center", "level": "overlay"}
    plot.text("x", "top", "text", text_color=palette.ACCENT, source=value, **style, **place)
    return plot


def follow(journey: Journey) -> Recording:
    field, narration = journey.field, journey.narration
    searched = len(journey.comparisons)
    cuts, heights = histogram(field)
    buckets = np.arange(field.buckets)
    rows = [amount(count, "row") for count in field.counts]
    tips = [f"Bucket {k}: {field.span(k, k)}\n{rows[k]}" for k in buckets.tolist()]
    # What the search has not yet ruled out, at each step.
    left = [(0, field.buckets - 1), *((c.first, c.last) for c in journey.comparisons)]

    def chart(slot: str, cuts: Any, heights: Any, keys: Any, edges: Any) -> dict[str, Any]:
        top, bounds = 1.1 * heights.max(), np.array([cuts[0], *edges, cuts[-1]])
        alpha = Steps([*(np.where((a <= keys) & (keys <= b), 1, 0.3) for a, b in left), 1])
        colour = palette.ramp(keys, 0, field.buckets - 1)
        bands = {"left": bounds[:-1], "right": bounds[1:], "top": top, "key": buckets}
        return {
            f"{slot}.bars": {"left": cuts[:-1], "right": cuts[1:], "top": heights}
            | {"colour": colour, "alpha": alpha},
            f"{slot}.bands": bands | {"tip": tips},
            f"{slot}.edges": {"x": edges, "top": top, "alpha": min(0.7, 14 / field.buckets)},
        }

    tops = 1.1 * heights.max(), 1.1 * field.counts.max()
    k, at = journey.bucket, float(np.clip(journey.value, cuts[0], cuts[-1]))
    steps = np.arange(field.buckets + 1) - 0.5
    every = -(-field.buckets // 8)
    beyond = len(field.known) - int(np.diff(field.known.searchsorted(cuts[[0, -1]]))[0])
    label = axis_label(journey.encoder.data_, field.name)
    label += f" (+{beyond:,} off the edge)" * (beyond > 0)
    return Recording(
        stage=html(player.asset("bits-follow.html")),
        narration=narration,
        figures={"values": bars, "buckets": bars},
        tables=chart("values", cuts, heights, field.bucket(cuts[:-1]), field.edges)
        | chart("buckets", steps, field.counts, buckets, steps[1:-1])
        | {
            "values.value": {"x": [at], "top": tops[0], "text": journey.text},
            "buckets.value": {"x": [k], "top": tops[1], "text": str(k), "born": searched},
        },
        props=axes(
            "values",
            x=(cuts[0], cuts[-1]),
            y=(0, 1.14 * tops[0]),
            x_label=label,
            y_label="rows",
            x_ticks=round_ticks(cuts[0], cuts[-1], 5),
        )
        | axes(
            "buckets",
            x=(steps[0], steps[-1]),
            y=(0, 1.14 * tops[1]),
            x_label="bucket",
            y_label="rows",
            x_ticks={k: str(k) for k in range(0, field.buckets, every)},
        ),
        panels={
            "ties": "Equal values stay together" if np.ptp(field.counts) > 1 else "",
            "data": title(journey.encoder.data_),
            # Only with 2^b buckets are the search's answers the bucket's binary digits.
            "search": html(SEARCH, journey=journey, digits=field.buckets.bit_count() == 1),
            "spell": _spelling(journey, searched + 1),
            "pack": _packing(journey, searched + 2),
        },
        focus={"": Steps([None, *left[1:]])},
        start=-1,
        style=player.asset("bits.css"),
        title=f"{field.name} in bits",
    )


def nothing_to_follow(encoder: Encoder) -> Recording:
    sentence = (
        "This table has no numbers to put in buckets. Its categories are simply numbered, "
        f"so a row takes {amount(encoder.width, 'bit')}. Choose other data to follow a value."
    )
    return Recording(
        html(WIDTHS, fields=encoder.fields), [sentence], style=player.asset("bits.css")
    )


def _short(word: str) -> str:
    """Only a thermometer gets long, and it is ones and then zeros."""
    return word if len(word) <= 31 else f"1×{word.count('1')} 0×{word.count('0')} "


def _spelling(journey: Journey, born: int) -> str:
    field, k = journey.field, journey.bucket
    words = {name: spelt(code(field.buckets)[k]) for name, code in CODES.items()}
    places = [str(1 << place) for place in range(8)[::-1] if k >> place & 1]
    how = {
        "binary": f"{k} = {' + '.join(places) or 0}. The top bit comes first.",
        "gray": f"{words['binary']} XOR {('0' + words['binary'])[:-1]}, itself shifted right.",
        "thermometer": "A bit for each edge: is the value at least that edge?",
    }
    own = field.code
    short = {name: _short(word) for name, word in words.items()}
    return html(SPELL, k=k, word=words[own], words=short, own=own, how=how[own], born=born)


def _packing(journey: Journey, born: int) -> str:
    encoder, column = journey.encoder, journey.column
    shown = range(len(encoder.fields))[max(0, column - NEIGHBOURS) : column + NEIGHBOURS + 1]
    fields = []
    for j in shown:
        field, value = encoder.fields[j], journey.row[0, j]
        text = field.feature.decode(journey.row[:, j])[0] if field.feature.categories else value
        text = number(value, 4) if field.feature.categories is None else text
        text = journey.text if j == column else "missing" if np.isnan(value) else text
        word, end = journey.words[j], field.width - field.flag
        fields.append((field.name, text, _short(word[:end]), word[end:], j == column))
    notes = ["An underlined bit is 1 if the value is missing."] * any(f[3] for f in fields)
    if journey.nearest[column] != journey.value:
        notes.append("The other fields are from the training row nearest to this value.")
    if hidden := len(encoder.fields) - len(shown):
        notes.append(f"Not shown: {amount(hidden, 'more feature')}.")
    width = encoder.width
    integer = pack([list(map(int, "".join(journey.words)))])[0] if width <= 128 else None
    size = amount(width, "bit")
    return html(PACK, fields=fields, size=size, integer=integer, notes=" ".join(notes), born=born)
