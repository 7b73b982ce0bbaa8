// Fills the scatter and the arrows with the chosen systems' points, and keeps the selection.

const MOST_SVG_MARKS = 4000;
const filled = (wording, values) => wording.replace(/\{(\w+)\}/g, (_, name) => values[name]);

class Explorer {
  constructor(data) {
    this.data = data;
    this.scores = new Map(data.scores);
    this.rows = [...data.lines.keys()];
    this.selection = null; // a Set of lines
    this.list = data.texts && new SentenceList(this);
  }

  start() {
    for (const id of ["system", "start"]) byId(id)?.addEventListener("change", () => this.update());
    byId("clear").addEventListener("click", () => this.select(null));
    for (const place of ["gains", "arrows"].map(byId).filter(Boolean)) {
      place.addEventListener("newplot", () => this.listenTo(place));
    }
    return this.update();
  }

  listenTo(place) {
    const linesOf = ({ points }) => new Set(points.map((point) => point.customdata).filter(Boolean));
    place.on("plotly_selected", (event) => (event?.range || event?.lassoPoints) && this.select(linesOf(event), place.id));
    place.on("plotly_click", (event) => setTimeout(() => this.select(linesOf(event))));
    place.on("plotly_deselect", () => this.select(null, place.id));
  }

  // The system, and the one at which the arrows start.
  chosen() {
    return ["system", "start"].filter(byId).map((id) => this.data.systems[byId(id).selectedIndex]);
  }

  // NaN where either has no score.
  difference(name, other, row) {
    return (this.scores.get(name)[row] ?? NaN) - (this.scores.get(other)[row] ?? NaN);
  }

  lead(name, other, row) {
    return this.data.direction * this.difference(name, other, row);
  }

  marks(trace, rows, system) {
    const { match, tm, lines, openings } = this.data;
    return {
      ...trace,
      type: this.rows.length > MOST_SVG_MARKS ? "scattergl" : "scatter",
      x: rows.map((row) => match[row]),
      y: rows.map((row) => this.difference(system, tm, row)),
      customdata: rows.map((row) => lines[row]),
      text: openings && rows.map((row) => openings[row]),
      selectedpoints: this.selection && [...rows.keys()].filter((at) => this.selection.has(lines[rows[at]])),
    };
  }

  drawGains(system) {
    const { tm, tie, gains, shares, systems } = this.data;
    const { data, layout } = gains[systems.indexOf(system)];
    const sides = { better: (lead) => lead >= -tie, worse: (lead) => lead < -tie };
    const rowsOf = (side) => this.rows.filter((row) => sides[side](this.lead(system, tm, row)));
    byId("share").textContent = shares[systems.indexOf(system)];
    const traces = data.map((trace) => (trace.meta in sides ? this.marks(trace, rowsOf(trace.meta), system) : trace));
    return showFigure(byId("gains"), { layout, data: traces });
  }

  // The longest moves are large arrows, the next ones small arrows, and the rest only dots.
  drawArrows(system, start) {
    const { tm, tie, match, arrows, wording, legendNames, systems, misaligned } = this.data;
    const changes = { better: (lead) => lead > tie, worse: (lead) => lead < -tie, same: (lead) => Math.abs(lead) <= tie };
    const moves = this.rows.map((row) => this.lead(system, start, row));
    const scored = this.rows.filter((row) => !Number.isNaN(moves[row] + this.difference(system, tm, row)));
    const sizes = moves.map((move) => Math.round(Math.abs(move) * 1e6)); // so that equal moves go by their lines
    const longest = [...scored].sort((a, b) => sizes[b] - sizes[a]);
    const [large, drawn] = [arrows.large, arrows.drawn].map((count) => new Set(longest.slice(0, count)));
    const rowsOf = (change) => longest.filter((row) => changes[change](moves[row]));
    const names = { system: legendNames[systems.indexOf(system)], against: legendNames[systems.indexOf(start)] };
    const noVerdict = misaligned[systems.indexOf(system)] || misaligned[systems.indexOf(start)];

    const counts = {};
    const data = arrows.data.map((trace) => {
      const rows = rowsOf(trace.meta);
      const count = (counts[trace.meta] = formatCount(rows.length));
      const isLarge = (row) => large.has(row) && trace.meta !== "same";
      const size = rows.map((row) => (isLarge(row) ? 10 : drawn.has(row) ? 5 : 3));
      const opacity = rows.map((row) => (isLarge(row) ? 1 : 0.35));
      const label = noVerdict ? wording.legend[trace.meta].replace(": {count}", "") : wording.legend[trace.meta];
      const name = filled(label, { ...names, count });
      return { ...this.marks(trace, rows, system), name, marker: { ...trace.marker, size, opacity } };
    });
    const point = (name, row) => `${match[row].toFixed(4)},${this.difference(name, tm, row).toFixed(4)}`;
    const shapes = arrows.layout.shapes.map((shape) => {
      if (shape.type !== "path") return shape;
      const [change, isLarge] = [shape.name.split(" ").pop(), shape.name.startsWith("largest")];
      const rows = rowsOf(change).filter((row) => drawn.has(row) && large.has(row) === isLarge);
      const path = rows.map((row) => `M${point(start, row)}L${point(system, row)}`).join("");
      return { ...shape, path, visible: Boolean(path) };
    });
    const movement = filled(wording.movement, { system, against: start, ...counts });
    byId("movement").textContent = system === start ? wording.sameSystem : noVerdict || movement;
    return showFigure(byId("arrows"), { layout: { ...arrows.layout, shapes }, data });
  }

  select(selection, drawnIn) {
    this.selection = selection;
    return this.update(drawnIn);
  }

  // The figure in which the reader drew a selection already shows it.
  async update(drawnIn) {
    const [system, start] = this.chosen();
    byId("clear").hidden = !this.selection;
    byId("count").textContent = this.selection ? `Lines ${[...this.selection].sort((a, b) => a - b).join(", ")}` : "";
    this.list?.update();
    if (byId("gains") && drawnIn !== "gains") await this.drawGains(system);
    if (byId("arrows") && drawnIn !== "arrows") await this.drawArrows(system, start);
  }
}

starters.push((data) => byId("clear") && new Explorer(data.explorer).start());
