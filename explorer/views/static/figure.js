// One Bokeh picture in a slot: its sources fed, its properties set, and what the pointer is on.

const bokehModel = (name, values) => new (Bokeh.require("base").default_resolver.get(name))(values);

function overlaps([first, last], key, end = key) {
  return key >= 0 && key <= last && end >= first;
}

class Figure {
  constructor(picture) {
    this.picture = picture;
    this.look = theme.look;
    this.element = make("div", { className: "picture" });
    this.fed = new Map(); // by source: what it was last given
    this.applied = new Map(); // by model: the properties that it was last given
    this.originals = new Map();
  }

  async embed(json) {
    const themed = json.replace(/#[0-9a-f]{6}\b/g, (colour) => theme.colour(colour));
    const { scale } = theme;
    const item = JSON.parse(themed.replace(/"([\d.]+)px"/g, (_, size) => `"${(size * scale).toFixed(1)}px"`));
    const { Document } = Bokeh.require("document");
    this.document = Document.from_json(item.doc);
    const named = [...this.document.roots()[0].references()].filter((model) => model.name);
    this.models = new Map(named.map((model) => [model.name, model]));
    this.sources = named.filter((model) => model.type === "ColumnDataSource");
    this.columns = new Map(this.sources.map((source) => [source, source.columns()]));
    this.views = await Bokeh.embed.add_document_standalone(this.document, this.element);
    for (const plot of this.plots()) plot.canvas_view.events_el.removeAttribute("tabindex");
  }

  remove() {
    this.document?.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document) >>> 0, 1);
    this.element.remove();
  }

  setProperties(name, values) {
    const model = this.models.get(name);
    const before = this.applied.get(name) ?? {};
    if (sameFields(before, values)) return;
    this.applied.set(name, values);
    if (!this.originals.has(name)) this.originals.set(name, { ...model.attributes });
    const original = this.originals.get(name);
    const changes = {};
    for (const key of Object.keys({ ...before, ...values })) {
      const value = values[key] ?? null;
      if (JSON.stringify(value) === JSON.stringify(before[key] ?? null)) continue;
      if (key === "span") {
        [changes.start, changes.end] = value ?? [original.start, original.end];
      } else if (key === "ticks") {
        // Bokeh would read a bare "$$x$$" as TeX.
        const labels = Object.entries(value ?? {}).map(([at, text]) => [+at, bokehModel("PlainText", { text })]);
        changes.ticker = value ? bokehModel("FixedTicker", { ticks: labels.map(([at]) => at) }) : original.ticker;
        changes.major_label_overrides = new Map(labels);
      } else if (key === "axis_label" && value) {
        changes[key] = bokehModel("PlainText", { text: value });
      } else {
        changes[key] = theme.colour(value) ?? original[key];
      }
    }
    model.setv(changes);
  }

  // Give a source the rows of `table` that `keep` accepts, unless it holds just those already.
  feed(source, table, keep) {
    const length = Object.values(table).find(isColumn)?.length ?? 0;
    const rows = [];
    for (let i = 0; i < length; i++) if (keep(i)) rows.push(i);
    const before = this.fed.get(source) ?? { table: {}, rows: [] };
    this.fed.set(source, { table, rows });
    const sameRows = rows.length === before.rows.length && rows.every((row, i) => row === before.rows[i]);
    if (sameRows && (!rows.length || sameFields(table, before.table))) return;
    const data = {};
    for (const name of this.columns.get(source)) {
      if (rows.length && !(name in table)) console.error(`The table "${source.name}" has no "${name}".`);
      const kept = sameRows && table[name] === before.table[name];
      data[name] = kept ? source.data[name] : take(table[name], rows);
    }
    source.data = data;
  }

  plots() {
    return [...(this.views?.roots ?? [])].filter((view) => view.frame);
  }

  // The data coordinates of a pointer event, and the topmost row under it that can respond.
  // A pointer that is `held` counts as on the plot's edge when it has left it.
  locate({ clientX, clientY }, held) {
    const [plot] = this.plots();
    if (!plot) return null;
    const box = plot.el.getBoundingClientRect();
    const { bbox, x_scale, y_scale } = plot.frame;
    const [x, y] = [clientX - box.left, clientY - box.top];
    if (!held && !bbox.contains(x, y)) return null;
    const [sx, sy] = [between(x, bbox.left, bbox.right), between(y, bbox.top, bbox.bottom)];
    return { x: x_scale.invert(sx), y: y_scale.invert(sy), row: this.hit(plot, sx, sy) };
  }

  hit(plot, sx, sy) {
    for (const renderer of plot.model.renderers.toReversed()) {
      const source = renderer.data_source;
      const { table, rows } = this.fed.get(source) ?? {};
      if (!rows?.length || source.name.endsWith(":lit") || !(table.key ?? table.tip ?? table.set)) continue;
      const found = plot.views.get_one(renderer).hit_test({ type: "point", sx, sy });
      const index = found?.indices.at(-1) ?? found?.line_indices[0];
      if (index !== undefined) return mapValues(table, (column) => cells(column)(rows[index]));
    }
    return null;
  }
}

function take(column, rows) {
  const cell = cells(column);
  return theme.dark ? rows.map((i) => darkened(cell(i))) : rows.map(cell);
}

// A function from a row's number to its cell; a scalar stands for a whole column.
function cells(column, otherwise = null) {
  return isColumn(column) ? (i) => column[i] : () => column ?? otherwise;
}
