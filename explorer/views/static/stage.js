// The stage: draws a recording at one step, and lights what is linked to the pointer.

const groupOf = (element) => element.closest("[data-group]")?.dataset.group ?? "";
const rangeOf = ({ key, last }) => (key == null || key < 0 ? null : [+key, +(last ?? key)]);

function switchedOn(when, switches) {
  const [name, values] = when?.split("=") ?? [];
  return !when || values.split("|").includes(switches[name]);
}

class Stage {
  constructor(element) {
    this.element = element;
    this.pictures = {}; // Bokeh's JSON, by name
    this.figures = new Map(); // by slot
    this.hover = null; // {group, range}
    this.folds = new Set();
    this.layout = new Layout(element);
    this.windows = new ResizeObserver(() => this.resized());
  }

  // Lay out a recording's stage, keeping the figures that it shares with the last one.
  async build(recording) {
    this.drawn = false;
    this.folds.clear();
    this.hover = null;
    if (recording.stage !== this.html) {
      this.html = this.element.innerHTML = recording.stage ?? "";
      this.panels = new Map();
      this.marked = null;
      this.layout.adopt();
      for (const slot of all(this.element, "body:not(.saved) :is([data-click], [data-drag])")) slot.tabIndex = 0;
      this.windows.disconnect();
      for (const box of all(this.element, "[data-zoom], [data-figure], [data-panel].scroll")) this.windows.observe(box);
    }
    this.layout.prepare(recording);
    const [old, { look }] = [this.figures, theme];
    this.figures = new Map();
    const embedding = [];
    for (const slot of all(this.element, "[data-figure]")) {
      const name = slot.dataset.figure;
      const picture = recording.figures[name];
      let figure = old.get(name);
      if (!picture) continue;
      if (figure?.picture === picture && figure.look === look) old.delete(name);
      else embedding.push((figure = new Figure(picture)));
      if (figure.element.parentNode !== slot) slot.prepend(figure.element);
      this.figures.set(name, figure);
    }
    old.forEach((figure) => figure.remove());
    if (!embedding.length) return;
    // They are made at their final size; and the panels are still to be filled, so this is done again.
    this.layout.follow(recording.switches);
    this.layout.asked = null;
    await Promise.all(embedding.map((figure) => figure.embed(this.pictures[figure.picture])));
  }

  draw(recording, state) {
    Object.assign(this, { recording, state, drawn: true });
    for (const panel of all(this.element, "[data-panel]")) {
      if (recording.only !== undefined && !switchedOn(panel.dataset.when, state.switches)) continue;
      const html = resolve(recording.panels[panel.dataset.panel], state);
      if (this.panels.get(panel) === html) continue;
      this.panels.set(panel, html);
      morph(panel, html);
      all(panel, "[data-terms]").forEach(explainTerms);
      this.marked = null;
    }
    this.drawElements();
    this.layout.follow(state.switches);
    for (const box of all(this.element, ".listing:not(.absent)")) {
      const line = box.querySelector(".now");
      if (line) box.scrollTop = line.offsetTop - 0.8 * (box.clientHeight - line.offsetHeight);
    }
    for (const [slot, figure] of this.figures) {
      for (const name of figure.models.keys()) {
        figure.setProperties(name, resolveFields(recording.props[`${slot}.${name}`], state));
      }
    }
    this.feed(false);
    this.light();
    this.aim();
  }

  resized() {
    if (this.drawn) this.feed(false);
    this.aim();
  }

  aim() {
    for (const box of all(this.element, "[data-zoom]")) aim(box, this.state?.switches.follow !== "false");
  }

  drawElements() {
    const { step, switches } = this.state;
    this.marked ??= {
      shown: all(this.element, "[data-born], [data-gone], [data-when], [data-key]"),
      keyed: all(this.element, "[data-key]").map((element) => [element, groupOf(element), rangeOf(element.dataset)]),
      timed: all(this.element, "[data-now]"),
      setters: all(this.element, "button[data-set]:not(.enlarge, .folders > *), [data-toggle]"),
    };
    const folds = all(this.element, "[data-fold]").filter((element) => {
      const folded = this.folds.has(foldName(element));
      element.setAttribute("aria-expanded", !folded);
      return element.classList.toggle("folded", folded);
    }).map((element) => [element.closest("[data-panel]"), rangeOf(element.closest("[data-key]").dataset)]);
    for (const element of this.marked.shown) {
      const { born = 0, gone = Infinity, when, key } = element.dataset;
      const shown = born <= step && step < gone
        && switchedOn(when, switches)
        && !folds.some(([panel, [first, last]]) => first < key && key <= last && panel.contains(element));
      element.classList.toggle("absent", !shown);
    }
    for (const element of this.marked.timed) {
      const [from, to = from + 1] = element.dataset.now.split(" ").map(Number);
      element.classList.toggle("now", from <= step && step < to);
    }
    for (const element of this.marked.setters) {
      const [name, value] = element.dataset.set?.split("=") ?? [element.dataset.toggle];
      if (value === undefined) element.checked = switches[name] === "true";
      else element.setAttribute("aria-pressed", switches[name] === value);
    }
  }

  litRange(group) {
    return this.hover?.group === group ? this.hover.range : resolve(this.recording.focus[group], this.state);
  }

  // Fill either the ordinary sources or their ":lit" twins.
  feed(lit) {
    const { step } = this.state;
    for (const [slot, figure] of this.figures) {
      const range = this.litRange(groupOf(figure.element));
      for (const source of figure.sources) {
        if (source.name.endsWith(":lit") !== lit) continue;
        const table = resolveFields(this.recording.tables[`${slot}.${source.name.replace(/:lit$/, "")}`], this.state);
        const [born, gone] = [cells(table.born, 0), cells(table.gone, Infinity)];
        const [key, last] = [cells(table.key, -1), cells(table.last ?? table.key, -1)];
        // A label may say, in the column `needs`, how wide a figure it takes to have room for it.
        const [needs, width] = [cells(table.needs, 0), table.needs ? figure.element.clientWidth / theme.scale : 0];
        const alive = (i) => born(i) <= step && step < gone(i) && needs(i) <= width;
        figure.feed(source, table, lit ? (i) => range && alive(i) && overlaps(range, key(i), last(i)) : alive);
      }
    }
  }

  light() {
    this.feed(true);
    const ranges = new Map();
    for (const [element, group, own] of this.marked.keyed) {
      if (!ranges.has(group)) ranges.set(group, this.litRange(group));
      const range = ranges.get(group);
      const lit = Boolean(range && own && overlaps(range, ...own));
      element.classList.toggle("lit", lit);
      element.classList.toggle("hot", lit && own[0] === range[0]);
    }
  }

  point(element, range) {
    const hover = range && { group: groupOf(element), range };
    if (JSON.stringify(hover) === JSON.stringify(this.hover)) return;
    this.hover = hover;
    this.element.classList.toggle("pointing", Boolean(hover));
    this.light();
  }

  fold(element) {
    if (!this.folds.delete(foldName(element))) this.folds.add(foldName(element));
    this.drawElements();
  }

  figureAt(target) {
    return this.figures.get(target.closest("[data-figure]")?.dataset.figure);
  }
}

function foldName(element) {
  return `${element.closest("[data-panel]").dataset.panel} ${element.closest("[data-key]").dataset.key}`;
}
