// Finds text as analysis/text_search.py does, with its patterns.

class Search {
  constructor(query, isExact, { apostrophe, ignored }) {
    Object.assign(this, { isExact, apostrophe: new RegExp(apostrophe, "gu"), ignored: new RegExp(ignored, "gu") });
    this.wanted = this.form(query.trim());
  }

  form(text) {
    if (this.isExact) return text.normalize("NFC");
    const plain = text.replace(this.apostrophe, "'").normalize("NFKD").replace(this.ignored, "");
    return plain.toUpperCase().normalize("NFC").replace(/\s+/g, " ");
  }

  isIn(text) {
    return this.form(text).includes(this.wanted);
  }

  // The text as nodes, with what was found marked. A letter's accents are never torn from it.
  marked(text) {
    const letters = text.match(/\s+|\P{M}\p{M}*|\p{M}+/gu) ?? [];
    const forms = letters.map((letter) => this.form(letter));
    const owners = forms.flatMap((form, at) => Array(form.length).fill(at));
    const [whole, nodes] = [forms.join(""), []];
    let done = 0;
    for (let at = whole.indexOf(this.wanted); at >= 0; at = whole.indexOf(this.wanted, at + this.wanted.length)) {
      const [start, end] = [Math.max(done, owners[at]), owners[at + this.wanted.length - 1] + 1];
      nodes.push(letters.slice(done, start).join(""), element("mark", "found", letters.slice(start, end).join("")));
      done = end;
    }
    return [...nodes, letters.slice(done).join("")];
  }
}
