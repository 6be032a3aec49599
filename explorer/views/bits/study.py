"""The synthetic kidney study: a patient, the records to scale, the scores and the mistakes."""

from typing import Any

import numpy as np

from explorer.engine.bits.encoder import Encoder
from explorer.engine.wording import amount, number, percent
from explorer.story import palette
from explorer.story.bits.study import ARTICLE_F3, RATIO, RECORD, Contender, Study, verdict
from explorer.views import player
from explorer.views.confusion import two_by_two
from explorer.views.figures import axes, figure, source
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


def history() -> Any:
    plot = figure()
    samples = source("samples", "x", "y", "colour", "size")
    plot.hspan("y", color=palette.MUTED, line_dash=[5, 4], source=source("mean", "y"))
    plot.line("x", "y", color=palette.FAINT, source=samples)
    plot.scatter("x", "y", color="colour", size="size", source=samples)
    return plot


def study_recording(
    study: Study, found: dict[str, Contender], patient: str, method: str
) -> Recording:
    train, test = study.cohort.halves()
    cohort = (
        f"{len(train):,} invented patients train and {len(test):,} test; "
        f"{percent(test.outcome.mean())} of those are injured."
    )
    rows = _examples(study)
    samples = {key: _samples(study, row) for key, row in rows.items()}
    top = 1.15 * max(table["y"].max() for table in samples.values())
    means = {key: {"y": [table["y"].mean()]} for key, table in samples.items()}
    days = {-np.sqrt(days): str(days) for days in (500, 365, 180, 90, 30, 7, 0)}
    return Recording(
        stage=html(player.asset("bits-study.html"), patients=PATIENTS),
        narration=[verdict(found)],
        figures={"history": history},
        tables={
            "history.samples": Cases("patient", samples),
            "history.mean": Cases("patient", means),
        },
        props=axes(
            "history",
            x=(-23, 0.7),
            y=(0, top),
            x_label="days ago",
            y_label="creatinine, µmol/L",
            x_ticks=days,
        ),
        panels={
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


def _samples(study: Study, row: int) -> dict[str, Any]:
    known = ~np.isnan(study.cohort.creatinine[row])
    days, values = study.cohort.days_ago[row, known], study.cohort.creatinine[row, known]
    return {
        "x": -np.sqrt(days),  # which gives the last week room
        "y": values,
        "colour": np.where(days == 0, palette.ACCENT, palette.MUTED),
        "size": np.where(days == 0, 11, 6),
        "tip": [
            f"{number(v, places=0)} µmol/L, {number(d, places=1)} days ago"
            for v, d in zip(values, days, strict=True)
        ],
    }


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


def _confusion(contender: Contender) -> str:
    scores = contender.scores
    counts = {name: f"{getattr(scores, name):,}" for name in ("tp", "fn", "fp")}
    counts["table"] = two_by_two(scores, "injured", "well")
    return html(CONFUSION, name=contender.name, f3=number(scores.f_beta(3), places=3), **counts)
