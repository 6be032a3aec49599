"""Test score against bits: a small chart for each training size, on one scale."""

from typing import Any

import numpy as np

from explorer.engine.wording import listed
from explorer.story import palette
from explorer.story.bits import title
from explorer.story.bits.curve import ALL_BITS, SEEDS, Curve
from explorer.views import player
from explorer.views.figures import axes, figure, source
from explorer.views.markup import html
from explorer.views.reel import Reel

ARTICLE = 2.5, 5.5  # around its best numbers of bits

STAGE = """<div class="down" style="--stacked: 48rem"><div class="card">
<header><h2>Score against bits</h2><span class="badge" data-panel="data"></span>
<span class="legend">
<span><i class="key line"></i>on bits: mean</span>
<span><i class="key band"></i>range of {{ seeds }} seeds</span>
<span><i class="key dashes"></i>on raw numbers</span>
<span><i class="key article"></i>the article's best</span></span></header>
<div class="across">{% for i in range(sizes) %}<div class="down chart">
<h3 class="fit" data-panel="size{{ i }}"></h3>
<div data-figure="curve{{ i }}" role="img" aria-label="Test score against bits"></div></div>
{% endfor %}</div></div>
<div class="card fit"><h2>The means</h2><div class="fit scroll" data-panel="means"></div></div>
</div>"""

MEANS = """<table class="numbers wide"><tr><th>Training rows</th>
{% for bits in all_bits %}<th>{{ bits }} bit{{ "s" if bits > 1 }}</th>{% endfor %}<th>Raw</th>
<th>Best beats raw on</th></tr>{% for size, means, close, best, raw, wins in rows %}
<tr><td>{{ "{:,}".format(size) }}</td>{% for mean in means %}
<td class="{{ 'best' if loop.index == best else 'rival' if loop.index in close }}">
{{- "%.3f"|format(mean) }}</td>{% endfor %}<td>{{ "%.3f"|format(raw) }}</td>
<td>{{ wins }} of {{ seeds }} seeds</td></tr>{% endfor %}</table>
<p class="muted small">Bold is the best mean. Shaded scores matched or beat it on at least one seed.
Each seed deals the rows out afresh, with
{{ "{:,}".format(tested) }} to test on. The trees learn from {{ features }}.</p>"""


def chart() -> Any:
    plot = figure()
    plot.xgrid.grid_line_color = None
    blue, bands = palette.colour(0), source("bands", "x", "low", "high", "raw_low", "raw_high")
    article = source("article", "left", "right")
    plot.vstrip("left", "right", color=palette.colour(1), alpha=0.13, source=article, line_width=0)
    plot.varea("x", "raw_low", "raw_high", color=palette.FAINT, alpha=0.3, source=bands)
    plot.varea("x", "low", "high", color=blue, alpha=0.22, source=bands)
    plot.hspan("y", color=palette.INK, line_dash=[5, 4], width=1.5, source=source("raw", "y"))
    means = source("means", "x", "y", "size")
    plot.line("x", "y", color=blue, width=2.5, source=means)
    plot.scatter("x", "y", size="size", color=blue, line_color=palette.PAPER, source=means)
    return plot


def curve_reel(curve: Curve) -> Reel:
    features = curve.data.names
    scores = np.append(curve.bits, curve.raw)
    margin = 0.05 * (np.ptp(scores) or 1)
    some = listed(features) if len(features) <= 6 else f"all {len(features)} features"
    reel = Reel(
        stage=html(STAGE, sizes=len(curve.sizes), seeds=SEEDS),
        narration=[str(curve)],
        panels={"data": title(curve.data)},
        style=player.asset("bits.css"),
        title="Score against bits",
    )
    rows = []
    for i, size in enumerate(curve.sizes):
        slot, bits, raw, best = f"curve{i}", curve.bits[i], curve.raw[i], curve.best(i)
        low, mean, high = bits.min(axis=1), bits.mean(axis=1), bits.max(axis=1)
        tips = [f"{m:.3f} ({a:.3f} to {b:.3f})" for m, a, b in zip(mean, low, high, strict=True)]
        sizes = [13 if count == best else 8 for count in ALL_BITS]
        reel.figures[slot] = chart
        reel.panels[f"size{i}"] = f"{size:,} training rows"
        reel.tables |= {
            f"{slot}.article": {"left": ARTICLE[:1], "right": ARTICLE[1:]},
            f"{slot}.bands": {"x": ALL_BITS, "low": low, "high": high}
            | {"raw_low": raw.min(), "raw_high": raw.max()},
            f"{slot}.raw": {"y": [raw.mean()]},
            f"{slot}.means": {"x": ALL_BITS, "y": mean, "size": sizes, "tip": tips},
        }
        reel.props |= axes(
            slot,
            x=(0.7, 8.3),
            y=(scores.min() - margin, scores.max() + margin),
            x_label="bits a feature",
            y_label=f"test {curve.score}",
            x_ticks={count: str(count) for count in ALL_BITS},
        )
        rows.append((size, mean, curve.close(i), best, raw.mean(), curve.wins(i)))
    facts = {"seeds": SEEDS, "tested": curve.tested, "features": some}
    reel.panels["means"] = html(MEANS, rows=rows, all_bits=ALL_BITS, **facts)
    return reel
