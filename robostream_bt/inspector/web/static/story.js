// Sorts what the journal tells into directives and the log. Each has a `line`, its place in the journal.

const WITHOUT_MODEL = ["search", "tree"];
const SURPRISES = ["moved unexpectedly", "collided", "disappeared"];

export class Story {
  entries = [];
  /** Steps and refusals, each with its model `calls`. A step gains `end`, its closing record. */
  directives = [];
  log = [];
  #steps = new Map();
  #calls = [];
  #callsAreUsed = false;

  add(entry) {
    this.entries.push(entry);
    if (entry.type === "model") {
      this.#calls = this.#callsAreUsed ? [entry] : [...this.#calls, entry];
      this.#callsAreUsed = false;
    } else if (entry.type === "goal") {
      this.#calls = [];
    }
    if (entry.type === "refused" || (entry.type === "step" && entry.outcome === "running")) {
      // One reply may hold several steps, so a call stands until the next one.
      const directive = { ...entry, calls: WITHOUT_MODEL.includes(entry.source) ? [] : this.#calls };
      this.#callsAreUsed = true;
      this.directives.push(directive);
      if (entry.type === "step") this.#steps.set(entry.number, directive);
    } else if (entry.type === "step" && this.#steps.has(entry.number)) {
      this.#steps.get(entry.number).end = entry;
    }
    if (entry.type !== "step" || !["running", "ok"].includes(entry.outcome)) this.log.push(entry);
  }
}

/** How many of the entries, which are in order, lie at or before the line. */
export function countUpTo(entries, line) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle].line <= line) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How an entry is coloured: "bad", "odd", "good" or "plain". */
export function tone(entry) {
  switch (entry.type) {
    case "event":
      if (entry.event.kind === "stage done") return "good";
      return entry.event.source === "outside" || SURPRISES.includes(entry.event.kind) ? "odd" : "plain";
    case "step":
      return { ok: "good", running: "plain", halted: "odd" }[entry.outcome] ?? "bad";
    case "interlock":
      return entry.state === "open" ? "bad" : "odd";
    case "end":
      return { success: "good", halted: "odd" }[entry.status] ?? "bad";
    default:
      return { refused: "bad", "no plan": "bad", resume: "odd" }[entry.type] ?? "plain";
  }
}
