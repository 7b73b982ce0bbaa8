// The searchable list of sentences. Corpus text reaches the page only as text nodes.

const PAGE_SIZE = 5;
const byId = (id) => document.getElementById(id);
const formatCount = (count) => count.toLocaleString("en");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function searchPattern() {
  const query = byId("search").value.trim();
  const forms = [query, query.normalize("NFC")].map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return query ? new RegExp(`(${forms.join("|")})`, "iu") : null;
}

function textRow(kind, name, text, score, pattern) {
  const pieces = (pattern ? text.split(pattern) : [text]).map((piece, at) => (at % 2 ? element("mark", "", piece) : piece));
  const content = Object.assign(element("div", "text", ...pieces), { dir: "auto" });
  return element("div", `row ${kind}`, element("div", "name", name), content, element("div", "number", score));
}

class SentenceList {
  constructor(explorer) {
    this.explorer = explorer;
    Object.assign(this, explorer.data.texts, { page: 0, starred: new Set(explorer.data.texts.starred) });
    for (const id of ["search", "order", "every"]) byId(id)?.addEventListener("input", () => this.update());
    byId("previous").addEventListener("click", () => this.show(this.page - 1));
    byId("next").addEventListener("click", () => this.show(this.page + 1));
  }

  // Positions in a row: all but the outputs of systems that are not chosen.
  shownColumns() {
    const names = [this.explorer.data.tm, ...this.explorer.chosen()];
    const isShown = ({ kind, name }) => kind !== "output" || byId("every")?.checked || names.includes(name);
    return [...this.columns.keys()].filter((at) => isShown(this.columns[at]));
  }

  card(line, pattern) {
    const { match, decimals } = this.explorer.data;
    const rows = this.shownColumns().flatMap((at) => {
      const { kind, name } = this.columns[at];
      const text = this.rows[line - 1][at];
      const scores = { match: match?.[line - 1].toFixed(1), output: this.explorer.scores.get(name)?.[line - 1]?.toFixed(decimals) };
      return text === null ? [] : textRow(kind, name, text, scores[kind] ?? "", pattern);
    });
    if (line in this.notes) rows.push(textRow("note", "Note", this.notes[line], "", pattern));
    return element("article", "sentence", element("h4", "", `Line ${line}${this.starred.has(line) ? " ★" : ""}`), ...rows);
  }

  update() {
    const { selection, data } = this.explorer;
    const [pattern, columns] = [searchPattern(), this.shownColumns()];
    const holds = (line) =>
      columns.some((at) => pattern.test(this.rows[line - 1][at] ?? "")) || pattern.test(this.notes[line] ?? "");
    this.lines = this.rows
      .map((_, at) => at + 1)
      .filter((line) => (!selection || selection.has(line)) && (!pattern || holds(line)));
    const lead = (line) => this.explorer.lead(this.explorer.chosen()[0], data.tm, line) || 0;
    const rank = { gain: (line) => -lead(line), loss: lead, match: (line) => -data.match[line - 1] }[byId("order").value];
    if (rank) {
      const ranks = new Map(this.lines.map((line) => [line, rank(line)]));
      this.lines.sort((a, b) => ranks.get(a) - ranks.get(b));
    }
    byId("count").textContent = `${formatCount(this.lines.length)} of ${formatCount(this.rows.length)} sentences`;
    this.show(0);
  }

  show(page) {
    const pages = Math.max(1, Math.ceil(this.lines.length / PAGE_SIZE));
    const lines = this.lines.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    this.page = page;
    byId("list").replaceChildren(...lines.map((line) => this.card(line, searchPattern())));
    byId("list").scrollTop = 0;
    byId("page").textContent = `Page ${formatCount(page + 1)} of ${formatCount(pages)}`;
    byId("previous").disabled = page === 0;
    byId("next").disabled = page + 1 === pages;
  }

  showMarked() {
    const lines = [...new Set([...this.starred, ...Object.keys(this.notes).map(Number)])].sort((a, b) => a - b);
    byId("marked")?.replaceChildren(...lines.map((line) => this.card(line, null)));
  }
}
