"""Starting the server and Chromium, and using the app as a visitor does.

To look at a link: python -m tests.app.driver "view=grow&step=3" picture.png [WIDTH HEIGHT]
"""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.app.windows import WATCH, Window
from tests.covering import THOROUGH
from tests.site.hosting import built, hosted

# Chromium would start processes to draw each window's toolbar, and one to spare. Only one list
# of features counts, so the last three lines repeat Playwright's.
UNUSED = """
    InitialWebUI WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay MediaRouter NetworkTimeServiceQuerying
    OptimizationHints PaintHolding PreconnectToSearch ThirdPartyStoragePartitioning
"""
FLAGS = ["--disable-gpu", f"--disable-features={','.join(UNUSED.split())}"]
SAMPLE = "import tests.app.sample as sample; sample.install()"
ROOT = Path(__file__).parents[2]

# Bokeh's own promise, `ready`, is sometimes never kept, so this watches what it has yet to paint.
PAINTED = """async () => {
    const plots = [...explorer.player.stage.figures.values()].flatMap(one => [...one.plots()]);
    const due = plot => plot._invalidate_all || plot._invalidated_painters.size;
    for (let frames = 0; frames < 60; frames++) {
        await new Promise(requestAnimationFrame);
        await new Promise(done => setTimeout(done));
        if (!plots.some(plot => due(plot) && plot.el.checkVisibility())) return;
    }
}"""
# It listens, as polling would make the browser draw a frame for each look.
SETTLED = """async (states) => {
    while (!states.includes(document.documentElement?.dataset.state)) {
        await new Promise(changed => new MutationObserver((_, me) => changed(me.disconnect()))
            .observe(document, {subtree: true, attributeFilter: ["data-state"]}));
    }
    await (PAINTED)();
    return true;
}""".replace("PAINTED", PAINTED)

# Each of axe's rules has one impact, so the others need not run.
GRAVE = """async () => {
    const grave = ({impact}) => ["serious", "critical"].includes(impact);
    const lesser = axe._audit.rules.filter(rule => rule.impact && !grave(rule));
    const rules = Object.fromEntries(lesser.map(({id}) => [id, {enabled: false}]));
    return (await axe.run({rules, resultTypes: ["violations"]})).violations.filter(grave);
}"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(before="", **options):
    """Yield a server's process and its URL. `before` is Python to run in it first."""
    options = {"port": free_port(), "browser": False} | options
    code = f"{before}\nfrom explorer.app import serve\nserve(**{options!r})"
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            words = process.stdout.readline().split()
            yield process, next(word for word in words if word.startswith("http"))
        finally:
            process.terminate()


@contextmanager
def running(before="", **options):
    with serving(before, **options) as (_, url):
        yield url


def served(sample=False):
    return running(SAMPLE * sample)


@contextmanager
def published(sample=False):
    with TemporaryDirectory() as folder:
        if sample:
            code = f"{SAMPLE}; import tests.app.sample_site as site; site.build({folder!r})"
            subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
        with hosted(folder if sample else built()) as url:
            yield url


HOSTS = {"served": served, "site": published}


_OPEN = []


@contextmanager
def chromium(*flags):
    if _OPEN:  # Playwright cannot start twice in one thread
        yield _OPEN[0]
        return
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Browser tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])
        _OPEN.append(browser)
        try:
            yield browser
        finally:
            _OPEN.clear()
        browser.close()


class App:
    """A visitor. On leaving, they hand their window on to the next: see windows.py."""

    def __init__(self, browser, url="", size=(1366, 768), **options):
        self.url = url
        self.window = Window.take(browser, url, size, options)
        self.context, self.page = self.window.context, self.window.page
        self.problems = self.window.problems

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        problems = list(self.problems)
        self.window.leave(tidy=not (kind or problems))
        assert not problems, problems

    def open(self, link="", figures=True):
        """Open a query such as "view=grow&step=3", or the `Path` of a saved page.

        A page that is loaded already starts afresh in place, keeping its `figures` or not.
        """
        same = self.page is self.window.page and self.url == self.window.url
        quick = same and isinstance(link, str) and (figures or not THOROUGH)
        if quick and self.window.start_afresh(link, figures):
            return self.settle()
        return self.load(link)

    def load(self, link=""):
        """Open it as `open` does, but always by loading the page."""
        self.page.goto(link.as_uri() if isinstance(link, Path) else f"{self.url}?{link}")
        self.settle().page.evaluate(WATCH)
        return self

    def reload(self):
        self.page.wait_for_function("!explorer.writing")
        self.page.reload()
        self.settle().page.evaluate(WATCH)
        return self

    def back(self):
        """Press the browser's Back button."""
        self.page.evaluate("""() => new Promise((arrived) => {
            addEventListener("popstate", () => arrived());
            history.back();
        })""")
        return self.settle()

    def settle(self, slow_panels=True):
        """Wait until every request is answered and the answer is painted."""
        states = ["ready"] if slow_panels else ["ready", "filling"]
        self.page.wait_for_function(SETTLED, arg=states, timeout=180_000)
        return self

    def press(self, name, times=1):
        """Click the button, or else the link, of this accessible name."""
        target = self.page.get_by_role("button", name=name, exact=True)
        target = target.or_(self.page.get_by_role("link", name=name, exact=True))
        for _ in range(times):
            target.first.click()
        return self.settle()

    def choose(self, name, value):
        """Set the control for a link key, as a link would spell the value."""
        value = str(value).lower() if value is None or isinstance(value, bool) else str(value)
        inputs = self.page.locator(f':is(input, select)[name="{name}"]')
        inputs.first.evaluate("""input => {
            for (let up = input; (up = up.parentElement.closest("details")); ) up.open = true;
        }""")
        if (listed := inputs.filter(has=self.page.locator(f'[value="{value}"]'))).count():
            inputs = listed  # the shapes and the tables are two controls for one key
        kind = inputs.first.evaluate("input => input.type")
        if kind == "radio":
            inputs.and_(self.page.locator(f'[value="{value}"]')).click()
        elif kind == "checkbox":
            inputs.set_checked(value == "true")
        elif kind == "select-one":
            inputs.select_option(value)
        elif kind == "range":
            inputs.fill(str(inputs.get_attribute("data-stops").split("|").index(value)))
        else:
            inputs.fill(value)
            inputs.blur()
        return self.settle()

    def seek(self, step):
        self.page.get_by_label("Position in the run").fill(str(step))
        return self.settle()

    def place(self, slot, x, y):
        """Return where on the page a figure draws the point (x, y)."""
        return self.page.evaluate(
            """([slot, x, y]) => {
                const [plot] = explorer.player.stage.figures.get(slot).plots();
                const {left, top} = plot.el.getBoundingClientRect();
                return [left + plot.frame.x_scale.compute(x), top + plot.frame.y_scale.compute(y)];
            }""",
            [slot, x, y],
        )

    def hover(self, slot, x, y):
        self.page.mouse.move(*self.place(slot, x, y))
        return self.settle()

    def click(self, slot, x, y):
        self.page.mouse.click(*self.place(slot, x, y))
        return self.settle()

    def drag(self, slot, start, end):
        self.page.mouse.move(*self.place(slot, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.place(slot, *end), steps=5)
        self.page.mouse.up()
        return self.settle()

    def download(self, name):
        """Press a button of the Export menu, and return the file's name and bytes."""
        if not self.page.locator("#export").is_visible():
            self.press("Export")
        with self.page.expect_download() as pending:
            self.press(name)
        return pending.value.suggested_filename, pending.value.path().read_bytes()

    def upload(self, field, name, content):
        """Give a file to an input. It goes by the disk, which is far quicker for megabytes."""
        with TemporaryDirectory() as folder:
            (file := Path(folder, name)).write_bytes(content)
            field.set_input_files(file)
            return self.settle()

    def grave_findings(self):
        """Return what axe finds that is serious or critical."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate(GRAVE)
        return [(rule["id"], [node["html"][:200] for node in rule["nodes"][:3]]) for rule in found]

    def rows(self, table):
        """Return the columns that Bokeh is drawing now for "slot.source"."""
        return self.page.evaluate(
            """([slot, name]) => {
                const {data} = explorer.player.stage.figures.get(slot).models.get(name);
                const plain = cell => ArrayBuffer.isView(cell) ? Array.from(cell) : cell;
                return Object.fromEntries(Object.entries(data).map(([k, v]) => [k, v.map(plain)]));
            }""",
            table.split(".", 1),
        )

    def panel(self, name):
        return self.page.locator(f'[data-panel="{name}"]')

    @property
    def narration(self):
        return self.page.get_by_role("status").inner_text()

    @property
    def step(self):
        return self.page.evaluate("explorer.player.step")

    @property
    def last(self):
        return self.page.evaluate("explorer.player.last")

    @property
    def notes(self):
        return self.page.locator(".note").all_inner_texts()

    @property
    def link(self):
        """The values in the address bar."""
        self.page.wait_for_function("!explorer.writing")
        return dict(parse_qsl(self.page.evaluate("location.search")[1:]))


if __name__ == "__main__":
    link, picture, *size = sys.argv[1:]
    with running() as url, chromium() as browser:
        app = App(browser, url, tuple(map(int, size)) or (1366, 768)).open(link)
        app.page.screenshot(path=picture, full_page=True)
        print(*app.notes, *app.problems, sep="\n")
