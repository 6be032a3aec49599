"""HTML from templates. Whatever is not `Markup` is escaped, so users' text stays text."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from explorer.engine.wording import number
from explorer.story.glossary import GLOSSARY
from explorer.views.svg import marker, tag

WAITING = Markup('<p class="muted">Working it out…</p>')  # until a later patch fills the panel

_JINJA = Environment(
    autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


@cache
def _compiled(template: str) -> Template:
    return _JINJA.from_string(template)


def html(template: str, /, **values: Any) -> Markup:
    """Render a Jinja template, which must be a constant. It may call `term`, `number` and more."""
    return Markup(_compiled(template).render(values))


def term(words: str, entry: str | None = None) -> Markup:
    """Return words that explain themselves on hover and focus, from the glossary."""
    tip = GLOSSARY[(entry or words).lower()]
    return Markup('<dfn tabindex="0" data-tip="{}">{}</dfn>').format(tip, words)


@cache
def swatch(index: int) -> Markup:
    """Return a class's marker in its colour, as large as a letter."""
    drawn = marker(index, 0, 0, 10)
    return tag("svg", drawn, class_="swatch", viewBox="-10 -10 20 20", aria_hidden="true")


def legend(classes: Iterable[Any]) -> Markup:
    return html(
        '<span class="legend">{% for label in classes %}'
        "<span>{{ swatch(loop.index0) }}{{ label }}</span>{% endfor %}</span>",
        classes=classes,
    )


def tabs(switch: str, labels: dict[str, str]) -> Markup:
    """Return a button for each value of one of the recording's switches."""
    return html(
        '<span class="tabs">{% for value, label in labels.items() %}<button type="button" '
        'data-set="{{ switch }}={{ value }}">{{ label }}</button>{% endfor %}</span>',
        switch=switch,
        labels=labels,
    )


def toggle(switch: str, label: str) -> Markup:
    """Return a checkbox that turns one of the recording's switches "true" or "false"."""
    return Markup(
        '<label class="toggle"><input type="checkbox" data-toggle="{}">{}</label>'
    ).format(switch, label)


_JINJA.globals.update(
    term=term, swatch=swatch, legend=legend, tabs=tabs, toggle=toggle, number=number
)
