"""A feature's histogram, the same values flattened into buckets, and one value's journey."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Array, Ints
from explorer.engine.bits.codes import CODES
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.packing import pack
from explorer.engine.wording import amount, number
from explorer.story import palette
from explorer.story.bits import axis_label, title
from explorer.story.bits.journey import Journey, histogram, spelt
from explorer.views import player
from explorer.views.chart import Chart, Scale
from explorer.views.markup import html
from explorer.views.recording import Recording, Steps
from explorer.views.svg import during, tag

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


def follow(journey: Journey) -> Recording:
    field, searched, k = journey.field, len(journey.comparisons), journey.bucket
    cuts, heights = histogram(field)
    beyond = len(field.known) - int(np.diff(field.known.searchsorted(cuts[[0, -1]]))[0])
    label = axis_label(journey.encoder.data_, field.name)
    label += f" (+{beyond:,} off the edge)" * (beyond > 0)
    values = Scale(label, float(cuts[0]), float(cuts[-1]))
    ticks = tuple((i, str(i)) for i in range(0, field.buckets, -(-field.buckets // 8)))
    buckets = Scale("bucket", -0.5, field.buckets - 0.5, names=ticks)
    steps = np.arange(field.buckets + 1) - 0.5
    own = _Bars(values, cuts, heights, field.bucket(cuts[:-1]), field.edges)
    flat = _Bars(buckets, steps, field.counts, np.arange(field.buckets), steps[1:-1])
    return Recording(
        stage=html(player.asset("bits-follow.html"), values=values, buckets=buckets),
        narration=journey.narration,
        panels={
            "values": own.chart(journey, "A histogram of the feature", journey.value, journey.text),
            "buckets": flat.chart(journey, "The rows in each bucket", k, str(k), searched),
            "ties": "Equal values stay together" if np.ptp(field.counts) > 1 else "",
            "data": title(journey.encoder.data_),
            # Only with 2^b buckets are the search's answers the bucket's binary digits.
            "search": html(SEARCH, journey=journey, digits=field.buckets.bit_count() == 1),
            "spell": _spelling(journey, searched + 1),
            "pack": _packing(journey, searched + 2),
        },
        focus={"": Steps([None, *((c.first, c.last) for c in journey.comparisons)])},
        start=-1,
        style=player.asset("bits.css"),
        title=f"{field.name} in bits",
    )


@dataclass
class _Bars:
    across: Scale
    cuts: Array  # the sides of the bars
    heights: Array
    buckets: Ints  # of each bar
    edges: Array  # between the buckets

    def chart(self, journey: Journey, label: str, at: float, text: str, born: int = 0) -> Markup:
        """Return the bars, with the value's mark at a place from the step `born` on."""
        field, across, top = journey.field, self.across, 1.1 * self.heights.max()
        chart = Chart(across, Scale("rows", 0, 1.14 * top, whole=True))
        colours, bars = palette.ramp(self.buckets, 0, field.buckets - 1), defaultdict(list)
        for (a, b), height, colour in zip(pairwise(self.cuts), self.heights, colours, strict=True):
            bars[colour].append([(a, 0), (a, height), (b, height), (b, 0)])
        paths = [chart.path(own, "bar", style=f"fill:{colour}") for colour, own in bars.items()]
        parts, bounds = [chart.stretched(*paths)], [across.low, *self.edges, across.high]
        for step, left in enumerate(journey.comparisons, 1):
            for a, b in (across.low, bounds[left.first]), (bounds[left.last + 1], across.high):
                parts.append(chart.column(a, b, "ruled-out", **during(step, step + 1)))
        faint = f"{min(0.7, 14 / field.buckets):.2f}"
        parts.append(chart.lines([[(x, 0), (x, top)] for x in self.edges], "border", opacity=faint))
        for k, ((a, b), rows) in enumerate(zip(pairwise(bounds), field.counts, strict=True)):
            tip = f"Bucket {k}: {field.span(k, k)}\n{amount(rows, 'row')}"
            parts.append(chart.column(a, b, "bucket", data_key=k, data_tip=tip))
        pin = chart.line([(at, 0), (at, top)], "drop"), chart.dot((at, top), "hue", 6.5)
        words = chart.words((at, top), text, "hue value", 0, -10)
        return chart.picture(label, *parts, tag("g", *pin, words, **during(born)))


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
