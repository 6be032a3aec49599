// data-zoom: wheel, drag, double click, and the keys + − 0 and Shift with an arrow.
// A button with data-zoom-by="1.5" (0: fit) zooms the one in its card.

const zooms = new WeakMap();
const zoomOf = (box) => zooms.get(box) ?? { scale: 1, x: 0, y: 0 };

function applyZoom(box) {
  const { scale, x, y } = zoomOf(box);
  box.classList.toggle("zoomed", scale > 1);
  if (box.firstElementChild) box.firstElementChild.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

function moveZoom(box, { by = 1, dx = 0, dy = 0, about = [box.clientWidth / 2, box.clientHeight / 2] }) {
  const old = zoomOf(box);
  const scale = Math.min(Math.max(old.scale * by, 1), 60);
  const slide = (offset, centre, size) =>
    Math.min(0, Math.max(size * (1 - scale), centre + ((offset - centre) * scale) / old.scale));
  const x = slide(old.x + dx, about[0], box.clientWidth);
  zooms.set(box, { scale, x, y: slide(old.y + dy, about[1], box.clientHeight) });
  applyZoom(box);
}

function onZoom(type, respond) {
  document.addEventListener(type, (event) => {
    const box = event.target.closest?.("[data-zoom]");
    if (box) respond(box, event);
  }, { passive: false });
}

function pointerIn(box, { clientX, clientY }) {
  const { left, top } = box.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

onZoom("wheel", (box, event) => {
  const { scrollHeight, clientHeight } = document.documentElement;
  if (!event.ctrlKey && (scrollHeight > clientHeight || window !== top)) return; // the page scrolls
  event.preventDefault();
  moveZoom(box, { by: Math.exp(-event.deltaY / 400), about: pointerIn(box, event) });
});
onZoom("dblclick", (box, event) => moveZoom(box, { by: 2, about: pointerIn(box, event) }));
onZoom("pointermove", (box, { buttons, movementX, movementY }) => {
  if (buttons) moveZoom(box, { dx: movementX, dy: movementY });
});
onZoom("keydown", (box, event) => {
  const pans = { ArrowLeft: { dx: 60 }, ArrowRight: { dx: -60 }, ArrowUp: { dy: 60 }, ArrowDown: { dy: -60 } };
  const move = { "+": { by: 1.5 }, "=": { by: 1.5 }, "-": { by: 1 / 1.5 }, 0: { by: 0 } }[event.key]
    ?? (event.shiftKey && pans[event.key]);
  if (!move || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  moveZoom(box, move);
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-zoom-by]");
  const box = button?.closest(".card").querySelector("[data-zoom]");
  if (box) moveZoom(box, { by: +button.dataset.zoomBy });
});
