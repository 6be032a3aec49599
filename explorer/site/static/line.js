// The site's line to Python: a worker. Until that is ready, prepared answers stand in.

const DEAF = 5; // seconds for which the worker may keep a newer screen waiting, before it is replaced
const STILL = "You can still step through each workspace's opening screen, and take the tours. ";
const NO_PYTHON = "That needs Python, which has not started.";
const CRASHED = "Python stopped, and has been started again. That may have been too large for the browser.";

// Plain HTTP has no service workers, and a frame may be denied them. Then only working offline is lost.
const offline = (use) => Promise.resolve().then(() => use(navigator.serviceWorker)).catch(() => {});

class Line {
  constructor(wire) {
    Object.assign(this, { wire, prepared: new Prepared(), posted: new Map(), loading: new Map() });
    this.state = "loading";
    this.bokeh = this.loadBokeh();
    this.bokeh.catch((error) => {
      this.stop();
      this.state = "failed";
      wire.lose(`Forest Explorer could not start: ${reason(error)}. `);
    });
  }

  get state() {
    return document.documentElement.dataset.engine;
  }

  set state(state) {
    document.documentElement.dataset.engine = state;
  }

  async loadBokeh() {
    await null; // the rest of the page is made first
    // If its files are here already, Python takes nothing from the first picture's download.
    offline((workers) => workers.controller && !this.worker && this.start());
    const script = make("script", { src: URL.createObjectURL(await (await unzipped(SITE.bokeh.url, undefined, "text/javascript")).blob()) });
    await new Promise((resolve) => document.head.append(Object.assign(script, { onload: resolve, onerror: resolve })));
    Bokeh.set_log_level("warn");
  }

  async send(request, bytes) {
    const patch = this.prepared.patch(request);
    if (patch) return this.wire.receive(patch);
    // Python is asked all the same. It then has the screen's model, and is warm for the first control.
    this.post(request, bytes);
    const plain = this.state === "failed" || (this.state === "loading" && !Object.keys(request.own).length);
    const finding = plain && !request.action && this.prepared.screen(request).catch(() => {});
    const [reply] = await Promise.all([finding, this.bokeh.catch(() => {})]);
    if (reply) {
      for (const [id, { request: older }] of this.posted) if (id < request.id && !older.lasting) this.wire.receive({ id, dropped: true });
      this.wire.receive(reply);
    }
    // Only now, so that on a slow line the first picture has all of it.
    if (this.state === "failed") this.refuse(request.id);
    else if (!this.worker) this.start();
    if (this.posted.has(request.id)) this.posted.get(request.id).sought = true;
    this.explain();
  }

  post(request, bytes) {
    const { id, action, background } = request;
    const old = this.bell;
    if (!background || !old) this.bell = URL.createObjectURL(new Blob());
    this.posted.set(id, { request, bytes });
    this.worker?.postMessage({ id, text: JSON.stringify(request), bytes, bell: this.bell });
    if (old && old !== this.bell) URL.revokeObjectURL(old);
    if (!action && this.state === "ready") this.unheard ??= { id, timer: setTimeout(() => this.restart(), 1000 * DEAF) };
  }

  start() {
    const lacking = ["WebAssembly", "Worker"].find((name) => !window[name]);
    if (lacking) return this.fail(`this browser lacks ${lacking}, or has it turned off`);
    this.state = "loading";
    this.loading.set("Python", { what: "Python" });
    try {
      this.worker = new Worker(SITE.worker, { type: "module" });
    } catch (error) {
      return this.fail(reason(error));
    }
    this.worker.onerror = () => this.state === "loading" && this.fail("its script could not be loaded");
    this.worker.onmessage = ({ data }) => this.hear(data);
    this.worker.postMessage({ site: { ...SITE, prepared: null } });
    for (const { request, bytes, sought } of [...this.posted.values()]) {
      this.post(request, bytes);
      this.posted.get(request.id).sought = sought;
    }
  }

  // End whatever Python is doing, and start it afresh. The newest screen and lasting calls are asked again.
  restart(answer = { dropped: true }) {
    this.stop();
    const newest = [...this.posted.values()].findLast(({ request }) => !request.action)?.request;
    for (const [id, { request }] of this.posted) {
      if (answer.dropped && (request.lasting || request === newest)) continue;
      this.posted.delete(id);
      this.wire.receive({ id, ...answer });
    }
    this.start();
  }

  stop() {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.unheard = clearTimeout(this.unheard?.timer);
    this.loading.clear();
  }

  fail(why) {
    if (this.state === "failed") return;
    this.stop();
    this.state = "failed";
    // Above the stage and not over it, as the tours' buttons must stay in reach.
    const banner = make("div", { id: "failure", role: "alert" });
    document.querySelector(".workspace").before(banner);
    banner.append(notes.one(`Python could not start: ${why}. ${STILL}`, "error", notes.reload()));
    for (const [id, { sought }] of this.posted) if (sought) this.refuse(id);
    this.explain();
  }

  refuse(id) {
    const background = this.posted.get(id)?.request.background;
    this.posted.delete(id);
    this.wire.receive(background ? { id } : { id, error: NO_PYTHON });
  }

  hear({ text, heard, loading, loaded, started, failed, crashed }) {
    if (failed) return this.fail(failed);
    if (crashed) return this.restart({ error: CRASHED });
    if (heard >= this.unheard?.id) this.unheard = clearTimeout(this.unheard.timer);
    if (loading) this.loading.set(loading.what, loading);
    if (loaded || started) this.loading.delete(loaded ?? "Python");
    if (text) {
      const reply = JSON.parse(text);
      if (!("id" in reply)) return void dispatchEvent(new CustomEvent("unasked", { detail: reply }));
      // What is seldom needed waits until the visitor has had a first answer to a control.
      if (reply.recording && this.posted.get(reply.id)?.request.changes) this.stocked ??= offline(async (workers) => (await workers.ready).active.postMessage("soon"));
      if (!("progress" in reply)) this.posted.delete(reply.id);
      this.wire.receive(reply);
    }
    const drawing = [...this.posted.values()].some(({ request }) => !request.action);
    if (this.state === "loading" && !this.loading.has("Python") && !drawing) {
      this.state = "ready";
      offline((workers) => workers.register("offline.js"));
    }
    this.explain();
  }

  // Say what is being waited for, if anything waits.
  explain() {
    const [first] = this.loading.values();
    const words = byId("loading") ?? byId("main").appendChild(make("p", { id: "loading" }));
    words.hidden = !first || !this.wire.waiting.size;
    if (words.hidden) return;
    const { what, done = 0, size } = first;
    const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
    words.textContent = byId("progress").ariaValueText = done < size ? `Waiting for ${what} to download: ${megabytes(done)} of ${megabytes(size)} MB` : `Waiting for ${what} to start…`;
    if (size) this.wire.onProgress(done / size);
  }
}
