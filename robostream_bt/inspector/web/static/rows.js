// A long list that only grows, in which the rows after the moment shown are faint.

import { changeDetector, fill, reveal } from "./dom.js";
import { countUpTo } from "./story.js";

const REACH = 60; // rows kept on each side of the moment, or of where the user has scrolled to

export class Rows {
  #entries = null;
  #rows = new Map();
  #center = 0;
  #past = -1;
  #place = null;
  #hasResized = changeDetector();
  /** The user has scrolled up from the newest row, so a newer one must not pull the list away. */
  #readingBack = false;

  /** `build` gives an entry's row, whose first button is what the arrow keys move between. */
  constructor(list, build) {
    Object.assign(this, { list, build });
    list.addEventListener("scroll", () => this.#scrolled());
    list.addEventListener("keydown", (event) => {
      const row = [...list.children].find((child) => child.contains(event.target));
      const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
      if (!next?.querySelector("button")) return;
      event.preventDefault();
      next.querySelector("button").focus();
    });
  }

  /** `paint` is called with each row, its entry, and whether that is the last up to the session's moment. */
  show(entries, { moment, place }, paint = () => {}) {
    if (entries !== this.#entries) {
      fill(this.list);
      [this.#entries, this.#rows, this.#past, this.#readingBack] = [entries, new Map(), -1, false];
    }
    const past = countUpTo(entries, moment.line);
    const moved = this.#hasResized(this.list.offsetWidth, this.list.offsetHeight) || past !== this.#past;
    const follows = moved && (place || this.#place || !this.#readingBack);
    if (follows) this.#center = past;
    [this.#past, this.#place, this.paint] = [past, place, paint];
    this.#render();
    const current = this.#rows.get(Math.max(past - 1, 0));
    if (follows && current) reveal(this.list, current);
  }

  #scrolled() {
    const newest = this.#rows.get(this.#past - 1)?.getBoundingClientRect().top ?? Infinity;
    this.#readingBack = this.#past > 0 && newest > this.list.getBoundingClientRect().bottom;
    this.#extend();
  }

  /** Tab leads to one row only, or a long list would be a trap. */
  #render() {
    const first = Math.max(this.#center - REACH, 0);
    const last = Math.min(this.#center + REACH, this.#entries.length - 1);
    for (const [index, row] of this.#rows) {
      if (index < first || index > last) this.#rows.delete(index) && row.remove();
    }
    const stop = Math.min(Math.max(this.#past - 1, first), last);
    for (let index = last; index >= first; index--) {
      if (!this.#rows.has(index)) {
        this.#rows.set(
          index,
          this.list.insertBefore(this.build(this.#entries[index]), this.#rows.get(index + 1) ?? null),
        );
      }
      const row = this.#rows.get(index);
      row.classList.toggle("future", index >= this.#past);
      row.classList.toggle("current", index === this.#past - 1);
      row.querySelector("button").tabIndex = index === stop ? 0 : -1;
      this.paint(row, this.#entries[index], index === this.#past - 1);
    }
  }

  /** Makes the rows around those in view, and keeps those where they are on the screen. */
  #extend() {
    const top = this.list.getBoundingClientRect().top;
    const inView = [...this.#rows].filter(([, row]) => row.getBoundingClientRect().bottom > top);
    const index = Math.min(...inView.map(([at]) => at));
    if (!inView.length || Math.abs(index - this.#center) < REACH / 4) return;
    const anchor = this.#rows.get(index);
    const before = anchor.getBoundingClientRect().top;
    this.#center = index;
    this.#render();
    this.list.scrollTop += anchor.getBoundingClientRect().top - before;
  }
}
