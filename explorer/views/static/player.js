// The player: transport and narration. It knows nothing of trees.
// Its host, if it has one, hears of changes and can call the workspace's actions.

const PARTS = ["figures", "tables", "props", "panels", "focus", "switches", "stops"];
const REST = 120; // milliseconds

class Player {
  constructor(root, host = {}) {
    Object.assign(this, { root, host, step: 0, switches: {}, ready: false, playing: false });
    this.part = Object.fromEntries(all(root, "[data-part]").map((element) => [element.dataset.part, element]));
    this.stage = new Stage(this.part.stage);
    this.building = Promise.resolve();
    this.listenToTransport();
    new Pointer(this);
  }

  get last() {
    return Math.max(this.recording.narration.length - 1, 0);
  }

  // Whether the recording holds only one step, which stays on the stage until a patch brings the rest.
  get still() {
    return this.recording.only !== undefined;
  }

  load({ pictures, ...packed }, step) {
    Object.assign(this.stage.pictures, pictures);
    return this.rebuild(() => {
      const empty = Object.fromEntries(PARTS.map((name) => [name, {}]));
      this.recording = { narration: [], counter: [], ...empty, ...unpack(packed) };
      this.switches = { ...this.recording.switches };
      this.step = step ?? this.recording.start ?? 0;
      // The other steps are not asked for while a hand is still moving, unless one is wanted.
      this.rested = this.still && new Promise((resolve) => setTimeout((this.hurry = resolve), REST));
      if (this.part.style.textContent !== (this.recording.style ?? "")) this.part.style.textContent = this.recording.style ?? "";
    });
  }

  patch(packed) {
    const change = unpack(packed);
    return this.rebuild(() => {
      const { recording } = this;
      for (const [name, part] of Object.entries(change)) {
        recording[name] = PARTS.includes(name) ? { ...recording[name], ...part } : part;
      }
      Object.assign(this.stage.pictures, change.pictures);
      Object.assign(this.switches, change.switches);
      this.step = change.start ?? this.step;
      if (this.still && "narration" in change) {
        delete recording.only;
        this.stage.layout.prepare(recording);
      }
    }, "figures" in change || "stage" in change);
  }

  // Changes wait their turn, as embedding figures takes a while: two recordings never mix.
  rebuild(change = () => {}, layout = true) {
    this.building = this.building.then(async () => {
      const focused = document.activeElement;
      const keyboard = focused.matches(":focus-visible");
      this.ready = false;
      change();
      if (!this.recording) return;
      if (layout) await this.stage.build(this.recording);
      const button = (name) => make("button", { textContent: name, name }).outerHTML;
      morph(this.part.stops, Object.keys(this.recording.stops).map(button).join(""));
      this.ready = true;
      this.show(this.step < 0 ? this.last : this.step);
      if (document.activeElement === document.body && focused !== document.body) refocus(focused, this.root, keyboard);
    }).catch(console.error);
    return this.building;
  }

  show(step) {
    if (!this.ready) return;
    const { recording, part, last } = this;
    this.step = step = Math.min(Math.max(step, 0), last);
    const drawn = recording.only ?? step;
    if (drawn !== step) this.hurry();
    const sentence = recording.narration[drawn] ?? "";
    if (sentence !== this.sentence) {
      this.sentence = part.narration.innerHTML = sentence;
      explainTerms(part.narration);
    }
    const count = recording.counter[step] ?? `${step} / ${last}`;
    part.counter.textContent = part.scrubber.ariaValueText = count;
    Object.assign(part.scrubber, { max: last, value: step });
    part.transport.hidden = recording.narration.length < 2;
    this.root.dataset.step = step;
    this.root.dataset.at = step === 0 ? "start" : step === last ? "end" : "middle";
    this.stage.draw(recording, { step: drawn, switches: this.switches }); // last, as it measures the page
    this.host.moved?.();
  }

  seek(step) {
    this.play(false);
    this.show(step);
  }

  play(playing) {
    if (playing === this.playing) return;
    this.playing = this.part.play.ariaPressed = this.part.narration.ariaBusy = playing;
    cancelAnimationFrame(this.frame);
    if (!playing) return;
    if (this.step === this.last) this.show(0);
    let [owed, then] = [0.8, performance.now()];
    const tick = (now) => {
      owed += (Math.min(now - then, 200) / 1000) * (this.recording.pace ?? 1.5) * this.part.speed.value;
      then = now;
      if (owed >= 1) this.show(this.step + Math.floor(owed));
      owed %= 1;
      if (this.step === this.last) this.play(false);
      else this.frame = requestAnimationFrame(tick);
    };
    this.frame = requestAnimationFrame(tick);
  }

  set(name, value) {
    this.switches[name] = value;
    this.host.switched?.(name, value);
    this.show(this.step);
  }

  listenToTransport() {
    const moves = {
      reset: () => this.seek(0),
      back: () => this.seek(this.step - 1),
      step: () => this.seek(this.step + 1),
      play: () => this.play(!this.playing),
      finish: () => this.seek(this.last),
    };
    for (const [name, move] of Object.entries(moves)) this.part[name].onclick = () => this.recording && move();
    this.part.scrubber.oninput = ({ target }) => this.seek(+target.value);
    this.part.stops.onclick = ({ target }) => {
      if (target.name) this.seek(this.recording.stops[target.name].find((step) => step > this.step) ?? this.last);
    };
    const keys = { ArrowLeft: moves.back, ArrowRight: moves.step, Home: moves.reset, End: moves.finish };
    // A click leaves the focus on what was clicked, where Space would only click it again.
    let clicked;
    window.addEventListener("pointerdown", ({ target }) => (clicked = !target.closest(".transport, [popover], label, input")));
    window.addEventListener("keydown", (event) => {
      clicked &&= event.key !== "Tab";
      const taken = event.target.closest?.("input:not([type=checkbox]), select, textarea, dialog");
      if (taken || event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey || !this.ready) return;
      const move = event.key === " " && (clicked || event.target === document.body) ? moves.play : keys[event.key];
      if (move) event.preventDefault();
      move?.();
    });
  }
}
