// Requests to Python and their answers, over the Panel component's connection.

const PIECE = 1_000_000; // letters or bytes; a much larger message would make the server hang up

class Wire {
  constructor(onProgress, onLost) {
    Object.assign(this, { onProgress, onLost, count: 0, waiting: new Map() });
    this.connected = new Promise((resolve) => (this.opened = resolve));
  }

  connect(model) {
    model.on("msg:custom", (text) => {
      const reply = JSON.parse(text);
      if ("progress" in reply) return this.onProgress(reply.progress);
      this.waiting.get(reply.id)?.(reply);
      this.waiting.delete(reply.id);
    });
    const [session] = Bokeh.documents;
    session.config.setv({ reconnect_session: false, notify_connection_status: false }, { sync: false });
    session.on_event("connection_lost", () => {
      this.lost = true;
      this.waiting.forEach((resolve, id) => resolve({ id }));
      this.onLost();
    });
    this.opened(model);
  }

  // A file's bytes go ahead of its request, as they are: as text they would take far longer.
  async ask({ file, ...request }) {
    const id = ++this.count;
    const model = await this.connected;
    if (this.lost) return this.onLost(), { id };
    for (let at = 0; at < file?.content.byteLength; at += PIECE) model.send_msg(file.content.slice(at, at + PIECE));
    const text = JSON.stringify({ id, ...request, file: file?.name });
    for (let at = 0; at < text.length; at += PIECE) {
      model.send_msg((at + PIECE < text.length ? "+" : ".") + text.slice(at, at + PIECE));
    }
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }
}
