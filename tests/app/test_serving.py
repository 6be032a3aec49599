"""The server as a process: addresses, paths, several processes, restarts and departures."""

import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from urllib.parse import urlsplit

import psutil
import pytest

from explorer.app.turns import MOST_LONG, Turns, tune_threads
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


def test_after_a_restart_the_page_says_so_and_a_reload_restores_the_view(blank):
    port = free_port()
    with serving(SAMPLE, port=port) as (_, blank.url):
        blank.open("rows=4").press("Step", 2)
    blank.page.get_by_text("The connection to the server is lost").wait_for()
    assert blank.press("Step").link["step"] == "3"
    assert blank.choose("rows", 9).last == 4
    with serving(SAMPLE, port=port), blank.page.expect_navigation():
        blank.page.get_by_role("button", name="Reload").click()
        blank.page.get_by_text("The connection").wait_for(state="detached")
        assert (blank.settle().step, blank.last, blank.notes) == (3, 4, [])


def test_a_visitor_who_leaves_is_forgotten_and_their_work_stops(app_browser):
    watch = """
import weakref
from explorer.app import page
class Watched(page.Visitor):
    def __init__(self, send):
        super().__init__(send)
        weakref.finalize(self, print, "freed", flush=True)
page.Visitor = Watched
"""
    with serving(SAMPLE + watch) as (process, url):
        with App(app_browser, url) as app:
            app.open().page.locator("[name=mood]").select_option("slow")
            app.page.wait_for_selector('#progress[style*="--done"]')
        # The slow screen would hold on to the visitor for longer than this.
        patience = threading.Timer(45, process.terminate)
        patience.start()
        assert process.stdout.readline() == "freed\n"
        patience.cancel()


def test_long_requests_beyond_the_limit_wait_and_can_still_be_given_up(monkeypatch):
    monkeypatch.setattr("explorer.app.turns.MOMENT", 0)
    turns, checks = Turns(), []

    def tire():
        checks.append(1)
        if len(checks) == 5:
            raise TimeoutError

    held = [turns.take(lambda: None) for _ in range(MOST_LONG)]
    for turn in held:
        turn.__enter__()()
    with pytest.raises(TimeoutError), turns.take(tire) as give_way:
        give_way()
    held[0].__exit__(None, None, None)
    with turns.take(tire) as give_way:
        give_way()
    assert len(checks) == 6


def test_two_visitors_can_be_inside_one_cached_property_at_once():
    tune_threads()
    together = threading.Barrier(2, timeout=10)

    class Run:
        @cached_property
        def regions(self):
            return together.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda run: run.regions, [Run(), Run()])) == [0, 1]
