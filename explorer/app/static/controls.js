// Form elements, links and the header's buttons, wherever they are on the page.

const LIMIT = +byId("main").dataset.limit; // bytes in a file, or in pasted text

function valueOf(input) {
  if (input.type === "checkbox") return String(input.checked);
  return input.dataset.stops?.split("|")[input.value] ?? input.value;
}

function sendFile(input) {
  const [file] = input.files;
  const { upload, ...values } = input.dataset;
  if (!file) return;
  input.closest("[popover]")?.hidePopover();
  if (file.size > LIMIT) {
    page.notify([], `${file.name} is ${(file.size / 1e6).toFixed(1)} MB, and the limit is ${LIMIT / 1e6} MB. The command line takes larger files.`);
  } else {
    page.work(() => file.arrayBuffer().then(
      (content) => page.act(upload, values, { file: { name: file.name, content } }),
      () => page.notify([], `${file.name} could not be read.`),
    ));
  }
  input.value = "";
}

// Whoever asks for a file still wants it after moving on.
const manner = (element) => ({ lasting: byId("export").contains(element) });

function submit(form, extra) {
  const { action, ...values } = form.dataset;
  const inputs = all(form, "input[name], select[name], textarea[name]").filter((input) => input.type !== "radio" || input.checked);
  const fields = Object.fromEntries(inputs.map((input) => [input.name, valueOf(input)]));
  if (new Blob(Object.values(fields)).size > LIMIT) return page.notify([], `That text is over the limit of ${LIMIT / 1e6} MB.`);
  page.act(action, { ...values, ...fields, ...extra }, manner(form));
}

function choose(input) {
  clearTimeout(resting);
  if (page.link[input.name] !== valueOf(input)) page.change({ [input.name]: valueOf(input) });
}

// A slider takes effect when it is let go, or when it rests for a moment.
let resting;
document.addEventListener("input", ({ target }) => {
  // A plain slider in a live form reports as it moves, like a drag.
  if (target.matches("[data-live] [type=range]:not([data-words])")) submit(target.form, { changed: target.name, phase: "move", path: [] });
  if (!target.dataset.words) return;
  clearTimeout(resting);
  if (!target.form) resting = setTimeout(choose, 120, target);
  target.ariaValueText = target.nextElementSibling.textContent = target.dataset.words.split("|")[target.value];
});

// Each form control is named after its key in the link. A form with data-live submits at once.
document.addEventListener("change", ({ target }) => {
  if (target.dataset.upload) sendFile(target);
  else if (target.dataset.share) showShareLink();
  else if (target.form?.hasAttribute("data-live")) submit(target.form, { changed: target.name });
  else if (target.name && !target.form) choose(target);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, event.submitter?.dataset);
});

document.addEventListener("click", (event) => {
  const owner = event.target.closest("a[href^='?'], [data-link], [data-action]:not(form), #dialog > .close");
  if (!owner || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { action, link, view, ...values } = owner.dataset;
  if (action) page.act(action, values, manner(owner));
  else if (link) page.change(parseLink(link));
  else if (owner.matches(".close")) byId("dialog").close();
  else if (view !== page.link.view) {
    const remembered = Object.entries(page.visited[view] ?? {}).filter(([key]) => !PAGE_KEYS.includes(key));
    page.go({ ...parseLink(owner.getAttribute("href")), ...mapValues(Object.fromEntries(remembered), String) });
  }
});

byId("welcome").lastElementChild.onclick = () => welcome(true);

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
  const undo = key === "z" && (ctrlKey || metaKey) && !shiftKey && !target.matches("textarea, [type=text], [type=number]");
  if (undo) document.querySelector('[aria-keyshortcuts="Control+Z"]')?.click();
});

byId("theme").onclick = () => {
  theme.set(theme.dark ? "light" : "dark");
  page.change({ theme: theme.dark ? "dark" : "light" }, false);
  page.work(() => page.player.rebuild());
};

function showShareLink() {
  const extras = all(document, "[data-share]:checked").map((box) => parseLink(box.dataset.share));
  byId("share-link").value = new URL(spellLink(Object.assign({}, page.address, ...extras)), location).href;
  byId("copy").textContent = "Copy";
}

byId("share").addEventListener("beforetoggle", showShareLink);
byId("copy").onclick = () => {
  byId("share-link").select();
  // navigator.clipboard does not exist on a classroom's plain-HTTP address.
  byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
};
