// The list of sentences, which follows the search, the order and the selection in the figures.

const PAGE_SIZE = 5;

class SentenceList {
  constructor(explorer) {
    this.explorer = explorer;
    for (const id of ["search", "order", "exact", "only-marked"]) byId(id).addEventListener("input", () => this.update());
    byId("previous").addEventListener("click", () => this.show(this.page - 1));
    byId("next").addEventListener("click", () => this.show(this.page + 1));
  }

  found() {
    const { rows, selection, data } = this.explorer;
    const [shown] = cards.columnsFor(this.names);
    const query = byId("search").value.trim();
    const isMarked = (line) => cards.starred.has(line) || line in cards.notes || answers.hasComment(line);
    const hasQuery = (row, line) => {
      const texts = [...shown.map((at) => cards.rows[row][at]), cards.notes[line], answers.comment(line).text];
      return query === String(line) || texts.some((text) => text && this.search.isIn(text));
    };
    return rows.filter((row) => {
      const line = data.lines[row];
      if ((selection && !selection.has(line)) || (byId("only-marked").checked && !isMarked(line))) return false;
      return !this.search.wanted || hasQuery(row, line);
    });
  }

  update() {
    const { data } = this.explorer;
    const [system, start] = this.explorer.chosen();
    this.names = [data.tm, system, start];
    this.search = new Search(byId("search").value, byId("exact").checked, data.texts.search);
    const lead = (row) => this.explorer.lead(system, data.tm, row) || 0;
    const rank = {
      difference: (row) => -Math.abs(lead(row)),
      gain: (row) => -lead(row),
      loss: lead,
      match: (row) => -data.match[row],
      line: (row) => row,
    }[byId("order").value];
    const ranks = this.explorer.rows.map(rank);
    this.rows = this.found().sort((a, b) => ranks[a] - ranks[b]);
    byId("count").textContent = `${formatCount(this.rows.length)} of ${formatCount(ranks.length)} sentences`;
    this.show(0);
  }

  show(page) {
    const pages = Math.max(1, Math.ceil(this.rows.length / PAGE_SIZE));
    const rows = this.rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    const nodesOf = (text) => (this.search.wanted ? this.search.marked(text) : [text]);
    this.page = page;
    byId("list").replaceChildren(...rows.map((row) => cards.card(row, this.names, nodesOf)));
    byId("list").scrollTop = 0;
    if (page && byId("list").getBoundingClientRect().top < 0) byId("count").scrollIntoView();
    byId("page").textContent = `Page ${formatCount(page + 1)} of ${formatCount(pages)}`;
    byId("previous").disabled = page === 0;
    byId("next").disabled = page + 1 === pages;
  }
}
