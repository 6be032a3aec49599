// Requests to Python and their answers, over the Panel component's connection.

const PIECE = 500_000; // letters or bytes; a much larger message would make the server hang up
const PATIENCE = 8; // seconds for which the server may say nothing while an answer is due
const LOST = "The connection to the server is lost; it may have restarted. You can still step, and use Save exploration. Reload to carry on from this view. ";
const SILENT = "The server does not answer. This page goes on as soon as it does; you can still step, and use Save exploration. ";
const UNREACHED = "The connection to the server has not opened. If this lasts, a proxy or a firewall may be blocking WebSockets. ";

class Wire {
  // `onTrouble` is given a sentence when the server cannot be reached, and "" when it can again.
  constructor(onProgress, onTrouble) {
    Object.assign(this, { onProgress, onTrouble, count: 0, waiting: new Map(), silence: 0, trouble: "" });
    this.connected = new Promise((resolve) => (this.opened = resolve));
    this.kept = new Kept((request) => this.send(request));
    addEventListener("DOMContentLoaded", () => setInterval(() => this.listen(), 1000));
  }

  connect(model) {
    let text = "";
    model.on("msg:custom", (piece) => {
      this.silence = 0;
      this.report("");
      text += piece.slice(1);
      if (piece[0] === "+") return;
      const reply = JSON.parse(text);
      text = "";
      if ("progress" in reply) return this.onProgress(reply.progress);
      this.waiting.get(reply.id)?.(reply);
      this.waiting.delete(reply.id);
    });
    const [session] = Bokeh.documents;
    session.config.setv({ reconnect_session: false, notify_connection_status: false }, { sync: false });
    session.on_event("connection_lost", () => {
      this.lost = true;
      this.waiting.forEach((resolve, id) => resolve({ id }));
      this.waiting.clear();
      this.report(LOST);
    });
    this.silence = 0;
    this.opened((this.model = model));
  }

  // Seconds are counted, not read from the clock, so that a page that was itself held up blames no one.
  listen() {
    this.silence = this.waiting.size ? this.silence + 1 : 0;
    if (this.silence === 2) this.model?.send_msg("?");
    if (this.silence >= PATIENCE) this.report(this.model ? SILENT : UNREACHED);
  }

  report(trouble) {
    if (trouble !== this.trouble) this.onTrouble((this.trouble = trouble));
  }

  ask(request) {
    return this.kept.ask(request);
  }

  // A file's bytes go ahead of its request, as they are: as text they would take far longer.
  send({ file, ...request }) {
    const id = ++this.count;
    if (this.lost) return this.onTrouble(LOST), { id };
    this.connected.then((model) => {
      for (let at = 0; at < file?.content.byteLength; at += PIECE) model.send_msg(file.content.slice(at, at + PIECE));
      const text = JSON.stringify({ id, ...request, file: file?.name });
      for (let at = 0; at < text.length; at += PIECE) {
        model.send_msg((at + PIECE < text.length ? "+" : ".") + text.slice(at, at + PIECE));
      }
    });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }
}
