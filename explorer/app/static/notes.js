// Notes and errors, over the stage or in the open dialog.

const byId = (id) => document.getElementById(id);

const notes = {
  show(texts, error) {
    const list = byId(byId("dialog").open && error ? "dialog-notes" : "notes");
    const errors = error ? [this.one(error, "error")] : [];
    list.replaceChildren(...errors, ...texts.map((text) => this.one(text, "")));
    if (this.trouble) byId("notes").prepend(this.trouble);
  },

  add(texts) {
    byId("notes").append(...texts.map((text) => this.one(text, "")));
  },

  get errors() {
    return all(document, ".note.error").filter((error) => error !== this.trouble);
  },

  // Trouble with the connection outlasts other notes. With no text, it is over.
  connection(text) {
    this.trouble = this.trouble?.remove();
    if (!text) return;
    byId("notes").prepend((this.trouble = this.one(text, "error", this.reload())));
  },

  reload: () => make("button", { textContent: "Reload", className: "primary", onclick: () => location.reload() }),

  one(text, kind, ...buttons) {
    const note = make("p", { className: `note ${kind}` });
    note.append(text, ...buttons, make("button", { className: "close", ariaLabel: "Dismiss", onclick: () => note.remove() }));
    return note;
  },
};
