"""A lesson in real JupyterLab, and its saved outputs with no kernel and with no JavaScript."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from explorer.teach import course, notebooks
from tests.app.driver import free_port

LESSON = "01-entropy.ipynb"
PATIENCE = 120_000


@contextmanager
def jupyterlab(folder, home):
    """Yield a function that gives the address of a notebook."""
    port, token = free_port(), secrets.token_hex()
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        # It asks no other host for news, updates or extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    places = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    # By default it draws only the cells that are in sight.
    settings = home / "CONFIG/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | places, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            next(line for line in server.stderr if "is running at" in line)
            yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
        finally:
            server.terminate()
            server.communicate()


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)


def run_all(page, address):
    page.goto(address)
    page.get_by_text("| Idle").wait_for(timeout=PATIENCE)
    command(page, "notebook:run-all-cells")


def step_once(page):
    page.locator(".jp-OutputArea iframe").scroll_into_view_if_needed(timeout=PATIENCE)
    view = page.frame_locator(".jp-OutputArea iframe")
    expect(view.get_by_role("status")).to_contain_text("14 rows", timeout=PATIENCE)
    view.get_by_role("button", name="Step", exact=True).click()
    expect(view.get_by_role("status")).to_contain_text("gain 0.247")


def test_a_lesson_runs_and_steps_and_its_saved_view_outlives_the_kernel(app_browser, tmp_path):
    folder = tmp_path / "lessons"
    list(notebooks.write(folder))
    with jupyterlab(folder, tmp_path) as address, app_browser.new_context() as context:
        page = context.new_page()
        run_all(page, address(LESSON))
        expect(page.get_by_text("✗ Not yet.")).to_have_count(
            len(course.units()["entropy"].exercises)
        )
        why = page.get_by_text("It is a fair coin, and no guess").locator("visible=true")
        expect(why).to_have_count(0)
        page.locator("summary", has_text="6 A and 6 B").click()
        expect(why).to_have_count(1)
        step_once(page)

        command(page, "docmanager:save")
        command(page, "notebook:shutdown-kernel")
        page.reload()
        step_once(page)

    cells = json.loads((folder / LESSON).read_text("utf-8"))["cells"]
    [view] = [
        "".join(c["outputs"][0]["data"]["text/html"])
        for c in cells
        if "ex.show" in str(c["source"])
    ]
    with app_browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(view)
        assert page.locator("img:visible").bounding_box()["height"] > 100
