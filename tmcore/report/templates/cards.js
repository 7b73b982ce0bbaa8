// One sentence with its translations, and the reader's star and comment.

const FEW_OUTPUTS = 4; // up to this many are all shown
const MARKED_SHOWN = 3;
const HIGHLIGHT_TAGS = { added: "ins", moved: "mark" };

function highlighted(pieces) {
  return pieces.map(([text, kind]) => {
    if (kind === "dropped") return Object.assign(element("del", ""), { title: text });
    return kind in HIGHLIGHT_TAGS ? element(HIGHLIGHT_TAGS[kind], "", text) : text;
  });
}

function textRow(kind, name, nodes, score = "") {
  const content = Object.assign(element("div", "text", ...nodes), { dir: "auto" });
  return element("div", `row ${kind}`, element("div", "name", name), content, element("div", "number", score));
}

function showComment(box) {
  const { starred, text } = answers.comment(box.dataset.line);
  const [star, field] = box.children;
  star.setAttribute("aria-pressed", starred);
  star.textContent = `${starred ? "★" : "☆"} ${answers.about.words.star}`;
  if (field.value !== text) field.value = text;
}

function commentBox(line) {
  const { words, longestComment } = answers.about;
  const star = element("button", "");
  const field = Object.assign(element("textarea", ""), { rows: 1, dir: "auto", placeholder: words.comment, maxLength: longestComment });
  field.setAttribute("aria-label", words.comment);
  star.addEventListener("click", () => answers.setComment(line, { starred: !answers.comment(line).starred }));
  field.addEventListener("input", () => answers.setComment(line, { text: field.value }));
  const box = element("div", "comment", star, field);
  box.dataset.line = line;
  showComment(box);
  return box;
}

class Cards {
  constructor(data) {
    this.data = data;
    this.scores = new Map(data.scores);
    Object.assign(this, data.texts, { starred: new Set(data.texts.starred) });
  }

  // Positions in a row: those that are shown, with the outputs of `names` first, and those that are folded.
  columnsFor(names) {
    const all = [...this.columns.keys()];
    const outputs = all.filter((at) => this.columns[at].kind === "output");
    const chosen = [...new Set(names)].flatMap((name) => outputs.filter((at) => this.columns[at].name === name));
    const others = outputs.filter((at) => !chosen.includes(at));
    const shown = [...all.filter((at) => !outputs.includes(at)), ...chosen];
    return outputs.length > FEW_OUTPUTS ? [shown, others] : [[...shown, ...others], []];
  }

  textRows(row, positions, nodesOf) {
    const { match, decimals } = this.data;
    return positions.flatMap((at) => {
      const [{ kind, name, label }, text] = [this.columns[at], this.rows[row][at]];
      const scores = { match: match?.[row].toFixed(1), output: this.scores.get(name)?.[row]?.toFixed(decimals) };
      return text === null ? [] : textRow(kind, label, nodesOf(text, at), scores[kind]);
    });
  }

  // `nodesOf` turns a text, and its position in the row, into what is shown.
  card(row, names, nodesOf) {
    const line = this.data.lines[row];
    const [shown, folded] = this.columnsFor(names);
    const parts = this.textRows(row, shown, nodesOf);
    if (folded.length) {
      const summary = element("summary", "", `${folded.length} other systems`);
      parts.push(element("details", "more", summary, ...this.textRows(row, folded, nodesOf)));
    }
    if (line in this.notes) parts.push(textRow("note", "Note", nodesOf(this.notes[line])));
    const heading = element("h4", "", `Line ${line}${this.starred.has(line) ? " ★" : ""}`);
    return element("article", "sentence", heading, ...parts, commentBox(line));
  }

  showMarked() {
    const names = [this.data.tm, ...this.data.systems].filter(Boolean).slice(0, 2);
    const cards = this.marked.map(({ row, pieces }) =>
      this.card(row, names, (text, at) => (pieces[at] ? highlighted(pieces[at]) : [text])),
    );
    byId("marked").append(...cards.slice(0, MARKED_SHOWN));
    byId("more-marked").append(...cards.slice(MARKED_SHOWN));
    byId("more-marked").hidden = cards.length <= MARKED_SHOWN;
  }
}

let cards;
starters.push((data) => {
  cards = new Cards(data.explorer);
  if (byId("marked")) cards.showMarked();
  answers.listeners.push(() => document.querySelectorAll(".comment").forEach(showComment));
});
