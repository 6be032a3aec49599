// The host of a saved page or a notebook's view: Bokeh and the recording are in the page, compressed.

function inflate(id) {
  const bytes = new Blob([fromBase64(document.getElementById(id).textContent)]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const asked = new URLSearchParams(location.search);
const player = new Player(document.getElementById("player"));
window.explorer = { player };
theme.set(asked.get("theme") ?? (window.frameElement?.ownerDocument.body.dataset.jpThemeLight === "false" ? "dark" : null));
document.documentElement.classList.toggle("present", asked.has("present"));
document.getElementById("theme").onclick = () => {
  theme.set(theme.dark ? "light" : "dark");
  player.rebuild();
};

Promise.all([inflate("bokeh"), inflate("recording")]).then(async ([bokeh, recording]) => {
  document.head.append(make("script", { textContent: bokeh }));
  Bokeh.set_log_level("warn");
  const { others = {}, ...packed } = JSON.parse(recording);
  const layout = [...asked].filter(([key]) => ["fill", "front", "panels"].includes(key));
  packed.switches = { ...packed.switches, ...Object.fromEntries(layout) };
  await player.load(packed, /^\d+$/.test(asked.get("step")) ? +asked.get("step") : null);
  document.addEventListener("click", async ({ target }) => {
    const other = others[target.closest("[data-recording]")?.dataset.recording];
    if (!other) return;
    document.documentElement.dataset.state = "busy";
    player.play(false);
    const step = other.start ?? (player.step === player.last ? -1 : player.step);
    await player.load({ ...other, switches: { ...other.switches, answer: player.switches.answer } }, step);
    document.documentElement.dataset.state = "ready";
  });
  document.documentElement.dataset.state = "ready";
});
