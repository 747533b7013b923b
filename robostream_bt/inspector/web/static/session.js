// What the page knows of the run, and what the user has picked. It keeps asking the server, one request at a
// time, so a slow page sees fewer moments and a lost connection heals by itself.

import { Refusal, request, requestJson } from "./api.js";
import { Story } from "./story.js";

const LIVE_PERIOD = 200; // ms between requests while the run goes on
const QUIET_PERIOD = 1000;

export class Session extends EventTarget {
  /** The run as it is now. */
  run = null;
  /** The run as it was at `place`: {line} or {time}, or null for the latest. */
  moment = null;
  place = null;
  tree = [];
  story = new Story();
  /** Why the server's answers cannot be had, if they cannot. */
  trouble = null;
  /** The path of the node, and the id of the object, that the user has picked. */
  node = null;
  object = null;
  #epoch = "";
  #wanted = false;
  #wake = () => {};

  get isLive() {
    return this.run?.state === "live" && !this.trouble;
  }

  seek(place) {
    if (this.trouble) return this.complain("The timeline cannot move", this.trouble);
    this.place = place;
    this.#askAgain();
  }

  pick(choice) {
    Object.assign(this, choice);
    this.changed();
  }

  toggleObject(id) {
    this.pick({ object: id === this.object ? null : id });
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** Gives whether the run was handed the command. `line` is that of the question or the pause that it ends. */
  async send(command, argument = "", line = null) {
    try {
      await request("control", { method: "POST", body: JSON.stringify({ command, argument, line }) });
      this.#askAgain();
      return true;
    } catch (error) {
      this.complain(`“${command}” was not confirmed`, error);
      return false;
    }
  }

  complain(what, error) {
    const cause = error instanceof Refusal ? error.message : "the inspector does not answer";
    this.dispatchEvent(new CustomEvent("complaint", { detail: `${what}: ${cause}.` }));
  }

  async follow() {
    for (;;) {
      this.#wanted = false;
      try {
        this.#take(await requestJson(`view?${this.#query()}`));
      } catch (error) {
        this.trouble = error;
      }
      this.changed();
      if (!this.#wanted) await this.#rest();
    }
  }

  #query() {
    const has = { epoch: this.#epoch, story: this.story.entries.length, tree: this.moment?.tree_line };
    return new URLSearchParams({ ...has, ...this.place });
  }

  #take({ epoch, run, moment, story, tree }) {
    if (epoch !== this.#epoch) this.story = new Story();
    story.forEach((entry) => this.story.add(entry));
    Object.assign(this, { run, moment, tree: tree ?? this.tree, trouble: null });
    this.#epoch = epoch;
    this.#wanted ||= run.state === "loading" || this.story.entries.length < run.story;
  }

  #rest() {
    const busy = !this.trouble && ["live", "waiting"].includes(this.run.state) && !document.hidden;
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, busy ? LIVE_PERIOD : QUIET_PERIOD);
    });
  }

  #askAgain() {
    this.#wanted = true;
    this.#wake();
  }
}
