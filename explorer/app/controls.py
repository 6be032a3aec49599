"""Native, labelled form elements from `Option`s. Changing one changes the link key of its name.

Inside a `form`, fields leave the link alone and go to the form's action instead.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from explorer.engine.options import Option
from explorer.views.markup import html

# Letters that fit side by side in the side bar; longer choices go in a drop-down list.
SEGMENTED_LETTERS = 20

_FIELD = """<div class="field {{ kind }}" data-control="{{ name }}">
<label for="c-{{ name }}" id="l-{{ name }}" data-tip="{{ tip }}">{{ option.label }}</label>
{{ body }}</div>"""

_SLIDER = """<input type="range" id="c-{{ name }}" name="{{ name }}" min="0"
 max="{{ stops|length - 1 }}" value="{{ at }}" data-stops="{{ stops|join('|') }}"
 data-words="{{ words|join('|') }}" aria-valuetext="{{ words[at] }}"
 aria-description="{{ tip }}"{{ ' disabled' if off }}><span class="value">{{ words[at] }}</span>"""

_SELECT = """<select id="c-{{ name }}" name="{{ name }}" aria-description="{{ tip }}"
{{- ' disabled' if off }}>{% for word, label, why in entries %}
<option value="{{ word }}"{{ ' selected' if word == value }}
{%- if why %} disabled title="{{ why }}"{% endif %}>{{ label }}{{ ' — ' ~ why if why }}</option>
{% endfor %}</select>"""

_RADIOS = """<div role="radiogroup" id="c-{{ name }}" aria-labelledby="l-{{ name }}">
{% for word, label, why in entries %}
<label{% if why or pictured %} data-tip="{{ why or label }}"{% endif %}>
<input type="radio" name="{{ name }}" value="{{ word }}" aria-label="{{ label }}"
{{- ' checked' if word == value }}{{ ' disabled' if why or off }}
{%- if why %} aria-description="{{ why }}"{% endif %}>
<span>{{ label if not pictured }}</span></label>{% endfor %}</div>"""

_INPUT = """<input id="c-{{ name }}" name="{{ name }}" aria-description="{{ tip }}"
{{- attributes|xmlattr }}{{ ' disabled' if off }}>"""

_PARTS = """<nav class="parts" aria-label="Parts" data-control="part">
{% for key, title in titles.items() %}<button type="button" data-link="part={{ key }}"
{{- ' aria-current=step' if key == now }}><b aria-hidden="true">{{ loop.index }}</b>
{{- title }}</button>{% endfor %}</nav>"""


def field(name: str, option: Option, value: Any, **details: Any) -> Markup:
    """Return the control that suits an option. `details` go to `choice` or `slider`."""
    if option.kind is bool:
        return switch(name, option, value, **details)
    if option.kind is str:
        listed = option.choices or "labels" in details
        return (choice if listed else entry)(name, option, value, **details)
    bounded = math.isfinite(option.high - option.low) or "stops" in details
    return (slider if bounded else entry)(name, option, value, **details)


def fields(options: Mapping[str, Option], values: Mapping[str, Any], *names: str) -> list[Markup]:
    """Return controls for the named options, or for all of them."""
    return [field(name, options[name], values[name]) for name in names or options]


def slider(
    name: str,
    option: Option,
    value: Any,
    *,
    stops: Sequence[Any] | None = None,
    labels: Mapping[Any, str] | None = None,
    off: str = "",
) -> Markup:
    """Return a slider over `stops` (by default, round numbers). `off` disables it, and says why."""
    if stops is None:
        stops = [*_round_numbers(option), *option.choices, *[None] * option.optional]
    stops = list(stops)
    if value not in stops:
        below = [i for i, s in enumerate(stops) if _is_number(s, value) and s < value]
        stops.insert(below[-1] + 1 if below else 0, value)
    words = [(labels or {}).get(stop) or _word(stop) for stop in stops]
    spelt = [Option.spell(stop) for stop in stops]
    at = stops.index(value)
    return _field("slider", _SLIDER, name, option, off, stops=spelt, words=words, at=at)


def choice(
    name: str,
    option: Option,
    value: Any,
    *,
    labels: Mapping[Any, str] | None = None,
    refused: Mapping[Any, str | None] | None = None,
    kind: str | None = None,
    off: str = "",
) -> Markup:
    """Return a choice among `labels` (by default, the option's choices).

    `refused` gives the reasons for those that are disabled. `kind` is "select", "segmented" or
    "thumbnails" (pictures from the page's CSS); by default, whichever fits.
    """
    if labels is None:
        words = [*[None] * option.optional, *option.choices]
        labels = {word: Option.spell(word).replace("-", " ").capitalize() for word in words}
    if value not in labels and kind != "thumbnails":
        labels = {**labels, value: _word(value)}
    entries = [
        (Option.spell(word), label, (refused or {}).get(word) if word != value else None)
        for word, label in labels.items()
    ]
    short = len(labels) <= 3 and sum(map(len, labels.values())) <= SEGMENTED_LETTERS
    kind = kind or ("segmented" if short else "select")
    template = _SELECT if kind == "select" else _RADIOS
    values = {"entries": entries, "value": Option.spell(value), "pictured": kind == "thumbnails"}
    return _field(kind, template, name, option, off, **values)


def switch(name: str, option: Option, value: bool, *, off: str = "") -> Markup:
    attributes = {"type": "checkbox", "role": "switch", "checked": "" if value else None}
    return _field("switch", _INPUT, name, option, off, attributes=attributes)


def entry(name: str, option: Option, value: Any, *, off: str = "") -> Markup:
    """Return a box to type a number or some text in."""
    attributes: dict[str, Any] = {"type": "text", "value": "" if value is None else value}
    if option.kind is not str and not option.choices:
        limits = {"min": option.low, "max": option.high}
        attributes |= {"type": "number", "step": 1 if option.kind is int else "any"}
        attributes |= {key: f"{x:.15g}" for key, x in limits.items() if math.isfinite(x)}
    return _field("entry", _INPUT, name, option, off, attributes=attributes)


def group(title: str, *children: str, name: str = "", layer: bool = False) -> Markup:
    """Return a titled section; with `layer`, a box, for nesting. A link can hide it by `name`."""
    return html(
        '<section class="{{ "layer" if layer else "group" }}" data-control="{{ name }}">'
        "{% if title %}<h2>{{ title }}</h2>{% endif %}{{ children|join }}</section>",
        title=title,
        children=children,
        name=name,
        layer=layer,
    )


def more(*children: str, title: str = "More options", name: str = "more") -> Markup:
    """Return controls that are folded away until asked for."""
    return html(
        '{% if children %}<details data-control="{{ name }}"><summary>{{ title }}</summary>'
        "{{ children|join }}</details>{% endif %}",
        title=title,
        children=children,
        name=name,
    )


def parts(titles: Mapping[str, str], now: str) -> Markup:
    """Return the numbered list of a workspace's parts, for the top of the side bar."""
    return html(_PARTS, titles=titles, now=now)


def row(*children: str) -> Markup:
    return html('<div class="row">{{ children|join }}</div>', children=children)


def button(
    label: str,
    *,
    action: str | None = None,
    link: Mapping[str, Any] | None = None,
    tip: str | None = None,
    primary: bool = False,
    **values: Any,
) -> Markup:
    """Return a button that calls an action with `values`, or changes the link.

    With neither, it submits its form, adding `values` to the fields.
    """
    changes = {key: "" if v is None else Option.spell(v) for key, v in (link or {}).items()}
    attributes = {
        "type": "button" if action or link else "submit",
        "class": "primary" if primary else None,
        "data-action": action,
        "data-link": urlencode(changes) or None,
        "data-tip": tip,
    } | {f"data-{key}": Option.spell(value) for key, value in values.items()}
    return html("<button{{ a|xmlattr }}>{{ label }}</button>", a=attributes, label=label)


def form(action: str, *children: str) -> Markup:
    # A field may share its name with one in the side bar, but not its id.
    body = re.sub(r'( (?:id|for|aria-labelledby)=")(?=[cl]-)', r"\1form-", Markup().join(children))
    return Markup('<form data-action="{}">{}</form>').format(action, Markup(body))


def upload(label: str, action: str, accept: Iterable[str] = ()) -> Markup:
    """Return a button that sends a file to an action. `accept` lists endings, such as ".csv"."""
    return html(
        '<label class="button">{{ label }}<input type="file" class="unseen" '
        'data-upload="{{ action }}" accept="{{ accept }}"></label>',
        label=label,
        action=action,
        accept=",".join(accept),
    )


def _field(kind: str, template: str, name: str, option: Option, off: str, **values: Any) -> Markup:
    tip = off or option.help
    body = html(template, name=name, tip=tip, off=off, **values)
    return html(_FIELD, kind=kind, name=name, option=option, tip=tip, body=body)


def _is_number(*values: Any) -> bool:
    return all(isinstance(value, int | float) for value in values)


def _word(value: Any) -> str:
    if not _is_number(value):
        return Option.spell(value)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.6g}"


def _round_numbers(option: Option) -> list[Any]:
    """Even steps over a short range; 1, 2, 3, 5, 10, 20, … over a long one."""
    span = option.high - option.low
    if option.kind is int and span <= 50:
        return list(range(int(option.low), int(option.high) + 1))
    if option.kind is int or option.high > 1000 * option.low > 0:
        leads = (1, 1.5, 2, 3, 5, 7) if option.kind is int else (1, 2, 5)
        numbers = [float(f"{lead}e{power}") for power in range(-12, 12) for lead in leads]
    else:
        step = 10 ** math.floor(math.log10(span / 20))
        step *= 5 if span / step > 100 else 1
        numbers = [round(option.low + i * step, 12) for i in range(int(span / step) + 1)]
    candidates = {option.kind(x) for x in (option.low, *numbers, option.high)}
    if _is_number(option.default):
        candidates.add(option.default)
    return sorted(filter(option.accepts, candidates))
