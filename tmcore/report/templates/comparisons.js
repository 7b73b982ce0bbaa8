// Blind comparisons, one at a time. The keys 1 to 4 choose, and the arrow keys step.

class Comparisons {
  constructor(items) {
    this.items = items;
    this.buttons = [...document.querySelectorAll("[data-choice]")];
    this.at = this.nextOpen(0) ?? 0;
  }

  // The first one without an answer, from `start` on and then from the beginning.
  nextOpen(start) {
    const open = [...this.items.keys()].filter((at) => !answers.work.choices[this.items[at].code]);
    return open.find((at) => at >= start) ?? open[0];
  }

  choose(button) {
    answers.change((work) => (work.choices[this.items[this.at].code] = button.dataset.choice));
    const isLast = this.at === this.items.length - 1;
    this.goTo(isLast ? (this.nextOpen(0) ?? this.at) : this.at + 1);
    if (isLast) byId("finished").scrollIntoView({ block: "nearest" });
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.items.length - 1));
    this.show();
    byId("comparisons").focus({ preventScroll: true }); // so that no button looks chosen already
    if (byId("judged-source").getBoundingClientRect().top < 0) byId("comparisons").scrollIntoView();
  }

  show() {
    const { code, source, candidates } = this.items[this.at];
    const done = this.items.filter((item) => answers.work.choices[item.code]).length;
    if (byId("judged-source").textContent !== source) byId("judged-source").textContent = source;
    candidates.forEach((text, at) => (this.buttons[at].lastChild.textContent = text));
    for (const button of this.buttons) button.setAttribute("aria-pressed", answers.work.choices[code] === button.dataset.choice);
    byId("position").textContent = `${this.at + 1} / ${this.items.length}`;
    Object.assign(byId("progress"), { max: this.items.length, value: done });
    byId("step-back").disabled = this.at === 0;
    byId("step-on").disabled = this.at === this.items.length - 1;
    byId("finished").hidden = done < this.items.length;
  }

  // In a report, the keys count only while the comparison is on the screen.
  takesKey(event) {
    const { top, bottom } = document.querySelector(".choices").getBoundingClientRect();
    const isElsewhere = event.target.closest("input, textarea, select, .table") || bottom < 0 || top > innerHeight;
    return !(isElsewhere || event.repeat || event.ctrlKey || event.altKey || event.metaKey);
  }

  // Digits go by their place on the keyboard too, since many layouts put other characters there.
  onKey(event) {
    const digit = event.code.match(/^Digit([1-4])$/)?.[1] ?? event.key.match(/^[1-4]$/)?.[0];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!(digit || step) || !this.takesKey(event)) return;
    event.preventDefault();
    if (digit) this.choose(this.buttons[digit - 1]);
    else this.goTo(this.at + step);
  }

  start() {
    // The second half of a double click would answer a sentence that nobody has read.
    const isRepeat = (click) => click.detail > 1 && click.pointerType !== "touch";
    for (const button of this.buttons) button.addEventListener("click", (click) => isRepeat(click) || this.choose(button));
    byId("step-back").addEventListener("click", () => this.goTo(this.at - 1));
    byId("step-on").addEventListener("click", () => this.goTo(this.at + 1));
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("erased", () => this.goTo(0));
    answers.listeners.push(() => this.show());
    this.show();
  }
}

starters.push((data) => new Comparisons(data.comparisons).start());
