// Answers that were computed when the site was built, for as long as Python is not there. See prepared.py.

const LOOKS = { theme: /^(light|dark)$/, embed: /^(true|false)$/, present: /^(true|false)$/, hide: /^/ };

const sorted = (link) => String(new URLSearchParams(Object.entries(link).filter(([, value]) => value !== undefined).sort(([a], [b]) => (a < b ? -1 : 1))));

class Prepared {
  // Return the reply to a request for a screen, or nothing if that takes Python.
  async screen({ id, open, link: now, revisit, own }) {
    const { step, answer, ...asked } = open ?? {};
    for (const key in LOOKS) delete asked[key];
    const look = Object.fromEntries(Object.entries(now).filter(([key]) => Object.hasOwn(LOOKS, key)));
    const url = open && SITE.prepared[sorted({ ...asked, view: asked.view ?? "grow" })];
    if (!url || !Object.entries(look).every(([key, value]) => LOOKS[key].test(value))) return;
    const { reply, later, answers } = await (await unzipped(url)).json();
    const { recording, link } = reply;
    const within = step === undefined || step === "last" || (/^\d+$/.test(step) && +step < recording.narration?.length);
    if (!within || !(answer === undefined || answers.includes(answer))) return;
    if (answer) link.answer = recording.switches.answer = answer;
    for (const [key, value] of Object.entries(look)) {
      link[key] = value;
      reply.page[key] = typeof reply.page[key] === "boolean" ? value === "true" : value;
    }
    if (!(this.shown?.id > id)) this.shown = { id, later };
    return { ...reply, id, own, entry: !revisit, step: step ? (step === "last" ? -1 : +step) : reply.step };
  }

  // Return the reply to the next of the calls that fill a prepared screen's slow panels.
  patch({ id, action, screen, background, own }) {
    const at = background && screen === this.shown?.id ? this.shown.later.findIndex(([name]) => name === action) : -1;
    if (at >= 0) return { ...this.shown.later.splice(at, 1)[0][1], id, own };
  }
}
