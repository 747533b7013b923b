// What the page knows of the run, and what the user has picked. It keeps asking the server, one request at a
// time, so a slow page sees fewer moments and a lost connection heals by itself.

import { readAddress } from "./address.js";
import { Refusal, request, requestJson } from "./api.js";
import { Story } from "./story.js";

const LIVE_PERIOD = 200; // ms between requests while the run goes on
const QUIET_PERIOD = 1000;
const STALL = 4000; // ms without an answer, after which what is shown is out of date
const FORBIDDEN = 403;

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
  stalled = false;
  /** Whether the server takes the page's token. */
  inControl = false;
  /** What the user last asked for and did not get. */
  complaint = null;
  /** The path of the node, the id of the object and the name of the camera that the user has picked. */
  node = null;
  object = null;
  camera = null;
  #epoch = "";
  #wanted = false;
  #wake = () => {};

  constructor() {
    super();
    Object.assign(this, readAddress());
    addEventListener("hashchange", () => {
      Object.assign(this, readAddress());
      this.refresh();
    });
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  /** Only a page that shows the present may start anything. One that does not may still try to stop it. */
  get mayStart() {
    return this.inControl && !this.trouble && !this.stalled;
  }

  get isLive() {
    return this.run?.state === "live" && !this.trouble;
  }

  seek(place) {
    if (this.trouble) return this.complain("The timeline cannot move", this.trouble);
    this.place = place;
    this.refresh();
  }

  pick(choice) {
    Object.assign(this, choice);
    this.changed();
  }

  /** A click on an object picks it, unless a view takes it for an answer or a word. */
  point(id) {
    const unclaimed = this.dispatchEvent(new CustomEvent("point", { detail: id, cancelable: true }));
    if (unclaimed) this.pick({ object: id === this.object ? null : id });
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** Gives whether the run was handed the command. `since` is the tick from which what it lets go of has stood. */
  send(command, argument = "", since = null) {
    return this.#post("control", { command, argument, since }, `“${command}” was not confirmed`);
  }

  resume() {
    this.place = null;
    return this.#post("resume", {}, "The run was not resumed");
  }

  async #post(path, body, failure) {
    try {
      await request(path, { method: "POST", body: JSON.stringify(body) });
      this.complaint = null;
      return true;
    } catch (error) {
      this.complain(failure, error);
      return false;
    } finally {
      this.refresh();
    }
  }

  complain(what, error) {
    const cause = error instanceof Refusal ? error.message : "the inspector does not answer";
    this.pick({ complaint: `${what}: ${cause}.` });
  }

  async follow() {
    for (;;) {
      this.#wanted = false;
      const stall = setTimeout(() => this.pick({ stalled: true }), STALL);
      try {
        this.#take(await requestJson(`view?${this.#query()}`));
      } catch (error) {
        this.trouble = error;
        this.inControl &&= error.status !== FORBIDDEN;
      }
      clearTimeout(stall);
      this.pick({ stalled: false });
      if (!this.#wanted) await this.#rest();
    }
  }

  #query() {
    const has = { epoch: this.#epoch, story: this.story.entries.length, tree: this.moment?.tree_line };
    return new URLSearchParams({ ...has, ...this.place });
  }

  #take({ epoch, in_control, run, moment, story, tree }) {
    if (epoch !== this.#epoch) this.story = new Story();
    story.forEach((entry) => this.story.add(entry));
    Object.assign(this, { run, moment, tree: tree ?? this.tree, trouble: null, inControl: in_control });
    this.#epoch = epoch;
    this.#wanted ||= run.state === "loading" || this.story.entries.length < run.story;
  }

  #rest() {
    const busy = !this.trouble && ["live", "waiting", "idle"].includes(this.run.state) && !document.hidden;
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, busy ? LIVE_PERIOD : QUIET_PERIOD);
    });
  }

  refresh() {
    this.#wanted = true;
    this.#wake();
  }
}
