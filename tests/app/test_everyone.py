"""Every workspace, for every visitor: screen sizes, themes, the keyboard and idle clicking."""

import os
import random
from urllib.parse import urlencode

import pytest

from explorer.app.screen import WORKSPACES
from tests.app.test_layout import resize
from tests.app.test_own import PLOTS, send
from tests.covering import THOROUGH, in_turn

CLICKS = int(os.environ.get("WALK_CLICKS", 40 if THOROUGH else 12))  # in each workspace
SEED = os.environ.get("WALK_SEED", "")

FAULTS = """() => {
    const faults = [], {player, address: link} = explorer;
    const shown = selector => [...document.querySelectorAll(selector)].filter(
        element => element.checkVisibility());
    for (const card of shown(".stage .card")) {
        const body = [...card.children].filter(part => !part.matches("h2, header"));
        const filled = part => part.innerText?.trim() || part.matches("svg, img")
            || part.querySelector("svg, img, .picture");
        const bare = [...card.childNodes].some(node => node instanceof Text && node.data.trim());
        if (body.length && !bare && !body.some(filled))
            faults.push(`blank card: ${card.innerText}`);
    }
    for (const {element} of player.stage.figures.values()) {
        if (element.checkVisibility() && Math.min(element.clientWidth, element.clientHeight) < 12)
            faults.push(`squashed figure: ${element.parentNode.dataset.figure}`);
    }
    if (!shown(".stage > *").length) faults.push("blank stage");
    for (const input of shown("#controls [name]:not(form *, :disabled)")) {
        if (!(input.name in link) || (input.type === "radio" && !input.checked)) continue;
        const value = input.type === "checkbox" ? `${input.checked}`
            : input.dataset.stops?.split("|")[input.value] ?? input.value;
        const wanted = link[input.name];
        if (value !== wanted && +value !== +wanted)
            faults.push(`${input.name} shows ${value}, but the link says ${wanted}`);
    }
    const ids = [...document.querySelectorAll("[id]")].map(element => element.id);
    faults.push(...ids.filter((id, i) => ids.indexOf(id) < i).map(id => `two elements are #${id}`));
    for (const note of shown(".note.error"))
        if (note.innerText.includes("went wrong")) faults.push(note.innerText);
    const {scrollWidth, scrollHeight} = document.documentElement;
    if (scrollWidth > innerWidth) faults.push("the page scrolls sideways");
    if (innerWidth > 900 && scrollHeight > innerHeight) faults.push("the page scrolls");
    return faults;
}"""

# What the figures hold and what the narration says, in few words.
PICTURE = """() => {
    const {stage, part} = explorer.player, sizes = {};
    for (const [slot, figure] of stage.figures)
        for (const source of figure.sources.filter(({name}) => !name.endsWith(":lit")))
            sizes[`${slot}.${source.name}`] = source.get_length() ?? 0;
    return [part.narration.innerText, sizes];
}"""

TARGETS = """
    :is(#controls, main) :is(
        button, select, summary, a[href^="?"], [role=button], [data-set], [data-seek],
        [data-figure], input:not([type=file], [type=text], [type=number])
    ):not(:disabled, [data-part=play]):visible"""


STATES = [
    "sharpener=fern&step=2&probe=0,0",
    "sharpener=trunk&data=three-classes&step=1&detail=search",
    "sharpener=boosting&rounds=5&step=2",
    "sharpener=boosting&data=hill&rounds=5&step=2&tab=round",
    "sharpener=null&data=penguins&columns=all&pivot=oblique&step=1&tab=python",
    "data=spiral&step=last",
    "conditioner=bagging&members=12&step=last&detail=search&shade=doubt",
    "conditioner=bagging&members=3&member=1&step=2",
    "data=xor&turn=L&cuts=x>=0&reveal=true",
    "data=weather&turn=root",
    "data=moons&paint=true",
    "view=compare&left-preset=random-forest&right-preset=adaboost&members=5&rounds=5",
    "view=compare&part=atlas&rows=50",
    *(f"view=bits&part={part}" for part in ("stripes", "trees", "study", "forest")),
    "view=bits&part=curve&data=moons&rows=100",
    "view=learn&tour=entropy",
]


def assert_tab_reaches_every_control_and_shows_where_it_is(app):
    app.page.evaluate("""() => {
        window.unreached = new Set([...document.querySelectorAll(`button, select, summary,
            a[href], input:not([type=radio]), [data-click], [data-drag], [role=button]`)]
            .filter(element => element.checkVisibility() && !element.disabled)
            .filter(element => !element.closest(".absent")));
        window.unmarked = [];
        document.addEventListener("focusin", ({target}) => {
            unreached.delete(target);
            const faces = [target, target.nextElementSibling ?? target, target.parentNode];
            if (faces.every(face => getComputedStyle(face).outlineStyle === "none"))
                unmarked.push(target);
        });
    }""")
    for _ in range(40):
        for _ in range(10):
            app.page.keyboard.press("Tab")
        if not app.page.evaluate("unreached.size"):
            break
    missed = "[...unreached, ...unmarked].map(element => element.outerHTML.slice(0, 200))"
    assert app.page.evaluate(missed) == []
    assert app.page.evaluate("document.getAnimations().length") == 0


@pytest.mark.parametrize("view", WORKSPACES)
def test_a_workspace_takes_the_keyboard_fits_each_size_and_passes_axe_in_both_themes(app, view):
    app.page.emulate_media(reduced_motion="reduce")
    assert_tab_reaches_every_control_and_shows_where_it_is(app.open(f"view={view}&step=3"))
    for size in [(1920, 1080), (820, 1180), (1366, 768)]:
        assert resize(app, size).page.evaluate(FAULTS) == [], size
    for menu in ("Export", "Share"):
        assert app.press("Theme").press(menu).grave_findings() == []


@pytest.mark.parametrize("link", STATES)
def test_the_other_main_states_fit_and_pass_axe_in_both_themes(app, link):
    for theme in in_turn(["dark", "light"], STATES.index(link)):
        app.open(f"{link}&theme={theme}")
        assert app.page.evaluate(FAULTS) + app.grave_findings() == []


def test_the_upload_preview_passes_axe_in_both_themes(app):
    for theme in ("light", "dark"):
        assert send(app.open(f"theme={theme}"), PLOTS).grave_findings() == []


@pytest.mark.parametrize(
    "link",
    [*(f"view={view}" for view in WORKSPACES), "conditioner=bagging", "view=learn&tour=entropy"],
)
def test_a_saved_page_ends_as_the_served_one_does(app, blank, tmp_path, link):
    served = app.open(f"{link}&step=last").page.evaluate(PICTURE)
    name, content = app.download("Stand-alone page (HTML)")
    assert len(content) < 4_000_000
    (tmp_path / name).write_bytes(content)
    blank.context.set_offline(True)
    blank.open(tmp_path / name).page.keyboard.press("End")
    assert blank.settle().page.evaluate(PICTURE) == served
    assert blank.page.evaluate(FAULTS) == []


def test_a_workspace_looks_the_same_whichever_came_before(app):
    def figures():
        app.page.mouse.move(0, 0)
        slots = app.settle().page.locator("[data-figure]:visible").all()
        return [slot.screenshot() for slot in slots]

    fresh = {view: (app.open(f"view={view}", figures=False), figures())[1] for view in WORKSPACES}
    app.open("data=weather&x=outlook&sharpener=trunk&step=2")
    for view in ("stream", "compare", "bits", "learn", "stream"):
        app.press(WORKSPACES[view][0])
        assert app.page.evaluate(FAULTS) == []
        assert figures() == fresh[view], view


def poke(app, chance):
    """Use one thing on the page, chosen by chance."""
    targets = app.page.locator(TARGETS)
    target = targets.nth(chance.randrange(targets.count()))
    kind = target.evaluate("element => element.dataset.figure ? 'figure' : element.type")
    if kind == "select-one":
        allowed = target.evaluate("s => [...s].filter(o => !o.disabled).map(o => o.value)")
        target.select_option(chance.choice(allowed))
    elif kind == "range":
        # A few stops either way, so that the walk seldom asks for minutes of work.
        value, most = target.evaluate("input => [+input.value, +input.max]")
        target.fill(str(min(max(value + chance.randint(-3, 2), 0), most)))
    elif kind == "figure":
        box = target.bounding_box()
        x, y = (box[side] * chance.uniform(0.2, 0.8) for side in ("width", "height"))
        app.page.mouse.click(box["x"] + x, box["y"] + y)
    else:
        target.dispatch_event("click")
    app.settle(slow_panels=False).page.keyboard.press("Escape")


@pytest.mark.parametrize("view", WORKSPACES)
def test_a_random_walk_breaks_nothing_and_ends_where_its_link_leads(app, view):
    chance = random.Random(view + SEED)
    app.open(f"view={view}")
    for _ in range(CLICKS):
        poke(app, chance)
        if chance.random() < 0.3:
            app.page.evaluate("step => explorer.player.seek(step)", chance.randint(0, app.last))
        assert app.page.evaluate(FAULTS) + app.problems == [], app.link
    sentence, sizes = app.settle().page.evaluate(PICTURE)
    if (link := app.link).get("data") == "painted":
        return  # a visitor's own points are not in the link
    app.open(urlencode(link), figures=False)
    fresh_sentence, fresh_sizes = app.settle().page.evaluate(PICTURE)
    assert fresh_sentence == sentence, link
    # What a click added, such as a probe, is not in the link; all that is must agree.
    assert {name: size for name, size in fresh_sizes.items() if size}.items() <= sizes.items(), link
