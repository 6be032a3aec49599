"""Browser windows that one test hands on to the next.

A window and a loaded page cost as much as most tests do, and the site's engine far more. So a page
forgets its last visitor and starts afresh in place, by the steps that follow a load. One that has
had their text or code, or that a test has tampered with, is replaced.
With COLD=1 every test has a new window, and every `open` loads the page.
"""

import os
from urllib.parse import urlsplit

COLD = bool(os.environ.get("COLD"))
SPARE = 4  # windows that wait for a visitor
TAMPERING = ("route", "on", "once", "add_init_script", "add_script_tag", "add_style_tag")

# Gives a page that has just loaded `untouched()`.
WATCH = """() => {
    if (!window.explorer?.wire) return;
    const {wire, player} = explorer, parts = [explorer, wire, wire.line, player, player.stage];
    // What resolves a promise of the page's own has no source, and comes and goes.
    const written = value => value instanceof Function && !`${value}`.includes("[native code]");
    const methods = () => parts.flatMap(Object.values).filter(written);
    const first = methods();
    const lasting = "textarea, [type=file]:not([data-upload^=own-])";
    const note = ({target}) => target.matches(lasting) && sessionStorage.setItem("typed", "true");
    for (const type of ["input", "change"]) addEventListener(type, note, true);
    window.untouched = () => !sessionStorage.typed && !wire.lost && !wire.trouble
        && !wire.waiting.size && !explorer.queues.size && !document.querySelector("dialog[open]")
        && methods().length === first.length && methods().every(one => first.includes(one));
}"""

AFRESH = """async ([link, figures]) => {
    if (!window.untouched?.() || explorer.wire.kept.copies.size) return false;
    const {player, entries} = explorer, {stage} = player;
    player.play(false);
    await player.building;
    if (entries.writing) entries.write();
    for (const menu of document.querySelectorAll(":popover-open")) menu.hidePopover();
    document.body.tabIndex = -1;
    document.body.focus();
    document.body.removeAttribute("tabindex");
    for (const box of document.querySelectorAll("#controls, #exports, #notes")) box.innerHTML = "";
    scrollTo(0, 0);
    Object.assign(explorer, {shown: null, visited: {}, fields: new Map()});
    Object.assign(player, {ready: false, sentence: null});
    player.part.speed.value = "1";
    stage.html = entries.shown = undefined;
    if (!figures) stage.figures.forEach((one, slot) => (one.remove(), stage.figures.delete(slot)));
    history[entries.latest.size ? "pushState" : "replaceState"](null, "", `?${link}`);
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    explorer.open(explorer.address, {revisit: true});
    return true;
}"""

FORGET = """() => {
    try {
        localStorage.clear();
    } catch {} // a blank page has no storage
    if (!window.untouched?.()) return false;
    const {kept} = explorer.wire;
    for (const store of [kept.copies, kept.safe, kept.tooLarge, sessionStorage]) store.clear();
    kept.wanted = kept.shown = {};
    document.getElementById("dialog-body").replaceChildren();
    explorer.player.play(false);
    explorer.entries.writing = clearTimeout(explorer.entries.writing);
    explorer.entries.latest.clear();
    explorer.entries.writes = [];
    // The old screen is not worth laying out and painting again at the next visitor's size.
    const {stage} = explorer.player;
    for (const observer of [stage.windows, stage.layout.watcher]) observer.disconnect();
    for (const part of stage.element.children) part.style.contentVisibility = "hidden";
    document.getElementById("controls").replaceChildren();
    return true;
}"""


class Window:
    spare = ()

    @classmethod
    def take(cls, browser, url, size, options):
        kind = browser, url, options
        found = [window for window in cls.spare if window.kind == kind][-1:]
        cls.spare = [window for window in cls.spare if window not in found]
        [window] = found or [cls(browser, url, options)]
        if window.page.viewport_size != (viewport := {"width": size[0], "height": size[1]}):
            window.page.set_viewport_size(viewport)
        return window

    def __init__(self, browser, url, options):
        self.kind, self.url, self.problems = (browser, url, options), url, []
        self.context = browser.new_context(**options)
        self._new_page()
        self.lasting = True
        for name in set(TAMPERING) & set(dir(self.context)):
            self._notice(self.context, name, "lasting")

    def _new_page(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(error.stack or str(error)))
        self.page.on("console", self._heard)
        self.page.on("request", self._requested)
        self.tools = self.context.new_cdp_session(self.page)
        self.plain = True
        for name in TAMPERING:
            self._notice(self.page, name, "plain")

    def _notice(self, owner, name, flag):
        method = getattr(owner, name)

        def noticed(*arguments, **options):
            self.plain = False
            setattr(self, flag, False)
            return method(*arguments, **options)

        setattr(owner, name, noticed)

    def _heard(self, message):
        if message.type == "error":
            self.problems.append(message.text)

    def _requested(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", "localhost"):
            self.problems.append(f"Outside request: {request.url}")

    def start_afresh(self, link, figures):
        return self.plain and not COLD and self.page.evaluate(AFRESH, [link, figures])

    def leave(self, tidy):
        """Close it or, if all went well, make it as good as new for the next visitor."""
        options = self.kind[2]
        scripts = options.get("java_script_enabled", True)
        if COLD or not (tidy and scripts and self.lasting and self.context.pages == [self.page]):
            return self.context.close()
        self.context.set_offline(False)
        if self.page.evaluate(FORGET) and self.plain:
            self.tools.send("Page.resetNavigationHistory")
            self.page.mouse.move(-1, -1)
            media = dict.fromkeys(("media", "color_scheme", "reduced_motion"), "null")
            media |= {"color_scheme": "light"} | {k: options[k] for k in media if k in options}
            self.page.emulate_media(**media)
        else:
            used = self.page
            self._new_page()
            used.close()
        self.problems.clear()
        Window.spare = [*(w for w in Window.spare if w.kind[0].is_connected()), self]
        if len(Window.spare) > SPARE:
            Window.spare.pop(0).context.close()
        return None
