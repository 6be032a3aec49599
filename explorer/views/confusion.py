"""Who was taken for what, as a table."""

from collections.abc import Sequence

from markupsafe import Markup

from explorer.engine.confusion import Confusion
from explorer.views.markup import html

TWO_BY_TWO = """<table class="confusion">
<tr><td></td><th>said {{ yes }}</th><th>said {{ no }}</th></tr>
<tr><th>{{ yes }}</th><td class="right"><b>{{ tp }}</b>found</td>
<td class="wrong"><b>{{ fn }}</b>missed</td></tr>
<tr><th>{{ no }}</th><td class="wrong"><b>{{ fp }}</b>false alarms</td>
<td class="right"><b>{{ tn }}</b>cleared</td></tr></table>"""

MATRIX = """<table class="numbers wide matrix"><tr><th>Truly ↓, said →</th>
{% for name in names %}
<th aria-label="{{ name }}" data-tip="{{ name }}">{{ swatch(loop.index0) }}</th>
{% endfor %}</tr>
{% for counts in rows %}{% set own = loop.index0 %}
<tr><th>{{ swatch(own) }}{{ names[own] }}</th>
{% for n in counts %}
<td class="{{ 'muted' if not n else 'good' if loop.index0 == own else 'bad' }}">
{{- "{:,}".format(n) }}</td>{% endfor %}</tr>{% endfor %}</table>"""


def two_by_two(counts: Confusion, yes: str, no: str) -> Markup:
    cells = {name: f"{getattr(counts, name):,}" for name in ("tp", "fn", "fp", "tn")}
    return html(TWO_BY_TWO, yes=yes, no=no, **cells)


def matrix(counts: Confusion, names: Sequence[str]) -> Markup:
    return html(MATRIX, rows=counts.matrix.tolist(), names=names)
