"""Answering only to the server's own names.

Any site can point a name of its own at 127.0.0.1, and its pages then count as ours in the browser.
Bokeh's check of the Origin does not stop that: it guards only the WebSocket, and Tornado skips it
when Origin and Host agree.
"""

from collections.abc import Collection
from typing import Any

from bokeh.server.util import check_allowlist
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher, Rule
from tornado.web import RequestHandler


def refuse_other_names(application: Any, own: Collection[str]) -> None:
    """Let in the names `own` at any port, as a tunnel needs, and the application's origins."""
    application.add_handlers(".*", [Rule(_Stranger(own, application.websocket_origins), _Refusal)])


class _Stranger(Matcher):
    def __init__(self, own: Collection[str], origins: Collection[str]) -> None:
        self.own, self.origins = own, [origin.lower() for origin in origins]

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        host = request.host.lower()
        known = request.host_name.strip("[]") in self.own or check_allowlist(host, self.origins)
        # Behind a proxy that does not pass the Host on, only the Origin tells the name.
        origin = request.headers.get("Origin", host).lower().rpartition("://")[2]
        return None if known and (origin == host or check_allowlist(origin, self.origins)) else {}


class _Refusal(RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain")
        self.finish("This server does not answer to that name. To add one, serve with --origin.\n")
