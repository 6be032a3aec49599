// Pointing at the stage, with a mouse, a finger or the keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CURSOR_HINT = "The arrow keys move this cursor (finely with Shift), and Enter clicks.";

class Pointer {
  constructor(player) {
    Object.assign(this, { player, stage: player.stage, host: player.host });
    const { stage } = this;
    const on = (type, respond) => stage.element.addEventListener(type, (event) => player.ready && respond(event));
    on("pointerover", ({ target }) => this.enter(target));
    on("pointerleave", () => stage.point(null, null));
    on("pointermove", (event) => (this.drag ? this.dragTo(event, "move") : this.move(event)));
    on("pointermove", (event) => event.buttons && event.target.closest("[data-scrub]") && this.scrub(event));
    on("pointerdown", (event) => !event.button && this.grab(event) && event.target.setPointerCapture(event.pointerId));
    on("click", (event) => this.click(event));
    on("change", ({ target }) => target.dataset.toggle && player.set(target.dataset.toggle, String(target.checked)));
    on("focusin", ({ target }) => target.matches(":focus-visible") && this.focus(target));
    on("focusout", () => this.blur());
    on("keydown", (event) => this.key(event));
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, (event) => this.release(event));
  }

  enter(target) {
    const keyed = target.closest("[data-key]");
    if (!this.stage.figureAt(target)) this.stage.point(target, keyed && rangeOf(keyed.dataset));
  }

  move(event) {
    const figure = this.stage.figureAt(event.target);
    if (!figure) return;
    const row = figure.locate(event)?.row;
    this.stage.point(figure.element, row ? rangeOf(row) : null);
    figure.element.style.cursor = row?.set ? "pointer" : "";
    tooltip.show(row?.tip, { left: event.clientX, top: event.clientY, width: 0, height: 10 });
  }

  // A finger's events all go to what it first touched, so look up what is under it now.
  scrub({ clientX, clientY }) {
    const { seek } = document.elementFromPoint(clientX, clientY)?.dataset ?? {};
    if (seek !== undefined) this.player.seek(+seek);
  }

  click(event) {
    const { target } = event;
    const place = this.stage.figureAt(target)?.locate(event);
    const { click, figure: slot } = target.closest("[data-figure]")?.dataset ?? {};
    if (place && click) this.host.act?.(click, { x: place.x, y: place.y, key: place.row?.key ?? null, slot });
    const owner = target.closest("[data-set], [data-seek], [data-fold]");
    const { set, seek, fold } = { ...owner?.dataset, ...place?.row };
    if (set) this.player.set(...set.split("="));
    if (seek !== undefined) this.player.seek(+seek);
    if (fold !== undefined) this.stage.fold(owner);
  }

  // Where an event is, in the units of a slot's figure or, across a chart, of its data-span.
  locate(slot, event, held) {
    if (!slot.dataset.span) return this.stage.figureAt(slot)?.locate(event, held);
    const [low, high] = slot.dataset.span.split(" ").map(Number);
    const { left, width } = slot.querySelector(".plot").getBoundingClientRect();
    return { x: low + (high - low) * between((event.clientX - left) / width, 0, 1), y: 0 };
  }

  grab(event) {
    const slot = event.target.closest("[data-drag]");
    if (!slot || !this.host.act || !this.locate(slot, event)) return false;
    this.drag = slot;
    this.dragTo(event, "start");
    return true;
  }

  dragTo(event, phase) {
    const { drag, figure: slot } = this.drag.dataset;
    const place = this.locate(this.drag, event, true); // none, if the stage has changed meanwhile
    if (place) this.host.act(drag, { x: place.x, y: place.y, phase, slot, path: [[place.x, place.y]] });
  }

  release(event) {
    if (this.drag) this.dragTo(event, "end");
    this.drag = null;
  }

  // A picture that is reached by Tab gets a cursor: the arrows move it, and Enter clicks there.
  focus(target) {
    this.enter(target);
    if (!target.matches("[data-click], [data-drag]")) return;
    this.cursor = make("i", { className: "cursor" });
    this.at = [0.5, 0.5];
    target.append(this.cursor);
    requestAnimationFrame(() => this.cursor && tooltip.show(CURSOR_HINT, this.cursor.getBoundingClientRect()));
  }

  blur() {
    this.cursor = this.cursor?.remove();
    this.stage.point(null, null);
  }

  key(event) {
    const { key, target, shiftKey } = event;
    const pressed = key === "Enter" || key === " ";
    // Shapes in an SVG can be buttons too.
    if (pressed && target.matches("[role=button]")) {
      event.preventDefault();
      target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
    if (!this.cursor || !(pressed || key in ARROWS)) return;
    event.preventDefault();
    const stride = shiftKey ? 0.005 : 0.04;
    this.at = this.at.map((share, axis) => between(share + stride * (ARROWS[key]?.[axis] ?? 0), 0, 1));
    Object.assign(this.cursor.style, { left: `${100 * this.at[0]}%`, top: `${100 * this.at[1]}%` });
    const box = target.getBoundingClientRect();
    const there = { target, clientX: box.left + this.at[0] * box.width, clientY: box.top + this.at[1] * box.height };
    this.move(there);
    if (pressed && this.grab(there)) this.release(there);
    if (pressed) this.click(there);
  }
}
