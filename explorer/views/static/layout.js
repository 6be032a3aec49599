// The stage's one layout: the panels that fit at a readable size, and the rest behind tabs.
//
//   <div class="card" data-card="plane" data-title="Plane" data-at="1 2" data-least="340 360">
//
// Cards come in order of importance. Each asks for a place (column, then row; those that ask for
// the same one stand side by side) and names its least width and height, in pixels at the usual
// size of type. It is never lower than its words need, and with no least height no higher. With data-wish="520 400" it
// names a better size: room to spare is shared by those, and it takes a tab rather than be lower,
// unless that would cover the first card. Whatever else the stage holds stays above the cards.
//
// Three switches steer it: `panels` names the only cards to show, `front` the chosen tabs, and
// `fill` the card that has the stage to itself. The keys 1 to 9 fill it, and Escape goes back.
// Where `front` chooses none, a card with data-front="algorithm=source" leads while that switch is so set.

const GAP = 8;
const TABS = 26; // the height of a row of tabs

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const end = (lengths) => total(lengths) + GAP * (lengths.length - 1); // laid end to end
const namesIn = (text) => (text ? text.split(",") : []);

// A pane is a place and the cards that take turns in it. This gives columns, of rows, of panes.
function gridOf(panes) {
  const grouped = (items, axis) => [...new Set(items.map(({ at }) => at[axis]))].sort((a, b) => a - b)
    .map((place) => items.filter(({ at }) => at[axis] === place));
  return grouped(panes, 0).map((column) => grouped(column, 1));
}

// Give each card in turn its own pane if there is room, and otherwise a tab in another's.
function panesOf(cards, fits) {
  let panes = [];
  for (const card of cards) {
    const [column, row] = card.dataset.at.split(" ").map(Number);
    const beside = panes.filter(({ at }) => at[0] === column);
    // Where it asked to be; or else just under that or, if its column has no room, under the last.
    const places = [[column, row], beside.length ? [column, row + 0.5] : [panes.at(-1)?.at[0], 100 + panes.length]];
    const [main, ...others] = panes;
    const joined = (host) => panes.map((pane) => (pane === host ? { ...pane, cards: [...pane.cards, card] } : pane));
    const alone = places.map((at) => [...panes, { at, cards: [card] }]);
    const behind = [...beside.toReversed(), ...others.toReversed()].filter((pane) => pane !== main).map(joined);
    // Nothing lesser keeps a pane of its own once the main picture has had to share.
    const choices = main?.cards.length > 1 ? behind : [...alone.filter((one) => fits(one, wishOf)), ...behind, ...alone];
    panes = choices.find((one) => fits(one, leastOf)) ?? (main ? joined(main) : alone[0]);
  }
  return panes;
}

// Starts and lengths that fill `room`. Each has its need, and the rest brings them towards their wishes' proportions.
function shared(room, needs, wishes) {
  const spare = room - end(needs);
  const growing = total(needs.filter((_, i) => wishes[i])) + spare;
  const lacks = needs.map((need, i) => (total(wishes) ? Math.max((growing * wishes[i]) / total(wishes) - need, 0) : 0));
  let start = 0;
  return needs.map((need, i) => {
    const length = need + spare * (total(lacks) ? lacks[i] / total(lacks) : need / total(needs));
    start += length + GAP;
    return [Math.round(start - length - GAP), Math.round(length)];
  });
}

class Layout {
  constructor(stage) {
    this.stage = stage;
    this.cards = [];
    this.watched = [];
    this.longest = "";
    this.watcher = new ResizeObserver(() => requestAnimationFrame(() => this.sizes() === this.settled || this.arrange()));
    window.addEventListener("keydown", (event) => this.key(event));
    stage.addEventListener("click", (event) => this.hold(event), { capture: true });
  }

  // Take charge of the cards of a new stage.
  adopt() {
    this.watcher.disconnect();
    this.cards = all(this.stage, "[data-card]");
    this.offered = [];
    this.asked = null;
    this.area = make("div", { className: "cards" });
    if (!this.cards.length) return;
    this.stage.append(this.area);
    this.area.append(...this.cards);
    for (const card of this.cards) card.append(make("button", { type: "button", className: "enlarge" }));
    this.watched = [this.area, ...all(this.area, ".card > :is(header, .fit)")];
    for (const element of this.watched) this.watcher.observe(element);
  }

  // Arranging resizes what is watched, and that alone is no reason to arrange again.
  sizes() {
    return this.watched.map((element) => [element.offsetWidth, element.offsetHeight]).join();
  }

  // Take a recording's measure, for the next `follow`. One step alone leaves the cards where they are.
  prepare({ narration, only }) {
    if (only !== undefined) return;
    this.longest = narration.reduce((longest, sentence) => (sentence?.length > longest.length ? sentence : longest), "");
    this.asked = null;
  }

  // The narration is as high as its longest sentence needs, so that stepping never moves the pictures.
  reserve() {
    const narration = this.stage.parentNode.querySelector(".narration");
    const twin = make("p", { className: "narration", innerHTML: this.longest });
    narration.after(twin);
    narration.style.minHeight = `${twin.offsetHeight}px`;
    twin.remove();
  }

  // Arrange again if the switches ask for something else.
  follow(switches) {
    const asked = JSON.stringify([switches.panels, switches.front, switches.fill, this.cards.map(isAbsent), this.cards.map((card) => leads(card, switches))]);
    this.switches = switches;
    if (asked !== this.asked) this.arrange();
    this.asked = asked;
  }

  arrange() {
    this.reserve();
    if (!this.cards.length) return;
    const { panels, front, fill } = this.switches;
    const scrolled = all(this.area, ".card, .scroll, .working").filter((box) => box.scrollTop).map((box) => [box, box.scrollTop]);
    for (const card of this.cards) card.hidden = false;
    const present = this.cards.filter((card) => getComputedStyle(card).display !== "none"); // a link can hide some
    const named = (text) => namesIn(text).flatMap((name) => present.filter((card) => card.dataset.card === name));
    this.offered = named(panels).length ? [...new Set(named(panels))] : present;
    const [filling] = named(fill);
    for (const card of this.cards) card.classList.toggle("main", card === (filling ?? this.offered[0]));

    const { scale } = theme;
    const { clientWidth: width, clientHeight: height } = this.area;
    const known = new Map(this.cards.map((card) => [card, {}]));
    const measured = (card, wide) => (known.get(card)[wide] ??= heightAt(card, wide));
    // Each of these takes `sizeOf`, which is leastOf or wishOf.
    const widths = (row, sizeOf) => row.map(({ cards }) => Math.min(width, scale * Math.max(...cards.map((card) => sizeOf(card)[0]))));
    const breadths = (grid, sizeOf) => grid.map((column) => Math.max(...column.map((row) => end(widths(row, sizeOf)))));
    const across = (row, room) => shared(room, widths(row, leastOf), widths(row, wishOf));
    const heights = (column, room, sizeOf) => column.map((row) => Math.max(...across(row, room).flatMap(([, wide], i) =>
      row[i].cards.map((card) => Math.max(measured(card, wide), scale * (sizeOf(card)[1] ?? 0)) + (row[i].cards.length > 1) * scale * TABS))));
    const columnsOf = (grid) => shared(width, breadths(grid, leastOf), breadths(grid, wishOf));
    const fits = (panes, sizeOf) => {
      const grid = gridOf(panes);
      const low = ([, room], i) => end(heights(grid[i], room, grid[i].length > 1 ? sizeOf : leastOf)) <= height;
      return end(breadths(grid, leastOf)) <= width && columnsOf(grid).every(low);
    };

    const grid = gridOf(panesOf(filling ? [filling] : this.offered, fits));
    const boxes = new Map(); // by pane
    columnsOf(grid).forEach(([left, room], i) => {
      const column = grid[i];
      const wishes = heights(column, room, wishOf).map((wish, j) => (column[j].every(({ cards }) => cards.every(hugs)) ? 0 : wish));
      shared(height, heights(column, room, leastOf), wishes).forEach(([top, high], j) => {
        across(column[j], room).forEach(([x, wide], k) => boxes.set(column[j][k], [left + x, top, wide, high]));
      });
    });

    const shown = new Set();
    const strips = [];
    for (const [{ cards }, [left, top, wide, high]] of boxes) {
      const card = named(front).find((one) => cards.includes(one)) ?? cards.find((one) => leads(one, this.switches)) ?? cards[0];
      const strip = cards.length > 1 ? this.strip(cards, card, strips) : null;
      if (strip) put(strip, { left, top, width: wide });
      const taken = strip?.offsetHeight ?? 0; // many tabs take two lines
      for (const one of cards) put(one, { left, top: top + taken, width: wide, height: high - taken });
      shown.add(card);
    }
    for (const strip of all(this.area, ":scope > .folders")) if (!strips.includes(strip)) strip.remove();
    for (const card of this.cards) {
      card.hidden = !shown.has(card);
      this.label(card, card === filling);
    }
    for (const [box, top] of scrolled) box.scrollTop = top;
    const steady = width === this.area.clientWidth && height === this.area.clientHeight; // no scroll bar came or went
    this.settled = steady && this.sizes();
  }

  // The tabs of one pane. They stand before its first card, and stay while it does, so that focus does.
  strip(cards, chosen, strips) {
    const before = cards[0].previousElementSibling;
    const strip = before?.matches(".folders") ? before : make("div", { className: "folders", role: "group", ariaLabel: "Panels" });
    if (strip !== before) cards[0].before(strip);
    const elsewhere = namesIn(this.switches.front).filter((name) => !cards.some((card) => card.dataset.card === name));
    morph(strip, cards.map((card) => {
      const tab = make("button", { type: "button", textContent: card.dataset.title, ariaCurrent: card === chosen });
      tab.dataset.set = `front=${[...elsewhere, card.dataset.card]}`;
      return tab.outerHTML;
    }).join(""));
    strips.push(strip);
    return strip;
  }

  // A card that leads by a switch of its own must not vanish when that switch is turned.
  hold({ target }) {
    const card = target.closest("header [data-set]")?.closest("[data-card]");
    if (!card || !leads(card, this.switches)) return;
    all(this.area, ".folders > [aria-current=true]").find((tab) => tab.textContent === card.dataset.title)?.click();
  }

  label(card, filling) {
    const button = card.lastElementChild;
    const number = this.offered.indexOf(card) + 1;
    button.hidden = this.offered.length < 2 && !filling;
    button.ariaLabel = filling ? "Show the other panels" : `Enlarge: ${card.dataset.title}`;
    button.dataset.tip = filling ? "Show the other panels (Esc)" : `Fill the stage (key ${number})`;
    button.dataset.set = `fill=${filling ? "" : card.dataset.card}`;
    card.classList.toggle("filling", filling);
  }

  key({ key, target, altKey, ctrlKey, metaKey }) {
    const typing = target.closest?.("input:not([type=checkbox], [type=range], [type=radio]), select, textarea, dialog");
    if (typing || altKey || ctrlKey || metaKey || document.querySelector(".menu:popover-open")) return;
    const card = key === "Escape" ? this.cards.find((one) => one.matches(".filling")) : /^[1-9]$/.test(key) && this.offered?.[key - 1];
    if (card) card.lastElementChild.click();
  }
}

// Whichever card comes first is given the breadth of a main picture.
const sizeIn = (text, card, main) => text.split(" ").map((length, axis) => Math.max(length, !axis && card.matches(".main") ? main : 0));
const leastOf = (card) => sizeIn(card.dataset.least, card, 320);
const wishOf = (card) => sizeIn(card.dataset.wish ?? card.dataset.least, card, 400);
const hugs = (card) => leastOf(card).length === 1;
const leads = (card, switches) => Object.entries(switches).some((pair) => pair.join("=") === card.dataset.front);
const isAbsent = (element) => element.classList.contains("absent");

// The height of a card's words and tools; its pictures count only for their min-height.
function heightAt(card, width) {
  Object.assign(card.style, { width: `${width}px`, height: "auto" });
  return card.offsetHeight;
}

function put(element, box) {
  for (const [side, pixels] of Object.entries(box)) element.style[side] = `${pixels}px`;
}
