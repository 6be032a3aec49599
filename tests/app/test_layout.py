"""Every screen can be read on a monitor, a small laptop, a projector and a phone.

With PICTURES=folder, each screen is checked at every size and saved there, to be looked at.
The tours' pages are checked in the same way by test_tours.py, which opens them anyway.
"""

import os
import re
from pathlib import Path
from zlib import crc32

import pytest

from tests.app.driver import App
from tests.covering import in_turn

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")
PICTURES = os.environ.get("PICTURES")
SIZES = {"monitor": (1920, 1080), "laptop": (1366, 625), "phone": (390, 844)}
SIZES["projector"] = 1024, 768
FIRST_TABS = "explorer.player.switches.front && explorer.player.set('front', '')"

SCREENS = [
    "step=2",
    "step=last&probe=0,0",
    "data=spiral&step=last",
    "data=penguins&columns=all&step=3",
    "data=hill&step=2",
    "data=auto_mpg&x=horsepower&y=mpg&depth=2&step=2",
    "data=sine&sharpener=boosting&rounds=10&step=3",
    "data=sine&conditioner=bagging&members=20&depth=3&step=5",
    "data=jump&paint=true",
    "sharpener=gradient-boosting&rounds=3&data=iris&round=2&tree=3&step=1",
    "sharpener=gradient-boosting&shape=fern&rounds=12&data=glass&step=10",
    "sharpener=fern&step=last",
    "sharpener=trunk&data=penguins&columns=all&step=2",
    "sharpener=trunk&data=glass&columns=all&step=last",
    "sharpener=boosting&rounds=10&step=3",
    "sharpener=gradient-boosting&rounds=8&probe=0.2,0.3&step=3",
    "conditioner=bagging&members=20&step=last",
    "data=xor&turn=L&cuts=x>=0&uncut=leaf&reveal=true",
    "data=moons&paint=true",
    "view=compare",
    "view=compare&left-preset=random-forest&right-preset=adaboost&members=5&rounds=5",
    "view=compare&part=atlas&rows=50",
    "view=evaluate&step=last",
    "view=evaluate&data=auto_mpg&vary=alpha&step=2",
    "view=evaluate&part=variance",
    "view=evaluate&part=variance&data=moons&rows=100&depth=3",
    "view=evaluate&part=mistakes",
    "view=evaluate&part=mistakes&data=glass&depth=3",
    "view=evaluate&part=mistakes&data=hill",
    "view=evaluate&part=features&decoy=true",
    "view=evaluate&part=features&data=mushroom&step=1",
    "view=stream&step=12",
    "view=stream&data=moons&rows=2000&tab=evaluation",
    "view=stream&data=moons&rows=2000&tab=promise",
    *(f"view=bits&part={part}" for part in ("follow", "stripes", "trees", "study", "forest")),
    "view=bits&part=curve&data=moons&rows=100",
    "view=learn",
    "view=learn&practice=your-models&numbers=1",
    "view=learn&part=worksheet",
]


def resize(app, size):
    if app.page.viewport_size != (viewport := {"width": size[0], "height": size[1]}):
        app.page.set_viewport_size(viewport)
    return calm(app)


def calm(app):
    """Wait for the layout, which follows its observers by a frame, and then for the pictures."""
    app.page.evaluate(
        "async () => { for (const _ of '123') await new Promise(requestAnimationFrame) }"
    )
    return app.settle()


def faults_in_every_tab(app, name, least=11):
    found = app.page.evaluate(LEGIBILITY, least)
    if PICTURES:
        app.page.screenshot(path=Path(PICTURES, re.sub(r"\W+", "-", name) + ".png"), full_page=True)
    behind = app.page.locator(".folders [aria-current=false]")
    for front in behind.evaluate_all("tabs => tabs.map(tab => tab.dataset.set.split('=')[1])"):
        app.page.evaluate("front => explorer.player.set('front', front)", front)
        found += calm(app).page.evaluate(LEGIBILITY, least)
    return [f"{name.split()[-1]}: {fault}" for fault in dict.fromkeys(found)]


def faults_at(app, link, sizes):
    faults = []
    for name in sizes:
        app.page.evaluate(FIRST_TABS)
        if large := name == "projector":
            app.page.evaluate("explorer.shown.page.present || explorer.change({present: 'true'})")
            app.page.mouse.move(500, 0)  # away from the side bar, which opens under the pointer
        resize(app, SIZES[name])
        faults += faults_in_every_tab(app, f"{link} {name}", 16 if large else 11)
    return "\n".join(faults)


def sizes_for(link, *groups):
    """Return, of each group of sizes, the one whose turn it is."""
    turn = crc32(link.encode())
    turns = [in_turn(group, turn >> i) for i, group in enumerate(groups)]
    return [*SIZES] if PICTURES else [size for sizes in turns for size in sizes]


def large_and_tight(link):
    return sizes_for(link, ["monitor", "laptop"], ["phone", "projector"])


# In order of size, as a figure is made anew when the size of type changes.
@pytest.mark.parametrize("link", sorted(SCREENS, key=large_and_tight))
def test_a_screen_is_legible_at_every_size(app_browser, server, link):
    sizes = large_and_tight(link)
    with App(app_browser, server, SIZES[sizes[0]]) as app:
        app.page.emulate_media(reduced_motion="reduce")
        faults = faults_at(app.open(link), link, sizes)
        assert not faults, faults
