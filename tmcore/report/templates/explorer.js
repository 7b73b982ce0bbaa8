// Fills the scatter and the arrows with the chosen systems' points, and keeps the selection.

const HOVER_CHARACTERS = 70;
const PLOTLY_ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "%{": "%&#123;", $: "&#36;" };

function opening(text) {
  const characters = [...text.slice(0, 2 * HOVER_CHARACTERS + 1)];
  const cut = characters.slice(0, HOVER_CHARACTERS).join("") + (characters.length > HOVER_CHARACTERS ? "…" : "");
  return cut.replace(/[&<>$]|%\{/g, (found) => PLOTLY_ESCAPES[found]);
}

class Explorer {
  constructor(data) {
    this.data = data;
    this.scores = new Map(data.scores);
    this.lines = data.scores[0][1].map((_, at) => at + 1);
    this.openings = data.gains && data.texts?.rows.map(([source]) => opening(source));
    this.selection = null; // a Set of lines
    this.list = data.texts && new SentenceList(this);
  }

  async start() {
    for (const id of ["system", "start"]) byId(id)?.addEventListener("change", () => this.update());
    byId("clear").addEventListener("click", () => this.select(null));
    await this.update();
    for (const id of ["gains", "arrows"].filter(byId)) {
      const linesOf = ({ points }) => new Set(points.map((point) => point.customdata).filter(Boolean));
      byId(id).on("plotly_selected", (event) => (event?.range || event?.lassoPoints) && this.select(linesOf(event), id));
      byId(id).on("plotly_click", (event) => setTimeout(() => this.select(linesOf(event))));
      byId(id).on("plotly_deselect", () => this.select(null, id));
    }
  }

  // The system, and the one at which the arrows start.
  chosen() {
    return ["system", "start"].filter(byId).map((id) => this.data.systems[byId(id).selectedIndex]);
  }

  // NaN where either has no score.
  difference(name, other, line) {
    return (this.scores.get(name)[line - 1] ?? NaN) - (this.scores.get(other)[line - 1] ?? NaN);
  }

  lead(name, other, line) {
    return this.data.direction * this.difference(name, other, line);
  }

  marks(trace, lines, system) {
    return {
      ...trace,
      x: lines.map((line) => this.data.match[line - 1]),
      y: lines.map((line) => this.difference(system, this.data.tm, line)),
      customdata: lines,
      text: this.openings && lines.map((line) => this.openings[line - 1]),
      selectedpoints: this.selection && [...lines.keys()].filter((at) => this.selection.has(lines[at])),
    };
  }

  drawGains(system) {
    const { tm, tie, gains, shares, systems } = this.data;
    const { data, layout } = gains[systems.indexOf(system)];
    const sides = [(lead) => lead >= -tie, (lead) => lead < -tie];
    const lines = sides.map((holds) => this.lines.filter((line) => holds(this.lead(system, tm, line))));
    byId("share").textContent = shares[systems.indexOf(system)];
    return draw(byId("gains"), { layout, data: data.map((trace, at) => this.marks(trace, lines[at], system)) });
  }

  drawArrows(system, start) {
    const { tm, tie, match, arrows, wording } = this.data;
    const changes = { better: (lead) => lead > tie, worse: (lead) => lead < -tie, same: (lead) => Math.abs(lead) <= tie };
    const scored = this.lines.filter((line) => !Number.isNaN(this.difference(system, tm, line)));
    const linesOf = (change) => scored.filter((line) => changes[change](this.lead(system, start, line)));
    const counts = {};
    const data = arrows.data.map((trace) => {
      const lines = linesOf(trace.legendgroup);
      const count = (counts[trace.legendgroup] = formatCount(lines.length));
      return { ...this.marks(trace, lines, system), name: trace.name.replace(/[\d,]+$/, count) };
    });
    const point = (name, line) => `${match[line - 1].toFixed(4)},${this.difference(name, tm, line).toFixed(4)}`;
    const shapes = arrows.layout.shapes.map((shape) => {
      if (!shape.name) return shape;
      const path = linesOf(shape.name).map((line) => `M${point(start, line)}L${point(system, line)}`).join("");
      return { ...shape, path, visible: Boolean(path) };
    });
    const said = { system, against: start, ...counts };
    const sentence = system === start ? wording.sameSystem : wording.movement;
    byId("movement").textContent = sentence.replace(/\{(\w+)\}/g, (_, name) => said[name]);
    return draw(byId("arrows"), { layout: { ...arrows.layout, shapes }, data });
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
    this.list?.showMarked();
    if (byId("gains") && drawnIn !== "gains") await this.drawGains(system);
    if (byId("arrows") && drawnIn !== "arrows") await this.drawArrows(system, start);
  }
}
