"""The list of a workspace's parts, at the top of the side bar."""

from collections.abc import Mapping

from markupsafe import Markup

from explorer.views.markup import html

NAVIGATION = """<nav class="parts" aria-label="Parts" data-control="part">
{% for key, title in titles.items() %}<button type="button" data-link="part={{ key }}"
{{- ' aria-current=step' if key == now }}><b aria-hidden="true">{{ loop.index }}</b>
{{- title }}</button>{% endfor %}</nav>"""


def navigation(titles: Mapping[str, str], now: str) -> Markup:
    return html(NAVIGATION, titles=titles, now=now)
