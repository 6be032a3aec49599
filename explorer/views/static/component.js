// The Panel component: a saved page in a frame, whose player follows `step` and `node`, and sets them.

export function render({ model }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Forest Explorer", srcdoc: model._page });
  frame.style.cssText = "display: block; width: 100%; height: 100%; border: 0; border-radius: 8px";
  let player, usual;

  // A long run has no frame for some steps. The next one stands in, and `step` stays as it was set.
  const wanted = () => model._marks.findIndex((mark) => mark >= model.step);

  function select() {
    if (!player) return;
    const [, ...keys] = model._keys.find(([number]) => number === model.node) ?? [];
    player.recording.focus[""] = keys.length ? keys : usual;
    player.show(player.step);
  }

  function click({ target }) {
    const key = !target.closest("[data-fold]") && target.closest(".node[data-key]")?.dataset.key;
    const [number] = (key && model._keys.find((keys) => keys[1] === +key)) || [];
    if (number !== undefined) model.node = number === model.node ? null : number;
  }

  function connect() {
    player = frame.contentWindow.explorer.player;
    usual = player.recording.focus[""];
    player.seek(wanted());
    select();
    player.host.moved = () => {
      if (player.step !== wanted()) model.step = model._marks[player.step];
    };
    player.stage.element.addEventListener("click", click);
  }

  frame.onload = () => {
    const page = frame.contentDocument.documentElement;
    player = null;
    if (page.dataset.state === "ready") return connect();
    new MutationObserver(connect).observe(page, { attributeFilter: ["data-state"] });
  };
  model.on("step", () => player && player.step !== wanted() && player.seek(wanted()));
  model.on("node", select);
  return frame;
}
