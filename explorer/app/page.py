"""The one page that Panel serves, and the invisible component that is its wire to Python."""

from functools import cache, partial
from typing import Any

import panel as pn
from bokeh.document import Document
from panel.custom import JSComponent

from explorer.app.screen import UPLOAD_LIMIT, WORKSPACES
from explorer.app.visitor import Visitor
from explorer.views import player
from explorer.views.markup import html

SCRIPTS = ("wire.js", "page.js", "controls.js")

asset = partial(player.asset, package="explorer.app")


class Wire(JSComponent):
    _esm = "export function render({ model }) { window.explorer.wire.connect(model); }"
    visitor: Visitor

    def _handle_msg(self, data: Any) -> None:
        self.visitor.receive(data)


def build(document: Document) -> None:
    """Give a new visitor's document the page, and a wire of its own."""
    wire = Wire(width=0, height=0, margin=0)

    def send(text: str) -> None:
        if document.session_context is not None:
            document.add_next_tick_callback(partial(wire._send_msg, text))

    wire.visitor = visitor = Visitor(send)
    document.on_session_destroyed(lambda context: visitor.leave())
    wire.server_doc(document, title="Forest Explorer", location=False)
    # Panel's style sheets point to its CDN in a session that the WebSocket had to make anew.
    document.roots[0].update(stylesheets=[])
    document.template = _template()
    document.template_variables.update(_parts())


@cache
def _template() -> Any:
    return pn.io.resources.parse_template(asset("frame.html"))


@cache
def _parts() -> dict[str, str]:
    body = html(
        asset("page.html"), workspaces=WORKSPACES, player=player.markup(), limit=UPLOAD_LIMIT
    )
    return {
        "page_style": player.style() + asset("page.css") + asset("controls.css") + asset("own.css"),
        "page_body": body,
        "page_script": player.script("\n".join(map(asset, SCRIPTS))),
    }
