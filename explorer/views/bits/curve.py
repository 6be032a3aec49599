"""Test score against bits: a small chart for each training size, on one scale."""

from collections.abc import Iterable, Sequence

import numpy as np
from markupsafe import Markup

from explorer.engine.wording import apart, named, number
from explorer.story.bits import title
from explorer.story.bits.curve import ALL_BITS, SEEDS, ScoreCurve
from explorer.views import player
from explorer.views.chart import Chart, Point, Scale
from explorer.views.markup import html
from explorer.views.recording import Recording

ARTICLE = 2.5, 5.5  # around its best numbers of bits

MEANS = """<table class="numbers wide"><tr><th>Training rows</th>
{% for bits in all_bits %}<th>{{ bits }} bit{{ "s" if bits > 1 }}</th>{% endfor %}<th>Raw</th>
<th>Best beats raw on</th></tr>{% for size, means, close, best, raw, wins in rows %}
<tr><td>{{ "{:,}".format(size) }}</td>{% for mean in means %}
<td class="{{ 'best' if loop.index == best else 'rival' if loop.index in close }}">
{{- mean }}</td>{% endfor %}<td>{{ raw }}</td>
<td>{{ wins }} of {{ seeds }} seeds</td></tr>{% endfor %}</table>
<p class="muted small">Bold is the best mean. Shaded scores matched or beat it on at least one seed.
Each seed deals the rows out afresh, with
{{ "{:,}".format(tested) }} to test on. The trees learn from {{ features }}.</p>"""


def _chart(curve: ScoreCurve, size: int, up: Scale) -> Markup:
    """Return the chart for the training size with this index."""
    across = Scale("bits a feature", 0.7, 8.3, whole=True, count=8)
    chart, bits, raw = Chart(across, up), curve.bits[size], curve.raw[size]
    low, mean, high = bits.min(axis=1), bits.mean(axis=1), bits.max(axis=1)

    def band(xs: Sequence[float], lows: Iterable[float], highs: Iterable[float]) -> list[Point]:
        return [*zip(xs, lows, strict=True), *reversed([*zip(xs, highs, strict=True)])]

    ends = across.low, across.high
    parts = [
        chart.line(band(ARTICLE, [up.low] * 2, [up.high] * 2), "article"),
        chart.line(band(ends, [raw.min()] * 2, [raw.max()] * 2), "raw-range"),
        chart.line(band(ALL_BITS, low, high), "range"),
        chart.line([(x, raw.mean()) for x in ends], "raw"),
        chart.line(zip(ALL_BITS, mean, strict=True), "mean"),
    ]
    for count, *scores in zip(ALL_BITS, mean, low, high, strict=True):
        tip = "{} ({} to {})".format(*(_score(score) for score in scores))
        radius = 6.5 if count == curve.best(size) else 4
        parts.append(chart.dot((count, scores[0]), "mean", radius, data_tip=tip))
    return chart.picture("Test score against bits", *parts)


def _score(score: float, places: int = 3) -> str:
    return number(score, places=places)


def curve_recording(curve: ScoreCurve) -> Recording:
    features = curve.data.names
    scores = np.append(curve.bits, curve.raw)
    margin = 0.05 * float(np.ptp(scores) or 1)
    up = Scale(f"test {curve.score}", scores.min() - margin, scores.max() + margin, count=8)
    some = named(features) if len(features) <= 6 else f"all {len(features)} features"
    recording = Recording(
        stage=html(player.asset("bits-curve.html"), sizes=len(curve.sizes), seeds=SEEDS),
        narration=[str(curve)],
        panels={"data": title(curve.data)},
        style=player.asset("bits.css"),
        title="Score against bits",
    )
    rows = []
    for i, size in enumerate(curve.sizes):
        recording.panels[f"size{i}"] = f"{size:,} training rows"
        recording.panels[f"curve{i}"] = _chart(curve, i, up)
        values = [*curve.bits[i].mean(axis=1), curve.raw[i].mean()]
        *means, raw = map(apart(values, 3, _score).get, values)
        rows.append((size, means, curve.close(i), curve.best(i), raw, curve.wins(i)))
    facts = {"seeds": SEEDS, "tested": curve.tested, "features": some}
    recording.panels["means"] = html(MEANS, rows=rows, all_bits=ALL_BITS, **facts)
    return recording
