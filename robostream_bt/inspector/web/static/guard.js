// Keeps a click that was not meant for it from a control that starts motion.

const CALM_TIME = 700; // ms for which it must have stood unchanged, and unclicked

export class Guard {
  locked = false;
  #timer;
  #since;

  constructor(session) {
    this.session = session;
  }

  /** Call it with what the control would let go of. One that has only just appeared cannot have been read. */
  watch(since) {
    if (since !== this.#since) this.#lock();
    this.#since = since;
  }

  /** Every click locks it again, so that neither a double click nor a held key gets through. */
  admits(event) {
    const admitted = !this.locked && event.detail < 2;
    this.#lock();
    this.session.changed();
    return admitted;
  }

  #lock() {
    this.locked = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.locked = false;
      this.session.changed();
    }, CALM_TIME);
  }
}
