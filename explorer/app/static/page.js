// The page: asks for screens, shows them, and calls their actions.
// It says what was touched and shows the link that comes back. The rules are in links.py.

class Page {
  constructor() {
    this.shown = null; // the answer that is on the screen
    this.wanted = null; // the request that is to replace it
    this.visited = {}; // by view, its last link
    this.fields = new Map(); // the Export menu's, as the visitor has set them
    this.queues = new Map(); // by action, the call under way and those that wait for it
    this.busy = this.filling = 0;
    document.adoptedStyleSheets = [(this.hiding = new CSSStyleSheet())];
    this.wire = new Wire((share) => byId("progress").style.setProperty("--done", share), (text) => this.lost(text));
    this.entries = new Entries((link) => this.open(link, { revisit: true }));
    this.player = new Player(byId("player"), {
      act: (...call) => this.act(...call),
      moved: () => this.remember(),
      switched: (name, value) => this.note({ [name]: value }),
    });
    byId("stop").onclick = () => this.stop();
    theme.set(this.address.theme);
  }

  // The link to what is on the screen now. It names the step, unless that is the recording's first choice.
  get address() {
    if (!this.shown) return parseLink(location.search);
    const { step, shown: { link, recording } } = this;
    return step === (recording.start ?? 0) ? link : { ...link, step: spellStep(step) };
  }

  get step() {
    return this.player.step;
  }

  get place() {
    const { step, player, shown } = this;
    if (!shown || !(player.recording?.narration.length > 1)) return null;
    return { step, ended: step < 0 || step === player.last, mark: shown.marks[step] };
  }

  get writing() {
    return this.entries.writing;
  }

  remember() {
    if (this.shown) this.entries.note(this.address, this.shown.own, this.player.playing);
  }

  // A control has set these keys. Changes that have had no answer yet go along.
  // The requests of one `drag` all start from the link at which it began, and make one entry at most.
  change(changes, drag) {
    return this.ask({ changes: { ...this.wanted?.changes, ...changes }, drag });
  }

  // The screen already shows these changes. A screen that is on its way does not, so ask again.
  note(changes) {
    if (!this.shown) return;
    const link = Object.entries({ ...this.shown.link, ...changes }).filter(([, value]) => value !== "");
    this.shown.link = Object.fromEntries(link);
    this.remember();
    if (this.wanted) this.ask({ ...this.wanted });
  }

  open(link, how = {}) {
    this.player.play(false);
    return this.ask({ open: link, ...how });
  }

  // Asking again for what is on the screen ends the work on what was to replace it.
  stop() {
    return this.open(this.shown ? this.address : { view: this.address.view }, { revisit: true });
  }

  ask(wanted) {
    this.wanted = wanted;
    return (this.opening = this.work(async () => {
      // After a while, the old picture fades to say that it no longer matches the controls.
      const { classList } = this.player.stage.element;
      const fading = setTimeout(() => classList.add("stale"), 700);
      const { link = this.address, place = wanted.changes && this.place } = wanted.drag ?? {};
      const reply = await this.wire.ask({ ...wanted, drag: undefined, link, place, ...this.context() });
      clearTimeout(fading);
      if (wanted !== this.wanted) return;
      this.wanted = null;
      classList.remove("stale");
      if (reply.recording) return this.show(reply, wanted);
      // A link that fails gives way to its workspace's example, so that no tab is ever locked.
      if (reply.error && wanted.open && !wanted.error) {
        return this.ask({ ...wanted, open: { view: wanted.open.view }, error: reply.error });
      }
      if (reply.error) this.notify([], wanted.error ?? reply.error);
      if (this.shown) morph(byId("controls"), this.shown.controls);
    }));
  }

  async show(reply, { revisit, error, drag }) {
    const { link, recording, step } = reply;
    if (this.shown) this.visited[this.shown.link.view] = this.address;
    // After a Back that failed, the browser is at an entry that is not this screen's to overwrite.
    const push = Boolean(this.shown) && !drag?.pushed && (reply.entry || !(revisit || this.entries.here));
    if (push && drag) drag.pushed = true;
    this.entries.enter(step === null ? link : { ...link, step: spellStep(step) }, reply.own, push);
    this.dress(reply);
    // Another workspace's side bar begins with its parts, which must be in view.
    if (link.view !== this.shown?.link.view) byId("controls").scrollTop = 0;
    this.shown = reply;
    this.notify(reply.notes, error);
    if (push) window.scrollTo(0, 0);
    await this.player.load(recording, step);
    document.dispatchEvent(new Event("shown"));
    for (const name of reply.later) this.act(name, {}, { background: true });
  }

  // Everything around the player.
  dress({ page, link, recording, controls, exports }) {
    if (page.theme) theme.set(page.theme);
    document.documentElement.classList.toggle("present", page.present);
    document.documentElement.classList.toggle("embed", page.embed);
    const hidden = page.hide.split(",").filter(Boolean).map((name) => `[data-control="${CSS.escape(name.trim())}"]`);
    if (page.hide !== this.shown?.page.hide) this.hiding.replaceSync(hidden.length ? `${hidden.join()} { display: none !important; }` : "");
    for (const tab of all(document, "[data-view]")) tab.ariaCurrent = tab.dataset.view === link.view ? "page" : null;
    welcome(link.view === "learn");
    document.title = [recording.title, "Forest Explorer"].filter(Boolean).join(" · ");
    morph(byId("controls"), controls);
    if (exports !== this.shown?.exports) this.fillExports(exports);
  }

  // Export options are not in the link, so a field that is offered again is the very same element.
  fillExports(markup) {
    byId("exports").innerHTML = markup;
    for (const field of all(byId("exports"), ".field")) {
      const [offered, known] = this.fields.get(field.dataset.control) ?? [];
      if (offered === field.outerHTML) field.replaceWith(known);
      else this.fields.set(field.dataset.control, [field.outerHTML, field]);
    }
  }

  context() {
    return { screen: this.shown?.id ?? 0, known: Object.keys(this.player.stage.pictures) };
  }

  async settled() {
    for (let opening; opening !== this.opening; await opening) opening = this.opening;
  }

  // Calls of one action go in order. A drag's moves merge while they wait.
  // A `lasting` call is not given up for a newer screen, and one made `once` is not queued twice.
  act(action, values, { file, background, lasting, once } = {}) {
    const call = { values, file, lasting, screen: background && this.shown };
    call.errors = background ? [] : notes.errors; // these are over if it works
    const queue = this.queues.get(action);
    const waiting = queue?.slice(1).at(-1)?.values;
    if (values.phase === "move" && waiting?.phase === "move") {
      return void Object.assign(waiting, values, { path: [...waiting.path, ...values.path] });
    }
    if (once && queue?.some((other) => JSON.stringify(other.values) === JSON.stringify(values))) return;
    if (queue) return void queue.push(call);
    const calls = [call];
    this.queues.set(action, calls);
    this.work(async () => {
      for (; calls.length; calls.shift()) await this.call(action, calls[0]).catch(console.error);
      this.queues.delete(action);
    }, background);
  }

  async call(action, call) {
    if (call.screen) await this.player.rested; // slow panels wait until the hand rests
    await this.settled();
    const { values, file, lasting, screen } = call;
    const { shown, player, step } = this;
    if (!shown || (screen && screen !== shown)) return;
    const link = { ...this.address, step: spellStep(step) };
    const reply = await this.wire.ask({ action, values, file, lasting, background: Boolean(screen), link, step, ...this.context() });
    if (reply.download) download(reply.download);
    await this.settled();
    // The request that interrupted it may have been refused, and then this screen still needs it.
    if (reply.dropped) return shown === this.shown && this.call(action, call);
    if (reply.error || this.wire.lost) return this.failed(action, shown, reply.error);
    for (const error of call.errors) error.remove();
    if (shown.link.view !== this.shown.link.view) return;
    if ("dialog" in reply) showDialog(reply.dialog);
    if (shown === this.shown) {
      if (reply.recording) await player.patch(reply.recording);
      if (reply.changes && !reply.redraw) this.note(reply.changes);
      if (reply.then) this.act(reply.then, {}, { background: true });
    }
    if (reply.open) await this.open(reply.open);
    if (reply.changes && reply.redraw) await this.change(reply.changes);
    if (reply.notes?.length) notes.add(reply.notes);
  }

  // A tab that calls an action shows the panel of that name, which must not be left waiting.
  failed(action, shown, error) {
    if (error) this.notify([], error);
    if (shown !== this.shown || !document.querySelector(`[data-set][data-action="${action}"]`)) return;
    return this.player.patch({ panels: { [action]: '<p class="muted">It stopped before the end. Choose its tab again to retry.</p>' } });
  }

  async work(job, background) {
    const count = (change) => {
      this[background ? "filling" : "busy"] += change;
      this.showState();
    };
    count(1);
    try {
      await job();
    } finally {
      count(-1);
    }
  }

  // The page's state is "busy", "filling" while only slow panels are awaited, or "ready".
  showState() {
    const state = this.busy ? "busy" : this.filling ? "filling" : "ready";
    document.documentElement.dataset.state = this.wire.trouble ? "ready" : state;
    if (!this.busy) byId("progress").style.removeProperty("--done");
  }

  notify(texts, error) {
    notes.show(texts, error);
  }

  lost(text) {
    notes.connection(text);
    this.showState();
  }
}

const spellStep = (step) => (step < 0 ? "last" : `${step}`);

function showDialog(markup) {
  morph(byId("dialog-body"), markup);
  byId("dialog-notes").replaceChildren();
  if (!markup) byId("dialog").close();
  else if (!byId("dialog").open) byId("dialog").showModal();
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
  const href = URL.createObjectURL(content instanceof Blob ? content : new Blob([fromBase64(content)]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const page = (window.explorer = new Page());
page.open(page.address, { revisit: true });
