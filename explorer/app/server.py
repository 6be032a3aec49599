"""Starting and stopping the server."""

import errno
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any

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
    import webbrowser

    from tornado.ioloop import PeriodicCallback

    PORT.check("port", port)
    if PROCESSES.check("processes", processes) > 1 and not hasattr(os, "fork"):
        raise InputError("Windows can serve with one process only. Leave out --processes.")
    parent = os.getpid()
    # All that follows runs in every process. The one that reads this byte makes the announcement.
    straw, end = os.pipe()
    os.write(end, b"1")
    os.close(end)
    with suppress(KeyboardInterrupt), _tuned():
        server = _listen(port, address, processes, prefix, origins)
        loop = server.io_loop
        if processes > 1:  # a worker ends with its parent
            PeriodicCallback(lambda: loop.stop() if os.getppid() != parent else None, 500).start()
        if os.read(straw, 1):
            host = "localhost" if address == "0.0.0.0" or ":" in address else address
            url = f"http://{host}:{port}{server.prefix}/"
            print(f"Forest Explorer is at {url} (press Ctrl+C to stop)", flush=True)
            if browser:
                Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.start()
        loop.start()


@contextmanager
def _tuned() -> Iterator[None]:
    """Keep the interpreter itself from making one request wait for another, while it serves."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # NumPy lets go of it often, and would wait 5 ms to have it back
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
        gc.unfreeze()


def _listen(port: int, address: str, processes: int, prefix: str, origins: Sequence[str]) -> Any:
    from panel.io.server import get_server

    from explorer.app.host_names import refuse_other_names
    from explorer.app.page import Site

    gc.freeze()  # garbage is collected whenever models are dropped, and need not include libraries
    site: Any = Site()
    local = address in ("localhost", "::1") or address.startswith("127.")
    own = {f"{host}:{port}" for host in ("localhost", "127.0.0.1", address) if ":" not in host}
    try:
        server = get_server(
            {"/": site},
            port=port,
            address=address,
            num_procs=processes,
            prefix=prefix,
            # On a classroom's network, students may know this machine by any name.
            websocket_origin=[*own, *origins] if local or origins else ["*"],
            websocket_compression_level=None if local and not origins else 1,
            # Bokeh would write them into the page, and the browser send them all back as a header.
            include_headers=[],
            include_cookies=[],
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
    refuse_other_names(server._tornado, {"localhost", "127.0.0.1", address})
    site.start()  # only now, in each process, as threads do not outlive a fork
    return server
