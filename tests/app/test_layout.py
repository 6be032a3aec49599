"""Every screen can be read on a monitor, a small laptop, a projector and a phone.

With PICTURES=folder, each screen is checked at every size and saved there, to be looked at.
"""

import os
import re
from pathlib import Path
from zlib import crc32

import pytest

from explorer.teach.course import units
from tests.app.driver import App
from tests.covering import in_turn

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")
PICTURES = os.environ.get("PICTURES")
SIZES = {"monitor": (1920, 1080), "laptop": (1366, 625), "phone": (390, 844)}
SIZES["projector"] = 1024, 768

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
TOUR_PAGES = {
    f"view=learn&tour={unit.name}&page={number}": page
    for unit in units().values()
    for number, page in enumerate(unit.pages.values(), 1)
}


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


def sizes_for(link):
    """A screen takes turns at a large size and a tight one, and a tour's page at all of them."""
    every, turn = [*SIZES], crc32(link.encode())
    if PICTURES:
        return every
    if link in TOUR_PAGES:
        return in_turn(every, turn)
    return in_turn(every[:2], turn) + in_turn(every[2:], turn // 2)


@pytest.fixture
def app(app_browser, server, link):
    with App(app_browser, server, SIZES[sizes_for(link)[0]]) as app:
        app.page.emulate_media(reduced_motion="reduce")
        yield app


# In order of size, as a figure is made anew when the size of type changes.
@pytest.mark.parametrize("link", sorted([*SCREENS, *TOUR_PAGES], key=sizes_for))
def test_a_screen_is_legible_at_every_size(app, link):
    sizes = sizes_for(link)
    app.open(link + "&present=true" * (sizes == ["projector"]))
    if page := TOUR_PAGES.get(link):
        stage = app.page.evaluate("explorer.player.recording.stage")
        later = {"errors"} if "turn=" in page.link else set()  # the contest, once there is a cut
        assert all(f'data-card="{name}"' in stage for name in set(page.panels) - later)
        app.page.locator(".choices .right").click()  # for the most that it ever shows
        app.page.evaluate("scrollTo(0, 0), explorer.player.seek(explorer.player.step + 1)")
    faults = []
    for name in sizes:
        app.page.evaluate("explorer.player.switches.front && explorer.player.set('front', '')")
        if large := name == "projector":
            app.page.evaluate("explorer.shown.page.present || explorer.change({present: 'true'})")
            app.page.mouse.move(500, 0)  # away from the side bar, which opens under the pointer
        resize(app, SIZES[name])
        faults += faults_in_every_tab(app, f"{link} {name}", 16 if large else 11)
    assert not faults, "\n".join(faults)
