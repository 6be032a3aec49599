"""Starting and stopping the server."""

import errno
import gc
import os
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread
from typing import Any

from explorer.app.memory import tidier
from explorer.app.turns import tune_threads
from explorer.engine.errors import InputError
from explorer.engine.options import Option

PORT = Option(5006, "Port", "The port to listen on.", int, 1, 65535)
PROCESSES = Option(1, "Processes", "How many processes share the visitors.", int, 1, 64)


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
    from tornado.ioloop import PeriodicCallback

    PORT.check("port", port)
    if PROCESSES.check("processes", processes) > 1 and not hasattr(os, "fork"):
        raise InputError("Windows can serve with one process only. Leave out --processes.")
    tune_threads()
    parent = os.getpid()
    # All that follows runs in every process. The one that reads this byte makes the announcement.
    straw, end = os.pipe()
    os.write(end, b"1")
    os.close(end)
    with suppress(KeyboardInterrupt):
        server = _listen(port, address, processes, prefix, origins)
        loop = server.io_loop
        if processes > 1:  # a worker ends with its parent
            PeriodicCallback(lambda: loop.stop() if os.getppid() != parent else None, 500).start()
        PeriodicCallback(tidier(lambda: len(server.get_sessions())), 2000).start()
        if os.read(straw, 1):
            host = "localhost" if address == "0.0.0.0" or ":" in address else address
            url = f"http://{host}:{port}{server.prefix}/"
            print(f"Forest Explorer is at {url} (press Ctrl+C to stop)", flush=True)
            if browser:
                Thread(target=webbrowser.open, args=[url], daemon=True).start()
        Thread(target=_warm_up, daemon=True).start()
        server.start()
        loop.start()


def _listen(port: int, address: str, processes: int, prefix: str, origins: Sequence[str]) -> Any:
    from bokeh.application.handlers import FunctionHandler
    from panel.io.application import Application
    from panel.io.server import get_server

    from explorer.app.page import build

    gc.freeze()  # garbage is collected whenever visitors leave, and need not include libraries
    apps: Any = {"/": Application(FunctionHandler(build))}
    local = address in ("localhost", "::1") or address.startswith("127.")
    own = {f"{host}:{port}" for host in ("localhost", "127.0.0.1", address) if ":" not in host}
    try:
        return get_server(
            apps,
            port=port,
            address=address,
            num_procs=processes,
            prefix=prefix,
            # On a classroom's network, students may know this machine by any name.
            websocket_origin=[*own, *origins] if local or origins else ["*"],
            websocket_compression_level=None if local and not origins else 1,
            compress_response=False,  # it would squeeze 3 MB of scripts anew for each visitor
            # A visitor who has left is forgotten, and their work stopped, within seconds.
            unused_session_lifetime_milliseconds=3000,
            check_unused_sessions_milliseconds=1000,
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        raise InputError(f"Cannot listen on {address}, port {port}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"An origin must be a host, or host:port. {error}.") from None


def _warm_up() -> None:
    """Draw the opening screen while the browser starts, so that its imports are done."""
    from explorer.app.replies import screen_of
    from explorer.app.screen import Visit
    from explorer.app.visitor import turns
    from explorer.views.packing import pack

    with turns.take(lambda: None):
        pack(screen_of(Visit()).reel)
