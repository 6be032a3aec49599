// The visitor's own data, kept by the tab: it outlives a reload and the server, and ends with the tab.
// own/copies.py has the other half. A copy is the part of a saved exploration that holds the data.

const KEPT = "forest-explorer:"; // before each key in sessionStorage
const COPY = `${KEPT}copy:`;
const UNKEPT = "This browser has no room to keep your data through a reload. To keep it, use Export, then Save exploration.";

// A browser may deny storage to a frame in another site's page, and refuses what does not fit.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

const store = (key, text) => stored((storage) => (storage.setItem(key, text), true));

class Kept {
  constructor(send) {
    this.send = send;
    // By id, each upload and painting that Back may return to; null if only the server can hold it.
    const entries = stored(Object.entries) ?? [];
    this.copies = new Map(entries.filter(([key]) => key.startsWith(COPY)).map(([key, text]) => [key.slice(COPY.length), text]));
    this.safe = new Set(this.copies.keys()); // those that would outlive a reload
    this.tooLarge = new Set();
    this.wanted = JSON.parse(stored((storage) => storage[`${KEPT}shown`]) ?? "{}"); // ids, by the value of `data`
    this.recall();
    this.shown = this.wanted;
    addEventListener("popstate", () => this.recall());
    addEventListener("beforeunload", (event) => {
      if (!Object.values(this.shown).every((id) => this.safe.has(id))) event.preventDefault();
    });
    document.addEventListener("click", ({ target }) => target.dataset?.saves && this.save(target.dataset));
    // A preview that was closed with Esc would go on taking the server's room.
    const dialog = document.getElementById("dialog");
    dialog.addEventListener("close", () => dialog.querySelector(".preview") && page.act("own-close", {}));
    keepPastedText(dialog);
  }

  // An entry of the history names the data that it showed.
  recall() {
    const named = Object.entries({ ...this.wanted, ...history.state?.own });
    this.wanted = Object.fromEntries(named.filter(([, id]) => this.copies.has(id)));
  }

  async ask(request) {
    const turn = request.action ? null : (this.newest = {});
    const own = { ...this.wanted };
    const restore = {};
    let reply = await this.send({ ...request, own });
    while (reply.wanted) {
      if (turn && turn !== this.newest) return { id: reply.id, dropped: true };
      for (const [data, id] of Object.entries(own)) {
        if (!reply.wanted.includes(id)) continue;
        if (this.copies.get(id)) restore[id] = this.copies.get(id);
        else delete own[data];
      }
      reply = await this.send({ ...request, own, restore });
    }
    for (const [id, text] of Object.entries(reply.keep ?? {})) {
      this.copies.set(id, text);
      this.safe.delete(id);
    }
    // A screen that was refused leaves the data as it was; an action's new data is for the next screen.
    if (turn === this.newest) this.wanted = this.shown = reply.own ?? this.shown;
    else if (!turn) {
      const fresh = Object.entries(reply.own ?? {}).filter(([data, id]) => id !== own[data]);
      this.wanted = { ...this.wanted, ...Object.fromEntries(fresh) };
    }
    if (turn || reply.keep) this.secure(reply);
    return reply;
  }

  // Put the data in use into storage, if need be in place of what only Back could bring again.
  secure(reply) {
    const ids = Object.values(this.shown);
    if (ids.length) store(`${KEPT}shown`, JSON.stringify(this.shown));
    for (const id of ids.filter((id) => !this.safe.has(id) && !this.tooLarge.has(id))) {
      const text = this.copies.get(id);
      const spare = [...this.safe].filter((other) => !ids.includes(other));
      let fits = text && store(COPY + id, text);
      while (text && !fits && spare.length) {
        this.safe.delete(spare.at(-1));
        sessionStorage.removeItem(COPY + spare.pop());
        fits = store(COPY + id, text);
      }
      this[fits ? "safe" : "tooLarge"].add(id);
      if (!fits) reply.notes?.push(UNKEPT);
    }
  }

  // Only the data on the screen is saved: a file to pass on holds nothing unseen.
  save({ saves: format, version, without }) {
    const { view, step, ...link } = page.address;
    const settings = Object.entries(link).filter(([key]) => !without.split(",").includes(key));
    const head = { format, version: +version, view, step: page.step < 0 ? "last" : page.step };
    head.settings = Object.fromEntries(settings.map(([key, value]) => [key, `${value}`]));
    // The two are joined as text, as parsing would round long whole numbers and turn 2.0 into 2.
    const copy = this.copies.get(this.shown[link.data]);
    const content = new Blob(copy ? [JSON.stringify(head).slice(0, -1), ",", copy.slice(1)] : [JSON.stringify(head)]);
    const limit = +document.getElementById("main").dataset.limit;
    if (copy !== null && content.size <= limit) return download({ name: "exploration.json", content });
    const size = copy ? `${Math.ceil(content.size / 1e5) / 10} MB, ` : "";
    page.notify([], `The app could not open it again: saved, it would be ${size}over the limit of ${limit / 1e6} MB.`);
  }
}

// What was typed or pasted is there again when the box is next opened, selected, so that a new paste replaces it.
function keepPastedText(dialog) {
  const key = `${KEPT}pasted`;
  let text = stored((storage) => storage[key]) ?? "";
  document.addEventListener("input", ({ target }) => target.id === "own-text" && (text = target.value));
  // Only as the page goes, so that it takes no room that the data in use needs.
  addEventListener("pagehide", () => text && store(key, text));
  addEventListener("pageshow", () => stored((storage) => storage.removeItem(key)));
  new MutationObserver(() => {
    const box = document.getElementById("own-text");
    if (box && !box.value) Object.assign(box, { value: text }).select();
  }).observe(dialog, { childList: true, subtree: true, attributeFilter: ["open"] });
}
