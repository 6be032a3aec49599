// The served page: keeps the link, asks for screens, and calls their actions.

const byId = (id) => document.getElementById(id);
const parseLink = (query) => Object.fromEntries(new URLSearchParams(query));
const spellLink = (link) => `?${new URLSearchParams(link)}`.replaceAll("%2C", ",");
// These go along from one workspace to the next.
const PAGE_KEYS = ["theme", "hide", "embed", "present"];

class Page {
  constructor() {
    this.link = parseLink(location.search); // what is wanted
    this.shown = null; // the answer that is on the screen
    this.visited = {}; // by view, its last link
    this.queues = new Map(); // by action, the calls that wait for the one under way
    this.writes = []; // when the address last changed
    this.busy = this.filling = this.asking = 0;
    document.adoptedStyleSheets = [(this.hiding = new CSSStyleSheet())];
    this.wire = new Wire((share) => byId("progress").style.setProperty("--done", share), () => this.lost());
    this.player = new Player(byId("player"), {
      act: (...call) => this.act(...call),
      moved: () => this.remember(),
      switched: (name, value) => this.change({ [name]: value }, false),
    });
    theme.set(this.link.theme);
    window.onpopstate = () => spellLink(this.address) !== location.search && this.open(parseLink(location.search));
  }

  // The link to what is on the screen now.
  get address() {
    const { step, ...link } = this.shown?.link ?? this.link;
    return this.step > 0 || (this.step === 0 && this.player.reel?.start) ? { ...link, step: this.step } : link;
  }

  // -1 while a finished model stands in for a run whose steps are still to come.
  get step() {
    const { player } = this;
    return player.reel?.start === -1 && player.last === 0 ? -1 : player.step;
  }

  // Browsers limit how often the address may change, and playing would pass that limit.
  remember() {
    if (this.writing || !this.shown) return;
    const write = () => {
      this.writing = null;
      this.writes = [...this.writes.slice(-39), performance.now()];
      history.replaceState(null, "", spellLink(this.address));
    };
    const hurried = this.writes.length === 40 && performance.now() < this.writes[0] + 30_000;
    if (hurried || this.player.playing) this.writing = setTimeout(write, 500);
    else this.writing = setTimeout(write, 60); // it takes a while, so the picture goes first
  }

  change(changes, redraw = true) {
    const changed = (link) => Object.fromEntries(Object.entries({ ...link, ...changes }).filter(([, value]) => value !== ""));
    const { step, ...link } = this.link;
    if (!redraw) {
      this.link = changed(this.link);
      Object.assign(this.meanwhile, changes);
      if (this.shown) this.shown.link = changed(this.shown.link);
      return this.remember();
    }
    // Someone looking at a finished model wants to see what the change does to it.
    const { player } = this;
    const finished = player.step > 0 && player.step === player.last;
    return this.open(changed(player.reel?.narration.length > 1 ? { ...link, step: finished ? "last" : `${player.step}` } : link));
  }

  go(link) {
    const kept = Object.entries(this.link).filter(([key]) => PAGE_KEYS.includes(key));
    this.player.play(false);
    return this.open({ ...link, ...Object.fromEntries(kept), ...link }, { push: true });
  }

  open(link, how = {}) {
    this.link = link;
    this.meanwhile = {}; // changes that need no redrawing, made while this request is under way
    const turn = ++this.asking;
    return (this.opening = this.work(async () => {
      // After a while, the old picture fades to say that it no longer matches the controls.
      const { classList } = this.player.stage.element;
      const fading = setTimeout(() => classList.add("stale"), 700);
      const reply = await this.wire.ask({ link, ...this.context() });
      clearTimeout(fading);
      if (turn !== this.asking) return;
      classList.remove("stale");
      if (reply.reel) return this.show(reply, how);
      if (!this.shown && reply.error && !how.error) return this.fallBack(reply.error);
      if (reply.error) this.notify([], how.error ?? reply.error);
      if (!this.shown) return;
      this.link = this.shown.link;
      morph(byId("controls"), this.shown.controls);
      this.remember();
    }));
  }

  // With nothing on the screen to keep, a link that fails gives way to its workspace's example.
  fallBack(error) {
    const kept = Object.entries(this.link).filter(([key]) => [...PAGE_KEYS, "view"].includes(key));
    return this.open(Object.fromEntries(kept), { error });
  }

  async show(reply, { push, error }) {
    const { page, link, reel } = reply;
    Object.assign(link, this.meanwhile);
    for (const name in reel.switches) reel.switches[name] = this.meanwhile[name] ?? reel.switches[name];
    if (this.shown) this.visited[this.shown.link.view] = this.address;
    if (push && this.shown) {
      history.replaceState(null, "", spellLink(this.address));
      history.pushState(null, "", spellLink(link));
    }
    const before = this.shown;
    this.shown = reply;
    this.link = link;
    if (page.theme && !this.meanwhile.theme) theme.set(page.theme);
    document.documentElement.classList.toggle("present", page.present);
    document.documentElement.classList.toggle("embed", page.embed);
    const hidden = page.hide.split(",").filter(Boolean).map((name) => `[data-control="${CSS.escape(name.trim())}"]`);
    if (page.hide !== before?.page.hide) this.hiding.replaceSync(hidden.length ? `${hidden.join()} { display: none !important; }` : "");
    for (const tab of all(document, "[data-view]")) tab.ariaCurrent = tab.dataset.view === link.view ? "page" : null;
    welcome(link.view === "learn");
    document.title = [reel.title, "Forest Explorer"].filter(Boolean).join(" · ");
    morph(byId("controls"), reply.controls);
    morph(byId("exports"), reply.exports);
    this.notify(reply.notes, error);
    await this.player.load(reel);
    for (const name of reply.later) this.act(name, {}, { background: true });
  }

  context() {
    return { screen: this.shown?.id ?? 0, known: Object.keys(this.player.stage.pictures) };
  }

  // Calls of one action go in order. While one is under way, a drag's moves merge.
  // A `lasting` one is not given up for a newer screen.
  act(action, values, { file, background, lasting } = {}) {
    const call = { values, file, lasting, screen: background && this.shown.id };
    const queue = this.queues.get(action);
    const waiting = queue?.at(-1)?.values;
    if (values.phase === "move" && waiting?.phase === "move") {
      return void Object.assign(waiting, values, { path: [...waiting.path, ...values.path] });
    }
    if (queue) return void queue.push(call);
    const calls = [call];
    this.queues.set(action, calls);
    this.work(async () => {
      while (calls.length) {
        for (let opening; opening !== this.opening; await opening) opening = this.opening;
        await this.call(action, calls.shift());
      }
      this.queues.delete(action);
    }, background);
  }

  async call(action, { values, file, lasting, screen }) {
    const { shown, player, step } = this;
    if (!shown || (screen && screen !== shown.id)) return;
    const link = { ...this.address, step: step < 0 ? "last" : `${step}` };
    const reply = await this.wire.ask({ action, values, file, lasting, link, step, ...this.context() });
    // The request that interrupted a slow panel may be refused, and then this screen still needs it.
    if (reply.dropped && screen && shown.later.includes(action)) return void this.queues.get(action).push({ values, screen });
    if (reply.error) return this.notify([], reply.error);
    if (reply.download) download(reply.download);
    if (shown.link.view !== this.shown.link.view) return;
    if ("dialog" in reply) {
      morph(byId("dialog-body"), reply.dialog);
      byId("dialog-notes").replaceChildren();
      if (!reply.dialog) byId("dialog").close();
      else if (!byId("dialog").open) byId("dialog").showModal();
    }
    if (shown === this.shown) {
      if (reply.reel) await player.patch(reply.reel, reply.append);
      if (reply.then) this.act(reply.then, {}, { background: true });
    }
    if (reply.changes) await this.change(reply.changes, reply.redraw);
    if (reply.notes?.length) this.notify(reply.notes);
  }

  // The page's state is "busy", "filling" while only slow panels are awaited, or "ready".
  async work(job, background) {
    const count = (change) => {
      this[background ? "filling" : "busy"] += change;
      document.documentElement.dataset.state = this.busy ? "busy" : this.filling ? "filling" : "ready";
      if (!this.busy) byId("progress").style.removeProperty("--done");
    };
    count(1);
    try {
      await job();
    } finally {
      count(-1);
    }
  }

  notify(notes, error) {
    const list = byId(byId("dialog").open && error ? "dialog-notes" : "notes");
    const note = (text, kind) => {
      const element = Object.assign(document.createElement("p"), { className: `note ${kind}` });
      const close = Object.assign(document.createElement("button"), { className: "close", ariaLabel: "Dismiss" });
      close.onclick = () => element.remove();
      element.append(text, close);
      return element;
    };
    list.replaceChildren(...(error ? [note(error, "error")] : []), ...notes.map((text) => note(text, "")));
  }

  lost() {
    this.notify([], "The connection to the server is lost; it may have restarted. You can still step. Reload to carry on from this view. ");
    const reload = Object.assign(document.createElement("button"), { textContent: "Reload", className: "primary" });
    reload.onclick = () => location.reload();
    document.querySelector(".note.error .close").before(reload);
  }
}

// The first tour is on offer until the visitor has been to Learn, or has said no.
function welcome(enough) {
  try {
    if (enough) localStorage.setItem("forest-explorer-welcomed", "true");
    byId("welcome").hidden = Boolean(localStorage.getItem("forest-explorer-welcomed"));
  } catch {
    // A frame in another site's page may be denied storage; then there is no offer.
  }
}

function download({ name, content }) {
  const href = URL.createObjectURL(new Blob([fromBase64(content)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const page = (window.explorer = new Page());
page.open(page.link);
