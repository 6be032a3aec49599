// The Python tab, to edit and run. A pad stands in for each Python panel of the stage, and
// outlives it. Code runs only when Run is pressed. The other half is explorer/site/pad.

const PAD = `<div class="pad-tools">
  <button type="button" class="primary" aria-keyshortcuts="Control+Enter">Run</button>
  <button type="button">Reset code</button>
  <span class="small" data-said aria-live="polite"></span>
</div>
<div class="pad-editor scroll"><div class="pad-sheet">
  <div class="pad-lines" aria-hidden="true"></div>
  <textarea aria-label="Python code" aria-description="Control+Enter runs it. Tab indents; to leave, press Escape and then Tab."
    spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"></textarea>
</div><details><summary></summary><pre></pre></details></div>
<div class="pad-output scroll" role="log" aria-label="Output" tabindex="0"></div>`;
const ELSEWHERE = /\n(?=# The same recipe in (\S+),)/; // a library that the browser does not have

// This tab's own draft comes first. The latest of any tab also outlasts the browser's closing.
const drafts = {
  each: (use) => ["sessionStorage", "localStorage"].map((name) => {
    try {
      return use(window[name]);
    } catch {
      return null; // denied, or full
    }
  }),
  read: (key) => drafts.each((storage) => storage.getItem(key)).find((text) => text !== null) || null,
  write: (key, text) => drafts.each((storage) => (storage.setItem(key, text ?? ""), true)).some(Boolean),
};

class Pad {
  static all = new Map(); // by workspace and panel
  static sources = new Map(); // by a model's name in the link, the code that made it
  static running = null;

  constructor(name, prefix) {
    this.key = `forest-explorer-code:${new URL(".", location).pathname}:${name}`;
    this.prefix = prefix;
    this.draft = drafts.read(this.key); // null while the code follows the controls
    this.element = make("div", { className: "pad fill", innerHTML: PAD });
    [this.runner, this.resetter, this.said, this.elsewhere, this.output] = all(this.element, "button, [data-said], details, .pad-output");
    this.editor = new Editor(this.element);
    this.editor.box.addEventListener("input", () => this.keep(this.editor.text));
    this.runner.onclick = ({ detail }) => detail < 2 && (Pad.running === this ? this.stop() : this.run());
    this.resetter.onclick = () => this.reset();
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.preventDefault(), this.run();
    });
  }

  // The code whose model is on the stage, if one is.
  get staged() {
    return Pad.sources.get(page.shown.link[`${this.prefix}model`]);
  }

  // Stand beside a panel, and follow its code unless the visitor has their own.
  attach(panel) {
    if (panel.nextElementSibling !== this.element) {
      panel.after(this.element);
      this.element.querySelector(".pad-editor").scrollTop = this.scrolled ?? 0;
      this.output.scrollTop = this.output.scrollHeight;
      this.focused?.focus({ preventScroll: true });
    }
    this.element.classList.toggle("absent", isAbsent(panel));
    const [code, library, ...rest] = this.staged === undefined ? panel.textContent.split(ELSEWHERE) : [];
    if (code !== undefined) this.usual = code;
    this.elsewhere.hidden = !library || this.draft !== null;
    this.elsewhere.firstChild.textContent = `The same in ${library}, for your own computer`;
    this.elsewhere.lastChild.textContent = rest.join("");
    this.editor.text = this.draft ?? this.staged ?? this.usual;
    this.tell();
  }

  // A new stage takes the pad off the page for a moment.
  notePlace() {
    this.focused = this.element.contains(document.activeElement) ? document.activeElement : null;
    if (this.element.isConnected) this.scrolled = this.element.querySelector(".pad-editor").scrollTop;
  }

  keep(text, undone = null) {
    this.draft = text === this.usual && this.staged === undefined ? null : text;
    this.unkept = !drafts.write(this.key, this.draft) && this.draft !== null;
    [this.undone, this.ending] = [undone, ""];
    this.tell();
  }

  reset() {
    const { undone, draft } = this;
    this.keep(undone ?? null, undone ? null : draft);
    this.output.replaceChildren();
    this.editor.mark(0);
    if (this.draft === null && this.staged !== undefined) leaveCode([`${this.prefix}model`]);
    else mountPads();
  }

  tell() {
    const running = Pad.running === this;
    const words = running ? (this.begun ? "Running…" : "Waiting for Python…")
      : this.ending ? this.ending
      : this.unkept ? "This browser cannot keep your code through a reload. Copy it."
      : this.staged === this.editor.text ? `The stage shows ${this.made ?? "this code's model"}.`
      : this.draft === null ? "Edit the code, and run it."
      : "Your code. Run it to see its model.";
    if (this.said.textContent !== words) this.said.textContent = words;
    this.runner.textContent = running ? "Stop" : "Run";
    this.runner.dataset.tip = running ? "" : "Run the code, and show its model (Ctrl+Enter).";
    this.resetter.textContent = this.undone ? "Undo reset" : "Reset code";
    this.resetter.disabled = running || !(this.undone || this.draft !== null || this.staged !== undefined);
  }

  run() {
    if (Pad.running) return;
    const turn = {};
    Object.assign((Pad.running = this), { turn, begun: false, ending: "It ran, and made no model to show." });
    this.tell();
    const values = { source: this.editor.text, prefix: this.prefix };
    page.work(async () => {
      await page.settled();
      if (turn !== this.turn) return;
      const { shown, step } = page;
      const link = { ...page.address, step: spellStep(step) };
      const reply = await page.wire.ask({ action: "run-code", values, link, step, ...page.context() });
      if (turn !== this.turn) return;
      Pad.running = null;
      if (reply.error) this.hear({ fault: { text: reply.error, lines: [] } });
      else if (reply.changes && shown === page.shown && !page.wanted) {
        this.ending = "";
        Pad.sources.set(reply.changes[`${this.prefix}model`], values.source);
        await page.change(reply.changes);
      } else if (reply.changes || reply.dropped) this.ending = "Stopped, as you moved on.";
      this.tell();
    });
  }

  // Nothing can interrupt Python in a browser, so it starts afresh.
  stop() {
    [Pad.running, this.turn, this.ending] = [null, null, "Stopped. Your code is kept."];
    this.tell();
    page.wire.line.restart();
  }

  hear({ begun, printed, chart, file, fault, made }) {
    const { output } = this;
    if (begun) {
      output.replaceChildren();
      this.editor.mark(0);
      this.begun = true;
      this.tell();
    }
    if (printed) output.append(printed);
    if (chart) output.append(make("img", { alt: "A chart that the code shows", src: `data:image/svg+xml,${encodeURIComponent(chart)}` }));
    if (file) output.append(make("button", { type: "button", textContent: `Save ${file.name}`, onclick: () => download(file) }));
    if (made) this.made = `your ${made === "model" ? made : `model “${made}”`}`;
    if (fault) this.blame(fault);
    this.scrolling ??= requestAnimationFrame(() => {
      this.scrolling = null;
      output.scrollTop = output.scrollHeight;
    });
  }

  blame({ text, lines }) {
    const [line, ...callers] = lines.toReversed();
    const link = (number) => make("button", { type: "button", textContent: `Line ${number}`, onclick: () => this.editor.goTo(number) });
    const words = make("div", { className: "pad-fault" });
    words.append(...(line ? [link(line), " "] : []), text, ...callers.flatMap((number, i) => [i ? " " : "\nCalled from ", link(number)]));
    this.output.append(words);
    this.editor.mark(line);
    this.ending = `${line ? `An error on line ${line}` : "An error"}. The stage is as it was.`;
  }
}

const codedKeys = () => Object.keys(page.shown.link).filter((key) => /^(\w+-)?model$/.test(key) && page.shown.link[key].startsWith("code-"));
const leaveCode = (keys) => page.change(Object.fromEntries([...keys, "member", "round", "tree"].map((key) => [key, ""])));

const codeBanner = make("p", { className: "pad-banner", hidden: true });
codeBanner.append(make("span"), make("button", { type: "button", textContent: "Back to the controls", onclick: () => leaveCode(codedKeys()) }));
byId("share").querySelector(".row").after(make("p", { className: "pad-warning", textContent: "Your code and its model are not in this link. To pass them on, copy the code." }));

function mountPads() {
  if (!page.shown) return;
  for (const panel of all(page.player.stage.element, ".python[data-panel]")) {
    const name = `${page.shown.link.view}:${panel.dataset.panel}`;
    if (!Pad.all.has(name)) Pad.all.set(name, new Pad(name, panel.dataset.panel.replace(/python$/, "")));
    Pad.all.get(name).attach(panel);
  }
  const sides = codedKeys().map((key) => key.replace(/-?model$/, ""));
  const words = `${sides.length > 1 ? "Both sides show" : `The ${sides[0] || "stage"} shows`} your code's model.`;
  if (codeBanner.firstChild.textContent !== words) codeBanner.firstChild.textContent = words;
  codeBanner.hidden = !sides.length;
  // Beside the transport it takes no height, so the panels stay where they are.
  const { transport, stage } = page.player.part;
  const host = transport.checkVisibility() ? transport : stage.parentNode;
  if (sides.length && codeBanner.parentNode !== host) host.insertBefore(codeBanner, host === transport ? null : stage);
  document.documentElement.classList.toggle("coded", sides.length > 0);
}

{
  const { player } = page;
  const { moved } = player.host;
  const load = player.load.bind(player);
  player.host.moved = () => (moved(), mountPads());
  player.load = (...recording) => (Pad.all.forEach((pad) => pad.notePlace()), load(...recording));
}
// A Python that starts afresh has lost the models that code made, and would answer for others.
new MutationObserver(() => {
  const lost = document.documentElement.dataset.engine === "loading" && page.shown && codedKeys().length;
  if (lost && !page.wanted) leaveCode(codedKeys());
}).observe(document.documentElement, { attributeFilter: ["data-engine"] });
addEventListener("unasked", ({ detail }) => detail.pad && Pad.running?.hear(detail.pad));
addEventListener("beforeunload", (event) => [...Pad.all.values()].some((pad) => pad.unkept) && event.preventDefault());
