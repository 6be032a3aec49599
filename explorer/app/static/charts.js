// The Export menu offers every card that holds a chart now. Python redraws it as a file.

const CHARTS = ".chart, .shares, .runners";

function chartName(card) {
  const shown = (selector) => all(card, selector).filter((element) => !element.closest(".absent"));
  const charts = shown(CHARTS);
  if (!charts.length) return null;
  const [heading] = shown("header :is(h2, [data-set][aria-pressed=true])");
  const name = (charts.length === 1 && charts[0].ariaLabel) || heading?.textContent.trim() || card.dataset.title;
  return name[0].toUpperCase() + name.slice(1);
}

function saveChart(card, format) {
  // A sketch stands under a step's sums, which are not part of it.
  const copy = (card.querySelector(".sketch:not(.absent *)") ?? card).cloneNode(true);
  for (const element of all(copy, ".absent, [data-figure]")) element.remove();
  const markup = copy.outerHTML;
  const paper = byId("exports").querySelector("[name=export-theme]:is(select, :checked)")?.value;
  const values = { markup, format, title: chartName(card), theme: paper ?? (theme.dark ? "dark" : "light") };
  page.act("save-chart", values, { lasting: true, once: true });
}

const chartMenu = make("section", { id: "export-charts", className: "group" });
byId("exports").after(chartMenu);

byId("export").addEventListener("beforetoggle", ({ newState }) => {
  if (newState !== "open") return;
  const rows = all(page.player.stage.element, ".card").filter(chartName).map((card) => {
    const name = chartName(card);
    const row = make("div", { className: "row", role: "group", ariaLabel: name });
    row.style.cssText = "align-items: center; flex-wrap: nowrap; margin-bottom: 0.3rem";
    row.append(make("span", { textContent: name, style: "flex: 1" }));
    for (const format of ["svg", "png", "pdf"]) {
      row.append(make("button", { textContent: format.toUpperCase(), style: "flex: none", onclick: () => saveChart(card, format) }));
    }
    return row;
  });
  chartMenu.hidden = !rows.length;
  chartMenu.replaceChildren(make("h2", { textContent: "Charts on the screen" }), ...rows);
});
