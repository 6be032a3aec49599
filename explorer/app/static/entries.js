// The browser's history. Each entry keeps the last address that was shown in it.

const parseLink = (query) => Object.fromEntries(new URLSearchParams(query));
const spellLink = (link) => `?${new URLSearchParams(link)}`.replaceAll("%2C", ",");

class Entries {
  // `revisit` is called with an entry's link when the visitor goes Back or Forward to it.
  constructor(revisit) {
    this.latest = new Map(); // by entry: the address bar is written late, and they may leave first
    this.writes = []; // when it was written
    window.addEventListener("popstate", () => {
      const { address = location.search } = this.latest.get(history.state?.entry) ?? {};
      if (address !== location.search) history.replaceState(history.state, "", address);
      revisit(parseLink(address));
    });
  }

  // Whether the browser is at the entry that is on the screen. It is not while Back is under way.
  get here() {
    return this.shown !== undefined && history.state?.entry === this.shown;
  }

  // Give a new screen the present entry or, with `push`, one after it.
  enter(link, own, push) {
    if (push) this.write();
    this.shown = (!push && history.state?.entry) || `${Date.now()} ${Math.random()}`;
    this.latest.set(this.shown, { address: spellLink(link), own });
    if (push) history.pushState({ entry: this.shown, own }, "", spellLink(link));
    else if (!this.here) history.replaceState({ entry: this.shown, own }, "", spellLink(link));
  }

  // Browsers limit how often the address may change, and playing would pass that limit.
  note(link, own, playing) {
    this.latest.set(this.shown, { address: spellLink(link), own });
    const hurried = this.writes.length === 40 && performance.now() < this.writes[0] + 30_000;
    // It takes a while, so the picture goes first.
    this.writing ??= setTimeout(() => this.write(), hurried || playing ? 500 : 60);
  }

  write() {
    this.writing = clearTimeout(this.writing);
    if (!this.here) return;
    const { address, own } = this.latest.get(this.shown);
    this.writes = [...this.writes.slice(-39), performance.now()];
    history.replaceState({ entry: this.shown, own }, "", address);
  }
}
