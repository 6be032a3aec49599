"""The one page that Panel serves, and the invisible component that is its wire to Python."""

from functools import cache, partial
from typing import Any

import panel as pn
from bokeh.application.handlers import FunctionHandler
from bokeh.document import Document
from markupsafe import Markup
from panel.custom import JSComponent
from panel.io.application import Application

from explorer.app import frame
from explorer.app.guest import Guest
from explorer.app.memory import Budget
from explorer.app.replies import screen_of
from explorer.app.scheduler import Job, Scheduler
from explorer.app.screen import Visit
from explorer.views.packing import pack

PIECE = 500_000


class Wire(JSComponent):
    _esm = "export function render({ model }) { window.explorer.wire.line.connect(model); }"
    visitor: Guest

    def _handle_msg(self, data: Any) -> None:
        self.visitor.receive(data)

    def send(self, text: str) -> None:
        """Send it in pieces, so that on a slow line the page still hears from the server."""
        for at in range(0, len(text), PIECE):
            self._send_msg(("+" if at + PIECE < len(text) else ".") + text[at : at + PIECE])


class Site(Application):
    """What the visitors of one process share."""

    def __init__(self) -> None:
        super().__init__(FunctionHandler(self.build))

    def start(self) -> None:
        self.budget = Budget()
        self.scheduler = Scheduler(self.budget.make_room, self.budget.check_growth)
        # Drawing the opening screen while the browser starts gets its imports done.
        self.scheduler.submit(
            Job(lambda give_way: pack(screen_of(Visit()).recording), lambda: False)
        )

    def process_request(self, request: Any) -> dict[str, Any]:
        return {"arguments": {}}  # the page reads its link itself, so the token need not hold it

    def build(self, document: Document) -> None:
        """Give a new visitor's document the page, and a wire of its own."""
        wire = Wire(width=0, height=0, margin=0)

        def send(text: str) -> None:
            if document.session_context is not None:
                document.add_next_tick_callback(partial(wire.send, text))

        wire.visitor = visitor = Guest(send, self.scheduler, self.budget)
        document.on_session_destroyed(lambda context: visitor.leave())
        wire.server_doc(document, title="Forest Explorer", location=False)
        # Panel's style sheets point to its CDN in a session that the WebSocket had to make anew.
        document.roots[0].update(stylesheets=[])
        document.template = _template()
        document.template_variables.update(_parts())


@cache
def _template() -> Any:
    return pn.io.resources.parse_template(frame.asset("frame.html"))


@cache
def _parts() -> dict[str, Markup]:
    return frame.parts(frame.asset("socket.js"))
