// Small things that any page needs: updating HTML in place, tooltips and themes.

const all = (root, selector) => [...root.querySelectorAll(selector)];
const between = (value, low, high) => Math.min(Math.max(value, low), high);
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const nextFrame = () => new Promise(requestAnimationFrame);

// Give `element` this content, keeping the nodes that match, and so focus, scrolling and folds.
function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html ?? "";
  morphChildren(element, template.content);
}

function morphChildren(old, wanted) {
  const identity = (node) => `${node.nodeName} ${node.id ?? ""} ${node.dataset?.control ?? ""}`;
  let place = old.firstChild;
  for (const node of [...wanted.childNodes]) {
    let match = place;
    if (node.id || node.dataset?.control) {
      while (match && identity(match) !== identity(node)) match = match.nextSibling;
    }
    if (!match || identity(match) !== identity(node)) {
      old.insertBefore(node, place);
      continue;
    }
    while (place !== match) place = drop(place);
    place = match.nextSibling;
    morphNode(match, node);
  }
  while (place) place = drop(place);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function morphNode(old, wanted) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== wanted.data) old.data = wanted.data;
    return;
  }
  if (old.held || old.matches("[type=range]:active")) return; // not from under the visitor's hand
  if (old.isEqualNode(wanted)) return restore(old);
  for (const { name } of [...old.attributes]) {
    if (!wanted.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  // A large drawing is quicker to replace than to mend.
  if (old.matches("[data-zoom] > svg:not(:focus-within)")) old.replaceChildren(...wanted.childNodes);
  else morphChildren(old, wanted);
  if (old.matches(FIELDS)) restore(old);
}

// What a field holds is no attribute, so it is set back to what its markup says.
const FIELDS = "input:not([type=file], [type=range]:active), select";

function restore(element) {
  for (const field of element.matches(FIELDS) ? [element] : all(element, FIELDS)) {
    if (field.parentNode.held) continue;
    const { value, checked } = field.options
      ? { value: (field.querySelector("[selected]") ?? field.options[0])?.value }
      : { value: field.getAttribute("value") ?? (field.matches("[type=checkbox]") ? "on" : ""), checked: field.defaultChecked };
    if (field.value !== value) field.value = value;
    if (field.checked !== checked) field.checked = checked;
  }
}

// When the focused element has been replaced, carry on from the one that took its place.
// If none did, someone at the keyboard goes to the stage's first field, or else to Step.
function refocus(lost, root, keyboard) {
  const label = (element) => element.id || element.ariaLabel || element.textContent;
  const twin = all(root, lost.tagName).find((element) => label(element) === label(lost));
  const start = root.querySelector("[data-start] input") ?? root.querySelector("[data-part=step]");
  (twin ?? (keyboard ? start : null))?.focus({ preventScroll: true });
}

const tooltip = {
  show(text, box) {
    const tip = document.getElementById("tip");
    if (!text) return this.hide();
    tip.textContent = text;
    tip.hidePopover();
    tip.showPopover();
    const { width, height } = tip.getBoundingClientRect();
    const left = Math.min(box.left + box.width / 2 - width / 2, innerWidth - width - 6);
    const below = box.top + box.height + 8;
    tip.style.left = `${Math.max(6, left)}px`;
    tip.style.top = `${below + height < innerHeight ? below : box.top - height - 8}px`;
  },
  hide: () => document.getElementById("tip").hidePopover(),
};

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const owner = target.closest?.("[data-tip]");
    const wanted = owner && (type === "pointerover" || target.matches(":focus-visible"));
    tooltip.show(wanted && owner.dataset.tip, owner?.getBoundingClientRect());
  });
}
// A finger leaves as soon as it lifts, so what it tapped stays explained until the next tap.
document.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && tooltip.hide());
document.addEventListener("click", ({ target }) => {
  if (target.matches("dfn[data-tip]")) tooltip.show(target.dataset.tip, target.getBoundingClientRect());
  else if (target.closest("button")) tooltip.hide();
});
document.addEventListener("scroll", tooltip.hide);
document.addEventListener("change", tooltip.hide);
document.addEventListener("keydown", ({ key }) => key === "Escape" && tooltip.hide());

const theme = {
  get dark() {
    return document.documentElement.dataset.theme === "dark";
  },
  // Pictures' smallest type is given as 11 pixels, and grows as the page's smallest does.
  get scale() {
    return parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--small")) / 11;
  },
  get look() {
    return `${this.dark} ${this.scale}`;
  },
  set(name) {
    const dark = name ? name === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
  },
  colour(light) {
    return this.dark ? darkened(light) : light;
  },
};

const DARK = new Map(Object.entries(SETTINGS.dark));
const darkened = (value) => DARK.get(value) ?? value;

// Wrap the first use of each term of art, so that it explains itself.
function explainTerms(element) {
  const terms = Object.keys(SETTINGS.glossary).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`\\b(${terms.join("|")})s?\\b`, "i");
  const seen = new Set();
  for (let node = element.firstChild; node; node = node.nextSibling) {
    const found = node.nodeType === Node.TEXT_NODE && pattern.exec(node.data);
    if (!found) continue;
    node = node.splitText(found.index);
    node.splitText(found[0].length);
    const term = found[1].toLowerCase();
    if (seen.has(term)) continue;
    seen.add(term);
    const mark = make("dfn", { tabIndex: 0, textContent: node.data });
    mark.dataset.tip = SETTINGS.glossary[term];
    node.replaceWith(mark);
    node = mark;
  }
}
