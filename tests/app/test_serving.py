"""The server as a process: addresses, paths, several processes, restarts and departures."""

import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from bokeh.util.token import get_token_payload

from tests.app.driver import App, free_port, serving

SAMPLE = "import tests.app.sample as sample; sample.install()"


def test_a_busy_port_gets_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sys.executable, "-m", "explorer", "serve", "--no-browser", "--port", str(port)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 2
    assert f"Port {port} is in use" in result.stderr
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows serves with one process.")
def test_two_processes_serve_under_a_path_on_loopback_and_stop_together(app_browser):
    with serving(SAMPLE, processes=2, prefix="class/trees") as (process, url):
        assert urlsplit(url).path == "/class/trees/"
        for rows in (2, 3, 4):
            with App(app_browser, url.removesuffix("/")) as app:
                assert app.open("rows=9").choose("rows", rows).last == rows
        parent = psutil.Process(process.pid)
        assert len(parent.children()) == 2
        assert [connection.laddr.ip for connection in parent.net_connections()] == ["127.0.0.1"]
        process.terminate()
        assert process.stdout.read() == ""  # it ends only when both workers have


def test_a_page_that_loads_too_slowly_for_its_session_still_stays_on_this_server(blank):
    blank.page.route("**/panel.min.js*", lambda route: (time.sleep(5), route.continue_()))
    with serving(SAMPLE) as (_, blank.url):
        assert blank.open("rows=4").last == 4


def test_a_visitor_who_leaves_is_forgotten_and_their_work_stops(app_browser):
    watch = """
from explorer.app import guest
class Watched(guest.Queued):
    def run(self, give_way):
        super().run(give_way)
        if self.visitor.newest == guest.GONE:
            print("stopped", len(self.visitor.screens), self.visitor.budget.kept, flush=True)
guest.Queued = Watched
"""
    with serving(SAMPLE + watch) as (process, url):
        with App(app_browser, url) as app:
            app.open().page.locator("[name=mood]").select_option("slow")
            app.page.wait_for_selector('#progress[style*="--done"]')
        # The slow screen would hold on to the visitor for longer than this.
        patience = threading.Timer(45, process.terminate)
        patience.start()
        assert process.stdout.readline() == "stopped 0 0\n"
        patience.cancel()


def status(port, path="/", **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def page_token(port, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/?data=iris", headers=headers)
        page = connection.getresponse().read().decode()
    return page, re.findall(r'"token":"([^"]+)"', page)[0]


def upgrade(port, host, origin):
    handshake = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
        "Sec-WebSocket-Protocol": f"bokeh, {page_token(port)[1]}",
    }
    return status(port, "/ws", Host=host, Origin=origin, **handshake)


@pytest.fixture(scope="module")
def port():
    with serving(origins=["example.edu"]) as (_, url):
        yield urlsplit(url).port


def test_the_server_answers_only_to_its_own_names(port):
    for host in (f"localhost:{port}", f"127.0.0.1:{port}", "example.edu", "localhost:8000"):
        assert status(port, Host=host) == 200
    for host in ("other.example", f"other.example:{port}", "localhost.other.example"):
        for path in ("/", "/static/js/bokeh.min.js", "/autoload.js", "/metadata"):
            assert status(port, path, Host=host) == 403
        assert upgrade(port, host, f"http://{host}") == 403
        assert upgrade(port, f"127.0.0.1:{port}", f"http://{host}") == 403
    assert upgrade(port, f"localhost:{port}", f"http://localhost:{port}") == 101
    assert upgrade(port, f"localhost:{port}", "http://localhost:8000") == 403
    assert upgrade(port, "example.edu", "https://example.edu") == 101
    assert upgrade(port, f"127.0.0.1:{port}", "https://example.edu") == 101


def test_no_cookie_or_header_goes_into_the_page(port):
    page, token = page_token(port, Cookie="login=" + "p4ss" * 1700, Authorization="p4ss")
    assert "p4ss" not in page + str(get_token_payload(token))
    assert len(token) < 400


def test_importing_and_serving_leave_the_interpreter_as_it_was():
    code = f"""
import functools, gc, importlib, pkgutil, signal, sys, threading
import numpy
def state():
    return (
        sys.getswitchinterval(), sys.getrecursionlimit(), gc.get_freeze_count(), gc.get_threshold(),
        dict(vars(functools.cached_property)), numpy.geterr(),
    )
before = state()
import explorer.app
for module in pkgutil.walk_packages(explorer.app.__path__, "explorer.app."):
    importlib.import_module(module.name)
assert (state(), threading.active_count()) == (before, 1)
from tornado.ioloop import IOLoop
IOLoop.current().call_later(0.1, signal.raise_signal, signal.SIGINT)
explorer.app.serve(port={free_port()}, browser=False)
assert state() == before
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
