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

  grab(event) {
    const slot = event.target.closest("[data-figure][data-drag]");
    const figure = slot && this.host.act && this.stage.figureAt(slot);
    const plot = figure?.locate(event)?.plot;
    if (!plot) return false;
    this.drag = { figure, plot, action: slot.dataset.drag, slot: slot.dataset.figure };
    this.dragTo(event, "start");
    return true;
  }

  dragTo(event, phase) {
    const { figure, plot, action, slot } = this.drag;
    const { x, y } = figure.locate(event, plot);
    this.host.act(action, { x, y, phase, slot, path: [[x, y]] });
  }

  release(event) {
    if (this.drag) this.dragTo(event, "end");
    this.drag = null;
  }

  // A figure that is reached by Tab gets a cursor: the arrows move it, and Enter clicks there.
  focus(target) {
    this.enter(target);
    if (!target.dataset.figure) return;
    this.cursor = Object.assign(document.createElement("i"), { className: "cursor" });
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
    this.at = this.at.map((share, axis) => Math.min(Math.max(share + stride * (ARROWS[key]?.[axis] ?? 0), 0), 1));
    Object.assign(this.cursor.style, { left: `${100 * this.at[0]}%`, top: `${100 * this.at[1]}%` });
    const box = target.getBoundingClientRect();
    const there = { target, clientX: box.left + this.at[0] * box.width, clientY: box.top + this.at[1] * box.height };
    this.move(there);
    if (pressed && this.grab(there)) this.release(there);
    if (pressed) this.click(there);
  }
}
