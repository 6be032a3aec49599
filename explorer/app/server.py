"""Starting the server."""

import errno
import ipaddress
import webbrowser
from collections.abc import Sequence

from explorer.engine.errors import InputError


def serve(
    port: int = 5006,
    address: str = "127.0.0.1",
    browser: bool = True,
    processes: int = 1,
    prefix: str = "",
    origins: Sequence[str] = (),
) -> None:
    """Serve the app until interrupted.

    Behind a reverse proxy, `prefix` is the path that the app appears under, and `origins` are
    the public names (host or host:port) by which browsers reach it.
    """
    from bokeh.application.handlers import FunctionHandler
    from panel.io.application import Application
    from panel.io.server import get_server

    from explorer.app.page import build

    local = address == "localhost" or ipaddress.ip_address(address).is_loopback
    names = [f"{host}:{port}" for host in ("localhost", "127.0.0.1", address)]
    try:
        server = get_server(
            {"/": Application(FunctionHandler(build))},
            port=port,
            address=address,
            websocket_origin=[*names, *origins] if local or origins else ["*"],
            num_procs=processes,
            prefix=prefix,
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise InputError(f"Port {port} is in use. Choose another with --port.") from None
    url = f"http://{address}:{server.port}{server.prefix}/"
    print(f"Forest Explorer is at {url} (press Ctrl+C to stop)", flush=True)
    if browser:
        server.io_loop.add_callback(webbrowser.open, url)
    server.start()
    server.io_loop.start()
