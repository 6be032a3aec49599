"""Own data in Chromium: from choosing a file to the painted model, refusals, and the brush."""

from time import perf_counter

import numpy as np

from benchmarks.reading import mixed
from benchmarks.timing import header, ms, row
from tests.app.driver import App, chromium, running


def learnable(rows):
    """Fifteen mixed columns, whose class follows three of them, with noise."""
    frame = mixed(rows)
    noise = np.random.default_rng(1).normal(0, 10, rows)
    signal = frame["measure_0"] + frame["measure_2"] + 20 * (frame["group_1"] == "group 0") + noise
    return frame.assign(**{"class": np.where(signal > 105, "yes", "no")})


def timed(app, job):
    start = perf_counter()
    job()
    app.settle(slow_panels=False)
    return perf_counter() - start


def sent(app, content):
    """Time from the moment that the page has the file: handing it over is Playwright's work."""
    field = app.page.locator('[data-upload="own-upload"]')
    field.evaluate("field => field.onchange = () => window.chosen = performance.now()")
    field.set_input_files({"name": "table.csv", "mimeType": "text/csv", "buffer": content})
    return app.settle(slow_panels=False).page.evaluate("performance.now() - chosen") / 1000


def main():
    with running() as url, chromium() as browser, App(browser, url) as app:
        sent(app.open("view=grow"), b"x,y\n1,a\n2,b")  # so that imports are not timed
        use = app.page.get_by_role("button", name="Use this table")
        stages = "File to preview", "Use to painted model", "Together", "Then, all steps and panels"
        header("15 mixed columns", "Rows", *stages)
        for name, link, rows in (
            ("Grow as it opens (depth 4)", "view=grow", 500),
            ("Grow as it opens (depth 4)", "view=grow", 50_000),
            ("Grow, until pure", "view=grow&data=moons", 50_000),
            ("Compare as it opens", "view=compare", 50_000),
            ("Stream", "view=stream", 50_000),
            ("Bits", "view=bits", 50_000),
        ):
            first = sent(app.open(link), learnable(rows).to_csv(index=False).encode())
            second = timed(app, use.click)
            rest = timed(app, app.settle)
            row(name, f"{rows:,}", *map(ms, (first, second, first + second, rest)), *app.notes)

        header("Refusing", "MB", "Time")
        app.open("view=grow")
        for name, content in (
            ("A file over 25 MB", b"1,a\n" * 6_300_000),
            ("200,001 rows of 2 columns", b"x,y" + b"\n1,a" * 200_001),
            ("200,001 rows of 15 columns", mixed(200_001).to_csv(index=False).encode()),
            ("501 columns", (b"1," * 500 + b"a\n") * 24_000),
        ):
            time = sent(app, content)
            assert "limit" in app.notes[0]
            row(name, f"{len(content) / 1e6:.1f}", ms(time))

        header("Painting on 300 points", "Click to the new model")
        for name, link in (("Tree", ""), ("100 members", "&conditioner=bagging&members=100")):
            app.open(f"view=grow&data=moons&paint=true{link}")
            times = []
            for x in np.linspace(-0.5, 0.5, 7):
                place, start = app.place("easel-0", x, 0), perf_counter()
                app.page.mouse.click(*place)
                app.settle()
                times.append(perf_counter() - start)
            row(name, ms(np.median(times)))
