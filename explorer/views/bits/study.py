"""The synthetic kidney study: a patient, the records to scale, the scores and the mistakes."""

import numpy as np
from markupsafe import Markup

from explorer.engine.bits.encoder import Encoder
from explorer.engine.wording import amount, number, percent
from explorer.story import palette
from explorer.story.bits.study import ARTICLE_F3, RATIO, RECORD, Method, Study, verdict
from explorer.views import player
from explorer.views.chart import Chart, Scale
from explorer.views.confusion import two_by_two
from explorer.views.markup import html
from explorer.views.recording import Cases, Recording

PATIENTS = {
    "injured": "Injured",
    "well": "Well",
    "chronic": "High but well",
    "missed": "Rule misses",
}

RECORDS = """{% for title, parts in records %}<div><p>{{ title }}</p>
<div class="record" style="--bits: {{ longest }}">{% for name, width, colour, flag in parts %}
<span style="--width: {{ width }}; --colour: {{ colour }}"{{ ' class=flag' if flag }}
 data-tip="{{ name }}: {{ width }} bit{{ 's' if width > 1 }}{{ ', set if missing' if flag }}">
</span>{% endfor %}</div></div>{% endfor %}
<span class="legend">{% for name, colour in colours.items() %}
<span><i class="key" style="background: {{ colour }}"></i>{{ name }}</span>{% endfor %}
<span><i class="key flag"></i>“is it missing?”</span></span>"""

SCORES = """<table class="numbers wide choosable"><tr><th>Method</th><th>Bits</th><th>Missed</th>
<th>False alarms</th><th>{{ term("Recall") }}</th><th>{{ term("Precision") }}</th>
<th>{{ term("F3") }}</th><th class="small">0 to 1</th></tr>
{% for key, c in found.items() %}{% set s = c.scores %}<tr data-set="method={{ key }}">
<td><button type="button" data-set="method={{ key }}">{{ c.name }}</button></td>
<td>{{ "–" if c.bits is none else "{:,}".format(c.bits) }}</td>
<td>{{ "{:,}".format(s.fn) }}</td><td>{{ "{:,}".format(s.fp) }}</td>
<td>{{ number(s.recall, places=3) }}</td><td>{{ number(s.precision, places=3) }}</td>
<td><b>{{ number(s.f_beta(3), places=3) }}</b></td>
<td class="meter"><i style="width: {{ "%.1f"|format(100 * s.f_beta(3)) }}%"></i></td></tr>
{% endfor %}</table>
<p class="muted small">{{ cohort }} The NHS rule reads every dated sample. The article reports
F3 = {{ article }} on its own data, which these scores cannot be compared with.</p>"""

CONFUSION = """<p><b>{{ name }}</b></p>{{ table }}
<p class="formula fraction">F3 = <span><span>10 × {{ tp }}</span>
<span>10 × {{ tp }} + 9 × {{ fn }} + {{ fp }}</span></span> = <b>{{ f3 }}</b></p>"""


def study_recording(study: Study, found: dict[str, Method], patient: str, method: str) -> Recording:
    train, test = study.cohort.halves()
    cohort = (
        f"{len(train):,} invented patients train and {len(test):,} test; "
        f"{percent(test.outcome.mean())} of those are injured."
    )
    rows = _examples(study)
    top = 1.15 * np.nanmax(study.cohort.creatinine[[*rows.values()]])
    return Recording(
        stage=html(player.asset("bits-study.html"), patients=PATIENTS),
        narration=[verdict(found)],
        panels={
            "history": Cases("patient", {key: _history(study, r, top) for key, r in rows.items()}),
            "patient": Cases("patient", {key: _summary(study, row) for key, row in rows.items()}),
            "records": _records(study.encoder(), study.encoder(RATIO)),
            "scores": html(SCORES, found=found, cohort=cohort, article=ARTICLE_F3),
            "confusion": Cases("method", {key: _confusion(c) for key, c in found.items()}),
        },
        switches={"patient": patient, "method": method},
        style=player.asset("bits.css"),
        title="The synthetic kidney study",
    )


def _examples(study: Study) -> dict[str, int]:
    """Return the first patient of each kind who has a history worth drawing."""
    cohort = study.cohort
    injured, alert = cohort.injured, cohort.nhs_rule() == "yes"
    long, high = ~np.isnan(cohort.creatinine[:, 11]), cohort.creatinine[:, 0] > 170
    kinds = injured & alert & high, ~injured & ~high, ~injured & high, injured & ~alert
    return {key: int((kind & long).argmax()) for key, kind in zip(PATIENTS, kinds, strict=True)}


def _history(study: Study, row: int, top: float) -> Markup:
    """Time goes by its square root, which gives the last week room."""
    known = ~np.isnan(study.cohort.creatinine[row])
    days, values = study.cohort.days_ago[row, known], study.cohort.creatinine[row, known]
    ticks = tuple((-(ago**0.5), str(ago)) for ago in (500, 365, 180, 90, 30, 7, 0))
    chart = Chart(Scale("days ago", -23, 0.7, names=ticks), Scale("creatinine, µmol/L", 0, top))
    points = [*zip(-np.sqrt(days), values, strict=True)]
    mean = [(x, values.mean()) for x in (chart.x.low, chart.x.high)]
    parts = [chart.line(mean, "chord"), chart.line(points, "rule")]
    for ago, point in zip(days, points, strict=True):
        tip = f"{number(point[1], places=0)} µmol/L, {number(ago, places=1)} days ago"
        parts.append(chart.dot(point, *(("count", 3.5) if ago else ("hue", 6)), data_tip=tip))
    return chart.picture("One invented patient's samples", *parts)


def _summary(study: Study, row: int) -> str:
    table = study.cohort.table.take(np.array([row]))
    own = dict(zip(table.names, table.X[0], strict=True))
    numbers = ", ".join(f"{name} {number(own[name])}" for name in ("latest", "spread", RATIO))
    return (
        f"{own['sex'].capitalize()}, aged {number(own['age'])}, "
        f"with {amount(own['samples'], 'sample')}: "
        f"mean {number(own['mean'])} (dashed), {numbers}."
    )


def _records(packed: Encoder, longer: Encoder) -> str:
    colours = {field.name: palette.colour(i + 2) for i, field in enumerate(longer.fields)}

    def parts(encoder: Encoder) -> list[tuple[str, int, str, bool]]:
        return [
            (field.name, width, colours[field.name], flag)
            for field in encoder.fields
            for width, flag in ((field.width - field.flag, False), (int(field.flag), True))
            if width
        ]

    raw = sum(RECORD.values())
    records = [
        (
            f"As the article stores it: {raw} bits (a byte each for sex and age, and three floats)",
            [(name, width, colours[name], False) for name, width in RECORD.items()],
        ),
        (
            f"Packed, at {amount(packed.bits, 'bit')} a number: {packed.width:,} bits",
            parts(packed),
        ),
        (f"Packed, with {RATIO} added: {longer.width:,} bits", parts(longer)),
    ]
    return html(RECORDS, records=records, longest=max(raw, longer.width), colours=colours)


def _confusion(contender: Method) -> str:
    scores = contender.scores
    counts = {name: f"{getattr(scores, name):,}" for name in ("tp", "fn", "fp")}
    counts["table"] = two_by_two(scores, "injured", "well")
    return html(CONFUSION, name=contender.name, f3=number(scores.f_beta(3), places=3), **counts)
