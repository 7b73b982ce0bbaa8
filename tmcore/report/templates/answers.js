// A reader's stars, comments and choices. The browser keeps them, and one button saves them as a file.

class Answers {
  constructor(about) {
    this.about = about;
    this.listeners = [];
    this.isKept = true;
    this.isSaved = true;
    this.work = { name: "", comments: {}, choices: {} };
    this.read();
  }

  // Storage can be forbidden or full, as in a private window. The work then lives in this page alone.
  withStorage(use) {
    try {
      if (this.isKept) use(localStorage);
    } catch {
      this.isKept = false;
    }
  }

  read() {
    this.withStorage((storage) => Object.assign(this.work, JSON.parse(storage.getItem(this.about.key))));
  }

  // Reading first keeps what another tab has added.
  change(edit) {
    this.read();
    edit(this.work);
    this.isSaved = false;
    this.withStorage((storage) => storage.setItem(this.about.key, JSON.stringify(this.work)));
    this.show();
  }

  comment(line) {
    return this.work.comments[line] ?? { starred: false, text: "" };
  }

  hasComment(line) {
    const { starred, text } = this.comment(line);
    return starred || Boolean(text.trim());
  }

  // An emptied comment stays in the file, where it withdraws the one that was sent before.
  setComment(line, part) {
    this.change((work) => (work.comments[line] = { ...this.comment(line), ...part }));
  }

  show() {
    const { name, comments, choices } = this.work;
    const count = Object.keys(comments).filter((line) => this.hasComment(line)).length + Object.keys(choices).length;
    byId("saving").hidden = !Object.keys({ ...comments, ...choices }).length;
    byId("not-kept").hidden = this.isKept;
    byId("answer-count").textContent = `(${count})`;
    if (byId("person").value !== name) byId("person").value = name;
    for (const listener of this.listeners) listener();
  }

  save() {
    this.read();
    const content = JSON.stringify({ ...this.about.file, saved: new Date().toISOString(), ...this.work }, null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
    const name = this.work.name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    link.download = `${["answers", ...name].join("-")}.json`;
    link.click();
    this.isSaved = true;
  }

  start() {
    byId("person").maxLength = this.about.longestName;
    byId("person").addEventListener("input", ({ target }) => this.change((work) => (work.name = target.value)));
    byId("saving").addEventListener("submit", (event) => {
      event.preventDefault();
      this.save();
    });
    byId("erase").addEventListener("click", () => {
      if (!confirm(this.about.words.erase_question)) return;
      this.change((work) => Object.assign(work, { name: "", comments: {}, choices: {} }));
      dispatchEvent(new Event("erased"));
    });
    addEventListener("storage", () => {
      this.read();
      this.show();
    });
    addEventListener("beforeunload", (event) => this.isKept || this.isSaved || event.preventDefault());
    this.show();
  }
}

let answers;
starters.push((data) => {
  answers = new Answers(data.answers);
  answers.start();
});
